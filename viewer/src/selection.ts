import type { Model, SceneNode } from "./scene/model";

/** What the person has picked, in the order of picking. */
export class Selection {
  onchange = () => {};
  private ids = new Set<number>();

  constructor(private readonly model: Model) {}

  /** Those that exist now. One that is deleted and brought back by an undo is selected again. */
  get nodes(): SceneNode[] {
    return this.model.existing(this.ids);
  }

  has(id: number): boolean {
    return this.ids.has(id);
  }

  /** Whether the node is selected, or moves with one that is. */
  carries(node: SceneNode | undefined): boolean {
    return node !== undefined && (this.has(node.id) || this.carries(this.model.parentOf(node)));
  }

  set(ids: Iterable<number>): void {
    this.ids = new Set(ids);
    this.onchange();
  }

  /** With Shift, Ctrl or Cmd a click adds to the selection or takes from it. Undefined is a click on nothing. */
  click(id: number | undefined, { shiftKey, ctrlKey, metaKey }: MouseEvent): void {
    const kept = new Set(shiftKey || ctrlKey || metaKey ? this.ids : []);
    if (id !== undefined && !kept.delete(id)) kept.add(id);
    this.set(kept);
  }
}
