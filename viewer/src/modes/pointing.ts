import { MathUtils, Vector3 } from "three";
import { shifting } from "../edit/dragging";
import { Handles } from "../edit/handles";
import { type Moving, whyDriven } from "../edit/moving";
import { rounded, TURN_STEP } from "../edit/snapping";
import type { Page, Tool } from "../page";
import { decimal, length } from "../panels/dom";
import { headingOf, sizeOf, UP } from "../scene/node";
import { isOpening, isStructure, isWall } from "../scene/structure";
import type { Grip } from "../stage/pointer";
import type { Views } from "./views";

const ARROWS: Record<string, [right: number, up: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const LIFTS: Record<string, number> = { PageUp: 1, PageDown: -1 };
const ZOOMS: Record<string, number> = { "+": 1, "=": 1, "-": -1 };
const LONGEST_NUDGE = 0.1;
const TOUCH = matchMedia("(pointer: coarse)");

/** The usual tool: it selects, moves and turns. */
export class Pointing implements Tool {
  private readonly handles: Handles;

  constructor(
    private readonly page: Page,
    private readonly moving: Moving,
    private readonly views: Views,
  ) {
    this.handles = new Handles(page, moving);
  }

  click(event: PointerEvent): void {
    const { model, selection, stage } = this.page;
    const node = stage.hitAt(event)?.node;
    selection.click(node && (event.altKey ? node : model.owner(node)).id, event);
  }

  doubleClick(): void {
    this.views.frame();
  }

  /** Structure moves by its handle alone, or a drag to orbit would move it. Only a plan gives hold of walls. */
  grab(event: PointerEvent): Grip | undefined {
    const { page, moving } = this;
    const { model, selection, stage, editor } = page;
    if (!editor.canEdit) return undefined;
    moving.finishNudging();
    if (event.target !== stage.canvas) return this.handles.grab(event);
    const hit = stage.hitAt(event);
    if (!hit) return undefined;
    const owner = model.owner(hit.node);
    if (selection.carries(hit.node) && !selection.nodes.some((node) => isStructure(model, node))) {
      return shifting(page, moving, hit.point, event);
    }
    const isMeant = event.pointerType !== "touch" || selection.has(owner.id);
    if (stage.sight.isPlan && isMeant && (isWall(owner) || isOpening(owner) || !isStructure(model, owner))) {
      return shifting(page, moving, hit.point, event, () => selection.set([owner.id]));
    }
    return undefined;
  }

  key({ key, shiftKey }: KeyboardEvent): boolean {
    const { selection, stage, editor } = this.page;
    const [first] = editor.canEdit ? selection.tops : [];
    const [arrow, lift, zoom] = [ARROWS[key], LIFTS[key], ZOOMS[key]];
    if (zoom || (arrow && !first)) stage.rig.step(...(arrow ?? [0, 0]), zoom ?? 0);
    else if (!first) return false;
    else if (arrow || lift) {
      const way = arrow ? this.wayOf(...arrow) : UP.clone().multiplyScalar(lift ?? 0);
      this.moving.nudge(way.multiplyScalar(this.nudgeLength / (shiftKey ? 10 : 1)), 0);
    } else if (key.toLowerCase() === "r") {
      const heading = MathUtils.radToDeg(headingOf(first)) + (this.moving.motion?.turn ?? 0);
      const turn = rounded(heading + (shiftKey ? -TURN_STEP : TURN_STEP), TURN_STEP) - heading;
      this.moving.nudge(new Vector3(), Number(turn.toFixed(6)));
    } else if (key === "Delete" || key === "Backspace") editor.delete(selection.tops);
    else return false;
    return true;
  }

  hint(): string {
    const { model, selection, stage, editor } = this.page;
    const { motion, track } = this.moving;
    if (motion) {
      const { x, y, z } = motion.offset;
      const moved = track ? length(Math.hypot(x, y, z)) : `x ${decimal(x)}  y ${decimal(y)}  z ${decimal(z)} m`;
      return `${motion.turn ? `Turned ${decimal(motion.turn, 1)}°` : moved} · Alt: no snapping · Esc cancels`;
    }
    const [first] = editor.canEdit ? selection.tops : [];
    if (stage.rig.mode === "parallel") return "Drag to pan · 3D leaves this camera";
    if (TOUCH.matches)
      return stage.sight.isPlan
        ? "Tap to select, then drag · pinch to zoom"
        : "Drag to orbit · pinch to zoom · tap to select";
    if (first && whyDriven(model, selection.tops)) return "It stands where its device says";
    if (first && isStructure(model, first)) return "Move it by its handle, or with the arrow keys";
    if (first) return "Drag it to move · with Shift, up and down · arrow keys nudge · R turns";
    if (!stage.sight.isPlan) return "Drag to orbit · right-drag to pan · scroll to zoom · click to select";
    return editor.canEdit
      ? "Drag a wall, door, window or piece · drag the floor to pan"
      : "Drag to pan · scroll to zoom";
  }

  /** 10 cm, or less for something small. */
  private get nudgeLength(): number {
    const size = sizeOf(this.page.model.boundsOf(this.page.selection.tops)).length();
    return Math.min(LONGEST_NUDGE, 10 ** Math.floor(Math.log10(size / 3)) || LONGEST_NUDGE);
  }

  /** The world axis that lies most nearly that way on the screen, or the selection's own track. */
  private wayOf(right: number, up: number): Vector3 {
    const { elements } = this.page.stage.rig.camera.matrixWorld;
    const bearing = rounded(Math.atan2(-elements[2], elements[0]), Math.PI / 2);
    const way = new Vector3(right, 0, -up).applyAxisAngle(UP, bearing).round();
    const { track } = this.moving;
    return track ? track.clone().multiplyScalar(Math.round(track.dot(way) * 1.4)) : way;
  }
}
