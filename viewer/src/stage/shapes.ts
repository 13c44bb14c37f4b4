import {
  Box3,
  type BufferGeometry,
  DoubleSide,
  Group,
  type Material,
  type Matrix4,
  type Mesh,
  MeshBasicMaterial,
  Plane,
  Vector3,
} from "three";
import type { Assets } from "../scene/assets";
import type { Model } from "../scene/model";
import { boundsOf, type ShapedNode } from "../scene/node";
import { Layer } from "./layer";
import { coat } from "./marks";
import { materialOf } from "./materials";
import type { Sight } from "./sight";

const FAINTEST_WITH_SHADOW = 0.7;
/** Drawn in this order, each over the one before. */
const SECTION_COLORS = { wall: "#566070", door: "#c98f4e", window: "#8fc7ee" };
const AXES = ["x", "y", "z"] as const;

/** The scene's shapes, each in the layer that suits the manner in which it is seen. */
export class Shapes {
  readonly group = new Group();
  readonly drawn = new Map<number, ShapedNode>();
  /** Around all that is drawn. */
  bounds = new Box3();
  private readonly cut = new Plane(new Vector3(0, -1, 0));
  private readonly solids: Layer;
  private readonly ghosts = coat("#8a94a6", 0.09);
  private readonly sections = Object.entries(SECTION_COLORS).map(([tag, color], at) => {
    const clippingPlanes = tag === "wall" ? [this.cut] : [];
    const flat = { color, clippingPlanes, side: DoubleSide, depthTest: false, toneMapped: false };
    return { tag, layer: new Layer({ key: () => "", material: () => new MeshBasicMaterial(flat), order: 1 + at }) };
  });
  private readonly layers: Layer[];
  private shifted = new Set<number>();
  private shift: Matrix4 | null = null;

  constructor(
    private readonly model: Model,
    private readonly sight: Sight,
    assets: Assets,
  ) {
    this.solids = new Layer({
      key: (node) => `${node.primitive === "plane"} ${node.look.finishKey}`,
      material: (node) => materialOf(node, assets),
      castsShadow: (node) => this.castsShadow(node),
      lifelike: true,
    });
    this.layers = [this.solids, this.ghosts, ...this.sections.map(({ layer }) => layer)];
    this.group.add(...this.layers.map((layer) => layer.group));
  }

  get triangles(): number {
    return this.solids.triangles;
  }

  /** Takes in changed nodes. They are shown once they are placed. */
  notice(touched: Iterable<number>): void {
    const [left, taken] = [new Box3(), new Box3()];
    for (const id of touched) {
      const [before, node] = [this.drawn.get(id), this.model.nodes.get(id)];
      if (before) left.union(before.box);
      if (node && this.model.isDrawn(node)) {
        this.drawn.set(id, node);
        taken.union(node.box);
      } else this.drawn.delete(id);
    }
    // All shapes are gone through only if one has drawn back from the edge.
    const { min, max } = this.bounds;
    const mayShrink = AXES.some(
      (axis) =>
        (left.min[axis] <= min[axis] && taken.min[axis] > min[axis]) ||
        (left.max[axis] >= max[axis] && taken.max[axis] < max[axis]),
    );
    this.bounds = mayShrink ? boundsOf(this.drawn.values()) : taken.union(this.bounds);
  }

  place(ids: Iterable<number>): void {
    for (const id of ids) {
      const node = this.drawn.get(id);
      const home = node && this.layerOf(node);
      for (const layer of this.layers) if (layer !== home) layer.delete(id);
      if (node) home?.set(node, this.shifted.has(id) ? this.shift?.clone().multiply(node.matrix) : undefined);
    }
  }

  /** Shows these moved by `shift`, in place of those that were shown so before. */
  preview(ids: number[], shift: Matrix4): void {
    const before = this.shifted;
    [this.shifted, this.shift] = [new Set(ids), shift];
    this.place(new Set([...before, ...ids]));
  }

  commit(): void {
    this.cut.constant = this.sight.cutHeight;
    for (const layer of this.layers) layer.commit();
  }

  recompile(): void {
    for (const mesh of this.solids.group.children as Mesh<BufferGeometry, Material>[]) mesh.material.needsUpdate = true;
  }

  private layerOf(node: ShapedNode): Layer | undefined {
    const manner = this.sight.mannerOf(node);
    if (manner === "section") return this.sections.findLast(({ tag }) => this.model.isTagged(node, tag))?.layer;
    return manner === "solid" ? this.solids : manner === "ghost" ? this.ghosts : undefined;
  }

  /** A room lets the sun in. */
  private castsShadow(node: ShapedNode): boolean {
    const { alpha_mode, opacity } = node.look.finish;
    const isClear = alpha_mode === "blend" && opacity < FAINTEST_WITH_SHADOW;
    return !isClear && !this.model.isTagged(node, "wall") && !this.model.isTagged(node, "ceiling");
  }
}
