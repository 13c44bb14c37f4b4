// Which walls and ceilings stand between the eye and the inside of their room, by the rules of render/cutaway.py.
import { type Box3, Matrix4, Vector3 } from "three";
import { axesOf, boundsIn, boundsOf, type Model, type SceneNode } from "./model";

const SHELL = ["wall", "ceiling", "floor"];
const OPENINGS = ["door", "window"];
const DOOR_REACH = 0.03; // of a wall's height: how far from its face a door may hang

/** A wall or a ceiling, as a slab. */
interface Screen {
  normal: Vector3;
  middle: number;
  half: number;
  roomCentre: Vector3;
  /** Its own shapes, and those of its doors and windows. */
  shapes: number[];
}

export function shapesRooms(node: SceneNode): boolean {
  return node.tags.some((tag) => SHELL.includes(tag) || OPENINGS.includes(tag));
}

export class Rooms {
  private readonly screens: Screen[] = [];

  /** A room is the walls, floors and ceilings that share a parent. A wall that stands alone has only the scene. */
  constructor(model: Model, tagged: SceneNode[], scene: Box3) {
    const rooms = new Map<number | null, SceneNode[]>();
    const openings: { centre: Vector3; shapes: number[] }[] = [];
    for (const node of tagged) {
      const shapes = model.covered(node);
      if (!shapes.length) continue;
      if (!node.tags.some((tag) => SHELL.includes(tag))) {
        openings.push({ centre: boundsOf(shapes).getCenter(new Vector3()), shapes: shapes.map(({ id }) => id) });
      } else if (!rooms.get(node.parent)?.push(node)) rooms.set(node.parent, [node]);
    }
    const point = new Vector3();
    for (const members of rooms.values()) {
      const room = members.length > 1 ? boundsOf(members.flatMap((node) => model.covered(node))) : scene;
      for (const node of members.filter(({ tags }) => !tags.includes("floor"))) {
        const isCeiling = node.tags.includes("ceiling");
        const axes = isCeiling ? new Matrix4() : axesOf(node);
        const shapes = model.covered(node);
        const box = boundsIn(axes, shapes);
        const size = box.getSize(new Vector3()).toArray();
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
          roomCentre: room.getCenter(new Vector3()),
          shapes: [...shapes.map(({ id }) => id), ...(isCeiling ? [] : held.flatMap((opening) => opening.shapes))],
        });
      }
    }
  }

  get exist(): boolean {
    return this.screens.length > 0;
  }

  inTheWay(eye: Vector3): Set<number> {
    const hiding = this.screens.filter(({ normal, middle, half, roomCentre }) => {
      const inside = normal.dot(roomCentre) - middle;
      return Math.abs(inside) > half && Math.sign(inside) * (normal.dot(eye) - middle) < half;
    });
    return new Set(hiding.flatMap((screen) => screen.shapes));
  }
}
