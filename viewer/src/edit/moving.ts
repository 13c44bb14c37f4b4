import { MathUtils, Matrix4, Vector3 } from "three";
import type { News, Page } from "../page";
import { toast } from "../panels/toast";
import { DRIVEN, type ToolCall } from "../protocol";
import type { Model } from "../scene/model";
import { axesOf, boundsIn, centreOf, positionOf, type SceneNode, sizeOf } from "../scene/node";
import { isOpening, isStructure, isWall } from "../scene/structure";
import { MOTION_MS } from "../stage/rig";
import { callOn } from "./editor";

/** A turn, in degrees anticlockwise from above, and then a shift. */
export interface Motion {
  offset: Vector3;
  turn: number;
}

interface Held extends Motion {
  nodes: SceneNode[];
  pivot: Vector3;
  /** All that is shown moving. */
  shown: number[];
}

/** Key presses closer together than this are one edit. */
const NUDGE_PAUSE_MS = 450;
/** An edit that changes nothing never comes back. */
const PATIENCE_MS = 2_000;

/** If one of the nodes is placed by its device, the words that say so. */
export function whyDriven(model: Model, nodes: SceneNode[]): string | undefined {
  const driven = nodes.find((node) => (node.flags | model.owner(node).flags) & DRIVEN);
  return driven && `${driven.name} stands where its device says, so it cannot be moved here.`;
}

/** Moving the selection by hand: shown at once, and sent as one edit when it is let go. */
export class Moving {
  private held: Held | null = null;
  /** Let go and sent. It stays where it was dropped until the edit comes back. */
  private sent: Held | null = null;
  private nudgeTimer = 0;

  constructor(private readonly page: Page) {
    page.updated.on((news) => this.sceneChanged(news));
    page.selection.changed.on(() => this.finishNudging());
  }

  get motion(): Motion | null {
    return this.held;
  }

  /** What the selection turns about: the origin of one object, or the middle of several. */
  get pivot(): Vector3 {
    const { tops } = this.page.selection;
    return tops[0] && tops.length === 1 ? positionOf(tops[0]) : centreOf(this.page.model.boundsOf(tops));
  }

  /** The one way that the selection can go: across for a wall, along its wall for a door or window. */
  get track(): Vector3 | undefined {
    const { model, selection } = this.page;
    const [node, other] = selection.tops;
    if (!node || other) return undefined;
    if (isOpening(node)) return model.rooms.directionOf(node.id);
    if (!isWall(node)) return undefined;
    const { x, z } = sizeOf(boundsIn(axesOf(node), model.covered(node)));
    return model.rooms.facesOf(node.id)[0]?.inward ?? new Vector3().setFromMatrixColumn(axesOf(node), x < z ? 0 : 2);
  }

  hold(motion: Motion): void {
    const { model, selection } = this.page;
    if (!this.held) {
      const nodes = selection.tops;
      const carried = nodes.flatMap(({ id }) => [id, ...model.rooms.openingsIn(id)]);
      this.held = { ...motion, nodes, pivot: this.pivot, shown: model.subtrees(carried).map(({ id }) => id) };
    }
    this.show(Object.assign(this.held, motion));
  }

  nudge(offset: Vector3, turn: number): void {
    this.hold({ offset: offset.add(this.held?.offset ?? new Vector3()), turn: turn + (this.held?.turn ?? 0) });
    clearTimeout(this.nudgeTimer);
    this.nudgeTimer = setTimeout(() => this.drop(), NUDGE_PAUSE_MS);
  }

  finishNudging(): void {
    if (this.nudgeTimer) this.drop();
  }

  async drop(): Promise<void> {
    const held = this.letGo();
    if (!held) return;
    this.sent = held;
    const driven = whyDriven(this.page.model, held.nodes);
    if (driven) toast(driven, true);
    // Of several, one may rest on another, and would be moved twice.
    const carries = held.nodes.length === 1 && !held.nodes.some((node) => isStructure(this.page.model, node));
    const isMoved = !driven && held.nodes.length && (held.turn % 360 || held.offset.lengthSq());
    if (!isMoved || (await this.page.editor.run(...callsFor(held, carries))).refusal) this.springBack(held);
    else setTimeout(() => this.sent === held && this.settle(), PATIENCE_MS);
  }

  cancel(): void {
    this.sent = this.letGo();
    if (this.sent) this.springBack(this.sent);
  }

  private letGo(): Held | null {
    const { held } = this;
    clearTimeout(this.nudgeTimer);
    [this.held, this.nudgeTimer] = [null, 0];
    return held;
  }

  private springBack(from: Held, start = performance.now()): void {
    if (this.sent !== from || this.held) return;
    const left = 1 - MathUtils.smootherstep(performance.now() - start + 1, 0, MOTION_MS);
    if (left) {
      this.show({ ...from, offset: from.offset.clone().multiplyScalar(left), turn: from.turn * left });
      requestAnimationFrame(() => this.springBack(from, start));
    } else this.settle();
  }

  private sceneChanged({ touched }: News): void {
    if (this.sent?.nodes.some(({ id }) => touched.has(id))) this.settle();
  }

  private settle(): void {
    this.sent = null;
    if (!this.held) this.page.stage.preview([]);
  }

  private show(held: Held): void {
    this.page.stage.preview(held.shown, matrixOf(held));
  }
}

function matrixOf({ offset, turn, pivot }: Held): Matrix4 {
  const turned = new Matrix4().makeRotationY(MathUtils.degToRad(turn));
  return turned.setPosition(pivot.clone().add(offset).sub(pivot.clone().applyMatrix4(turned)));
}

function callsFor(held: Held, carry: boolean): ToolCall[] {
  return held.nodes.map((node) => {
    const shift = positionOf(node).applyMatrix4(matrixOf(held)).sub(positionOf(node));
    const [dx, dy, dz] = shift.toArray().map((metres) => Number(metres.toFixed(7)));
    const moves = dx || dy || dz ? { dx, dy, dz, carry } : { carry };
    return callOn(node, "transform_object", held.turn ? { ...moves, rotate: [0, held.turn, 0] } : moves);
  });
}
