import { Box3, Matrix4, Vector3 } from "three";
import { type Changes, type Finish, HIDDEN, type Nodes, PART, type Row } from "../protocol";
import type { Assets } from "./assets";
import type { Shape } from "./shape";

export interface Look {
  shape: Shape;
  coarse: Shape;
  finish: Finish;
  /** Equal for equal finishes. */
  finishKey: string;
  color: string;
}

export interface SceneNode {
  id: number;
  name: string;
  primitive: string;
  parent: number | null;
  flags: number;
  tags: string[];
  matrix: Matrix4;
  look: Look | null;
  /** Around its own shape. */
  box: Box3;
}

export type ShapedNode = SceneNode & { look: Look };

export interface Update {
  /** Every node that may be drawn differently now, the removed ones too. */
  touched: Set<number>;
  /** Whether more has changed than places and looks. */
  restructured: boolean;
}

const ORIGIN_STEP = 1_000;
const NO_CHILDREN: ReadonlySet<number> = new Set();

/** The page's copy of the scene. */
export class Model {
  readonly nodes = new Map<number, SceneNode>();
  /** The world position that the page's coordinates count from: near the scene, so that single precision will do. */
  readonly origin = new Vector3();
  private hasOrigin = false;
  private readonly below = new Map<number | null, Set<number>>();
  private readonly idsByName = new Map<string, number>();

  constructor(private readonly assets: Assets) {}

  apply(pieces: Changes[]): Update {
    const update: Update = { touched: new Set(), restructured: false };
    const inherited = new Set<number>();
    for (const { fresh, nodes } of pieces) {
      for (const id of fresh ? [...this.nodes.keys()] : nodes.removed) {
        if (this.remove(id)) update.restructured = true;
        update.touched.add(id);
      }
      const finishKeys = nodes.finishes.map((finish) => JSON.stringify(finish));
      for (const row of nodes.rows) {
        const node = this.read(row, nodes, finishKeys);
        const before = this.nodes.get(node.id);
        const inheritsAlike = before?.flags === node.flags && before.tags.join() === node.tags.join();
        if (before && !inheritsAlike) inherited.add(node.id);
        if (!inheritsAlike || before.name !== node.name || before.parent !== node.parent) update.restructured = true;
        this.put(node, before);
        update.touched.add(node.id);
      }
    }
    for (const node of this.subtrees(inherited)) update.touched.add(node.id);
    this.assets.sweep(this.nodes.values());
    return update;
  }

  existing(ids: Iterable<number>): SceneNode[] {
    return [...ids].flatMap((id) => this.nodes.get(id) ?? []);
  }

  named(name: string): SceneNode | undefined {
    return this.nodes.get(this.idsByName.get(name) ?? -1);
  }

  parentOf(node: SceneNode): SceneNode | undefined {
    return node.parent === null ? undefined : this.nodes.get(node.parent);
  }

  children(id: number | null): ReadonlySet<number> {
    return this.below.get(id) ?? NO_CHILDREN;
  }

  /** The object that a part belongs to. An object owns itself. */
  owner(node: SceneNode): SceneNode {
    const parent = node.flags & PART ? this.parentOf(node) : undefined;
    return parent ? this.owner(parent) : node;
  }

  /** Whether the node has the tag, or what it is part of has. */
  isTagged(node: SceneNode, tag: string): boolean {
    const parent = node.flags & PART ? this.parentOf(node) : undefined;
    return node.tags.includes(tag) || (parent !== undefined && this.isTagged(parent, tag));
  }

  isHidden(node: SceneNode): boolean {
    const parent = this.parentOf(node);
    return Boolean(node.flags & HIDDEN) || (parent !== undefined && this.isHidden(parent));
  }

  isDrawn(node: SceneNode): node is ShapedNode {
    return node.look !== null && !this.isHidden(node) && !this.isTagged(node, "keep_clear");
  }

  /** The nodes with all below them, or with `keep` only what it accepts below them. Each comes once. */
  subtrees(ids: Iterable<number>, keep: (child: SceneNode) => unknown = () => true): SceneNode[] {
    const found = new Set(this.existing(ids));
    for (const node of found) {
      for (const id of this.children(node.id)) {
        const child = this.nodes.get(id) as SceneNode;
        if (keep(child)) found.add(child);
      }
    }
    return [...found];
  }

  /** The shapes that an object's bounds cover: its own and its parts', and for a group all below it. */
  covered(node: SceneNode): ShapedNode[] {
    const members = this.subtrees([node.id], (child) => node.primitive === "group" || child.flags & PART);
    return members.filter((member): member is ShapedNode => member.look !== null);
  }

  private put(node: SceneNode, before: SceneNode | undefined): void {
    if (before) this.unlink(before, before.parent !== node.parent);
    this.nodes.set(node.id, node);
    this.idsByName.set(node.name, node.id);
    this.below.set(node.parent, (this.below.get(node.parent) ?? new Set<number>()).add(node.id));
  }

  private remove(id: number): boolean {
    const node = this.nodes.get(id);
    if (node) this.unlink(node, true);
    return this.nodes.delete(id);
  }

  private unlink(node: SceneNode, fromParent: boolean): void {
    // Another node of the same update may have taken the name already.
    if (this.idsByName.get(node.name) === node.id) this.idsByName.delete(node.name);
    const siblings = this.below.get(node.parent);
    if (fromParent && siblings?.delete(node.id) && !siblings.size) this.below.delete(node.parent);
  }

  private read(row: Row, { shapes, finishes }: Nodes, finishKeys: string[]): SceneNode {
    const [id, name, primitive, parent, flags, tags, values, pointers] = row;
    const matrix = toMatrix(values);
    const place = new Vector3();
    let look: Look | null = null;
    if (pointers) {
      const [shapeAt, finishAt, color] = pointers;
      const [shape, coarse] = (shapes[shapeAt] ?? []).map((name) => this.assets.shapes.get(name)) as [Shape, Shape];
      look = { shape, coarse, finish: finishes[finishAt] as Finish, finishKey: finishKeys[finishAt] as string, color };
      place.copy(shape.centre);
    }
    place.applyMatrix4(matrix);
    if (!this.nodes.size) this.hasOrigin = false;
    if (look && !this.hasOrigin) {
      this.origin.copy(place).setY(0).divideScalar(ORIGIN_STEP).round().multiplyScalar(ORIGIN_STEP);
      this.hasOrigin = true;
    }
    matrix.setPosition(place.sub(this.origin));
    const box = look ? look.shape.box.clone().applyMatrix4(matrix) : new Box3();
    return { id, name, primitive, parent, flags, tags, matrix, look, box };
  }
}

function toMatrix(rows: number[]): Matrix4 {
  return new Matrix4().fromArray([...rows, 0, 0, 0, 1]).transpose();
}

export function boundsOf(nodes: Iterable<SceneNode>): Box3 {
  const bounds = new Box3();
  for (const node of nodes) bounds.union(node.box);
  return bounds;
}

/** The box around shapes, along the axes of `frame`, which has no scale. */
export function boundsIn(frame: Matrix4, shapes: ShapedNode[]): Box3 {
  const inward = frame.clone().invert();
  const [bounds, box, matrix] = [new Box3(), new Box3(), new Matrix4()];
  for (const node of shapes) {
    bounds.union(box.copy(node.look.shape.box).applyMatrix4(matrix.multiplyMatrices(inward, node.matrix)));
  }
  return bounds;
}

/** A node's axes, without its scale. */
export function axesOf(node: SceneNode): Matrix4 {
  return new Matrix4().extractRotation(node.matrix);
}
