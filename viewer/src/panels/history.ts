import type { Link } from "../link/link";
import type { Commit } from "../protocol";
import { button, byId, element } from "./dom";
import { refresher } from "./refresher";
import { moment } from "./words";

const REST_MS = 250;

/** The commits, a page at a time. Returns a function that brings them up to date, if they are in sight. */
export function history(link: Link): () => void {
  const panel = byId("history");
  /** The newest revision of each page that was turned to. With none, the latest is shown. */
  const pages: number[] = [];

  const load = refresher(
    async () => {
      const question = { ask: "history", revision: pages.at(-1) };
      const { commits, earlier } = await link.ask<{ commits: Commit[]; earlier: number }>(question);
      const hadFocus = panel.contains(document.activeElement);
      const turn = (label: string, change: () => void) =>
        button(
          "action",
          () => {
            change();
            load();
          },
          label,
        );
      const oldest = commits.at(-1)?.revision ?? 1;
      const turns = [
        ...(pages.length ? [turn("Newer", () => pages.pop())] : []),
        ...(earlier ? [turn(`Earlier (${earlier.toLocaleString("en")})`, () => pages.push(oldest - 1))] : []),
      ];
      panel.replaceChildren(
        ...commits.map(entry),
        element("p", "remark", commits.length ? "" : "No edits yet.", ...turns),
      );
      if (hadFocus) turns.at(-1)?.focus({ preventScroll: true });
      if (hadFocus) panel.scrollTop = 0;
    },
    () => REST_MS,
  );
  return () => panel.hidden || load();
}

function entry({ revision, time, what, who }: Commit): HTMLElement {
  const line = Object.assign(element("div", "summary", what), { title: what });
  return element(
    "div",
    "entry",
    element("div", "", line, element("div", "muted", `${who} · ${moment(time)} · #${revision}`)),
  );
}
