import { Mesh, MeshBasicMaterial } from "three";
import type { Page } from "../page";
import { centreOf } from "../scene/node";
import type { Room } from "../scene/rooms";
import { surfaceOf } from "../stage/drawings";

const COLORS = { studio: "#e4e3df", day: "#e6e5e0", evening: "#b9ab9b", night: "#4d463f" };
/** So that a ceiling of the scene's own hides it. */
const BEHIND = { polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 4 };
/** Of the room's size: it reaches over the walls, and leaves no crack. */
const OVERHANG = 0.01;

/** For someone inside, closes the rooms that are open above, as pictures do. */
export function showCeilings({ model, stage }: Page): void {
  let shown: unknown[] = [];

  function ceilingOf({ outline, box }: Room) {
    const geometry = surfaceOf(outline.map((corner) => corner.clone().lerp(centreOf(box), -OVERHANG).setY(box.max.y)));
    return new Mesh(geometry, new MeshBasicMaterial({ color: COLORS[stage.lighting.hour], ...BEHIND }));
  }

  stage.drawn.on(() => {
    const wanted = stage.rig.mode === "eye" ? [model.rooms, stage.lighting.hour] : [];
    if (wanted[0] === shown[0] && wanted[1] === shown[1]) return;
    shown = wanted;
    const rooms = wanted.length ? model.rooms.all : [];
    const open = rooms.filter((room) => !rooms.some((other) => liesOver(other, room)));
    stage.drawings.show("ceilings", open.map(ceilingOf));
  });
}

/** A ceiling there would close the stairwell. */
function liesOver({ level, box }: Room, room: Room): boolean {
  const overlaps = (axis: "x" | "z") => box.min[axis] < room.box.max[axis] && box.max[axis] > room.box.min[axis];
  return level > room.level && overlaps("x") && overlaps("z");
}
