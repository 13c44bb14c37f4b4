import type { Model } from "./scene/model";
import type { SceneNode } from "./scene/node";
import { Signal } from "./signal";

/** What the person has picked, in the order of picking. */
export class Selection {
  readonly changed = new Signal();
  /** Stands in for Shift until the selection changes, since a finger has none. */
  addsNext = false;
  private ids = new Set<number>();

  constructor(private readonly model: Model) {}

  get nodes(): SceneNode[] {
    return this.model.existing(this.ids);
  }

  /** Without those that move with another. */
  get tops(): SceneNode[] {
    return this.nodes.filter((node) => !this.carries(this.model.parentOf(node)));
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
    this.addsNext = false;
    this.changed.emit();
  }

  /** With Shift, Ctrl or Cmd a click adds to the selection or takes from it. Undefined is a click on nothing. */
  click(id: number | undefined, { shiftKey, ctrlKey, metaKey }: MouseEvent): void {
    const kept = new Set(this.addsNext || shiftKey || ctrlKey || metaKey ? this.ids : []);
    if (id !== undefined && !kept.delete(id)) kept.add(id);
    this.set(kept);
  }

  /** So that an undo does not bring one back as selected. */
  dropDeleted(): void {
    const { nodes } = this;
    if (nodes.length < this.ids.size) this.set(nodes.map((node) => node.id));
  }
}
