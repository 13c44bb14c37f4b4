import { Box3, Vector3 } from "three";
import type { Point, RoomRecord } from "../protocol";
import { type SceneNode, sizeOf } from "./node";

const SLAB = 0.05;
const SUNK = 0.1;
const SCATTERED_SHARE = 0.1;

export interface Face {
  room: Room;
  middle: Vector3;
  inward: Vector3;
  length: number;
}

/** A hinged door, on the floor. */
export interface Swing {
  hinge: Vector3;
  centre: Vector3;
  opensToward: Vector3;
}

export interface Room {
  id: number;
  /** Its own id, if it stands alone. */
  building: number;
  name: string;
  level: number;
  area: number;
  /** The inner faces of its walls, at the height of its floor. */
  outline: Vector3[];
  /** From its floor to its ceiling. */
  box: Box3;
  swings: Swing[];
}

/** The server's model of the rooms, in the page's coordinates. */
export class Rooms {
  readonly all: Room[] = [];
  /** Lowest first. */
  readonly levels: number[];
  private readonly faces = new Map<number, Face[]>();
  private readonly openings = new Map<number, { wall: number | null; along: Vector3 }>();

  constructor(nodes: Iterable<SceneNode>, origin: Vector3) {
    for (const { id, parent, details } of nodes) {
      const { name, level, area, floor, ceiling, outline, faces, openings, swings } = details.room as RoomRecord;
      const placed = ([x, z]: Point) => new Vector3(x, floor, z).sub(origin);
      const corners = outline.map(placed);
      const doors = swings.map(([hinge, centre, [x, z]]) => ({
        hinge: placed(hinge),
        centre: placed(centre),
        opensToward: new Vector3(x, 0, z),
      }));
      const known = { id, building: parent ?? id, name: details.label ?? name, level, area };
      const room = { ...known, outline: corners, box: new Box3(), swings: doors };
      room.box.setFromPoints(corners).max.y = ceiling;
      this.all.push(room);
      for (const [wall, start, end] of faces) {
        const [from, to] = [placed(start), placed(end)];
        const inward = new Vector3(from.z - to.z, 0, to.x - from.x).normalize();
        const face = { room, inward, length: from.distanceTo(to), middle: from.lerp(to, 0.5) };
        this.faces.set(wall, [...this.facesOf(wall), face]);
      }
      for (const [opening, wall, [x, z]] of openings) this.openings.set(opening, { wall, along: new Vector3(x, 0, z) });
    }
    this.levels = [...new Set(this.all.map((room) => room.level))].sort((a, b) => a - b);
  }

  facesOf(wall: number): Face[] {
    return this.faces.get(wall) ?? [];
  }

  openingsIn(wall: number): number[] {
    return [...this.openings].flatMap(([id, opening]) => (opening.wall === wall ? id : []));
  }

  directionOf(opening: number): Vector3 | undefined {
    return this.openings.get(opening)?.along;
  }

  /** Whether they are a few houses on wide land. */
  areScatteredOver(scene: Box3): boolean {
    const { x, z } = sizeOf(scene);
    return this.all.length > 0 && this.all.reduce((sum, room) => sum + room.area, 0) < SCATTERED_SHARE * x * z;
  }

  /** Of rooms within rooms, the smallest. */
  at(point: Vector3): Room | undefined {
    const around = this.all.filter(
      ({ box, outline }) => point.y > box.min.y - SUNK && point.y < box.max.y && holds(outline, point),
    );
    return around.sort((a, b) => a.area - b.area)[0];
  }

  on(level: number | null): Room[] {
    return this.all.filter((room) => level === null || room.level === level);
  }

  /** A level in each building that has it, from its lowest floor to its top. On a slope they differ. */
  storeysOn(level: number | null): Box3[] {
    const storeys = new Map<number, Box3>();
    for (const { building, box } of level === null ? [] : this.on(level)) {
      const storey = storeys.get(building) ?? box.clone();
      const top = Math.min(storey.max.y, box.max.y - SLAB);
      storeys.set(building, storey);
      storey.union(box).max.y = top;
    }
    return [...storeys.values()];
  }

  floorOf(level: number | null): number {
    const floors = this.on(level).map(({ box }) => box.min.y);
    return floors.length ? Math.min(...floors) : 0;
  }

  /** Just under a level's ceilings. What begins higher belongs to the next. */
  topOf(level: number | null): number {
    return level === null ? Infinity : Math.min(...this.on(level).map(({ box }) => box.max.y - SLAB));
  }
}

function holds(outline: Vector3[], { x, z }: Vector3): boolean {
  const crossed = outline.filter((a, at) => {
    const b = outline.at(at - 1) as Vector3;
    return a.z > z !== b.z > z && x < a.x + ((z - a.z) * (b.x - a.x)) / (b.z - a.z);
  });
  return crossed.length % 2 === 1;
}
