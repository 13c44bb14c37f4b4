import { Vector3 } from "three";
import { callOn } from "../edit/editor";
import type { Views } from "../modes/views";
import type { Page } from "../page";
import { length } from "../panels/dom";
import { refresher } from "../panels/refresher";
import { toast } from "../panels/toast";
import type { Route, Triple } from "../protocol";
import type { SceneNode } from "../scene/node";
import { disc, ribbon } from "../stage/drawings";
import { tagPin } from "./labels";

const GREEN = "#12a06a";
const RIBBON_WIDTH = 0.07;

/** The way on foot between two objects, drawn on the floor and found again after each edit. */
export class RouteOverlay {
  private ends: number[] = [];
  private lastSaid = "";
  private readonly refresh = refresher(
    () => this.load(),
    (tookMs) => Math.max(200, tookMs),
  );

  constructor(
    private readonly page: Page,
    private readonly views: Views,
  ) {
    page.updated.on(({ isEdit }) => isEdit && this.isShown && this.refresh());
  }

  get isShown(): boolean {
    return this.ends.length > 0;
  }

  /** With no ends, it goes. */
  show(ends: SceneNode[]): void {
    this.ends = ends.map(({ id }) => id);
    this.lastSaid = "";
    this.draw();
    this.page.viewChanged.emit();
    if (this.isShown) this.refresh();
  }

  private async load(): Promise<void> {
    const { link, model } = this.page;
    const { ends } = this;
    const [from, to] = model.existing(ends);
    if (!from || !to) return this.show([]);
    const call = callOn(from, "measure_scene", { kind: "route", target: `node_${to.id}` });
    const { ok, message, data } = await link.call<Route>(call);
    if (ends !== this.ends) return;
    const isFound = ok && data.reachable;
    const points = this.draw(isFound ? data : undefined);
    // Only when it was asked for: an edit must not move the view.
    if (!this.lastSaid) this.views.reveal(points);
    if (!isFound && message !== this.lastSaid) toast(message, true);
    this.lastSaid = message;
  }

  /** Returns the points that it runs through. */
  private draw(route?: Route): Vector3[] {
    const { model, stage } = this.page;
    const placed = (point: Triple) => new Vector3(...point).sub(model.origin);
    const points = route?.points.map(placed) ?? [];
    const [first, last] = [points[0], points.at(-1)];
    const figures =
      first && last ? [ribbon(points, RIBBON_WIDTH, GREEN), disc(first, 0.25, GREEN), disc(last, 0.25, GREEN)] : [];
    const pins = route && last ? [tagPin(last, `Route ${length(Number(route.length.toFixed(2)))}`, "route")] : [];
    if (route?.narrowest && route.narrowest_at) {
      figures.push(disc(placed(route.narrowest_at), Math.min(route.narrowest, 1), GREEN));
      pins.push(tagPin(placed(route.narrowest_at), `Narrowest ${length(route.narrowest)}`, "route"));
    }
    stage.drawings.show("route", figures);
    stage.pins.show("route", pins);
    return points;
  }
}
