import { dataOf, type Link } from "../link/link";
import type { Commit } from "../protocol";
import { byId, element } from "./dom";
import { refresher } from "./refresher";

const REST_MS = 250;
const PREFIXES: Record<string, string> = { undo: "Undid: ", redo: "Redid: " };

/** The latest commits. Returns a function that brings them up to date, if they are in sight. */
export function history(link: Link): () => void {
  const panel = byId("history");
  const load = refresher(
    async () => {
      const call = { tool: "scene_history", arguments: { action: "list" } };
      const { commits, total } = dataOf(await link.call<{ commits: Commit[]; total: number }>(call));
      const rest = total - commits.length;
      const remark = !total ? "No edits yet." : rest > 0 ? `And ${rest.toLocaleString("en")} earlier.` : "";
      panel.replaceChildren(...commits.map(entry), element("p", "remark", remark));
    },
    () => REST_MS,
  );
  return () => panel.hidden || load();
}

function entry({ revision, time, client, tool, summary }: Commit): HTMLElement {
  const date = new Date(time);
  const when = date.toDateString() === new Date().toDateString() ? date.toLocaleTimeString() : date.toLocaleString();
  const facts = [`#${revision}`, when, ...(client === "local" ? [] : [client])];
  const text = `${PREFIXES[tool] ?? ""}${summary || tool}`;
  const line = Object.assign(element("div", "summary", text), { title: text });
  return element("div", "entry", element("div", "", line, element("div", "muted", facts.join(" · "))));
}
