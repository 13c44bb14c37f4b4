import { PART } from "../protocol";
import type { SceneNode } from "./node";

const WEAKEST = 5;

/** The ids of the nodes that have every word, best first: the very name, then objects, then parts. */
export function search(nodes: Iterable<SceneNode>, query: string): number[] {
  const phrase = searchable(query);
  const words = phrase.split(" ");
  const found: [rank: number, id: number][] = [];
  for (const node of nodes) {
    const { label = "", kind = "" } = node.details;
    const text = searchable(`${node.name} ${label} ${kind} ${node.tags.join(" ")}`);
    if (!words.every((word) => text.includes(word))) continue;
    const rank = rankOf(node, phrase);
    found.push([rank && node.flags & PART ? rank + WEAKEST : rank, node.id]);
  }
  return found.sort((a, b) => a[0] - b[0] || a[1] - b[1]).map(([, id]) => id);
}

function rankOf({ name, details }: SceneNode, phrase: string): number {
  const own = searchable(name);
  const label = searchable(details.label ?? "");
  const both = ` ${own} , ${label} `;
  const tests = [
    own === phrase,
    label === phrase || own.replace(/ \d+$/, "") === phrase,
    searchable(details.kind ?? "") === phrase,
    both.includes(` ${phrase} `),
    both.includes(` ${phrase}`),
    true,
  ];
  return tests.indexOf(true);
}

/** So that "Red Cube" finds red_cube. */
export function searchable(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim();
}
