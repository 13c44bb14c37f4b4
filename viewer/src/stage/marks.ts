import {
  BoxGeometry,
  EdgesGeometry,
  GreaterDepth,
  Group,
  LessEqualDepth,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  MeshBasicMaterial,
  Quaternion,
  Vector3,
} from "three";
import { axesOf, boundsIn, type Model, type SceneNode, type ShapedNode } from "../scene/model";
import { Layer } from "./layer";

const UNIT_EDGES = new EdgesGeometry(new BoxGeometry());

/** A see-through coat of one colour. With `hidden` it covers just what lies behind other things. */
export function tint(color: string, opacity: number, hidden = false): Layer {
  const material = () =>
    new MeshBasicMaterial({
      color,
      opacity,
      transparent: true,
      toneMapped: false,
      depthWrite: false,
      depthFunc: hidden ? GreaterDepth : LessEqualDepth,
      polygonOffset: true,
      polygonOffsetFactor: -2,
      polygonOffsetUnits: -2,
    });
  return new Layer({ key: () => "", material, order: 1 });
}

/** Picks objects out from the rest, also where they are behind something: a tint, and if wanted a box about each. */
export class Marks {
  readonly group = new Group();
  private readonly layers: Layer[];
  private readonly boxes = new Group();
  private readonly line: LineBasicMaterial | undefined;
  private shown: ShapedNode[] = [];

  constructor(color: string, opacity: number, boxed: boolean) {
    this.layers = [tint(color, opacity), tint(color, opacity / 2, true)];
    const style = { color, transparent: true, depthTest: false, toneMapped: false };
    this.line = boxed ? new LineBasicMaterial(style) : undefined;
    this.group.add(this.boxes, ...this.layers.map((layer) => layer.group));
  }

  show(model: Model, objects: SceneNode[]): void {
    for (const layer of this.layers) for (const { id } of this.shown) layer.delete(id);
    this.boxes.clear();
    this.shown = objects.flatMap((object) => {
      const shapes = model.covered(object);
      if (this.line && shapes.length) this.boxes.add(boxAbout(axesOf(object), shapes, this.line));
      // A group may be a whole room, which its box shows well enough.
      return object.primitive === "group" && this.line ? [] : shapes.filter((shape) => !model.isHidden(shape));
    });
    for (const layer of this.layers) {
      for (const shape of this.shown) layer.set(shape);
      layer.commit();
    }
  }
}

function boxAbout(axes: Matrix4, shapes: ShapedNode[], material: LineBasicMaterial): LineSegments {
  const box = boundsIn(axes, shapes);
  const lines = new LineSegments(UNIT_EDGES, material);
  const stretch = new Matrix4().compose(box.getCenter(new Vector3()), new Quaternion(), box.getSize(new Vector3()));
  lines.matrix.multiplyMatrices(axes, stretch);
  lines.matrixAutoUpdate = false;
  lines.renderOrder = 2;
  return lines;
}
