import {
  BoxGeometry,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  type Material,
  Matrix4,
  MeshBasicMaterial,
  Quaternion,
  Vector3,
} from "three";
import type { Model } from "../scene/model";
import { axesOf, boundsIn, type SceneNode, type ShapedNode } from "../scene/node";
import { Layer } from "./layer";

const UNIT_EDGES = new EdgesGeometry(new BoxGeometry());
const STRIPE_PIXELS = 9;

const striped: Material["onBeforeCompile"] = (shader) => {
  const period = (STRIPE_PIXELS * Math.min(devicePixelRatio, 2)).toFixed(1);
  const gaps = `if (fract((gl_FragCoord.x + gl_FragCoord.y) / ${period}) > 0.3) discard;`;
  shader.fragmentShader = shader.fragmentShader.replace("void main() {", `$& ${gaps}`);
};

/** A see-through coat of one colour. Stripes can be bold and still leave an object its own colour. */
export function coat(color: string, opacity: number, stripes = false): Layer {
  function material(): Material {
    const inFront = { polygonOffset: true, polygonOffsetFactor: -2, polygonOffsetUnits: -2, depthWrite: false };
    const made = new MeshBasicMaterial({ color, opacity, transparent: true, toneMapped: false, ...inFront });
    if (stripes) made.onBeforeCompile = striped;
    return made;
  }
  return new Layer({ key: () => "", material, order: 1 });
}

/** Picks objects out from the rest: by a coat, and by a box about each that shows through whatever is in front. */
export class Marks {
  readonly group = new Group();
  private readonly boxes = new Group();
  private readonly line: LineBasicMaterial;
  private shown: ShapedNode[] = [];

  constructor(
    color: string,
    private readonly layer: Layer,
    private readonly boxOrder: number,
  ) {
    this.line = new LineBasicMaterial({ color, transparent: true, depthTest: false, toneMapped: false });
    this.group.add(this.boxes, layer.group);
  }

  show(model: Model, objects: SceneNode[]): void {
    for (const { id } of this.shown) this.layer.delete(id);
    this.boxes.clear();
    this.shown = objects.flatMap((object) => {
      const shapes = model.covered(object);
      if (shapes.length) this.boxes.add(this.boxAbout(axesOf(object), shapes));
      // A group may be a whole room, which its box shows well enough.
      return object.primitive === "group" ? [] : shapes.filter((shape) => model.isDrawn(shape));
    });
    for (const shape of this.shown) this.layer.set(shape);
    this.layer.commit();
  }

  private boxAbout(axes: Matrix4, shapes: ShapedNode[]): LineSegments {
    const box = boundsIn(axes, shapes);
    const lines = new LineSegments(UNIT_EDGES, this.line);
    const stretch = new Matrix4().compose(box.getCenter(new Vector3()), new Quaternion(), box.getSize(new Vector3()));
    lines.matrix.multiplyMatrices(axes, stretch);
    lines.matrixAutoUpdate = false;
    lines.renderOrder = this.boxOrder;
    return lines;
  }
}
