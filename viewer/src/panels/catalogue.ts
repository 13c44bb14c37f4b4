import { dataOf, type Link } from "../link/link";
import type { Kind } from "../protocol";
import { button, byId, element } from "./dom";
import { refresher } from "./refresher";
import { heading } from "./words";

const REST_MS = 200;

/** The kinds that can be added. Returns a function that brings them up to date, if they are in sight. */
export function catalogue(link: Link, choose: (kind: string) => void): () => void {
  const [panel, list, search] = [byId("catalogue"), byId("kinds"), byId<HTMLInputElement>("kind-search")];

  async function find(): Promise<Kind[]> {
    const call = { tool: "list_kinds", arguments: search.value.trim() ? { query: search.value } : {} };
    return dataOf(await link.call<{ kinds: Kind[] }>(call)).kinds;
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
      if (!search.value.trim()) kinds.sort((a, b) => a.name.localeCompare(b.name));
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
