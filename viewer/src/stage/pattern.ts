// Lays a finish's image on any shape, by the rules of scenewright/finishes/projection.py.
import type { WebGLProgramParametersWithUniforms } from "three";
import { Vector3 } from "three";
import type { ShapedNode } from "../scene/node";

/** What each instance brings, with the count of its numbers. */
export const PATTERN_ATTRIBUTES = { patternShift: 3, patternRule: 4 };

export function patternValues({ details, matrix, look }: ShapedNode): number[][] {
  const [x = 0, y = 0, z = 0, ...rule] = details.projection ?? [];
  const shift = new Vector3().setFromMatrixScale(matrix).multiply(look.shape.centre);
  return [[shift.x + x, shift.y + y, shift.z + z], rule];
}

const SHARED = `
  varying vec3 vOwn;
  flat varying vec3 vShift;
  flat varying vec4 vRule;
  flat varying float vHanded;`;

const VERTEX = `
  vOwn = position * vec3(length(instanceMatrix[0].xyz), length(instanceMatrix[1].xyz), length(instanceMatrix[2].xyz));
  vShift = patternShift;
  vRule = patternRule;
  vHanded = sign(modelMatrix[0][0]);`;

const COORDINATES = `
  vec2 metresOnFace() {
    vec3 n = normalize(cross(dFdx(vOwn), dFdy(vOwn))) * vHanded;
    vec3 p = vOwn + vShift;
    float slope = length(n.xz);
    int axis = slope < 0.26 ? 1 : abs(n.x) > abs(n.z) + 0.01 ? 0 : 2;
    float facing = n[axis] < 0.0 ? -1.0 : 1.0;
    float downhill = p[axis] * facing * sign(n.y) / max(abs(n.y), 0.5);
    float v = axis == 1 ? p.z : abs(n.y) > 0.72 ? downhill : -p.y / max(slope, 0.5);
    vec2 uv = vec2((axis == 0 ? -p.z : p.x) * facing, v);
    if (vRule.w > 0.0 && abs(n.y) <= 0.72) uv = vec2(atan(vOwn.x, vOwn.z) * vRule.w, -p.y);
    return vRule[axis] > 0.0 ? uv.yx : uv;
  }`;

const MAPS = {
  map: "vMapUv",
  normalMap: "vNormalMapUv",
  roughnessMap: "vRoughnessMapUv",
  metalnessMap: "vMetalnessMapUv",
  emissiveMap: "vEmissiveMapUv",
  aoMap: "vAoMapUv",
};

export function layPattern(shader: WebGLProgramParametersWithUniforms): void {
  const attributes = "attribute vec3 patternShift;\nattribute vec4 patternRule;";
  const maps = Object.entries(MAPS).map(
    ([map, uv]) => `uniform mat3 ${map}Transform;\n#define ${uv} (${map}Transform * vec3(metres, 1.0)).xy`,
  );
  shader.vertexShader = shader.vertexShader.replace("void main() {", `${attributes}${SHARED}\n$&${VERTEX}`);
  shader.fragmentShader = shader.fragmentShader.replace(
    "void main() {",
    `${SHARED}${COORDINATES}\n${maps.join("\n")}\n$& vec2 metres = metresOnFace();`,
  );
}
