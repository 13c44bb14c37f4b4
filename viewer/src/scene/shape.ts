import { Box3, BufferAttribute, BufferGeometry, Vector3 } from "three";

/** A mesh, moved so that it lies about the origin: single precision would blur one that lies far from it. */
export interface Shape {
  name: string;
  geometry: BufferGeometry;
  /** Where its middle was. */
  centre: Vector3;
  box: Box3;
  triangles: number;
}

const MAGIC_BYTES = 8;

/** Reads what `Mesh.to_bytes` writes, in scenewright/geometry/mesh.py. */
export function readShape(name: string, bytes: ArrayBuffer): Shape {
  let offset = MAGIC_BYTES;
  // Copied, since the doubles need not start at a multiple of eight.
  const take = (length: number) => {
    offset += length;
    return bytes.slice(offset - length, offset);
  };
  const [count = 0, triangles = 0, hasNormals, hasColors, uvSets = 0] = new Uint32Array(take(20));
  const floats = (size: number) => new BufferAttribute(new Float32Array(take(count * size * 4)), size);

  const geometry = new BufferGeometry();
  const index = new Uint32Array(take(triangles * 12));
  const exact = new BufferAttribute(new Float64Array(take(count * 24)), 3);
  const box = boundsOf(exact, index);
  const centre = box.getCenter(new Vector3());
  const middle = centre.toArray();
  const positions = Float32Array.from(exact.array, (value, at) => value - (middle[at % 3] as number));
  geometry.setIndex(new BufferAttribute(index, 1));
  geometry.setAttribute("position", new BufferAttribute(positions, 3));
  if (hasNormals) geometry.setAttribute("normal", floats(3));
  if (hasColors) geometry.setAttribute("color", floats(4));
  for (let set = 0; set < uvSets; set++) geometry.setAttribute(set ? `uv${set}` : "uv", floats(2));
  geometry.boundingBox = box.translate(centre.clone().negate());
  return { name, geometry, centre, box, triangles };
}

/** Of the vertices that triangles use. */
function boundsOf(vertices: BufferAttribute, index: Uint32Array): Box3 {
  const box = new Box3();
  const point = new Vector3();
  for (const vertex of index) box.expandByPoint(point.fromBufferAttribute(vertices, vertex));
  return box;
}
