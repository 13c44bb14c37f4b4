import { Box3, MathUtils, Vector3 } from "three";
import type { News, Page } from "../page";
import { byId } from "../panels/dom";
import { DRIVEN } from "../protocol";
import { centreOf, positionOf, type SceneNode } from "../scene/node";
import { type RigMode, VIEWS } from "../stage/rig";

const AROUND_A_POINT = 1;

/** How the scene is looked at: from where, up to which level, and with what kept in sight. */
export class Views {
  /** The device that the camera travels with. */
  private following: { id: number; at: Vector3 } | null = null;
  /** The level outside a plan, which always shows one. */
  private chosenLevel: number | null = null;

  constructor(private readonly page: Page) {
    page.stage.rig.area = byId("clear-of-bars");
    page.updated.on((news) => this.keepUp(news));
    page.selection.changed.on(() => {
      page.stage.sight.focus = this.following ? [this.following.id] : [];
    });
  }

  get followed(): SceneNode | undefined {
    return this.page.model.nodes.get(this.following?.id ?? -1);
  }

  /** Shows objects, or with none everything. What would hide them gives way, and a device is followed. */
  frame(direction?: Vector3, objects = this.page.selection.nodes): void {
    const { model, stage } = this.page;
    const { rig, sight } = stage;
    const [first] = objects;
    const box = model.boundsOf(objects);
    if (first && box.isEmpty()) box.expandByPoint(positionOf(first)).expandByScalar(AROUND_A_POINT);
    const isDevice = first && objects.length === 1 && first.flags & DRIVEN;
    this.following = isDevice ? { id: first.id, at: positionOf(first) } : null;
    sight.focus = objects.map(({ id }) => id);
    this.enter(direction || rig.mode !== "plan" ? "orbit" : "plan", first ? this.levelFor(box) : this.chosenLevel);
    rig.automatic = !first;
    rig.area = byId(first || sight.isPlan ? "clear-of-inspector" : "clear-of-bars");
    rig.frame(first ? box : stage.bounds, direction);
  }

  /** Draws back, if it must, until the points are in sight beside the selection. */
  reveal(points: Vector3[]): void {
    const { model, selection, stage } = this.page;
    const { rig } = stage;
    const area = byId("clear-of-inspector");
    if (rig.mode === "eye" || rig.mode === "parallel" || points.every((point) => rig.shows(point, area))) return;
    Object.assign(rig, { automatic: false, area });
    rig.frame(new Box3().setFromPoints(points).union(model.boundsOf(selection.nodes)));
  }

  orbit(): void {
    this.frame(VIEWS.iso);
  }

  plan(): void {
    const { stage } = this.page;
    this.following = null;
    this.enter("plan", this.chosenLevel);
    stage.rig.automatic = true;
    // The first touch of a plan selects, and the plan must not then jump away from the inspector.
    stage.rig.area = byId("clear-of-inspector");
    stage.rig.frame(stage.bounds);
  }

  /** Inside the scene, with nothing cut away. */
  stand(eye: Vector3, direction: Vector3): void {
    this.following = null;
    this.enter("eye", null);
    this.page.stage.rig.stand(eye, direction);
  }

  lookThrough(camera: SceneNode): void {
    const { rig } = this.page.stage;
    const { perspective, orthographic } = camera.details.camera ?? {};
    // A hair toward its top, which keeps a view straight down the right way round.
    const aim = new Vector3(0, 1e-4, -1).transformDirection(camera.matrix);
    this.stand(positionOf(camera), aim);
    if (perspective) rig.camera.fov = MathUtils.radToDeg(perspective.yfov);
    else if (orthographic) {
      this.enter("parallel", null);
      rig.standParallel(positionOf(camera), aim, orthographic.xmag, orthographic.ymag);
    }
  }

  setLevel(level: number | null): void {
    this.chosenLevel = level;
    this.enter(this.page.stage.rig.mode, level);
  }

  stopFollowing(): void {
    this.following = null;
    this.page.viewChanged.emit();
  }

  private enter(mode: RigMode, level: number | null): void {
    const { stage, viewChanged } = this.page;
    stage.rig.setMode(mode);
    stage.slice(level, mode === "plan");
    viewChanged.emit();
  }

  /** That of the room which holds all of `box`, if another lies above it. */
  private levelFor(box: Box3): number | null {
    const { model, stage } = this.page;
    const room = model.rooms.at(centreOf(box));
    if (!room) return box.min.y >= model.rooms.topOf(this.chosenLevel) ? null : this.chosenLevel;
    if (!new Box3().copy(room.box).expandByScalar(AROUND_A_POINT).containsBox(box)) return this.chosenLevel;
    return stage.sight.isPlan || room.level !== model.rooms.levels.at(-1) ? room.level : null;
  }

  private keepUp({ touched }: News): void {
    const { following, followed } = this;
    if (!following || !touched.has(following.id)) return;
    if (followed) {
      this.page.stage.rig.carry(positionOf(followed).sub(following.at));
      following.at = positionOf(followed);
    } else this.stopFollowing();
  }
}
