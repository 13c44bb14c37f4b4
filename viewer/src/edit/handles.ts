import { Vector3 } from "three";
import type { Page } from "../page";
import { element, icon } from "../panels/dom";
import { axesOf, boundsIn, centreOf, sizeOf } from "../scene/node";
import { isStructure } from "../scene/structure";
import type { Pin } from "../stage/pins";
import type { Grip } from "../stage/pointer";
import { shifting, turning } from "./dragging";
import { type Moving, whyDriven } from "./moving";

const CLEARANCE_PIXELS = 30;
const TITLES = { turn: "Drag to turn, or press R", move: "Drag to move" };

/** The knob that turns the selection, and the one that moves what a drag on its body would not. */
export class Handles {
  private readonly pins = { turn: pinFor("turn"), move: pinFor("move") };
  /** Where they are before any drag. */
  private readonly homes = { turn: new Vector3(), move: new Vector3() };
  private readonly ahead = new Vector3();

  constructor(
    private readonly page: Page,
    private readonly moving: Moving,
  ) {
    page.selection.changed.on(() => this.place());
    page.updated.on(({ touched, isEdit }) => (touched.size || isEdit) && this.place());
    page.viewChanged.on(() => this.place());
  }

  grab(event: PointerEvent): Grip | undefined {
    const { page, moving, pins } = this;
    const name = (event.target as Element).closest<HTMLElement>(".handle")?.dataset.handle;
    if (name === "turn") return turning(page, moving, pins.turn.at.y, event);
    if (name !== "move") return undefined;
    return shifting(
      page,
      moving,
      page.stage.rig.casterAt(event).ray.closestPointToPoint(pins.move.at, new Vector3()),
      event,
    );
  }

  private place(): void {
    const { model, selection, stage, editor } = this.page;
    const { tops } = selection;
    const [first] = tops;
    const names: (keyof typeof TITLES)[] = [];
    if (first && editor.canEdit && stage.rig.mode !== "eye" && !whyDriven(model, tops)) {
      const axes = axesOf(first);
      const box = boundsIn(
        axes,
        tops.flatMap((node) => model.covered(node)),
      );
      this.ahead.set(0, 0, 1).applyMatrix4(axes).setY(0).normalize();
      this.homes.move.copy(box.isEmpty() ? this.moving.pivot : centreOf(box).applyMatrix4(axes));
      this.homes.turn.copy(this.homes.move).addScaledVector(this.ahead, sizeOf(box).z / 2);
      if (!box.isEmpty()) this.homes.turn.y = model.boundsOf(tops).min.y;
      if (!this.moving.track) names.push("turn");
      if (box.isEmpty() || tops.some((node) => isStructure(model, node))) names.push("move");
    }
    stage.pins.show("handles", { values: () => names.map((name) => this.follow(name)) });
  }

  /** For each frame, since the zoom and a drag move them. */
  private follow(name: keyof typeof TITLES): Pin {
    const { rig, shift } = this.page.stage;
    const pin = this.pins[name];
    pin.at.copy(this.homes[name]);
    if (name === "turn") pin.at.addScaledVector(this.ahead, CLEARANCE_PIXELS * rig.metresAPixel(pin.at));
    pin.at.applyMatrix4(shift);
    return pin;
  }
}

function pinFor(name: keyof typeof TITLES): Pin {
  const knob = Object.assign(element("div", "handle", icon(name)), { title: TITLES[name] });
  knob.dataset.handle = name;
  return { at: new Vector3(), make: () => knob };
}
