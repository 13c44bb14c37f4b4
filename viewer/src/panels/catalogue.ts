import { dataOf, type Link } from "../link/link";
import type { Kind } from "../protocol";
import { button, byId, element } from "./dom";
import { refresher } from "./refresher";
import { heading } from "./words";

const REST_MS = 200;

/** The kinds that can be added. Returns a function that brings them up to date, if they are in sight. */
export function catalogue(link: Link, choose: (kind: string) => void): () => void {
  const [panel, list, search] = [byId("catalogue"), byId("kinds"), byId<HTMLInputElement>("kind-search")];

  let all: Kind[] = [];

  async function listed(query?: string, cursor?: string): Promise<Kind[]> {
    const call = { tool: "list_kinds", arguments: { query, cursor } };
    const { kinds, next_cursor } = dataOf(await link.call<{ kinds: Kind[]; next_cursor: string | null }>(call));
    return next_cursor ? [...kinds, ...(await listed(query, next_cursor))] : kinds;
  }

  /** The server knows whole words in several languages, but not one that is half typed. */
  async function find(): Promise<Kind[]> {
    const typed = search.value.trim().toLowerCase();
    if (!typed || !all.length) all = (await listed()).sort((a, b) => a.name.localeCompare(b.name));
    if (!typed) return all;
    const start = typed.replaceAll(" ", "_");
    const known = await listed(typed);
    const begun = all.filter(
      ({ name }) => `_${name}`.includes(`_${start}`) && !known.some((kind) => kind.name === name),
    );
    return [...known, ...begun.sort((a, b) => a.name.indexOf(start) - b.name.indexOf(start))];
  }

  function entry({ name, description }: Kind): HTMLElement {
    const lines = [element("div", "title", heading(name)), element("div", "summary muted", description)];
    return element(
      "div",
      "entry",
      button("", () => choose(name), ...lines),
    );
  }

  const load = refresher(
    async () => {
      const kinds = await find();
      list.replaceChildren(...kinds.map(entry), element("p", "remark", kinds.length ? "" : "No kind matches."));
    },
    () => REST_MS,
  );
  search.oninput = load;
  search.onkeydown = async ({ key }) => {
    const [best] = key === "Enter" ? await find().catch(() => []) : [];
    if (best) choose(best.name);
  };
  return () => panel.hidden || load();
}
