import {
  type BufferGeometry,
  Color,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  Matrix4,
  Sphere,
} from "three";
import type { Look } from "../scene/node";
import type { Shape } from "../scene/shape";
import { disposeMaterial } from "./materials";
import { PATTERN_ATTRIBUTES } from "./pattern";

/** Past this many triangles in one batch, round and softened shapes are drawn with fewer sides. */
const FINE_TRIANGLES = 1_000_000;
/** Past this many changed instances, all are sent to the graphics card at once. */
const MOST_SENT_SINGLY = 200;
const MIRROR = new Matrix4().makeScale(-1, 1, 1);
const scratch = { matrix: new Matrix4(), color: new Color() };

/** The instances of one mesh in one material. */
export class Batch {
  readonly mesh: InstancedMesh;
  private readonly ids: number[] = [];
  private readonly slots = new Map<number, number>();
  private readonly changed = new Set<number>();
  /** The matrices, the colours, and what a pattern needs. */
  private attributes: InstancedBufferAttribute[];
  private shown: Shape | null = null;
  /** A pattern's attributes belong to the geometry, so its batch has a copy of its own. */
  private ownGeometry: BufferGeometry | null = null;

  constructor(
    private readonly look: Look,
    private readonly material: Material,
    private readonly mirrored: boolean,
    private readonly isPatterned: boolean,
  ) {
    this.mesh = new InstancedMesh(look.shape.geometry, material, 1);
    const sizes = [16, 3, ...(isPatterned ? Object.values(PATTERN_ATTRIBUTES) : [])];
    this.attributes = sizes.map((size) => new InstancedBufferAttribute(new Float32Array(size), size));
    // Keeping a sphere about all instances would cost a pass over them for each edit.
    this.mesh.frustumCulled = false;
    this.mesh.boundingSphere = new Sphere();
    // three turns faces the right way out for a mirrored mesh, but not for a mirrored instance.
    this.mesh.scale.x = mirrored ? -1 : 1;
  }

  get triangles(): number {
    return this.ids.length * this.shape.triangles;
  }

  private get shape(): Shape {
    return this.ids.length * this.look.shape.triangles > FINE_TRIANGLES ? this.look.coarse : this.look.shape;
  }

  set(id: number, matrix: Matrix4, color: string, pattern: number[][]): void {
    const slot = this.slots.get(id) ?? this.ids.push(id) - 1;
    this.slots.set(id, slot);
    if (slot === this.attributes[0]?.count) this.grow();
    const { elements } = this.mirrored ? scratch.matrix.multiplyMatrices(MIRROR, matrix) : matrix;
    const values = [elements, scratch.color.setHex(Number.parseInt(color.slice(1), 16)).toArray(), ...pattern];
    for (const [at, attribute] of this.attributes.entries()) attribute.set(values[at] ?? [], slot * attribute.itemSize);
    this.changed.add(slot);
  }

  /** The last instance fills the gap. */
  delete(id: number): void {
    const slot = this.slots.get(id) as number;
    const last = this.ids.pop() as number;
    if (last !== id) {
      this.ids[slot] = last;
      this.slots.set(last, slot);
      for (const attribute of this.attributes) attribute.copyAt(slot, attribute, this.ids.length);
    }
    this.slots.delete(id);
    this.changed.add(slot);
  }

  commit(): void {
    if (!this.changed.size) return;
    if (this.shown !== this.shape) this.attach();
    this.mesh.count = this.ids.length;
    for (const attribute of this.attributes) {
      const { itemSize, array } = attribute;
      if (this.changed.size > MOST_SENT_SINGLY) attribute.addUpdateRange(0, array.length);
      else for (const slot of this.changed) attribute.addUpdateRange(slot * itemSize, itemSize);
      attribute.needsUpdate = true;
    }
    this.changed.clear();
    // What is seen through is drawn from far to near, by this sphere.
    if (this.material.transparent) this.mesh.computeBoundingSphere();
  }

  dispose(): void {
    this.mesh.removeFromParent();
    this.freeBuffers();
    disposeMaterial(this.material);
  }

  private attach(): void {
    const [matrices, colors, ...pattern] = this.attributes;
    this.freeBuffers();
    this.shown = this.shape;
    this.ownGeometry = this.isPatterned ? this.shape.geometry.clone() : null;
    for (const [at, name] of Object.keys(PATTERN_ATTRIBUTES).entries()) {
      this.ownGeometry?.setAttribute(name, pattern[at] as InstancedBufferAttribute);
    }
    const geometry = this.ownGeometry ?? this.shape.geometry;
    Object.assign(this.mesh, { geometry, instanceMatrix: matrices, instanceColor: colors });
  }

  /** The mesh stays usable. */
  private freeBuffers(): void {
    this.mesh.dispose();
    this.ownGeometry?.dispose();
  }

  private grow(): void {
    this.shown = null;
    this.attributes = this.attributes.map(({ array, itemSize }) => {
      const larger = new Float32Array(array.length * 2);
      larger.set(array);
      return new InstancedBufferAttribute(larger, itemSize);
    });
  }
}
