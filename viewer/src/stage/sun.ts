import { type Box3, type Color, DirectionalLight, type Scene, Sphere, Vector3 } from "three";

const SHADOW_PIXELS = 2048;

/** The one light that casts shadows. */
export class Sun {
  readonly light = new DirectionalLight();
  readonly toward = new Vector3();
  private readonly lit = new Sphere();

  constructor(scene: Scene) {
    scene.add(this.light, this.light.target);
    this.light.shadow.mapSize.setScalar(SHADOW_PIXELS);
    this.light.shadow.autoUpdate = false;
  }

  shine(toward: Vector3, color: Color): void {
    if (!toward.equals(this.toward)) this.lit.makeEmpty();
    this.toward.copy(toward);
    this.light.color.copy(color);
  }

  /** Spends the shadow map on the scene, or in a close view of a large one on what is looked at. */
  aim(bounds: Box3, target: Vector3, distance: number, sceneChanged: boolean): void {
    const whole = bounds.getBoundingSphere(new Sphere());
    if (bounds.isEmpty()) whole.set(target, distance);
    const wanted = whole.radius > 2 * distance ? new Sphere(target.clone(), 2 * distance) : whole;
    const { shadow } = this.light;
    const drift = wanted.center.distanceTo(this.lit.center) + Math.abs(wanted.radius - this.lit.radius);
    if (!sceneChanged && drift < 0.2 * wanted.radius) return;
    const { center, radius } = this.lit.copy(wanted);
    const depth = whole.radius + whole.center.distanceTo(center);
    // Far enough for the shadow of what hangs high to reach the ground.
    const far = 3 * depth + 2 * Math.abs(center.y);
    this.light.target.position.copy(center);
    this.light.position.copy(center).addScaledVector(this.toward, depth);
    Object.assign(shadow.camera, { left: -radius, right: radius, bottom: -radius, top: radius, near: 0, far });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = (7 * radius) / SHADOW_PIXELS;
    shadow.needsUpdate = true;
  }
}
