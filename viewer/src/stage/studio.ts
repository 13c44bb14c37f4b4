import { type Box3, DirectionalLight, type Material, type Scene, Sphere, Vector3 } from "three";

export const TO_SUN = new Vector3(-0.42, 1, 0.58).normalize();
const SHADOW_PIXELS = 2048;

/** The light that every scene is seen in: a sun that casts shadows, and a sky for metal to mirror. */
export class Studio {
  readonly sun = new DirectionalLight(0xfff6ea, 1.45);
  private readonly lit = new Sphere();

  constructor(scene: Scene) {
    scene.add(this.sun, this.sun.target);
    this.sun.shadow.mapSize.setScalar(SHADOW_PIXELS);
    this.sun.shadow.radius = 3;
    this.sun.shadow.autoUpdate = false;
  }

  /** Spends the shadow map on the scene, or in a close view of a large one on what is looked at. */
  aim(bounds: Box3, target: Vector3, distance: number, sceneChanged: boolean): void {
    const whole = bounds.getBoundingSphere(new Sphere());
    if (bounds.isEmpty()) whole.set(target, distance);
    const wanted = whole.radius > 2 * distance ? new Sphere(target.clone(), 2 * distance) : whole;
    const { shadow } = this.sun;
    const drift = wanted.center.distanceTo(this.lit.center) + Math.abs(wanted.radius - this.lit.radius);
    if (!sceneChanged && drift < 0.2 * wanted.radius) return;
    const { center, radius } = this.lit.copy(wanted);
    const depth = whole.radius + whole.center.distanceTo(center);
    // Far enough for the shadow of what hangs high to reach the ground.
    const far = 3 * depth + 2 * Math.abs(center.y);
    this.sun.target.position.copy(center);
    this.sun.position.copy(center).addScaledVector(TO_SUN, depth);
    Object.assign(shadow.camera, { left: -radius, right: radius, bottom: -radius, top: radius, near: 0, far });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = (7 * radius) / SHADOW_PIXELS;
    shadow.needsUpdate = true;
  }
}

// A formula, since filtering an environment map takes seconds where there is no graphics card.
const SKY = `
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
    return light * vec3(0.98, 1.0, 1.04);
  }`;

const SKY_LIGHT = `
  irradiance += PI * sky(geometryNormal, 1.0);
  radiance += sky(reflect(-geometryViewDir, geometryNormal), material.roughness);`;

// three's own normals are wrong for an instance that is sheared, as one turned under an uneven scale is.
const TRUE_NORMAL = `
  mat3 axes = mat3(instanceMatrix);
  vec3 turned = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * objectNormal;
  transformedNormal = normalMatrix * normalize(turned);
  #ifdef FLIP_SIDED
    transformedNormal = -transformedNormal;
  #endif`;

/** For the `onBeforeCompile` of an instanced MeshStandardMaterial: lights it by the sky as well. */
export const underSky: Material["onBeforeCompile"] = (shader) => {
  shader.vertexShader = shader.vertexShader.replace("#include <defaultnormal_vertex>", `$&${TRUE_NORMAL}`);
  shader.fragmentShader = shader.fragmentShader
    .replace("void main() {", `${SKY}\n$&`)
    .replace("#include <lights_fragment_maps>", `$&${SKY_LIGHT}`);
};
