import type { Views } from "../modes/views";
import { drawAdvice } from "../overlays/advice";
import type { News, Page } from "../page";
import type { Findings, Problem, ToolCall } from "../protocol";
import type { SceneNode } from "../scene/node";
import { isStructure } from "../scene/structure";
import { button, byId, element } from "./dom";
import { refresher } from "./refresher";
import { titleOf } from "./words";

const MOST_NODES_CHECKED_UNASKED = 20_000;
const MOVES = ["transform_object", "place_object"];
const NOTHING: Findings = { problems: [], total: 0, advice: [], advice_total: 0 };

/** What check_scene finds, checked again after edits and while devices move. */
export class Problems {
  private readonly panel = byId("problems");
  private found = NOTHING;
  private listed = "";
  // Edits wait while the scene is checked, so it rests for longer than it works.
  private readonly check = refresher(
    () => this.load(),
    (tookMs) => Math.max(300, Math.min(4 * tookMs, 3_000)),
  );

  /** `onmark` hears which objects have a problem. */
  constructor(
    private readonly page: Page,
    private readonly views: Views,
    private readonly onmark: (ids: Set<number>) => void,
  ) {
    page.updated.on((news) => this.sceneChanged(news));
    page.viewChanged.on(() => this.mark());
  }

  private sceneChanged({ touched, isEdit }: News): void {
    if (!this.page.link.live || !(isEdit || touched.size)) return;
    if (this.page.model.nodes.size <= MOST_NODES_CHECKED_UNASKED) this.check();
    else if (isEdit)
      this.list(NOTHING, "A scene this large is checked on request.", button("action", this.check, "Check now"));
    if (this.found.problems.length) this.mark();
  }

  private async load(): Promise<void> {
    const found = await this.page.link.ask<Findings>({ ask: "problems" });
    const count = found.total + found.advice_total;
    const rest = count - found.problems.length - found.advice.length;
    const remark = !count ? "Nothing overlaps, floats or is in the way." : rest ? `And ${rest} more.` : "";
    this.list(found, found.partial ?? found.advice_partial ?? remark);
  }

  /** The list is left alone while it is right, or a moving device would take the keyboard's place in it away. */
  private list(found: Findings, remark: string, ...buttons: HTMLElement[]): void {
    const { problems, advice, total, advice_total } = found;
    const listed = JSON.stringify([problems, advice, remark]);
    const isSame = listed === this.listed;
    [this.found, this.listed] = [found, listed];
    if (!isSame || problems.length || advice.length) this.mark();
    if (isSame) return;
    byId("problem-count").textContent = total ? total.toLocaleString("en") : "";
    byId("advice-count").textContent = advice_total ? advice_total.toLocaleString("en") : "";
    this.panel.replaceChildren(
      ...problems.map((problem) => this.entry(problem, "kind")),
      ...(advice.length ? [element("h3", "", "Advice on use")] : []),
      ...advice.map((problem) => this.entry(problem, "kind advice")),
      element("div", "remark", element("p", "", remark), ...buttons),
    );
  }

  private mark(): void {
    const troubled = new Set(this.found.problems.flatMap((problem) => this.culprits(problem)));
    this.page.stage.markTroubled([...troubled]);
    this.onmark(new Set([...troubled].map(({ id }) => id)));
    drawAdvice(this.page, this.found.advice);
  }

  private objectsOf({ objects }: Problem): SceneNode[] {
    return objects.flatMap((name) => this.page.model.named(name) ?? []);
  }

  /** Of a chair in a wall, the chair: a marked wall would fill the view. */
  private culprits(problem: Problem): SceneNode[] {
    const objects = this.objectsOf(problem);
    const loose = objects.filter((node) => !isStructure(this.page.model, node));
    return loose.length ? loose : objects;
  }

  /** Selects only the one that should give way, so that a drag parts them. */
  private show(problem: Problem): void {
    const culprits = this.culprits(problem);
    const chosen = culprits.find(({ name }) => name === problem.fix?.arguments.name) ?? culprits[0];
    this.page.selection.set(chosen ? [chosen.id] : []);
    this.views.frame(undefined, culprits);
  }

  private entry(problem: Problem, className: string): HTMLElement {
    const { objects, fix, message = "" } = problem;
    const lines = [element("div", className, titleOf(problem)), objects.join(", "), element("div", "muted", message)];
    const entry = element(
      "div",
      "entry",
      button("", () => this.show(problem), ...lines),
    );
    if (fix && onlyMoves(fix)) entry.append(button("action edit-only", () => this.page.editor.run(fix), "Fix"));
    return entry;
  }
}

/** A fix that would unlock or tag something is not the viewer's to make. */
function onlyMoves({ tool, arguments: given }: ToolCall): boolean {
  return tool === "run_batch" ? (given.steps as ToolCall[]).every(onlyMoves) : MOVES.includes(tool);
}
