import { DoubleSide, Mesh, MeshBasicMaterial, type Raycaster, Vector3 } from "three";
import type { ShapedNode } from "../scene/model";

export interface Hit {
  node: ShapedNode;
  point: Vector3;
}

/** The nearest shape along a ray. Boxes come first, so that only a few meshes are tested triangle by triangle. */
export function pick(caster: Raycaster, shapes: Iterable<ShapedNode>): Hit | undefined {
  const { ray } = caster;
  const entry = new Vector3();
  const candidates: [number, ShapedNode][] = [];
  for (const node of shapes) {
    if (node.box.containsPoint(ray.origin)) candidates.push([0, node]);
    else if (ray.intersectBox(node.box, entry)) candidates.push([entry.distanceTo(ray.origin), node]);
  }
  const probe = new Mesh(undefined, new MeshBasicMaterial({ side: DoubleSide }));
  let nearest: (Hit & { distance: number }) | undefined;
  for (const [distance, node] of candidates.sort((a, b) => a[0] - b[0])) {
    if (nearest && nearest.distance < distance) break;
    probe.geometry = node.look.shape.geometry;
    probe.matrixWorld.copy(node.matrix);
    const [hit] = caster.intersectObject(probe);
    if (hit && !(nearest && nearest.distance < hit.distance)) nearest = { node, ...hit };
  }
  return nearest;
}
