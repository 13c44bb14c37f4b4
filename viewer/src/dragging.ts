import { Vector3 } from "three";
import type { Editor } from "./editor";
import { DRIVEN, LOCKED } from "./protocol";
import type { Model, SceneNode } from "./scene/model";
import type { Selection } from "./selection";
import type { Stage } from "./stage/stage";

/** Moving the selection by hand: shown at once, and sent as one edit when it is let go. */
export class Dragging {
  /** How far the selection is being held from its place. */
  offset: Vector3 | null = null;
  /** Let go and sent. It stays where it was dropped until the edit comes back. */
  private sent: SceneNode[] = [];

  constructor(
    private readonly model: Model,
    private readonly selection: Selection,
    private readonly stage: Stage,
    private readonly editor: Editor,
  ) {}

  get isPossible(): boolean {
    const { nodes } = this.selection;
    return nodes.length > 0 && !nodes.some((node) => (node.flags | this.model.owner(node).flags) & (LOCKED | DRIVEN));
  }

  hold(offset: Vector3): void {
    this.offset = offset;
    this.stage.preview(this.model.subtrees(this.selection.nodes.map((node) => node.id)), offset);
  }

  /** With null, the drag was called off. */
  async drop(offset: Vector3 | null): Promise<void> {
    this.offset = null;
    this.sent = this.selection.nodes.filter((node) => !this.selection.carries(this.model.parentOf(node)));
    if (!offset?.lengthSq() || !this.sent.length || !(await this.editor.move(this.sent, offset))) this.settle();
  }

  sceneChanged(touched: Set<number>): void {
    if (this.sent.some(({ id }) => touched.has(id))) this.settle();
  }

  private settle(): void {
    this.sent = [];
    this.stage.preview([], new Vector3());
  }
}
