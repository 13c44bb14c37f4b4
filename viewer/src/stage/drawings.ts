// Flat figures that explain something, such as a route on the floor. They are no part of the scene.
import {
  BufferGeometry,
  CircleGeometry,
  DoubleSide,
  Group,
  Line,
  LineBasicMaterial,
  Mesh,
  MeshBasicMaterial,
  Shape,
  ShapeGeometry,
  Vector2,
  Vector3,
} from "three";
import { UP } from "../scene/node";

export type Figure = Mesh<BufferGeometry, MeshBasicMaterial> | Line<BufferGeometry, LineBasicMaterial>;

/** Clear of rugs and thresholds. */
const LIFT = 0.025;

export class Drawings {
  readonly group = new Group();
  private readonly figures = new Map<string, Figure[]>();

  constructor(private readonly redraw: () => void) {}

  /** In place of what was shown under that name. */
  show(name: string, figures: Figure[]): void {
    for (const old of this.figures.get(name) ?? []) {
      old.removeFromParent().geometry.dispose();
      old.material.dispose();
    }
    this.figures.set(name, figures);
    for (const figure of figures) this.group.add(figure);
    this.redraw();
  }
}

/** The level surface inside corners, facing down. */
export function surfaceOf(corners: Vector3[]): BufferGeometry {
  const shape = new Shape(corners.map(({ x, z }) => new Vector2(x, z)));
  return new ShapeGeometry(shape).rotateX(Math.PI / 2).translate(0, corners[0]?.y ?? 0, 0);
}

export function patch(corners: Vector3[], color: string): Figure {
  return onFloor(surfaceOf(corners), color, 0.45);
}

export function disc({ x, y, z }: Vector3, diameter: number, color: string): Figure {
  return onFloor(new CircleGeometry(diameter / 2, 32).rotateX(Math.PI / 2).translate(x, y, z), color, 0.6);
}

export function ribbon(points: Vector3[], width: number, color: string): Figure {
  const corners = points.slice(1).flatMap((to, at) => {
    const from = points[at] as Vector3;
    const side = new Vector3()
      .subVectors(to, from)
      .cross(UP)
      .setLength(width / 2);
    const [a, b, c, d] = [from, to].flatMap((end) => [end.clone().add(side), end.clone().sub(side)]);
    return [a, b, c, b, d, c] as Vector3[];
  });
  return onFloor(new BufferGeometry().setFromPoints(corners), color, 1);
}

/** It shows through whatever is in front. */
export function thread(points: Vector3[], color: string): Figure {
  const material = new LineBasicMaterial({ color, depthTest: false, transparent: true, toneMapped: false });
  return Object.assign(new Line(new BufferGeometry().setFromPoints(points), material), { renderOrder: 9 });
}

function onFloor(geometry: BufferGeometry, color: string, opacity: number): Figure {
  const paint = { color, opacity, transparent: true, depthWrite: false, toneMapped: false, side: DoubleSide };
  return new Mesh(geometry.translate(0, LIFT, 0), new MeshBasicMaterial(paint));
}
