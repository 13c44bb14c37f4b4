import type { Vector3 } from "three";
import type { Page } from "../page";
import type { Swing } from "../scene/rooms";
import { thread } from "../stage/drawings";

const INK = "#39414f";
const ARC_POINTS = 13;
/** A wider door has two leaves, as in scenewright/drawing/walls.py. */
const WIDEST_LEAF = 1.3;

/** On a plan, draws each door's open leaf and the arc that it sweeps. */
export function showSwings({ model, stage, updated, viewChanged }: Page): void {
  let shown: unknown[] = [];

  function draw(): void {
    const { isPlan, level } = stage.sight;
    const wanted = isPlan ? [model.rooms, level] : [];
    if (wanted[0] === shown[0] && wanted[1] === shown[1]) return;
    shown = wanted;
    const lines = isPlan ? model.rooms.on(level).flatMap((room) => room.swings.flatMap(linesOf)) : [];
    stage.drawings.show(
      "swings",
      lines.map((points) => thread(points, INK)),
    );
  }

  updated.on(draw);
  viewChanged.on(draw);
}

function linesOf({ hinge, centre, opensToward }: Swing): Vector3[][] {
  const half = centre.clone().sub(hinge);
  const leaf = (from: Vector3, shut: Vector3) => [
    ...Array.from({ length: ARC_POINTS }, (_, at) => {
      const angle = (Math.PI / 2) * (at / (ARC_POINTS - 1));
      return from
        .clone()
        .addScaledVector(shut, Math.cos(angle))
        .addScaledVector(opensToward, shut.length() * Math.sin(angle));
    }),
    from,
  ];
  if (2 * half.length() <= WIDEST_LEAF) return [leaf(hinge, half.multiplyScalar(2))];
  return [leaf(hinge, half), leaf(centre.clone().add(half), half.clone().negate())];
}
