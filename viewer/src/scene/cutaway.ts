// Which walls and ceilings stand between the eye and the inside of their room, by the rules of render/cutaway.py.
import { type Box3, Matrix4, Vector3 } from "three";
import type { Model } from "./model";
import { axesOf, boundsIn, centreOf, type SceneNode, sizeOf, UP } from "./node";
import { isOpening, shapesRooms } from "./structure";

const DOOR_REACH = 0.03; // of a wall's height: how far from its face a door may hang

/** A wall or a ceiling, as a slab. */
interface Screen {
  normal: Vector3;
  middle: number;
  half: number;
  /** A point on the side that it screens. */
  inside: Vector3;
  /** Its own shapes, and those of its doors, windows and hangings. */
  shapes: number[];
}

/** Whether it can be cut away: as a wall or ceiling, or with the wall that it is in or on. */
export const mayGo = (node: SceneNode) => shapesRooms(node) || node.tags.includes("hung");

export class Cutaway {
  private readonly screens: Screen[] = [];

  /** `tagged` are all that `mayGo`. */
  constructor(model: Model, tagged: SceneNode[], scene: Box3) {
    const openings = tagged
      .filter((node) => isOpening(node) || !shapesRooms(node))
      .map((node) => ({
        centre: centreOf(model.boundsOf([node])),
        shapes: model.covered(node).map(({ id }) => id),
      }));
    const point = new Vector3();
    for (const node of tagged) {
      const isCeiling = node.tags.includes("ceiling");
      const shapes = isCeiling || (node.tags.includes("wall") && !isOpening(node)) ? model.covered(node) : [];
      const inside = shapes.length ? insideOf(model, node, isCeiling, scene) : null;
      if (!inside) continue;
      const axes = isCeiling ? new Matrix4() : axesOf(node);
      const box = boundsIn(axes, shapes);
      const size = sizeOf(box).toArray();
      const thin = isCeiling ? 1 : size.indexOf(Math.min(...size));
      const thickness = size[thin] as number;
      const middle = box.getCenter(point).getComponent(thin);
      const inward = axes.clone().invert();
      box.expandByVector(point.set(0, 0, 0).setComponent(thin, thickness / 2 + DOOR_REACH * size[1]));
      const held = openings.filter(({ centre }) => box.containsPoint(point.copy(centre).applyMatrix4(inward)));
      this.screens.push({
        normal: new Vector3().setFromMatrixColumn(axes, thin),
        middle,
        half: thickness / 2,
        inside,
        shapes: [...shapes.map(({ id }) => id), ...(isCeiling ? [] : held.flatMap((opening) => opening.shapes))],
      });
    }
  }

  get isPossible(): boolean {
    return this.screens.length > 0;
  }

  inTheWay(eye: Vector3): Set<number> {
    const hiding = this.screens.filter(({ normal, middle, half, inside }) => {
      const inward = normal.dot(inside) - middle;
      return Math.abs(inward) > half && Math.sign(inward) * (normal.dot(eye) - middle) < half;
    });
    return new Set(hiding.flatMap((screen) => screen.shapes));
  }
}

/** A wall between two rooms screens neither, and one that stands alone has only the scene. */
function insideOf(model: Model, screen: SceneNode, isCeiling: boolean, scene: Box3): Vector3 | null {
  const box = model.boundsOf([screen]);
  if (isCeiling) return centreOf(box).addScaledVector(UP, -1 - sizeOf(box).y);
  const [face, ...others] = model.rooms.facesOf(screen.id);
  if (!face) return centreOf(model.rooms.at(centreOf(box))?.box ?? scene);
  if (others.some(({ room }) => room !== face.room)) return null;
  return face.middle.clone().addScaledVector(face.inward, face.length);
}
