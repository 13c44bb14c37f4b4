import { DoubleSide, Matrix3, Mesh, MeshBasicMaterial, type Raycaster, Vector3 } from "three";
import type { ShapedNode } from "../scene/node";

export interface Hit {
  node: ShapedNode;
  point: Vector3;
  /** Toward where the ray came from. */
  normal: Vector3;
  distance: number;
}

const probe = new Mesh(undefined, new MeshBasicMaterial({ side: DoubleSide }));

/** The nearest hit that `accepts` takes. Boxes come first, so that only a few meshes are tested triangle by triangle. */
export function pick(caster: Raycaster, shapes: Iterable<ShapedNode>, accepts = (_: Hit) => true): Hit | undefined {
  let nearest: Hit | undefined;
  for (const [distance, node] of boxesAlong(caster, shapes)) {
    if (nearest && nearest.distance < distance) break;
    const hit = hitsOn(caster, node).find(accepts);
    if (hit && !(nearest && nearest.distance < hit.distance)) nearest = hit;
  }
  return nearest;
}

/** The first hit on each shape along a ray. */
export function hits(caster: Raycaster, shapes: Iterable<ShapedNode>): Hit[] {
  return boxesAlong(caster, shapes).flatMap(([, node]) => hitsOn(caster, node).slice(0, 1));
}

function boxesAlong({ ray, far }: Raycaster, shapes: Iterable<ShapedNode>): [number, ShapedNode][] {
  const entry = new Vector3();
  const found: [number, ShapedNode][] = [];
  for (const node of shapes) {
    if (node.box.containsPoint(ray.origin)) found.push([0, node]);
    else if (ray.intersectBox(node.box, entry)) found.push([entry.distanceTo(ray.origin), node]);
  }
  return found.filter(([distance]) => distance <= far).sort((a, b) => a[0] - b[0]);
}

function hitsOn(caster: Raycaster, node: ShapedNode): Hit[] {
  probe.geometry = node.look.shape.geometry;
  probe.matrixWorld.copy(node.matrix);
  return caster.intersectObject(probe).map(({ point, distance, face }) => {
    const normal = (face?.normal.clone() ?? new Vector3()).applyNormalMatrix(
      new Matrix3().getNormalMatrix(node.matrix),
    );
    return { node, point, distance, normal: normal.dot(caster.ray.direction) > 0 ? normal.negate() : normal };
  });
}
