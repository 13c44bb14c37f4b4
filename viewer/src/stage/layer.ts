import { Color, Group, InstancedBufferAttribute, InstancedMesh, type Material, Matrix4, Sphere } from "three";
import type { Look, ShapedNode } from "../scene/model";
import { disposeMaterial } from "./materials";

/** Past this many triangles in one batch, round primitives are drawn with fewer sides. */
const FINE_TRIANGLES = 1_000_000;
const MIRROR = new Matrix4().makeScale(-1, 1, 1);
const WHITE = "#ffffff";
const scratch = { matrix: new Matrix4(), color: new Color() };

/** How a layer draws its nodes. */
export interface Style {
  /** Equal for nodes of one mesh that can share a material. */
  key(node: ShapedNode): string;
  material(node: ShapedNode): Material;
  /** Each node is drawn in its own colour, and takes shadows. */
  lifelike?: boolean;
  castsShadow?(node: ShapedNode): boolean;
  /** Layers of a higher order are drawn later. */
  order?: number;
}

/** A set of shapes, drawn with one call for each mesh and material. Adding, moving or removing one costs the same in any scene. */
export class Layer {
  readonly group = new Group();
  private readonly batches = new Map<string, Batch>();
  private readonly homes = new Map<number, Batch>();

  constructor(private readonly style: Style) {}

  get triangles(): number {
    let sum = 0;
    for (const batch of this.batches.values()) sum += batch.triangles;
    return sum;
  }

  /** `matrix` puts the node elsewhere than it is, as during a drag. */
  set(node: ShapedNode, matrix = node.matrix): void {
    const mirrored = matrix.determinant() < 0;
    const casts = this.style.castsShadow?.(node) ?? false;
    const key = `${node.look.shape.name} ${mirrored} ${casts} ${this.style.key(node)}`;
    let batch = this.batches.get(key);
    if (!batch) {
      batch = new Batch(node.look, this.style.material(node), mirrored);
      batch.mesh.castShadow = casts;
      batch.mesh.receiveShadow = this.style.lifelike ?? false;
      batch.mesh.renderOrder = this.style.order ?? 0;
      this.batches.set(key, batch);
      this.group.add(batch.mesh);
    }
    if (this.homes.get(node.id) !== batch) this.delete(node.id);
    this.homes.set(node.id, batch);
    batch.set(node.id, matrix, this.style.lifelike ? node.look.color : WHITE);
  }

  delete(id: number): void {
    this.homes.get(id)?.delete(id);
    this.homes.delete(id);
  }

  /** Makes the changes so far ready to draw. Empty batches go only now, since one update often empties and refills them. */
  commit(): void {
    for (const [key, batch] of this.batches) {
      if (batch.triangles) batch.commit();
      else {
        this.batches.delete(key);
        batch.dispose();
      }
    }
  }
}

class Batch {
  readonly mesh: InstancedMesh;
  private readonly ids: number[] = [];
  private readonly slots = new Map<number, number>();
  private changed = false;

  constructor(
    private readonly look: Look,
    private readonly material: Material,
    private readonly mirrored: boolean,
  ) {
    this.mesh = new InstancedMesh(look.shape.geometry, material, 1);
    this.mesh.instanceColor = new InstancedBufferAttribute(new Float32Array(3), 3);
    // Keeping a sphere about all instances would cost a pass over them for each edit.
    this.mesh.frustumCulled = false;
    this.mesh.boundingSphere = new Sphere();
    // three turns faces the right way out for a mirrored mesh, but not for a mirrored instance.
    this.mesh.scale.x = mirrored ? -1 : 1;
  }

  get triangles(): number {
    return this.ids.length * this.shape.triangles;
  }

  private get shape() {
    return this.ids.length * this.look.shape.triangles > FINE_TRIANGLES ? this.look.coarse : this.look.shape;
  }

  set(id: number, matrix: Matrix4, color: string): void {
    let slot = this.slots.get(id);
    if (slot === undefined) {
      slot = this.ids.push(id) - 1;
      this.slots.set(id, slot);
      if (slot === this.mesh.instanceMatrix.count) this.grow();
    }
    this.mesh.setMatrixAt(slot, this.mirrored ? scratch.matrix.multiplyMatrices(MIRROR, matrix) : matrix);
    this.mesh.setColorAt(slot, scratch.color.setHex(Number.parseInt(color.slice(1), 16)));
    this.changed = true;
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
    this.changed = true;
  }

  commit(): void {
    if (!this.changed) return;
    this.changed = false;
    this.mesh.count = this.ids.length;
    this.mesh.geometry = this.shape.geometry;
    for (const attribute of this.attributes) attribute.needsUpdate = true;
    // What is seen through is drawn from far to near, by this sphere.
    if (this.material.transparent) this.mesh.computeBoundingSphere();
  }

  dispose(): void {
    this.mesh.removeFromParent();
    this.mesh.dispose();
    disposeMaterial(this.material);
  }

  private get attributes() {
    return [this.mesh.instanceMatrix, this.mesh.instanceColor as InstancedBufferAttribute] as const;
  }

  private grow(): void {
    const doubled = ({ array, itemSize }: InstancedBufferAttribute) => {
      const larger = new Float32Array(array.length * 2);
      larger.set(array);
      return new InstancedBufferAttribute(larger, itemSize);
    };
    const [matrices, colors] = this.attributes;
    this.mesh.dispose(); // Frees the old buffers; the mesh stays usable.
    this.mesh.instanceMatrix = doubled(matrices);
    this.mesh.instanceColor = doubled(colors);
  }
}
