import { type Box3, Matrix4, NeutralToneMapping, Plane, Scene, Vector3, WebGLRenderer } from "three";
import type { Assets } from "../scene/assets";
import type { Model } from "../scene/model";
import { type SceneNode, UP } from "../scene/node";
import { isOpening, isWall } from "../scene/structure";
import { Signal } from "../signal";
import { Drawings } from "./drawings";
import { Ground } from "./ground";
import { Lighting } from "./lighting";
import { coat, Marks } from "./marks";
import { type Hit, pick } from "./pick";
import { Pins } from "./pins";
import { type Place, Rig } from "./rig";
import { hasLamps } from "./shading";
import { Shapes } from "./shapes";
import { Sight } from "./sight";
import { Sun } from "./sun";

/** Shadows draw everything a second time. */
const MOST_TRIANGLES_WITH_SHADOWS = 1_000_000;
const BLUE = "#2f7df6";
const RED = "#f0282d";

/** The 3D picture. It draws only when something has changed. */
export class Stage {
  readonly rig: Rig;
  readonly sight: Sight;
  readonly shapes: Shapes;
  readonly lighting: Lighting;
  readonly pins: Pins;
  readonly drawings = new Drawings(() => this.redraw());
  readonly drawn = new Signal();
  /** The side of the grid's cells, in metres. */
  cell = 1;
  /** How the selection is shown moved, during a drag. */
  shift = new Matrix4();

  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly sun = new Sun(this.scene);
  private readonly ground = new Ground();
  private readonly selection = new Marks(BLUE, coat(BLUE, 0.16), 7);
  private readonly problems = new Marks(RED, coat(RED, 0.8, true), 6);
  private shadowsStale = true;
  private isDue = false;

  /** Throws in a browser without WebGL 2. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    overlay: HTMLElement,
    private readonly model: Model,
    assets: Assets,
  ) {
    // The kept buffer lets a person copy or save the picture.
    this.renderer = new WebGLRenderer({ canvas, alpha: true, antialias: true, preserveDrawingBuffer: true });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = this.renderer.localClippingEnabled = true;
    this.rig = new Rig(canvas, () => this.redraw());
    this.sight = new Sight(model);
    this.shapes = new Shapes(model, this.sight, assets);
    this.lighting = new Lighting(model, this.sun);
    this.pins = new Pins(overlay, () => this.redraw());
    const parts = [this.ground, this.shapes, this.drawings, this.problems, this.selection];
    this.scene.add(...parts.map((part) => part.group));
    this.selection.group.matrixAutoUpdate = false;
    new ResizeObserver(() => this.resize()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.redraw(true));
    this.resize();
  }

  get bounds(): Box3 {
    return this.shapes.bounds;
  }

  /** The height of the floor that the person is working on. */
  get floor(): number {
    return this.sight.level === null ? 0 : this.model.rooms.floorOf(this.sight.level);
  }

  update(touched: Set<number>): void {
    this.shapes.notice(touched);
    this.sight.notice(touched, this.bounds);
    if (this.sight.settleLevel()) this.shapes.place(this.shapes.drawn.keys());
    this.shapes.place(touched);
    this.rig.keepInSight(this.bounds);
    this.redraw(true);
  }

  /** Shows the scene up to a level, and perhaps as a plan. */
  slice(level: number | null, isPlan: boolean): void {
    if (level === this.sight.level && isPlan === this.sight.isPlan) return;
    Object.assign(this.sight, { level, isPlan });
    this.sight.settleLevel();
    this.shapes.place(this.shapes.drawn.keys());
    this.redraw(true);
  }

  markSelected(nodes: SceneNode[]): void {
    this.selection.show(this.model, nodes);
    this.redraw();
  }

  markTroubled(nodes: SceneNode[]): void {
    const shown = nodes.filter((node) => !this.sight.isAbove(node));
    this.problems.show(this.model, shown);
    this.redraw();
  }

  /** Shows nodes and the selection's marks moved by `shift`, in place of those that were shown so before. */
  preview(ids: number[], shift = new Matrix4()): void {
    this.shift = this.selection.group.matrix = shift;
    this.shapes.preview(ids, shift);
    this.problems.group.visible = !ids.length;
    this.redraw(true);
  }

  hitAt(place: Place): Hit | undefined {
    const { sight, model } = this;
    const caster = this.rig.casterAt(place);
    const seen = (accepts: (owner: SceneNode, hit: Hit) => boolean) =>
      pick(caster, this.shapes.drawn.values(), (hit) => {
        const manner = sight.mannerOf(hit.node);
        return (manner === "solid" || manner === "section") && accepts(model.owner(hit.node), hit);
      });
    if (!sight.isPlan) return seen(() => true);
    return (
      seen((owner, { point }) => isOpening(owner) && point.y > this.floor) ??
      seen((owner, { point, node }) => isWall(owner) && node.box.max.y > this.floor && point.y <= sight.cutHeight) ??
      seen((owner) => !isWall(owner))
    );
  }

  /** Where the line of sight meets the level plane at a height. Null beyond the horizon. */
  levelAt(place: Place, height = this.floor): Vector3 | null {
    return this.rig.casterAt(place).ray.intersectPlane(new Plane(UP, -height), new Vector3());
  }

  redraw(shapesChanged = false): void {
    this.shadowsStale ||= shapesChanged;
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.draw();
    });
  }

  private draw(): void {
    const { rig, sun, sight, shapes, bounds } = this;
    rig.advance(bounds);
    const changed = sight.lookFrom(
      rig.camera.position,
      rig.mode === "eye" || rig.mode === "parallel",
      rig.isStill ? shapes.drawn.values() : undefined,
    );
    shapes.place(changed);
    shapes.commit();
    const hadLamps = hasLamps();
    this.lighting.apply(rig.target, (node) => !sight.isAbove(node), sight.isPlan);
    if (hasLamps() !== hadLamps) shapes.recompile();
    this.cell = this.ground.follow(rig.target, rig.range, this.model.origin);
    sun.light.castShadow = shapes.triangles <= MOST_TRIANGLES_WITH_SHADOWS;
    sun.light.shadow.radius = sight.isPlan ? 7 : 3;
    const casters = bounds.clone().translate(new Vector3().setFromMatrixPosition(this.shift)).union(bounds);
    // Walls cast no shadows, so those of the furniture would lie on the ground outside the house.
    this.ground.catchShadowsOf(casters, sun.toward, !this.model.rooms.all.length);
    sun.aim(casters, rig.target, rig.range, this.shadowsStale || changed.length > 0);
    this.shadowsStale = false;
    this.renderer.render(this.scene, rig.camera);
    this.pins.draw(rig.camera);
    this.drawn.emit();
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (!clientWidth || !clientHeight) return;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, 2));
    this.rig.resize(this.bounds);
    this.redraw();
  }
}
