import { Box3, Matrix4, NeutralToneMapping, Raycaster, Scene, Vector2, type Vector3, WebGLRenderer } from "three";
import type { Assets } from "../scene/assets";
import { boundsOf, type Model, type SceneNode, type ShapedNode } from "../scene/model";
import { Rooms, shapesRooms } from "../scene/rooms";
import { Ground } from "./ground";
import { Layer } from "./layer";
import { coat, Marks } from "./marks";
import { materialOf } from "./materials";
import { type Hit, pick } from "./pick";
import { Rig } from "./rig";
import { Studio } from "./studio";

/** Shadows draw everything a second time. */
const MOST_TRIANGLES_WITH_SHADOWS = 1_000_000;
const FAINTEST_WITH_SHADOW = 0.7;
const BLUE = "#2f7df6";
const RED = "#f0282d";

/** The 3D picture. It draws only when something has changed. */
export class Stage {
  readonly rig: Rig;
  /** Around all that is drawn. */
  bounds = new Box3();
  /** The side of the grid's cells, in metres. */
  cell = 1;
  ondraw = () => {};

  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly studio = new Studio(this.scene);
  private readonly ground = new Ground();
  private readonly solids: Layer;
  private readonly selection = new Marks(BLUE, coat(BLUE, 0.16));
  private readonly problems = new Marks(RED, coat(RED, 0.8, true));
  private readonly drawn = new Map<number, ShapedNode>();
  private readonly roomPieces = new Map<number, SceneNode>();
  private rooms: Rooms | null = null;
  private cutAway = new Set<number>();
  private cutsAway = true;
  private shifted = new Map<number, Matrix4>();
  private shadowsStale = true;
  private isDue = false;

  /** Throws in a browser without WebGL 2. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly model: Model,
    assets: Assets,
  ) {
    // The kept buffer lets a person copy or save the picture.
    this.renderer = new WebGLRenderer({ canvas, alpha: true, antialias: true, preserveDrawingBuffer: true });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.rig = new Rig(canvas, () => this.redraw());
    this.solids = new Layer({
      key: (node) => `${node.primitive === "plane"} ${node.look.finishKey}`,
      material: (node) => materialOf(node, assets),
      castsShadow: (node) => this.castsShadow(node),
      lifelike: true,
    });
    const parts = [this.ground, this.solids, this.problems, this.selection];
    this.scene.add(...parts.map((part) => part.group));
    new ResizeObserver(() => this.resize()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.redraw(true));
    this.resize();
  }

  get hasRooms(): boolean {
    return this.rooms?.exist ?? false;
  }

  update(touched: Iterable<number>): void {
    for (const id of touched) {
      const node = this.model.nodes.get(id);
      const isRoomPiece = node !== undefined && (shapesRooms(node) || shapesRooms(this.model.owner(node)));
      if (this.roomPieces.delete(id) || isRoomPiece) this.rooms = null;
      if (isRoomPiece) this.roomPieces.set(id, node);
      if (node && this.model.isDrawn(node)) this.drawn.set(id, node);
      else this.drawn.delete(id);
      this.place(id);
    }
    this.bounds = boundsOf(this.drawn.values());
    this.rooms ??= new Rooms(this.model, [...this.roomPieces.values()].filter(shapesRooms), this.bounds);
    this.rig.keepInSight(this.bounds);
    this.redraw(true);
  }

  mark(selected: SceneNode[], troubled: SceneNode[]): void {
    this.selection.show(this.model, selected);
    this.problems.show(this.model, troubled);
    this.redraw();
  }

  setCutaway(on: boolean): void {
    this.cutsAway = on;
    this.redraw();
  }

  /** Shows nodes and the selection's marks moved by `offset`, in place of those that were shown so before. */
  preview(nodes: SceneNode[], offset: Vector3): void {
    const before = this.shifted;
    const shift = new Matrix4().makeTranslation(offset);
    this.shifted = new Map(nodes.map((node) => [node.id, shift.clone().multiply(node.matrix)]));
    for (const id of new Set([...before.keys(), ...this.shifted.keys()])) this.place(id);
    this.selection.group.position.copy(offset);
    this.problems.group.visible = !nodes.length;
    this.redraw(true);
  }

  casterAt({ clientX, clientY }: MouseEvent): Raycaster {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    const at = new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    caster.setFromCamera(at, this.rig.camera);
    return caster;
  }

  hitAt(event: MouseEvent): Hit | undefined {
    const shapes = [...this.drawn.values()].filter((node) => !this.cutAway.has(node.id));
    return pick(this.casterAt(event), shapes);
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
    const { rig, studio } = this;
    rig.advance(this.bounds);
    this.cutRooms();
    this.solids.commit();
    this.cell = this.ground.follow(rig.target, rig.distance, this.model.origin);
    studio.sun.castShadow = this.solids.triangles <= MOST_TRIANGLES_WITH_SHADOWS;
    const casters = this.bounds.clone().translate(this.selection.group.position).union(this.bounds);
    this.ground.catchShadowsOf(casters);
    studio.aim(casters, rig.target, rig.distance, this.shadowsStale);
    this.shadowsStale = false;
    this.renderer.render(this.scene, rig.camera);
    this.ondraw();
  }

  private cutRooms(): void {
    const before = this.cutAway;
    this.cutAway = (this.cutsAway && this.rooms?.inTheWay(this.rig.camera.position)) || new Set();
    for (const id of [...before, ...this.cutAway]) {
      if (before.has(id) === this.cutAway.has(id)) continue;
      this.place(id);
      this.shadowsStale = true;
    }
  }

  private place(id: number): void {
    const node = this.drawn.get(id);
    if (node && !this.cutAway.has(id)) this.solids.set(node, this.shifted.get(id));
    else this.solids.delete(id);
  }

  /** A room lets the sun in. */
  private castsShadow(node: ShapedNode): boolean {
    const { alpha_mode, opacity } = node.look.finish;
    const isClear = alpha_mode === "blend" && opacity < FAINTEST_WITH_SHADOW;
    return !isClear && !this.model.isTagged(node, "wall") && !this.model.isTagged(node, "ceiling");
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (!clientWidth || !clientHeight) return;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, 2));
    this.rig.resize(clientWidth / clientHeight, this.bounds);
    this.redraw();
  }
}
