import {
  type Box3,
  DataTexture,
  DataUtils,
  DirectionalLight,
  EquirectangularReflectionMapping,
  HalfFloatType,
  LinearFilter,
  MathUtils,
  type Scene,
  Sphere,
  Vector3,
} from "three";

const TO_SUN = new Vector3(-0.42, 1, 0.58).normalize();
const SOFT_BOXES = [
  { toward: new Vector3(-0.5, 0.75, 0.45).normalize(), glow: 1.7 },
  { toward: new Vector3(0.9, 0.35, 0.2).normalize(), glow: 0.9 },
  { toward: new Vector3(0.1, 0.4, -0.9).normalize(), glow: 1.1 },
];
const SHADOW_PIXELS = 2048;

/** The light that every scene is seen in: a sun that casts shadows, and a sky for metal to mirror. */
export class Studio {
  readonly sun = new DirectionalLight(0xfff6ea, 1.55);
  private readonly lit = new Sphere();

  constructor(scene: Scene) {
    scene.environment = sky();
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

function sky(): DataTexture {
  const [width, height] = [128, 64];
  const pixels = new Uint16Array(width * height * 4);
  const direction = new Vector3();
  for (let pixel = 0; pixel < width * height; pixel++) {
    const around = (((pixel % width) + 0.5) / width - 0.5) * 2 * Math.PI;
    const up = ((Math.floor(pixel / width) + 0.5) / height - 0.5) * Math.PI;
    direction.set(Math.cos(up) * Math.cos(around), Math.sin(up), Math.cos(up) * Math.sin(around));
    let light = MathUtils.lerp(0.3, 0.48, MathUtils.smoothstep(direction.y, -0.15, 0.25));
    for (const { toward, glow } of SOFT_BOXES) light += glow * MathUtils.smoothstep(direction.dot(toward), 0.9, 0.96);
    pixels.set([light, light, light * 1.03, 1].map(DataUtils.toHalfFloat), pixel * 4);
  }
  const texture = new DataTexture(pixels, width, height);
  texture.type = HalfFloatType;
  texture.mapping = EquirectangularReflectionMapping;
  texture.magFilter = texture.minFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}
