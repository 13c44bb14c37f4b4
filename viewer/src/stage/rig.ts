import {
  Box3,
  MathUtils,
  Matrix4,
  MOUSE,
  PerspectiveCamera,
  Raycaster,
  Sphere,
  Spherical,
  TOUCH,
  Vector2,
  Vector3,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { cornersOf } from "../scene/node";

export const VIEWS = {
  iso: new Vector3(0.62, 0.56, 0.85),
  front: new Vector3(0, 0, 1),
  right: new Vector3(1, 0, 0),
  top: new Vector3(0, 1, 1e-4),
};

/**
 * With `eye`, the camera stands in the scene and turns on the spot. A plan is a view so narrow that it is parallel, and
 * so is `parallel`, the view through an orthographic camera.
 */
export type RigMode = keyof typeof FIELDS_OF_VIEW;

/** A point of the window. */
export interface Place {
  clientX: number;
  clientY: number;
}

const FIELDS_OF_VIEW = { orbit: 35, plan: 0.5, parallel: 0.5, eye: 62 };
const FILL = 0.9;
export const MOTION_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 320;
const EMPTY_STAGE = new Box3(new Vector3(-2, 0, -2), new Vector3(2, 1, 2));
/** Of the range. A hand that clicks moves the camera less than this. */
const TREMBLE = 0.04;
const EYE_RANGE = 4;

interface Pose {
  target: Vector3;
  offset: Spherical;
  /** How far from the picture's middle the target is shown, in shares of its width and height. */
  aside: Vector2;
}

/** The camera: orbit, pan, zoom and framing. */
export class Rig {
  readonly camera = new PerspectiveCamera(FIELDS_OF_VIEW.orbit);
  mode: RigMode = "orbit";
  /** Until the person takes the view over, it keeps the whole scene in sight. */
  automatic = true;
  /** The part of the picture that framing fills. */
  area: Element;
  private readonly aside = new Vector2();
  /** Where the orthographic camera stands. Nothing behind it is seen. */
  private readonly lens = new Vector3();
  private readonly controls: OrbitControls;
  private framed: Sphere | null = null;
  private flight: { from: Pose; to: Pose; start: number } | null = null;
  private grabbedAt: Vector3 | null = null;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly redraw: () => void,
  ) {
    this.area = canvas;
    this.camera.position.copy(VIEWS.iso);
    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, { zoomToCursor: true, minDistance: 1e-5, maxDistance: 1e9 });
    this.controls.addEventListener("start", () => {
      this.grabbedAt = this.camera.position.clone();
    });
    this.controls.addEventListener("change", () => {
      if ((this.grabbedAt?.distanceTo(this.camera.position) ?? 0) > TREMBLE * this.range) this.takeOver();
      redraw();
    });
    this.controls.addEventListener("end", () => {
      this.grabbedAt = null;
      redraw();
    });
  }

  get target(): Vector3 {
    return this.controls.target;
  }

  /** How far off what is looked at seems: its distance, if the view were as wide as when orbiting. */
  get range(): number {
    return (this.distance * slopeOf(this.camera.fov)) / slopeOf(FIELDS_OF_VIEW.orbit);
  }

  get isFlying(): boolean {
    return this.flight !== null;
  }

  get isStill(): boolean {
    return !this.flight && !this.grabbedAt;
  }

  /** Where the target is shown. */
  get middle(): Place {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return { clientX: left + width * (0.5 + this.aside.x), clientY: top + height * (0.5 + this.aside.y) };
  }

  /** The next `frame` or `stand` puts the camera where it belongs. */
  setMode(mode: RigMode): void {
    if (mode !== this.mode) this.framed = this.flight = null;
    this.mode = mode;
    this.camera.fov = FIELDS_OF_VIEW[mode];
    this.controls.enableRotate = mode === "orbit";
    this.controls.mouseButtons.LEFT = mode === "orbit" ? MOUSE.ROTATE : MOUSE.PAN;
    this.controls.touches.ONE = mode === "orbit" ? TOUCH.ROTATE : TOUCH.PAN;
    this.hold(false);
  }

  /** While it is held, the pointer does not move it. */
  hold(held: boolean): void {
    this.controls.enabled = !held && this.mode !== "eye";
  }

  casterAt({ clientX, clientY }: Place): Raycaster {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return caster;
  }

  shows(point: Vector3, area: Element): boolean {
    const [whole, { left, right, top, bottom }] = [this.canvas.getBoundingClientRect(), area.getBoundingClientRect()];
    const seen = point.clone().project(this.camera);
    const [x, y] = [whole.left + (whole.width * (1 + seen.x)) / 2, whole.top + (whole.height * (1 - seen.y)) / 2];
    return seen.z < 1 && left <= x && x <= right && top <= y && y <= bottom;
  }

  metresAPixel(at: Vector3): number {
    return (2 * slopeOf(this.camera.fov) * this.camera.position.distanceTo(at)) / this.canvas.clientHeight;
  }

  resize(bounds: Box3): void {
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

  /** Moves to where `bounds` fills `area`, seen from `direction` or else from the present one. */
  frame(bounds: Box3, direction = this.mode === "plan" ? VIEWS.top : undefined): void {
    const from = this.pose();
    const back = (direction?.clone() ?? new Vector3().setFromSpherical((this.flight?.to ?? from).offset)).normalize();
    const sphere = sphereOf(bounds);
    const toView = new Matrix4().lookAt(back, new Vector3(), this.camera.up).transpose();
    const [whole, area] = [this.canvas.getBoundingClientRect(), this.area.getBoundingClientRect()];
    const [width, height] = [Math.max(whole.width, 1), Math.max(whole.height, 1)];
    const slopeFor = (pixels: number) => (FILL * slopeOf(this.camera.fov) * Math.max(pixels, height / 4)) / height;
    const aside = new Vector2(
      (area.left + area.right - whole.left - whole.right) / 2 / width,
      (area.top + area.bottom - whole.top - whole.bottom) / 2 / height,
    );
    let distance = 1.2 * sphere.radius;
    for (const corner of cornersOf(bounds.isEmpty() ? EMPTY_STAGE : bounds)) {
      const { x, y, z } = corner.sub(sphere.center).applyMatrix4(toView);
      distance = Math.max(distance, z + Math.abs(y) / slopeFor(area.height), z + Math.abs(x) / slopeFor(area.width));
    }
    const to = { target: sphere.center, offset: new Spherical().setFromVector3(back.multiplyScalar(distance)), aside };
    from.offset.theta += 2 * Math.PI * Math.round((to.offset.theta - from.offset.theta) / (2 * Math.PI));
    this.flight = { from, to, start: this.framed ? performance.now() : Number.NEGATIVE_INFINITY };
    this.framed = sphere;
    this.redraw();
  }

  stand(eye: Vector3, direction: Vector3): void {
    this.takeOver();
    this.aside.set(0, 0);
    this.camera.position.copy(eye);
    this.camera.lookAt(this.target.copy(eye).addScaledVector(direction, EYE_RANGE));
    this.redraw();
  }

  /** Shows what an orthographic camera does, whose view reaches so far to each side and upward. */
  standParallel(eye: Vector3, direction: Vector3, halfWidth: number, halfHeight: number): void {
    const distance = Math.max(halfHeight, halfWidth / this.camera.aspect) / slopeOf(this.camera.fov);
    this.stand(this.lens.copy(eye), direction);
    this.camera.position.copy(this.target).addScaledVector(direction, -distance);
  }

  /** Carries the camera along, with what it looks at. */
  carry(by: Vector3): void {
    for (const point of [this.camera.position, this.target, this.flight?.to.target, this.grabbedAt]) point?.add(by);
    this.redraw();
  }

  /** For the keys: so many steps to the right and up, around the target or across a plan, and so many closer. */
  step(right: number, up: number, closer: number): void {
    const { target, offset, aside } = this.flight?.to ?? this.pose();
    this.takeOver();
    offset.radius *= 0.8 ** closer;
    if (this.mode === "plan") target.add(new Vector3(right, 0, -up).multiplyScalar(this.range / 20));
    else if (this.mode === "parallel")
      target.add(new Vector3(right, up, 0).applyQuaternion(this.camera.quaternion).multiplyScalar(this.range / 20));
    else offset.set(offset.radius, offset.phi - 0.13 * up, offset.theta + 0.13 * right).makeSafe();
    this.flight = { from: this.pose(), to: { target, offset, aside }, start: Number.NEGATIVE_INFINITY };
    this.redraw();
  }

  /** Readies the camera for a frame of a scene within `bounds`. */
  advance(bounds: Box3): void {
    const { camera } = this;
    if (this.flight) {
      const { from, to, start } = this.flight;
      const share = MathUtils.smootherstep(performance.now() - start + 1, 0, MOTION_MS);
      const between = (key: "phi" | "theta") => MathUtils.lerp(from.offset[key], to.offset[key], share);
      const radius = from.offset.radius * (to.offset.radius / from.offset.radius) ** share;
      this.target.lerpVectors(from.target, to.target, share);
      this.aside.lerpVectors(from.aside, to.aside, share);
      camera.position.setFromSphericalCoords(radius, between("phi"), between("theta")).add(this.target);
      camera.lookAt(this.target);
      if (share === 1) this.flight = null;
      else this.redraw();
    }
    const { center, radius } = sphereOf(bounds);
    const overTheScene = this.mode === "plan" ? 0.95 * (camera.position.y - center.y - radius) : 0;
    const toLens =
      this.mode === "parallel"
        ? this.lens.clone().sub(camera.position).dot(camera.getWorldDirection(new Vector3()))
        : 0;
    camera.near = Math.max(this.distance / 50, overTheScene, toLens);
    camera.far = Math.max(
      1.1 * (camera.position.distanceTo(center) + radius),
      this.distance + 3 * this.range + 4 * Math.abs(this.target.y),
    );
    const [width, height] = [this.canvas.clientWidth || 1, this.canvas.clientHeight || 1];
    camera.setViewOffset(width, height, -this.aside.x * width, -this.aside.y * height, width, height);
    camera.updateMatrixWorld();
  }

  private get distance(): number {
    return this.camera.position.distanceTo(this.target);
  }

  private takeOver(): void {
    this.automatic = false;
    this.flight = null;
  }

  private pose(): Pose {
    const offset = new Spherical().setFromVector3(this.camera.position.clone().sub(this.target));
    return { target: this.target.clone(), offset, aside: this.aside.clone() };
  }
}

function slopeOf(fieldOfView: number): number {
  return Math.tan(MathUtils.degToRad(fieldOfView / 2));
}

function sphereOf(bounds: Box3): Sphere {
  const sphere = (bounds.isEmpty() ? EMPTY_STAGE : bounds).getBoundingSphere(new Sphere());
  sphere.radius = Math.max(sphere.radius, 1e-5);
  return sphere;
}
