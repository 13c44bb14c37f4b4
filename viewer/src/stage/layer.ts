import { Group, type Material } from "three";
import type { ShapedNode } from "../scene/node";
import { Batch } from "./batch";
import { patternValues } from "./pattern";

const WHITE = "#ffffff";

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
    const isPatterned = Boolean(this.style.lifelike && node.details.projection);
    let batch = this.batches.get(key);
    if (!batch) {
      batch = new Batch(node.look, this.style.material(node), mirrored, isPatterned);
      batch.mesh.castShadow = casts;
      batch.mesh.receiveShadow = this.style.lifelike ?? false;
      batch.mesh.renderOrder = this.style.order ?? 0;
      this.batches.set(key, batch);
      this.group.add(batch.mesh);
    }
    if (this.homes.get(node.id) !== batch) this.delete(node.id);
    this.homes.set(node.id, batch);
    const color = this.style.lifelike ? (node.details.tint ?? node.look.color) : WHITE;
    batch.set(node.id, matrix, color, isPatterned ? patternValues(node) : []);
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
