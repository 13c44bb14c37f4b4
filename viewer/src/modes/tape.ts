import type { Vector3 } from "three";
import type { Page, Tool } from "../page";
import { element, length } from "../panels/dom";
import { cornersOf } from "../scene/node";
import { thread } from "../stage/drawings";
import type { Pin } from "../stage/pins";
import type { Place } from "../stage/rig";

const COLOR = "#e0338a";
const SNAP_PIXELS = 10;
const AXES = ["x", "y", "z"] as const;

/** Measures between two points. They are drawn to corners and to the faces of rooms, and the tape to an axis. */
export class Tape implements Tool {
  private from: Vector3 | null = null;
  private to: Vector3 | null = null;
  private isDone = false;

  constructor(private readonly page: Page) {}

  click(place: Place): void {
    if (this.isDone) this.end();
    const point = this.pointAt(place);
    if (!point) return;
    this.isDone = this.from !== null;
    [this.from, this.to] = [this.from ?? point, point];
    this.draw();
  }

  hover(place: Place): void {
    if (!this.from || this.isDone) return;
    this.to = this.pointAt(place) ?? this.to;
    this.draw();
  }

  key({ key }: KeyboardEvent): boolean {
    if (key === "Enter") this.click(this.page.stage.rig.middle);
    return key === "Enter";
  }

  hint(): string {
    if (!this.from || !this.to) return "Click where the tape starts · Enter takes the middle of the view";
    const way = this.to.clone().sub(this.from);
    const parts = AXES.map((axis) => `${axis} ${length(Math.abs(way[axis]))}`).join("  ");
    return `${parts} · ${this.isDone ? "click to measure again" : "click where it ends"} · Esc puts it away`;
  }

  end(): void {
    [this.from, this.to, this.isDone] = [null, null, false];
    this.draw();
  }

  private pointAt(place: Place): Vector3 | null {
    const { model, stage } = this.page;
    const hit = stage.hitAt(place);
    const point = (stage.sight.isPlan ? null : hit?.point) ?? stage.levelAt(place);
    if (!point) return null;
    const reach = SNAP_PIXELS * stage.rig.metresAPixel(point);
    const onPlan = (corner: Vector3) => (stage.sight.isPlan ? corner.clone().setY(point.y) : corner);
    const rooms = model.rooms.on(stage.sight.level);
    const own = hit ? cornersOf(hit.node.look.shape.box).map((corner) => corner.applyMatrix4(hit.node.matrix)) : [];
    const isBox = hit?.node.primitive === "cube" || hit?.node.primitive === "plane";
    const corners = [...rooms.flatMap((room) => room.outline), ...(isBox ? own : [])].map(onPlan);
    const corner = nearest(corners, point, reach);
    if (corner) return corner.clone();
    for (const axis of AXES)
      if (this.from && Math.abs(point[axis] - this.from[axis]) < reach / 2) point[axis] = this.from[axis];
    const onFaces = rooms.flatMap(({ outline }) =>
      outline.map((a, at) => footOn(a, outline.at(at - 1) as Vector3, point)),
    );
    return nearest(onFaces, point, reach) ?? point;
  }

  private draw(): void {
    const { from, to } = this;
    const { drawings, pins } = this.page.stage;
    const ends: Pin[] = from && to ? [from, to].map((at) => ({ at, make: () => element("div", "tape-end") })) : [];
    if (from && to && !from.equals(to)) {
      ends.push({
        at: from.clone().lerp(to, 0.5),
        make: () => element("output", "tag tape", length(from.distanceTo(to))),
      });
    }
    drawings.show("tape", from && to ? [thread([from, to], COLOR)] : []);
    pins.show("tape", ends);
  }
}

function nearest(points: Vector3[], to: Vector3, reach: number): Vector3 | undefined {
  return points.filter((point) => point.distanceTo(to) < reach).sort((a, b) => a.distanceTo(to) - b.distanceTo(to))[0];
}

/** The nearest point over a level edge, at the height of `point`. */
function footOn(a: Vector3, b: Vector3, point: Vector3): Vector3 {
  const along = b.clone().sub(a);
  const share = Math.min(1, Math.max(0, point.clone().sub(a).dot(along) / along.lengthSq()));
  return a.clone().addScaledVector(along, share).setY(point.y);
}
