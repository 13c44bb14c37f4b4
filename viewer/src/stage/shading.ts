// What the page adds to three's standard material: a sky, the scene's lamps, and true normals for instances.
import { Color, Vector3, Vector4, type WebGLProgramParametersWithUniforms } from "three";

export const MOST_LAMPS = 12;

/** As the shader takes it: in the page's coordinates, and with the exposure applied to its colours. */
export interface Lamp {
  position: Vector3;
  axis: Vector3;
  color: Color;
  /** What its room's surfaces throw back. */
  bounce: Color;
  /** The cosines between which it fades, its range, and the radius within which a shade glows. */
  reach: Vector4;
  /** The corners of the room that it lights. */
  low: Vector3;
  high: Vector3;
}

export function darkLamp(): Lamp {
  const [position, axis, low, high] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  return { position, axis, low, high, color: new Color(0), bounce: new Color(0), reach: new Vector4() };
}

/** Every material shares these, so only the first lamp to come and the last to go compile anything. */
export const LIGHT = {
  skyColor: { value: new Color() },
  /** How much of each highlight is shown. */
  glare: { value: 1 },
  lampCount: { value: 0 },
  lamps: { value: Array.from({ length: MOST_LAMPS }, darkLamp) },
};

export function hasLamps(): boolean {
  return LIGHT.lampCount.value > 0;
}

// The sky is a formula, since filtering an environment map takes seconds where there is no graphics card.
const DECLARATIONS = `
  struct Lamp { vec3 position; vec3 axis; vec3 color; vec3 bounce; vec4 reach; vec3 low; vec3 high; };
  uniform Lamp lamps[${MOST_LAMPS}];
  uniform int lampCount;
  uniform vec3 skyColor;
  uniform float glare;

  float softBox(vec3 direction, vec3 toward, float blur) {
    float width = 0.04 + 1.1 * blur;
    return smoothstep(0.92 - width, min(0.96 + blur, 1.0), dot(direction, normalize(toward))) * 0.06 / (0.02 + width);
  }

  vec3 sky(vec3 inView, float roughness) {
    vec3 direction = (vec4(inView, 0.0) * viewMatrix).xyz;
    float blur = roughness * roughness;
    float light = mix(0.44, 0.62, smoothstep(-0.06 - blur, 0.06 + blur, direction.y));
    light += 1.7 * softBox(direction, vec3(-0.5, 0.75, 0.45), blur);
    light += 1.6 * softBox(direction, vec3(0.9, 0.35, 0.2), blur);
    light += 0.8 * softBox(direction, vec3(0.1, 0.4, -0.9), blur);
    return light * skyColor;
  }`;

const SKY_LIGHT = `
  irradiance += PI * sky(geometryNormal, 1.0);
  radiance += sky(reflect(-geometryViewDir, geometryNormal), material.roughness);`;

// Left out where no lamp is lit: without a graphics card, even a loop that never runs slows each pixel.
const LAMP_LIGHT = `
  vec3 inWorld = cameraPosition + (vec4(geometryPosition, 0.0) * viewMatrix).xyz;
  for (int at = 0; at < lampCount; at++) {
    Lamp lamp = lamps[at];
    if (any(lessThan(inWorld, lamp.low)) || any(greaterThan(inWorld, lamp.high))) continue;
    vec3 way = lamp.position - inWorld;
    float away = length(way);
    float aim = smoothstep(lamp.reach.x, lamp.reach.y, -dot(way, lamp.axis) / away);
    IncidentLight incident;
    incident.color = lamp.color * aim * getDistanceAttenuation(max(away, 0.25), lamp.reach.z, 2.0);
    incident.direction = mat3(viewMatrix) * way / away;
    RE_Direct(incident, geometryPosition, geometryNormal, geometryViewDir, geometryClearcoatNormal, material, reflectedLight);
    irradiance += lamp.bounce + 0.25 * incident.color * (1.0 - smoothstep(0.7, 1.0, away / lamp.reach.w));
    radiance += lamp.bounce / PI;
  }`;

// three's own normals are wrong for an instance that is sheared, as one turned under an uneven scale is.
const TRUE_NORMAL = `
  mat3 axes = mat3(instanceMatrix);
  vec3 turned = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * objectNormal;
  transformedNormal = normalMatrix * normalize(turned);
  #ifdef FLIP_SIDED
    transformedNormal = -transformedNormal;
  #endif`;

/** For the `onBeforeCompile` of an instanced MeshStandardMaterial. */
export function shade(shader: WebGLProgramParametersWithUniforms): void {
  Object.assign(shader.uniforms, LIGHT);
  shader.vertexShader = shader.vertexShader.replace("#include <defaultnormal_vertex>", `$&${TRUE_NORMAL}`);
  shader.fragmentShader = shader.fragmentShader
    .replace("void main() {", `${DECLARATIONS}\n$&`)
    .replace("#include <lights_fragment_maps>", `$&${SKY_LIGHT}${hasLamps() ? LAMP_LIGHT : ""}`)
    .replace("#include <lights_fragment_end>", "$&\nreflectedLight.directSpecular *= glare;");
}
