import {
  type Box3,
  CircleGeometry,
  DoubleSide,
  Group,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  ShadowMaterial,
  Vector2,
  Vector3,
} from "three";

const REACH = 1.7; // of the distance to what is looked at
/** Of that distance. A plan is seen from so far off that rounding would let the lines through a floor. */
const SUNK = 1e-4;
/** Pushed back, so that a floor whose top is at 0 covers it. */
const BEHIND = {
  transparent: true,
  depthWrite: false,
  polygonOffset: true,
  polygonOffsetFactor: 2,
  polygonOffsetUnits: 8,
};

const vertexShader = `
  varying vec2 offset;
  void main() {
    offset = position.xz;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

// Lengths are in cells, and counted from nearby, so that they stay exact far from the origin.
const fragmentShader = `
  uniform float cells;
  uniform float fineness;
  uniform vec2 phase;
  uniform vec2 axes;
  varying vec2 offset;

  float lines(vec2 at) {
    vec2 pixel = fwidth(at);
    vec2 near = 1.0 - min(abs(fract(at - 0.5) - 0.5) / pixel, 1.0);
    near *= 1.0 - smoothstep(0.1, 0.4, pixel);
    return max(near.x, near.y);
  }

  void main() {
    vec2 at = offset * cells;
    float ink = max(lines(at + phase) * mix(0.12, 0.26, fineness), lines((at + phase) / 10.0) * 0.4);
    vec4 color = vec4(0.5, 0.53, 0.58, ink);
    vec2 onAxis = 1.0 - min(abs(at - axes) / fwidth(at) / 1.3, 1.0);
    color = mix(color, vec4(0.9, 0.33, 0.33, 0.75), onAxis.y);
    color = mix(color, vec4(0.27, 0.51, 0.95, 0.75), onAxis.x);
    gl_FragColor = vec4(color.rgb, color.a * (1.0 - smoothstep(0.15, 1.0, length(offset))));
  }`;

/** The plane y = 0 as lines and shadows alone, so that it hides nothing below it. */
export class Ground {
  readonly group = new Group();
  private readonly uniforms = {
    cells: { value: 1 },
    fineness: { value: 1 },
    phase: { value: new Vector2() },
    axes: { value: new Vector2() },
  };

  private readonly grid = new Mesh(
    new CircleGeometry(1, 16).rotateX(-Math.PI / 2),
    new ShaderMaterial({ ...BEHIND, uniforms: this.uniforms, vertexShader, fragmentShader, side: DoubleSide }),
  );
  private readonly shadows = new Mesh(
    new PlaneGeometry().rotateX(-Math.PI / 2),
    new ShadowMaterial({ ...BEHIND, opacity: 0.16 }),
  );

  constructor() {
    this.group.name = "ground";
    this.shadows.receiveShadow = true;
    this.shadows.renderOrder = this.grid.renderOrder = -1;
    this.group.add(this.shadows, this.grid);
  }

  /** Looks for shadows only where those of `bounds` can fall, since each pixel of looking is costly. */
  catchShadowsOf(bounds: Box3, toSun: Vector3, areWanted: boolean): void {
    const area = bounds
      .clone()
      .translate(toSun.clone().multiplyScalar(-bounds.max.y / Math.max(toSun.y, 0.1)))
      .union(bounds);
    this.shadows.visible = areWanted && bounds.max.y > 0;
    this.shadows.position.copy(area.getCenter(new Vector3())).setY(0);
    this.shadows.scale.copy(area.getSize(new Vector3())).multiplyScalar(1.1).setY(1);
  }

  /** Lays the grid under what is looked at, and returns the side of a cell in metres. */
  follow(target: Vector3, distance: number, origin: Vector3): number {
    const reach = REACH * Math.max(distance, Math.abs(target.y));
    const level = Math.log10(reach / 12);
    const cell = 10 ** Math.floor(level);
    const [x, z] = [(target.x + origin.x) / cell, (target.z + origin.z) / cell];
    this.grid.position.copy(target).setY(-SUNK * distance);
    this.grid.scale.setScalar(reach);
    this.uniforms.cells.value = reach / cell;
    this.uniforms.fineness.value = Math.ceil(level) - level;
    this.uniforms.phase.value.set(x % 10, z % 10);
    this.uniforms.axes.value.set(-x, -z);
    return cell;
  }
}
