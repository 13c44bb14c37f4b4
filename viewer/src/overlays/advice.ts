import { Box3, Matrix4, Vector3 } from "three";
import type { Page } from "../page";
import { titleOf } from "../panels/words";
import type { Problem } from "../protocol";
import { boundsIn, boundsOf, centreOf, headingOf, type SceneNode } from "../scene/node";
import { isOpening } from "../scene/structure";
import { disc, type Figure, patch } from "../stage/drawings";
import { tagPin } from "./labels";

const AMBER = "#f59e0b";
const MARGIN = 0.08;

/** Marks on the floor what each piece of advice is about: a gap, the space that a piece lacks, or a room. */
export function drawAdvice(page: Page, advice: Problem[]): void {
  const { model, stage } = page;
  const marks = advice.flatMap((entry) => {
    const node = model.named(entry.objects[0] ?? "");
    const mark = node && markOf(page, entry, node);
    return mark && !stage.sight.isPastTheTop(new Box3().expandByPoint(mark.at)) ? { ...mark, entry } : [];
  });
  const isShown = (at: Vector3) => () => {
    const room = model.rooms.at(at);
    if (stage.rig.mode === "eye") return room === model.rooms.at(stage.rig.camera.position);
    return !room || room.level === (stage.sight.level ?? model.rooms.levels.at(-1));
  };
  stage.drawings.show(
    "advice",
    marks.map(({ figure }) => figure),
  );
  stage.pins.show(
    "advice",
    marks.map(({ at, entry }) => tagPin(at, titleOf(entry), "advice", isShown(at))),
  );
}

function markOf({ model }: Page, entry: Problem, node: SceneNode): { figure: Figure; at: Vector3 } | undefined {
  if (entry.at) {
    const at = new Vector3(...entry.at).sub(model.origin);
    return { figure: disc(at, Math.max(entry.width ?? 0, 0.2), AMBER), at };
  }
  const room = model.rooms.all.find(({ id }) => id === node.id);
  // Off the middle, where the room's name is.
  if (room)
    return { figure: patch(room.outline, AMBER), at: centreOf(room.box).lerp(room.box.max, 0.35).setY(room.box.min.y) };
  const shapes = model.covered(node);
  if (!shapes.length) return undefined;
  const axes = new Matrix4().makeRotationY(headingOf(node));
  const box = areaFor(entry, boundsIn(axes, shapes), isOpening(node));
  const floor = model.rooms.at(centreOf(boundsOf(shapes)))?.box.min.y ?? box.min.y;
  const { min, max } = box;
  const corners = [
    [min.x, min.z],
    [max.x, min.z],
    [max.x, max.z],
    [min.x, max.z],
  ];
  const outline = corners.map(([x, z]) => new Vector3(x, floor, z).applyMatrix4(axes));
  return { figure: patch(outline, AMBER), at: centreOf(box).setY(floor).applyMatrix4(axes) };
}

/** The strip that must be free, or else the object's own floor with a margin. `box` is along its own axes. */
function areaFor({ side, needed = 0 }: Problem, box: Box3, isDoor: boolean): Box3 {
  if (isDoor) return box.expandByVector(new Vector3(0, 0, needed));
  if (!side) return box.expandByVector(new Vector3(MARGIN, 0, MARGIN));
  const axis = side === "front" || side === "back" ? "z" : "x";
  const start = side === "front" || side === "right" ? box.max[axis] : box.min[axis] - needed;
  [box.min[axis], box.max[axis]] = [start, start + needed];
  return box;
}
