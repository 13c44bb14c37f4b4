import { Box3, Matrix4, Vector3 } from "three";
import { ALWAYS_DRAWN, type Changes, type Details, type Finish, HIDDEN, type Nodes, PART, type Row } from "../protocol";
import type { Assets } from "./assets";
import { boundsOf, type Look, type SceneNode, type ShapedNode } from "./node";
import { Rooms } from "./rooms";
import type { Shape } from "./shape";

export interface Update {
  /** Every node that may be drawn differently now, the removed ones too. */
  touched: Set<number>;
  /** Whether more has changed than places and looks. */
  restructured: boolean;
}

const ORIGIN_STEP = 1_000;
const NO_CHILDREN: ReadonlySet<number> = new Set();
const NO_DETAILS: Details = {};
const INDEXED = ["light", "camera", "room"] as const;

/** The page's copy of the scene. */
export class Model {
  readonly nodes = new Map<number, SceneNode>();
  /** The world position that the page's coordinates count from: near the scene, so that single precision will do. */
  readonly origin = new Vector3();
  /** The nodes that have each of these details. */
  readonly having = {
    light: new Map<number, SceneNode>(),
    camera: new Map<number, SceneNode>(),
    room: new Map<number, SceneNode>(),
  };
  private knownRooms: Rooms | null = null;
  private hasOrigin = false;
  private readonly below = new Map<number | null, Set<number>>();
  private readonly idsByName = new Map<string, number>();

  constructor(private readonly assets: Assets) {}

  /** The same object until a room changes. */
  get rooms(): Rooms {
    this.knownRooms ??= new Rooms(this.having.room.values(), this.origin);
    return this.knownRooms;
  }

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
        if (before?.details.label !== node.details.label) update.restructured = true;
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
    return node.look !== null && !this.isHidden(node) && !this.isKeptClear(node);
  }

  /** Whether it is a volume to stay out of. A zone may be one and is still drawn. */
  isKeptClear(node: SceneNode): boolean {
    return this.isTagged(node, "keep_clear") && !(this.owner(node).flags & ALWAYS_DRAWN);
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

  boundsOf(objects: SceneNode[]): Box3 {
    return boundsOf(objects.flatMap((object) => this.covered(object)));
  }

  private put(node: SceneNode, before: SceneNode | undefined): void {
    if (before) this.unlink(before, before.parent !== node.parent);
    this.nodes.set(node.id, node);
    for (const key of INDEXED) if (node.details[key]) this.having[key].set(node.id, node);
    if (node.details.room) this.knownRooms = null;
    this.idsByName.set(node.name, node.id);
    this.below.set(node.parent, (this.below.get(node.parent) ?? new Set<number>()).add(node.id));
  }

  private remove(id: number): boolean {
    const node = this.nodes.get(id);
    if (node) this.unlink(node, true);
    return this.nodes.delete(id);
  }

  private unlink(node: SceneNode, fromParent: boolean): void {
    for (const key of INDEXED) if (node.details[key]) this.having[key].delete(node.id);
    if (node.details.room) this.knownRooms = null;
    // Another node of the same update may have taken the name already.
    if (this.idsByName.get(node.name) === node.id) this.idsByName.delete(node.name);
    const siblings = this.below.get(node.parent);
    if (fromParent && siblings?.delete(node.id) && !siblings.size) this.below.delete(node.parent);
  }

  private read(row: Row, { shapes, finishes, details }: Nodes, finishKeys: string[]): SceneNode {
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
    if (look && !this.hasOrigin) this.countFrom(place);
    matrix.setPosition(place.sub(this.origin));
    const box = look ? look.shape.box.clone().applyMatrix4(matrix) : new Box3();
    return { id, name, primitive, parent, flags, tags, matrix, look, box, details: details[id] ?? NO_DETAILS };
  }

  /** The nodes that came before the first shape are moved to suit. */
  private countFrom(place: Vector3): void {
    const shift = this.origin.clone();
    this.origin.copy(place).setY(0).divideScalar(ORIGIN_STEP).round().multiplyScalar(ORIGIN_STEP);
    const translation = new Matrix4().makeTranslation(shift.sub(this.origin));
    for (const { matrix } of this.nodes.values()) matrix.premultiply(translation);
    this.knownRooms = null;
    this.hasOrigin = true;
  }
}

function toMatrix(rows: number[]): Matrix4 {
  return new Matrix4().fromArray([...rows, 0, 0, 0, 1]).transpose();
}
