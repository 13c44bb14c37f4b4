import { type Box3, Raycaster, type Vector3 } from "three";
import { Cutaway, mayGo } from "../scene/cutaway";
import type { Model } from "../scene/model";
import { centreOf, cornersOf, positionOf, type SceneNode, type ShapedNode, sizeOf } from "../scene/node";
import { isOpening, isWall } from "../scene/structure";
import { hits } from "./pick";

/** A `ghost` is faint and lets clicks through. A `section` is a wall, door or window as a plan shows it. */
export type Manner = "solid" | "ghost" | "section" | "absent";

const PLAN_CUT = 1.2;
const SIGHT_LINE_INSET = 0.25;
/** In sizes of a room. From further off, the houses in a landscape keep their roofs. */
const FAR_OFF = 6;
const MOST_GHOSTS = 400;
/** What lies further than this from a building in a landscape is on none of its levels. */
const BESIDE_A_HOUSE = 1;

/** Decides what must give way so that the person sees what they are looking at. */
export class Sight {
  cutsAway = true;
  isPlan = false;
  /** The highest level that is shown. With null, all are. */
  level: number | null = null;
  /** The objects that nothing may hide. */
  focus: number[] = [];
  /** The height above which a plan shows nothing of a wall. */
  cutHeight = PLAN_CUT;
  private storeys: Box3[] = [];
  /** The lowest of their tops. */
  private top = Infinity;
  private settled = "";
  private isLandscape = false;
  private readonly roomPieces = new Map<number, SceneNode>();
  private cutaway: Cutaway | null = null;
  private cutAway = new Set<number>();
  private ghosts = new Set<number>();

  constructor(private readonly model: Model) {}

  get canCutAway(): boolean {
    return this.cutaway?.isPossible ?? false;
  }

  notice(touched: Iterable<number>, scene: Box3): void {
    for (const id of touched) {
      const node = this.model.nodes.get(id);
      const isPiece = node && (mayGo(node) || mayGo(this.model.owner(node)) || node.details.room);
      if (this.roomPieces.delete(id) || isPiece) this.cutaway = null;
      if (isPiece) this.roomPieces.set(id, node);
    }
    this.isLandscape = this.model.rooms.areScatteredOver(scene);
    this.cutaway ??= new Cutaway(this.model, [...this.roomPieces.values()].filter(mayGo), scene);
  }

  /** Takes in a change of level or of the rooms. Returns whether any shape may now be drawn in another manner. */
  settleLevel(): boolean {
    const { rooms } = this.model;
    if (this.level !== null && !rooms.levels.includes(this.level)) this.level = null;
    if (this.isPlan) this.level ??= rooms.levels[0] ?? null;
    this.storeys = rooms.storeysOn(this.level);
    this.top = rooms.topOf(this.level);
    const cuts = this.storeys.map(({ min, max }) => Math.min(min.y + PLAN_CUT, max.y));
    this.cutHeight = cuts.length ? Math.max(...cuts) : PLAN_CUT;
    const before = this.settled;
    const heights = this.storeys.map(({ min, max }) => [min.y, max.y]);
    this.settled = this.isLandscape ? JSON.stringify(this.storeys) : heights.join();
    return before !== this.settled;
  }

  mannerOf(node: ShapedNode): Manner {
    if (this.cutAway.has(node.id) || (node.box.min.y >= this.top && this.isAbove(node))) return "absent";
    if (this.isPlan) {
      const owner = this.model.owner(node);
      if (owner.tags.includes("ceiling")) return "absent";
      const isCut = isWall(owner) || isOpening(owner);
      if (isCut && node.box.max.y > (this.storeyOf(node.box)?.min.y ?? 0) + 0.01) return "section";
    }
    return this.ghosts.has(node.id) ? "ghost" : "solid";
  }

  /** Whether its object belongs to a level that is not shown. */
  isAbove(node: SceneNode): boolean {
    if (this.top === Infinity) return false;
    const box = this.model.boundsOf([this.model.owner(node)]);
    return this.isPastTheTop(box.isEmpty() ? box.expandByPoint(positionOf(node)) : box);
  }

  /** Whether it begins above the level that is shown, as that lies in the nearest building. */
  isPastTheTop(box: Box3): boolean {
    const storey = box.min.y >= this.top && this.storeyOf(box);
    if (!storey || (this.isLandscape && gapOnPlan(storey, box) > BESIDE_A_HOUSE)) return false;
    return box.min.y >= storey.max.y;
  }

  /** Returns the shapes whose manner has changed. Finding ghosts is slow, so it is done only when `shapes` are given. */
  lookFrom(eye: Vector3, isInside: boolean, shapes?: Iterable<ShapedNode>): number[] {
    const [cutAway, ghosts] = [this.cutAway, this.ghosts];
    const isFarOff =
      this.isLandscape &&
      !this.focus.length &&
      this.model.rooms.all.every(({ box }) => box.distanceToPoint(eye) > FAR_OFF * sizeOf(box).length());
    this.cutAway =
      (this.cutsAway && !isInside && !isFarOff && !this.isPlan && this.cutaway?.inTheWay(eye)) || new Set();
    if (!this.focus.length || isInside) this.ghosts = new Set();
    else if (shapes) this.ghosts = this.hidingFocus(eye, shapes);
    for (const node of this.model.existing(this.focus).filter(mayGo)) {
      for (const { id } of this.model.covered(node)) this.cutAway.delete(id);
    }
    return [...differing(cutAway, this.cutAway), ...differing(ghosts, this.ghosts)];
  }

  private storeyOf(box: Box3): Box3 | undefined {
    let [nearest, least]: [Box3 | undefined, number] = [undefined, Infinity];
    for (const storey of this.storeys) {
      const gap = gapOnPlan(storey, box);
      if (gap < least) [nearest, least] = [storey, gap];
    }
    return nearest;
  }

  private hidingFocus(eye: Vector3, shapes: Iterable<ShapedNode>): Set<number> {
    const { model } = this;
    const focus = model.boundsOf(model.existing(this.focus));
    if (focus.isEmpty()) return new Set();
    const own = new Set(model.subtrees(this.focus).map(({ id }) => id));
    const between = focus.clone().expandByPoint(eye);
    const near: ShapedNode[] = [];
    for (const node of shapes) if (between.intersectsBox(node.box) && !own.has(node.id)) near.push(node);
    const hiding = new Set<SceneNode>();
    const middle = centreOf(focus);
    for (const point of [middle, ...cornersOf(focus).map((corner) => corner.lerp(middle, SIGHT_LINE_INSET))]) {
      const caster = new Raycaster(eye, point.clone().sub(eye).normalize());
      caster.far = 0.999 * (caster.ray.intersectBox(focus, point)?.distanceTo(eye) ?? 0);
      for (const { node } of hits(caster, near)) hiding.add(model.owner(node));
    }
    return new Set([...hiding].slice(0, MOST_GHOSTS).flatMap((owner) => model.covered(owner).map(({ id }) => id)));
  }
}

/** Negative where they overlap. */
function gapOnPlan(a: Box3, b: Box3): number {
  return Math.max(a.min.x - b.max.x, b.min.x - a.max.x, a.min.z - b.max.z, b.min.z - a.max.z);
}

function differing(a: Set<number>, b: Set<number>): number[] {
  return [...a, ...b].filter((id) => a.has(id) !== b.has(id));
}
