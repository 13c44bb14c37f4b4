import type { Link } from "../link/link";
import type { ObjectRecord } from "../protocol";
import type { Selection } from "../selection";
import { byId, decimal, element, swatch } from "./dom";
import { refresher } from "./refresher";

const REST_MS = 60;
const AGEING_MS = 1_000;
const MOST_NAMES = 40;
const UNITS: Record<string, string> = { position: "m", dimensions: "m", min: "m", max: "m", rotation: "°" };
/** The name is the heading, and the size is among the dimensions. */
const LEFT_OUT = ["name", "size"];
const SECTIONS = ["properties", "state", "commands", "last_request"];

/** The card with the selected object's record. Returns a function that brings it up to date. */
export function inspector(link: Link, selection: Selection): () => void {
  const [card, heading, body] = [byId("inspector"), byId("selected-name"), byId("record")];
  let shown = "";
  let timer = 0;

  /** Left alone while it is right, so that text in it can be selected and copied. */
  function show(title: string, content: unknown, build: () => HTMLElement[]): void {
    const key = JSON.stringify([title, content]);
    card.hidden = false;
    if (key === shown) return;
    shown = key;
    heading.textContent = title;
    body.replaceChildren(...build());
  }

  const loadRecord = refresher(
    async () => {
      const [node] = selection.nodes;
      const record = node && (await link.record(node.id));
      if (record && selection.nodes.length === 1 && selection.has(node.id)) {
        show(String(record.name), record, () => sectionsOf(record));
        // A device's record changes with time alone: its report grows old, and its request lapses.
        clearTimeout(timer);
        if (link.live && (record.state || record.commands)) {
          timer = setTimeout(() => requestAnimationFrame(loadRecord), AGEING_MS);
        }
      }
    },
    () => REST_MS,
  );

  byId("deselect").onclick = () => selection.set([]);
  return () => {
    const names = selection.nodes.map((node) => node.name);
    if (!names.length) card.hidden = true;
    else if (names.length === 1) loadRecord();
    else show(`${names.length} objects`, names, () => [table([["names", chips(names.slice(0, MOST_NAMES))]])]);
  };
}

function sectionsOf(record: ObjectRecord): HTMLElement[] {
  const fields: [string, (Node | string)[]][] = [];
  const sections: HTMLElement[] = [];
  for (const [key, value] of Object.entries(record)) {
    if (value === null || LEFT_OUT.includes(key)) continue;
    if (key === "bounds") {
      for (const [corner, point] of Object.entries(value as object)) fields.push([corner, fieldValue(corner, point)]);
    } else if (SECTIONS.includes(key)) {
      const title = key.replace("_", " ").replace(/^./, (letter) => letter.toUpperCase());
      const entries = Object.entries(value as object);
      sections.push(element("h3", "", title), table(entries.map(([name, own]) => [name, [asText(own)]])));
    } else fields.push([key, fieldValue(key, value)]);
  }
  return [table(fields), ...sections];
}

function fieldValue(key: string, value: unknown): (Node | string)[] {
  if (key === "color" || key === "emissive") return [swatch(String(value)), String(value)];
  if (!Array.isArray(value)) return [asText(value)];
  const items = value.map((item) => (typeof item === "number" ? decimal(item) : asText(item)));
  return [...chips(items), element("span", "muted", UNITS[key] ?? "")];
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

function chips(texts: string[]): HTMLElement[] {
  return texts.map((text) => element("span", "chip", text));
}

function table(rows: [string, (Node | string)[]][]): HTMLElement {
  return element("dl", "", ...rows.flatMap(([key, value]) => [element("dt", "", key), element("dd", "", ...value)]));
}
