import { Box3, Matrix4, Vector3 } from "three";
import type { Details, Finish } from "../protocol";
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
  details: Details;
}

export type ShapedNode = SceneNode & { look: Look };

export const UP = new Vector3(0, 1, 0);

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

/** Where its +Z points, in radians about the vertical. */
export function headingOf({ matrix: { elements } }: SceneNode): number {
  return Math.atan2(elements[8], elements[10]);
}

/** Its own origin, about which it turns. The matrix of a shape has the shape's middle there. */
export function positionOf({ look, matrix }: SceneNode): Vector3 {
  return (look ? look.shape.centre.clone().negate() : new Vector3()).applyMatrix4(matrix);
}

/** Where its -Z points, as lights and cameras do. */
export function aimOf(node: SceneNode): Vector3 {
  return new Vector3(0, 0, -1).transformDirection(node.matrix);
}

export function centreOf(box: Box3): Vector3 {
  return box.getCenter(new Vector3());
}

export function sizeOf(box: Box3): Vector3 {
  return box.getSize(new Vector3());
}

export function cornersOf({ min, max }: Box3): Vector3[] {
  return [min.x, max.x].flatMap((x) => [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector3(x, y, z))));
}
