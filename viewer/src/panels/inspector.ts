import { callOn } from "../edit/editor";
import type { Views } from "../modes/views";
import type { RouteOverlay } from "../overlays/route";
import type { Page } from "../page";
import type { ObjectRecord } from "../protocol";
import type { SceneNode } from "../scene/node";
import { Adjuster } from "./adjuster";
import { button, byId, element, length } from "./dom";
import { chips, factSections, liveSections, sizeSection } from "./record";
import { refresher } from "./refresher";
import { dismiss, toast } from "./toast";

const REST_MS = 60;
const AGEING_MS = 1_000;
const MOST_NAMES = 40;

type Measure = (from: SceneNode, to: SceneNode) => unknown;

/** The card that tells of the selection, and lets the person adjust it. */
export class Inspector {
  private adjuster: Adjuster | undefined;
  private timer = 0;
  /** What to do once the second object is chosen. */
  private awaiting: Measure | undefined;
  private readonly loadRecord = refresher(
    () => this.load(),
    () => REST_MS,
  );

  constructor(
    private readonly page: Page,
    private readonly views: Views,
    private readonly route: RouteOverlay,
  ) {
    byId("deselect").onclick = () => page.selection.set([]);
    byId("delete").onclick = () => page.editor.delete(page.selection.tops);
    page.selection.changed.on(() => {
      this.setAdjuster(undefined);
      byId("actions").replaceChildren(...this.actions());
      this.refresh();
      this.measureIfAwaited();
    });
    page.updated.on(() => this.refresh());
  }

  private refresh(): void {
    const names = this.page.selection.nodes.map((node) => node.name);
    if (!names.length) byId("inspector").hidden = true;
    else if (names.length === 1) this.loadRecord();
    else this.show(`${names.length} objects`, [element("p", "names", ...chips(names.slice(0, MOST_NAMES)))], []);
  }

  private async load(): Promise<void> {
    const { link, selection, editor } = this.page;
    const [node] = selection.nodes;
    const record = node && (await link.record(node.id));
    if (!record) return;
    let { adjuster } = this;
    if (editor.canEdit && (adjuster?.node.id !== node.id || adjuster.node.details.kind !== node.details.kind)) {
      adjuster = new Adjuster(this.page, node, record);
      await adjuster.loadKind();
    }
    if (selection.nodes.length !== 1 || !selection.has(node.id)) return;
    this.setAdjuster(adjuster);
    adjuster?.show(record);
    this.showRecord(record);
    // A device's record changes with time alone: its report grows old, and its request lapses.
    clearTimeout(this.timer);
    if (link.live && (record.state || record.commands)) {
      this.timer = setTimeout(() => requestAnimationFrame(this.loadRecord), AGEING_MS);
    }
  }

  private setAdjuster(adjuster: Adjuster | undefined): void {
    if (adjuster !== this.adjuster) byId("forms").replaceChildren(adjuster?.element ?? "");
    this.adjuster = adjuster;
  }

  private showRecord(record: ObjectRecord): void {
    const inForms = this.adjuster?.fields ?? [];
    const summary = [...liveSections(record), ...sizeSection(record, inForms)];
    this.show(String(record.name), summary, factSections(record, inForms));
  }

  private show(title: string, summary: HTMLElement[], facts: HTMLElement[]): void {
    byId("inspector").hidden = false;
    byId("selected-name").textContent = title;
    fill(byId("summary"), summary);
    fill(byId("facts"), facts);
  }

  private actions(): HTMLElement[] {
    const { selection, link } = this.page;
    const [first, second, third] = selection.nodes;
    if (first?.details.camera && !second)
      return [button("action", () => this.views.lookThrough(first), "Look through")];
    if (!first || third || !link.live) return [];
    const measures: [ofTwo: string, ofOne: string, measure: Measure][] = [
      ["Gap", "Gap to…", (from, to) => this.measureGap(from, to)],
      ["Route on foot", "Route to…", (from, to) => this.route.show([from, to])],
    ];
    return measures.map(([ofTwo, ofOne, measure]) =>
      second
        ? button("action", () => measure(first, second), ofTwo)
        : button("action", () => this.chooseSecond(measure), ofOne),
    );
  }

  /** The second object was only pointed at, so it does not stay selected. */
  private measureIfAwaited(): void {
    const { awaiting, page } = this;
    const [from, to] = page.selection.nodes;
    this.awaiting = undefined;
    if (awaiting) dismiss();
    if (!awaiting || !from || !to) return;
    awaiting(from, to);
    page.selection.set([from.id]);
  }

  private chooseSecond(measure: Measure): void {
    this.awaiting = measure;
    this.page.selection.addsNext = true;
    toast("Choose the other object, in the picture or in the list.");
  }

  private async measureGap(from: SceneNode, to: SceneNode): Promise<void> {
    const call = callOn(from, "measure_scene", { kind: "distance", target: `node_${to.id}` });
    const { ok, message, data } = await this.page.link.call<{ distance: number }>(call);
    toast(ok && data.distance ? `${from.name} and ${to.name} are ${length(data.distance)} apart.` : message, !ok);
  }
}

/** Left alone while it is right, so that text in it can be selected and copied. */
function fill(holder: HTMLElement, children: HTMLElement[]): void {
  const isSame =
    children.length === holder.children.length &&
    children.every((child, at) => child.isEqualNode(holder.children[at] ?? null));
  if (!isSame) holder.replaceChildren(...children);
}
