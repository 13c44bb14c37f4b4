// Turns the pointer's way into a motion. With Alt held, nothing snaps.
import { MathUtils, Plane, Vector3 } from "three";
import type { Page } from "../page";
import { headingOf, UP } from "../scene/node";
import type { Grip } from "../stage/pointer";
import type { Moving } from "./moving";
import { Magnet, rounded, stepFor, TURN_STEP } from "./snapping";

/** Seen from lower than this, the ground is too thin to point at, so a drag goes only across the view. */
const LOWEST_SINE = 0.12;
const FARTHEST = 10; // times the range

/** Moves the selection level, or with Shift up and down. `onstart` comes before the first movement. */
export function shifting(page: Page, moving: Moving, grabbed: Vector3, press: PointerEvent, onstart = () => {}): Grip {
  const { rig } = page.stage;
  const offset = new Vector3();
  // Renewed when Shift changes.
  let from = { point: grabbed, base: new Vector3(), lifts: press.shiftKey && rig.mode !== "plan" };
  let magnet: Magnet | undefined;

  function snapped(step: Vector3, isFree: boolean): Vector3 {
    const pixel = rig.metresAPixel(grabbed);
    const unit = stepFor(isFree ? pixel / 10 : pixel);
    const way = from.lifts ? UP : moving.track;
    if (way) return from.base.clone().addScaledVector(way, rounded(step.dot(way), unit));
    step.setY(0).add(from.base);
    if (isFree || !magnet) return step.divideScalar(unit).round().multiplyScalar(unit);
    return magnet.snapped(step, pixel).setY(from.base.y);
  }

  return {
    move(event) {
      if (!magnet) onstart();
      magnet ??= new Magnet(page);
      rig.automatic = false;
      const { ray } = rig.casterAt(event);
      const sight = from.point.clone().sub(ray.origin).normalize();
      const normal = !from.lifts && Math.abs(sight.y) > LOWEST_SINE ? UP : sight.setY(0).normalize();
      const plane = new Plane().setFromNormalAndCoplanarPoint(normal, from.point);
      const step = ray.intersectPlane(plane, new Vector3())?.sub(from.point);
      if (step && step.length() < FARTHEST * rig.range) offset.copy(snapped(step, event.altKey));
      if (event.shiftKey !== from.lifts && rig.mode !== "plan") {
        const held = from.point.clone().add(offset).sub(from.base);
        from = { point: ray.closestPointToPoint(held, new Vector3()), base: offset.clone(), lifts: event.shiftKey };
      }
      moving.hold({ offset, turn: 0 });
    },
    drop: () => moving.drop(),
    cancel: () => moving.cancel(),
  };
}

/** Turns the selection toward the pointer, which holds it at `height`. */
export function turning({ stage, selection }: Page, moving: Moving, height: number, press: PointerEvent): Grip {
  const { pivot } = moving;
  const heading = MathUtils.radToDeg(selection.tops[0] ? headingOf(selection.tops[0]) : 0);
  const bearing = (event: PointerEvent) => {
    const point = stage.levelAt(event, height)?.sub(pivot);
    return point && MathUtils.radToDeg(Math.atan2(point.x, point.z));
  };
  const start = bearing(press) ?? heading;
  return {
    move(event) {
      const now = bearing(event);
      if (now === undefined) return;
      stage.rig.automatic = false;
      const turn = rounded(heading + now - start, event.altKey ? 1 : TURN_STEP) - heading;
      moving.hold({
        offset: new Vector3(),
        turn: Number((MathUtils.euclideanModulo(turn + 180, 360) - 180).toFixed(6)),
      });
    },
    drop: () => moving.drop(),
    cancel: () => moving.cancel(),
  };
}
