import { Vector3 } from "three";
import type { Page } from "../page";
import { LOCKED, PART } from "../protocol";
import type { Model } from "../scene/model";
import type { SceneNode } from "../scene/node";
import { search, searchable } from "../scene/search";
import { roleOf } from "../scene/structure";
import type { Selection } from "../selection";
import { byId, element, swatch } from "./dom";

const ROW_HEIGHT = 28;
const INDENT = 14;
const SPARE_ROWS = 6;
const MOST_OPEN_AT_FIRST = 30;

interface Line {
  id: number;
  depth: number;
}

/** The tree of objects, with search. Only the rows in sight exist in the page. */
export class Outline {
  private readonly model: Model;
  private readonly selection: Selection;
  /** The nodes that have a problem, and the devices whose values are old. */
  private readonly marks = { troubled: new Set<number>(), stale: new Set<number>() };
  private readonly list = byId("outline");
  private readonly rows = byId("rows");
  private readonly search = byId<HTMLInputElement>("search");
  private readonly opened = new Map<number, boolean>();
  private readonly shown = new Map<number, HTMLElement>();
  private lines: Line[] = [];

  constructor(
    { model, selection, updated }: Page,
    private readonly frameSelection: () => void,
  ) {
    [this.model, this.selection] = [model, selection];
    updated.on(({ restructured, touched }) => (restructured ? this.rebuild() : touched.size && this.draw()));
    selection.changed.on(() => {
      const last = selection.nodes.at(-1);
      if (last) this.reveal(last);
      this.draw();
    });
    this.search.oninput = () => {
      this.list.scrollTop = 0;
      this.rebuild();
    };
    this.search.onkeydown = ({ key, shiftKey }) => {
      if (key === "ArrowDown") this.list.focus();
      if (key !== "Enter" || !this.lines[0]) return;
      selection.set([...(shiftKey ? selection.nodes.map(({ id }) => id) : []), this.lines[0].id]);
      frameSelection();
    };
    this.list.onscroll = () => this.draw();
    this.list.onkeydown = (event) => this.step(event);
    this.list.ondblclick = ({ target }) => (target as Element).matches(".twisty") || frameSelection();
    new ResizeObserver(() => this.draw()).observe(this.list);
  }

  mark(marks: Partial<typeof this.marks>): void {
    Object.assign(this.marks, marks);
    this.draw();
  }

  private rebuild(): void {
    const query = searchable(this.search.value);
    this.lines = query ? search(this.model.nodes.values(), query).map((id) => ({ id, depth: -1 })) : [];
    if (!query) this.addBranch(null, 0);
    let objects = 0;
    for (const { flags } of this.model.nodes.values()) if (!(flags & PART)) objects++;
    byId("object-count").textContent = objects ? objects.toLocaleString("en") : "";
    this.draw();
  }

  /** Opens the way to a node, and scrolls to it. */
  private reveal(node: SceneNode): void {
    for (let above = this.model.parentOf(node); above; above = this.model.parentOf(above)) {
      this.opened.set(above.id, true);
    }
    const place = () => this.lines.findIndex((line) => line.id === node.id);
    if (place() < 0) this.rebuild();
    const top = place() * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.list;
    if (top >= 0) this.list.scrollTop = Math.min(top, Math.max(scrollTop, top + ROW_HEIGHT - clientHeight));
  }

  /** Rows are kept from one drawing to the next, or an update between press and release would swallow a click. */
  private draw(): void {
    const first = Math.max(0, Math.floor(this.list.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const lines = this.lines.slice(first, first + Math.ceil(this.list.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
    const inSight = new Set(lines.map((line) => line.id));
    for (const id of this.shown.keys()) if (!inSight.has(id)) this.shown.delete(id);
    const rows = lines.map((line) => this.rowFor(line));
    if (!this.lines.length && this.search.value) rows.push(element("p", "remark", "Nothing matches."));
    const present = this.rows.children;
    if (rows.length !== present.length || rows.some((row, at) => row !== present[at]))
      this.rows.replaceChildren(...rows);
    this.rows.style.height = `${this.lines.length * ROW_HEIGHT}px`;
    this.rows.style.paddingTop = `${Math.min(first, this.lines.length) * ROW_HEIGHT}px`;
  }

  private addBranch(parent: number | null, depth: number): void {
    for (const id of Float64Array.from(this.model.children(parent)).sort()) {
      this.lines.push({ id, depth });
      if (this.isOpen(id)) this.addBranch(id, depth + 1);
    }
  }

  private isOpen(id: number): boolean {
    const { size } = this.model.children(id);
    if (!size) return false;
    return this.opened.get(id) ?? (size <= MOST_OPEN_AT_FIRST && this.model.nodes.get(id)?.primitive === "group");
  }

  private setOpen(id: number, open: boolean): void {
    this.opened.set(id, open);
    this.rebuild();
  }

  private rowFor({ id, depth }: Line): HTMLElement {
    const node = this.model.nodes.get(id) as SceneNode;
    const row = this.shown.get(id) ?? this.newRow(id);
    const [, color, name, note] = row.children as unknown as [unknown, HTMLElement, HTMLElement, HTMLElement];
    const isHidden = this.model.isHidden(node);
    const kind = node.flags & PART ? "part" : (node.details.kind ?? roleOf(node) ?? node.primitive);
    row.ariaSelected = String(this.selection.has(id));
    row.ariaExpanded = depth >= 0 && this.model.children(id).size ? String(this.isOpen(id)) : null;
    row.ariaLevel = String(Math.max(depth, 0) + 1);
    row.style.paddingLeft = `${Math.max(depth, 0) * INDENT}px`;
    row.classList.toggle("faint", isHidden || this.model.isKeptClear(node));
    row.classList.toggle("troubled", this.marks.troubled.has(id));
    note.classList.toggle("stale", this.marks.stale.has(id));
    color.style.backgroundColor = this.colorOf(node) ?? "";
    name.textContent = node.name;
    name.title = node.details.label ?? node.name;
    note.textContent = this.marks.stale.has(id) ? "stale" : isHidden ? "hidden" : node.flags & LOCKED ? "locked" : kind;
    return row;
  }

  /** That of its largest part, as in its record. */
  private colorOf(node: SceneNode): string | undefined {
    let [color, largest] = [node.look?.color, -1];
    for (const { box, look } of node.primitive === "group" ? [] : this.model.covered(node)) {
      const { x, y, z } = box.getSize(new Vector3());
      const surface = x * y + y * z + z * x;
      if (surface > largest) [color, largest] = [look.color, surface];
    }
    return color;
  }

  private newRow(id: number): HTMLElement {
    const twisty = element("span", "twisty");
    const row = element("div", "row", twisty, swatch(undefined), element("span", "name"), element("span", "muted"));
    row.role = "treeitem";
    row.onclick = (event) => {
      if (event.target === twisty && row.ariaExpanded) this.setOpen(id, !this.isOpen(id));
      else this.selection.click(id, event);
    };
    this.shown.set(id, row);
    return row;
  }

  private step(event: KeyboardEvent): void {
    const { nodes } = this.selection;
    const current = nodes.at(-1)?.id;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const next = this.lines[this.lines.findIndex(({ id }) => id === current) + (event.key === "ArrowUp" ? -1 : 1)];
      if (next) this.selection.set([...(event.shiftKey ? nodes.map(({ id }) => id) : []), next.id]);
    } else if (current !== undefined && (event.key === "ArrowRight" || event.key === "ArrowLeft")) {
      this.setOpen(current, event.key === "ArrowRight");
    } else if (event.key === "Enter") this.frameSelection();
    else return;
    event.preventDefault();
  }
}
