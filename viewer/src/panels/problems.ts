import type { Editor } from "../editor";
import { dataOf, type Link } from "../link/link";
import type { Problem, ToolCall } from "../protocol";
import { button, byId, element, length } from "./dom";
import { refresher } from "./refresher";

const MOST_LISTED = 50;
const MOST_NODES_CHECKED_UNASKED = 20_000;
const MOVES = ["transform_object", "place_object"];

interface Found {
  problems: Problem[];
  total: number;
  partial?: string;
}

export interface ProblemsHost {
  /** With the objects of each problem. */
  mark(names: string[][]): void;
  show(names: string[]): void;
}

/** What check_scene finds, checked again after edits. */
export class Problems {
  private readonly panel = byId("problems");
  private readonly count = byId("problem-count");
  // Edits wait while the scene is checked, so it rests for longer than it works.
  private readonly check = refresher(
    () => this.load(),
    (tookMs) => Math.max(300, Math.min(4 * tookMs, 3_000)),
  );

  constructor(
    private readonly link: Link,
    private readonly editor: Editor,
    private readonly host: ProblemsHost,
  ) {}

  sceneChanged(nodes: number): void {
    if (nodes <= MOST_NODES_CHECKED_UNASKED) {
      this.check();
      return;
    }
    const ask = button("action", this.check, "Check now");
    this.list([], 0, element("div", "remark", element("p", "", "A scene this large is checked on request."), ask));
  }

  private async load(): Promise<void> {
    const call = { tool: "check_scene", arguments: { limit: MOST_LISTED } };
    const { problems, total, partial } = dataOf(await this.link.call<Found>(call));
    const rest = total - problems.length;
    const remark = !total ? "Nothing overlaps, floats or is in the way." : rest ? `And ${rest} more.` : "";
    this.list(problems, total, element("p", "remark", partial ?? remark));
  }

  private list(problems: Problem[], total: number, remark: HTMLElement): void {
    this.count.textContent = total ? total.toLocaleString("en") : "";
    this.panel.replaceChildren(...problems.map((problem) => this.entry(problem)), remark);
    this.host.mark(problems.map((problem) => problem.objects));
  }

  private entry({ kind, objects, fix, depth, gap }: Problem): HTMLElement {
    const measure = depth ? ` ${length(depth)} deep` : gap ? ` by ${length(gap)}` : "";
    const title = element("div", "", element("span", "kind", kind), element("span", "muted", measure));
    const entry = element(
      "div",
      "entry",
      button("", () => this.host.show(objects), title, objects.join(", ")),
    );
    if (fix && onlyMoves(fix)) entry.append(button("action edit-only", () => this.editor.run(fix), "Fix"));
    return entry;
  }
}

/** A fix that would unlock or tag something is not the viewer's to make. */
function onlyMoves({ tool, arguments: given }: ToolCall): boolean {
  return tool === "run_batch" ? (given.steps as ToolCall[]).every(onlyMoves) : MOVES.includes(tool);
}
