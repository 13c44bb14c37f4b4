import { Box3, MathUtils, Matrix4, PerspectiveCamera, Sphere, Spherical, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

export const VIEWS = {
  iso: new Vector3(0.62, 0.56, 0.85),
  front: new Vector3(0, 0, 1),
  right: new Vector3(1, 0, 0),
  top: new Vector3(0, 1, 1e-4),
};

const FIELD_OF_VIEW = 35;
const FILL = 0.84;
const FLIGHT_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 320;
const EMPTY_STAGE = new Box3(new Vector3(-2, 0, -2), new Vector3(2, 1, 2));

interface Pose {
  target: Vector3;
  offset: Spherical;
}

/** The camera: orbit, pan, zoom and framing. */
export class Rig {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly controls: OrbitControls;
  /** Until the person takes the view over, it keeps the whole scene in sight. */
  automatic = true;
  private framed: Sphere | null = null;
  private flight: { from: Pose; to: Pose; start: number } | null = null;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly redraw: () => void,
  ) {
    this.camera.position.copy(VIEWS.iso);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.zoomToCursor = true;
    this.controls.minDistance = 1e-5;
    this.controls.maxDistance = 1e8;
    this.controls.addEventListener("change", redraw);
    this.controls.addEventListener("start", () => {
      this.automatic = false;
      this.flight = null;
    });
  }

  get target(): Vector3 {
    return this.controls.target;
  }

  get distance(): number {
    return this.camera.position.distanceTo(this.target);
  }

  resize(aspect: number, bounds: Box3): void {
    this.camera.aspect = aspect;
    if (this.automatic && this.framed) this.frame(bounds);
  }

  /** Frames again only when the scene has left the view or shrunk in it, so that a move is seen as one. */
  keepInSight(bounds: Box3): void {
    if (!this.automatic) return;
    const { center, radius } = sphereOf(bounds);
    const { framed } = this;
    if (!framed || center.distanceTo(framed.center) + radius > 1.3 * framed.radius || radius < 0.45 * framed.radius) {
      this.frame(bounds);
    }
  }

  /** Moves to where `bounds` fills the view, seen from `direction` or else from the present one. */
  frame(bounds: Box3, direction?: Vector3): void {
    const from = this.pose();
    const back = (direction?.clone() ?? new Vector3().setFromSpherical((this.flight?.to ?? from).offset)).normalize();
    const box = bounds.isEmpty() ? EMPTY_STAGE : bounds;
    const sphere = sphereOf(bounds);
    const toView = new Matrix4().lookAt(back, new Vector3(), this.camera.up).transpose();
    const slope = FILL * Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
    let distance = 1.2 * sphere.radius;
    for (let corner = 0; corner < 8; corner++) {
      const side = (bit: number) => (corner & bit ? box.max : box.min);
      const { x, y, z } = new Vector3(side(1).x, side(2).y, side(4).z).sub(sphere.center).applyMatrix4(toView);
      distance = Math.max(distance, z + Math.abs(y) / slope, z + Math.abs(x) / (slope * this.camera.aspect));
    }
    const to = { target: sphere.center, offset: new Spherical().setFromVector3(back.multiplyScalar(distance)) };
    from.offset.theta += 2 * Math.PI * Math.round((to.offset.theta - from.offset.theta) / (2 * Math.PI));
    this.flight = { from, to, start: this.framed ? performance.now() : Number.NEGATIVE_INFINITY };
    this.framed = sphere;
    this.redraw();
  }

  /** Readies the camera for a frame of a scene within `bounds`. */
  advance(bounds: Box3): void {
    if (this.flight) {
      const { from, to, start } = this.flight;
      const share = MathUtils.smootherstep(performance.now() - start + 1, 0, FLIGHT_MS);
      const between = (key: "phi" | "theta") => MathUtils.lerp(from.offset[key], to.offset[key], share);
      const radius = from.offset.radius * (to.offset.radius / from.offset.radius) ** share;
      this.target.lerpVectors(from.target, to.target, share);
      this.camera.position.setFromSphericalCoords(radius, between("phi"), between("theta")).add(this.target);
      this.camera.lookAt(this.target);
      if (share === 1) this.flight = null;
      else this.redraw();
    }
    const { center, radius } = sphereOf(bounds);
    const eye = this.camera.position;
    this.camera.near = this.distance / 50;
    this.camera.far = Math.max(1.1 * (eye.distanceTo(center) + radius), 4 * (this.distance + Math.abs(this.target.y)));
    this.camera.updateProjectionMatrix();
  }

  get isFlying(): boolean {
    return this.flight !== null;
  }

  private pose(): Pose {
    const offset = new Spherical().setFromVector3(this.camera.position.clone().sub(this.target));
    return { target: this.target.clone(), offset };
  }
}

function sphereOf(bounds: Box3): Sphere {
  const sphere = (bounds.isEmpty() ? EMPTY_STAGE : bounds).getBoundingSphere(new Sphere());
  sphere.radius = Math.max(sphere.radius, 1e-5);
  return sphere;
}
