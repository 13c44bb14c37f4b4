import { Plane, Vector3 } from "three";
import type { SceneNode } from "../scene/model";
import type { Stage } from "./stage";

const CLICK_PIXELS = 4;
/** Seen from lower than this, the ground is too thin to point at, so a drag goes only across the view. */
const LOWEST_SINE = 0.12;

export interface Gestures {
  click(node: SceneNode | undefined, event: MouseEvent): void;
  doubleClick(): void;
  /** Whether pressing on this shape takes hold of it, rather than of the view. */
  canDrag(node: SceneNode): boolean;
  drag(offset: Vector3): void;
  /** With null, the drag was called off. */
  drop(offset: Vector3 | null): void;
}

interface Press {
  event: PointerEvent;
  moved: boolean;
  /** Where a shape was taken hold of, and the offset at that time: both are renewed when Shift changes. */
  grip?: { point: Vector3; base: Vector3; lifts: boolean };
  offset: Vector3;
}

/** Tells clicks and drags of objects from the orbiting that the rig does with the same button. */
export function watchPointer(stage: Stage, gestures: Gestures): void {
  const { canvas, rig } = stage;
  let press: Press | null = null;

  function release(offset: Vector3 | null): void {
    if (press?.grip && press.moved) gestures.drop(offset);
    press = null;
    rig.controls.enabled = true;
  }

  // Captured, to come before the rig.
  addEventListener(
    "pointerdown",
    (event) => {
      release(null);
      if (event.target !== canvas || event.button !== 0 || !event.isPrimary) return;
      press = { event, moved: false, offset: new Vector3() };
      const hit = stage.hitAt(event);
      if (!hit || !gestures.canDrag(hit.node)) return;
      press.grip = { point: hit.point, base: new Vector3(), lifts: event.shiftKey };
      rig.controls.enabled = rig.automatic = false;
      canvas.setPointerCapture(event.pointerId);
    },
    { capture: true },
  );

  addEventListener("pointermove", (event) => {
    if (press?.event.pointerId !== event.pointerId) return;
    press.moved ||= Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > CLICK_PIXELS;
    if (!press.grip || !press.moved) return;
    const { point, base, lifts } = press.grip;
    const step = stepTo(stage, event, point, lifts);
    if (step) press.offset.copy(base).add(step);
    if (event.shiftKey !== lifts) {
      const held = point.clone().add(press.offset).sub(base);
      const under = stage.casterAt(event).ray.closestPointToPoint(held, new Vector3());
      press.grip = { point: under, base: press.offset.clone(), lifts: event.shiftKey };
    }
    gestures.drag(press.offset);
  });

  addEventListener("pointerup", (event) => {
    if (press?.event.pointerId !== event.pointerId) return;
    if (!press.moved) gestures.click(stage.hitAt(event)?.node, event);
    release(press.offset);
  });
  addEventListener("pointercancel", () => release(null));
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape" || !press?.grip) return;
      event.stopPropagation();
      release(null);
    },
    { capture: true },
  );
  canvas.addEventListener("dblclick", () => gestures.doubleClick());
}

/** From `point` to under the pointer, level or with `lifts` straight up, in round steps. Null beyond the horizon. */
function stepTo(stage: Stage, event: MouseEvent, point: Vector3, lifts: boolean): Vector3 | null {
  const { ray } = stage.casterAt(event);
  const sight = point.clone().sub(ray.origin);
  const reach = sight.length();
  const level = !lifts && Math.abs(sight.y) > LOWEST_SINE * reach;
  const normal = level ? new Vector3(0, 1, 0) : sight.setY(0).normalize();
  const step = ray.intersectPlane(new Plane().setFromNormalAndCoplanarPoint(normal, point), new Vector3())?.sub(point);
  if (!step || step.length() > 10 * reach) return null;
  const unit = 10 ** Math.floor(Math.log10(reach / 250));
  return (lifts ? step.set(0, step.y, 0) : step.setY(0)).divideScalar(unit).round().multiplyScalar(unit);
}
