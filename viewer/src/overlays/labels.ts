import { Vector3 } from "three";
import type { Page } from "../page";
import { decimal, element, icon } from "../panels/dom";
import { centreOf, positionOf, type SceneNode } from "../scene/node";
import type { Room, Rooms } from "../scene/rooms";
import type { Pin } from "../stage/pins";

const PIXELS_A_LETTER = 3.6;
const WIDEST = 110;
const READABLE_ON_FOOT = 25;

export function tagPin(at: Vector3, text: string, className: string, isShown?: () => boolean): Pin {
  const halfWidth = Math.min(WIDEST, 10 + PIXELS_A_LETTER * Math.max(...text.split("\n").map((line) => line.length)));
  return { at, halfWidth, isShown, make: () => element("div", `tag ${className}`, text) };
}

/** Over an object, or at it if it has no shape. */
export function topOf({ model }: Page, node: SceneNode): Vector3 {
  const box = model.boundsOf([node]);
  return box.isEmpty() ? positionOf(node) : centreOf(box).setY(box.max.y);
}

/** Whether a pin for the node belongs in the present view. Pins show through walls, so rooms are asked instead. */
export function isInSight({ model, stage: { rig, sight } }: Page, node: SceneNode): boolean {
  if (model.isHidden(node) || sight.isAbove(node)) return false;
  const box = model.boundsOf([node]);
  const point = box.isEmpty() ? positionOf(node) : centreOf(box);
  const room = model.rooms.at(point);
  if (rig.mode !== "eye") return !room || room.level === (sight.level ?? model.rooms.levels.at(-1));
  const eye = rig.camera.position;
  return room === model.rooms.at(eye) && point.distanceTo(eye) < READABLE_ON_FOOT && point.distanceTo(eye) > 0.2;
}

/** Objects' labels, markers for lights and cameras, and on a plan the rooms' names. */
export function showLabels(page: Page): void {
  const { model, stage, selection } = page;
  const [labels, gear] = [new Map<number, Pin>(), new Map<number, Pin>()];
  let named: Rooms | undefined;

  function gearPin(node: SceneNode): Pin {
    const marker = Object.assign(element("div", "gear", icon(node.primitive)), { title: node.name });
    marker.onclick = (event) => selection.click(node.id, event);
    return { at: positionOf(node), make: () => marker, isShown: () => isInSight(page, node) };
  }

  function roomPin(room: Room): Pin {
    const isShown = () => stage.sight.isPlan && stage.sight.level === room.level;
    const text = `${room.name.replaceAll("_", " ")}\n${decimal(room.area, 1)} m²`;
    return tagPin(middleOf(room, model.rooms), text, "room", isShown);
  }

  page.updated.on(({ touched }) => {
    const owners = new Set(touched);
    for (const node of model.existing(touched)) owners.add(model.owner(node).id);
    for (const id of owners) {
      const node = model.nodes.get(id);
      const { label, light, camera, room } = node?.details ?? {};
      if (node && label && !room)
        labels.set(
          id,
          tagPin(topOf(page, node), label, "label", () => isInSight(page, node)),
        );
      else labels.delete(id);
      if (node && (light || camera) && model.owner(node) === node) gear.set(id, gearPin(node));
      else gear.delete(id);
    }
    if (named !== model.rooms) stage.pins.show("rooms", model.rooms.all.map(roomPin));
    named = model.rooms;
  });
  stage.pins.show("labels", labels);
  stage.pins.show("gear", gear);
}

/** The middle of its bounds, unless that is outside it, as in an L. */
function middleOf(room: Room, rooms: Rooms): Vector3 {
  const middle = centreOf(room.box);
  const between = room.outline.map((corner, at) =>
    new Vector3().lerpVectors(corner, room.outline.at(at - 2) as Vector3, 0.5).setY(middle.y),
  );
  return [middle, ...between].find((point) => rooms.at(point) === room) ?? middle;
}
