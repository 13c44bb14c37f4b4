import { type Box3, Matrix4, type Vector3 } from "three";
import type { Page } from "../page";
import { boundsIn, headingOf, type SceneNode, sizeOf } from "../scene/node";

const LEAST_STEP_PIXELS = 3;
const MAGNET_PIXELS = 9;
const NEIGHBOURHOOD = 12; // times the size of what is dragged
const MOST_NEIGHBOURS = 500;
const SQUARE_ENOUGH = 1e-3;
export const TURN_STEP = 15;

/** The smallest length of 1 or 5 times a power of ten that is a few pixels long. */
export function stepFor(metresAPixel: number): number {
  const least = LEAST_STEP_PIXELS * metresAPixel;
  const power = 10 ** Math.ceil(Math.log10(least));
  return power / 2 >= least ? power / 2 : power;
}

export function rounded(value: number, step: number): number {
  return Math.round(value / step) * step;
}

/** Draws what is dragged flush against the walls and neighbours that stand square to it. */
export class Magnet {
  private readonly axes: Matrix4;
  /** This and the neighbours are along `axes`. */
  private readonly box: Box3;
  private readonly neighbours: Box3[];

  constructor({ model, selection, stage }: Page) {
    const { tops } = selection;
    const heading = tops[0] ? headingOf(tops[0]) : 0;
    const bounds = model.boundsOf(tops);
    const { x, y, z } = sizeOf(bounds);
    const around = bounds.clone().expandByScalar(NEIGHBOURHOOD * Math.max(x, z));
    [around.min.y, around.max.y] = [bounds.min.y + 0.1 * y, bounds.max.y];
    const owners = new Set<SceneNode>();
    for (const node of stage.shapes.drawn.values()) {
      if (around.intersectsBox(node.box) && !selection.carries(node)) owners.add(model.owner(node));
    }
    this.axes = new Matrix4().makeRotationY(heading);
    this.box = boundsIn(
      this.axes,
      tops.flatMap((node) => model.covered(node)),
    );
    this.neighbours = [...owners]
      .filter((node) => Math.abs(Math.sin(2 * (headingOf(node) - heading))) < SQUARE_ENOUGH)
      .map((node) => boundsIn(this.axes, model.covered(node)))
      .sort((a, b) => a.distanceToPoint(this.box.min) - b.distanceToPoint(this.box.min))
      .slice(0, MOST_NEIGHBOURS);
  }

  /** A level offset in round steps or, along an axis where that comes close to a neighbour, just touching it. */
  snapped(offset: Vector3, metresAPixel: number): Vector3 {
    const step = stepFor(metresAPixel);
    const inward = this.axes.clone().transpose();
    const exact = offset.clone().applyMatrix4(inward);
    const result = offset.clone().divideScalar(step).round().multiplyScalar(step).applyMatrix4(inward);
    const { min, max } = this.box.clone().translate(exact);
    for (const [axis, across] of [
      ["x", "z"],
      ["z", "x"],
    ] as const) {
      const [gap] = this.neighbours
        .filter((other) => other.min[across] < max[across] && other.max[across] > min[across])
        .flatMap((other) => [other.min[axis] - max[axis], other.max[axis] - min[axis]])
        .sort((a, b) => Math.abs(a) - Math.abs(b));
      if (gap !== undefined && Math.abs(gap) < MAGNET_PIXELS * metresAPixel) result[axis] = exact[axis] + gap;
    }
    return result.applyMatrix4(this.axes);
  }
}
