import type { Link } from "../link/link";
import { type Nodes, texturesOf, type Wanted } from "../protocol";
import type { SceneNode } from "./node";
import { readShape, type Shape } from "./shape";

const WANTED_A_REQUEST = 500;
const FEWEST_WORTH_SWEEPING = 64;

/** Meshes and images by the hash of their content. Each is fetched once, when a node first needs it. */
export class Assets {
  readonly shapes = new Map<string, Shape>();
  /** Null for one that this browser cannot decode: its object is drawn without it. */
  readonly images = new Map<string, ImageBitmap | null>();
  private sweepAt = FEWEST_WORTH_SWEEPING;

  constructor(private readonly link: Link) {}

  async load(updates: Nodes[]): Promise<void> {
    const meshes = new Map<string, number>();
    const images = new Map<string, number>();
    for (const { rows, shapes, finishes } of updates) {
      for (const [id, , , , , , , look] of rows) {
        if (!look) continue;
        for (const name of shapes[look[0]] ?? []) if (!this.shapes.has(name)) meshes.set(name, id);
        for (const { image } of texturesOf(finishes[look[1]])) if (!this.images.has(image)) images.set(image, id);
      }
    }
    for await (const [name, bytes] of this.fetch(meshes)) this.shapes.set(name, readShape(name, bytes.buffer));
    for await (const [name, bytes] of this.fetch(images)) this.images.set(name, await decode(bytes));
  }

  /** Frees what no node uses any more, once there is twice as much as after the last time. */
  sweep(nodes: Iterable<SceneNode>): void {
    if (this.shapes.size + this.images.size < this.sweepAt) return;
    const used = new Set<string>();
    for (const { look } of nodes) {
      if (!look) continue;
      used.add(look.shape.name).add(look.coarse.name);
      for (const { image } of texturesOf(look.finish)) used.add(image);
    }
    for (const [name, shape] of this.shapes) {
      if (!used.has(name) && this.shapes.delete(name)) shape.geometry.dispose();
    }
    for (const [name, image] of this.images) {
      if (!used.has(name) && this.images.delete(name)) image?.close();
    }
    this.sweepAt = Math.max(FEWEST_WORTH_SWEEPING, 2 * used.size);
  }

  /** Pieces come in the order asked for, and only the last of an answer can leave its asset unfinished. */
  private async *fetch(users: Map<string, number>): AsyncGenerator<[string, Uint8Array<ArrayBuffer>]> {
    const queue: Wanted[] = [...users].map(([name, node]) => ({ name, node, offset: 0 }));
    let parts: string[] = [];
    let next = 0;
    while (next < queue.length) {
      for (const piece of await this.link.assets(queue.slice(next, next + WANTED_A_REQUEST))) {
        const wanted = queue[next] as Wanted;
        const part = atob(piece.data);
        parts.push(part);
        wanted.offset += part.length;
        if (!piece.done) break;
        yield [wanted.name, joined(parts, wanted.offset)];
        parts = [];
        next++;
      }
    }
  }
}

function joined(parts: string[], length: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  let end = 0;
  for (const part of parts) for (let at = 0; at < part.length; at++) bytes[end++] = part.charCodeAt(at);
  return bytes;
}

/** Straight from its bytes: with no address to load, a chat client's content policy has nothing to refuse. */
function decode(bytes: Uint8Array<ArrayBuffer>): Promise<ImageBitmap | null> {
  const options = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;
  return createImageBitmap(new Blob([bytes]), options).catch(() => null);
}
