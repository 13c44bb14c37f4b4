import { MathUtils, Raycaster, Spherical, Vector3 } from "three";
import type { Page, Tool } from "../page";
import { centreOf, type ShapedNode, sizeOf, UP } from "../scene/node";
import type { Room } from "../scene/rooms";
import { pick } from "../stage/pick";
import type { Grip } from "../stage/pointer";
import type { Views } from "./views";

const EYE_HEIGHT = 1.6;
const HIGHEST_STEP = 0.45;
const BODY_RADIUS = 0.25;
/** A key's press goes this far, and holding it repeats. */
const PACE = 0.12;
const TURN = MathUtils.degToRad(5);
const MOST_PACES = 2_000;
const PACES_A_FRAME = 2;
const TRIES_ACROSS_A_ROAD = 60;
const WAYS: Record<string, [right: number, ahead: number]> = {
  w: [0, 1],
  arrowup: [0, 1],
  s: [0, -1],
  arrowdown: [0, -1],
  a: [-1, 0],
  d: [1, 0],
};
const LOOKS: Record<string, [left: number, up: number]> = {
  arrowleft: [1, 0],
  arrowright: [-1, 0],
  pageup: [0, 1],
  pagedown: [0, -1],
};

/** Walking through at eye level. Walls and furniture stop the walker, doors do not, and stairs are climbed. */
export class Walking implements Tool {
  private goal: Vector3 | null = null;

  constructor(
    private readonly page: Page,
    private readonly views: Views,
  ) {}

  /** In the selection's room, on a landscape's road, or in the level's largest room. Failing those, at the front. */
  start(level = this.page.stage.sight.level): void {
    const { model, selection, stage } = this.page;
    const chosen = selection.nodes.length ? model.rooms.at(centreOf(model.boundsOf(selection.nodes))) : undefined;
    const [largest] = model.rooms.on(level ?? model.rooms.levels[0] ?? null).sort((a, b) => b.area - a.area);
    const isOutdoors = !chosen && level === null && (!largest || model.rooms.areScatteredOver(stage.bounds));
    const onRoad = isOutdoors ? this.spotOnRoad() : undefined;
    const room = chosen && (level === null || chosen.level === level) ? chosen : onRoad ? undefined : largest;
    const middle = centreOf(room?.box ?? stage.bounds);
    const feet = room
      ? this.freeSpotIn(room)
      : (onRoad ?? new Vector3(middle.x, 0, middle.z + sizeOf(stage.bounds).z / 2 + 3));
    const ahead = middle.sub(feet).setY(0);
    const direction = (ahead.length() > BODY_RADIUS ? ahead : new Vector3(0, 0, -1)).normalize();
    this.goal = null;
    this.views.stand(feet.addScaledVector(UP, EYE_HEIGHT), direction.setY(-0.15).normalize());
  }

  /** On the ground, walks there. On anything else, selects it. */
  click(event: PointerEvent): void {
    const { model, selection, stage } = this.page;
    const hit = stage.hitAt(event);
    const isGround =
      !hit || (hit.normal.y > 0.7 && hit.point.y < this.feet.y + HIGHEST_STEP) || model.isTagged(hit.node, "stairs");
    if (!isGround) selection.click(model.owner(hit.node).id, event);
    this.goal = isGround ? (hit?.point ?? stage.levelAt(event, this.feet.y)) : null;
    if (this.goal) this.approach(this.goal, MOST_PACES);
  }

  grab(press: PointerEvent): Grip {
    let last = press;
    return {
      move: (event) => {
        const { camera } = this.page.stage.rig;
        const radians = MathUtils.degToRad(camera.fov) / this.page.stage.canvas.clientHeight;
        this.look((event.clientX - last.clientX) * radians, (event.clientY - last.clientY) * radians);
        last = event;
      },
    };
  }

  key({ key, shiftKey }: KeyboardEvent): boolean {
    const [way, look] = [WAYS[key.toLowerCase()], LOOKS[key.toLowerCase()]];
    if (look) this.look(look[0] * TURN, look[1] * TURN);
    if (!way) return Boolean(look);
    this.goal = null;
    const ahead = this.direction.setY(0).normalize();
    const step = ahead.clone().cross(UP).multiplyScalar(way[0]).addScaledVector(ahead, way[1]);
    for (let paces = shiftKey ? 4 : 1; paces; paces--) this.pace(step);
    return true;
  }

  hint(): string {
    return "Drag to look · click the floor or use W A S D to walk · Esc leaves";
  }

  private get feet(): Vector3 {
    return this.page.stage.rig.camera.position.clone().addScaledVector(UP, -EYE_HEIGHT);
  }

  private get direction(): Vector3 {
    return this.page.stage.rig.camera.getWorldDirection(new Vector3());
  }

  private look(left: number, up: number): void {
    const { rig } = this.page.stage;
    const { phi, theta } = new Spherical().setFromVector3(this.direction);
    const tilt = MathUtils.clamp(phi - up, 0.1, Math.PI - 0.1);
    rig.stand(rig.camera.position, new Vector3().setFromSphericalCoords(1, tilt, theta + left));
  }

  private approach(goal: Vector3, pacesLeft: number): void {
    for (let paces = 0; paces < PACES_A_FRAME; paces++) {
      const way = goal.clone().sub(this.feet).setY(0);
      const isOn = this.goal === goal && this.page.stage.rig.mode === "eye" && pacesLeft > 0;
      if (!isOn || way.length() < PACE || !this.pace(way.normalize())) return;
    }
    requestAnimationFrame(() => this.approach(goal, pacesLeft - PACES_A_FRAME));
  }

  /** Slides along what is in the way. Returns whether the way was free. */
  private pace(way: Vector3): boolean {
    const { feet } = this;
    const obstacle = this.obstacle(feet, way);
    const step = obstacle ? way.clone().projectOnPlane(obstacle) : way;
    if (obstacle && (step.length() < 0.2 || this.obstacle(feet, step.clone().normalize()))) return false;
    feet.addScaledVector(step, PACE);
    const under = this.cast(feet.clone().addScaledVector(UP, HIGHEST_STEP), UP.clone().negate(), Infinity);
    feet.y = under?.point.y ?? Math.min(feet.y, 0);
    this.page.stage.rig.stand(feet.addScaledVector(UP, EYE_HEIGHT), this.direction);
    return !obstacle;
  }

  /** The level normal of what a pace would run into. */
  private obstacle(feet: Vector3, way: Vector3): Vector3 | undefined {
    const { model } = this.page;
    for (const height of [HIGHEST_STEP + 0.05, 0.73, EYE_HEIGHT]) {
      const hit = this.cast(feet.clone().addScaledVector(UP, height), way, BODY_RADIUS + PACE);
      if (hit && !(model.isTagged(hit.node, "stairs") && height < EYE_HEIGHT)) return hit.normal.setY(0).normalize();
    }
    return undefined;
  }

  private cast(from: Vector3, way: Vector3, far: number) {
    const { model, stage } = this.page;
    const isSolid = (node: ShapedNode) => !model.isTagged(node, "door");
    return pick(new Raycaster(from, way, 0, far), stage.shapes.drawn.values(), ({ node }) => isSolid(node));
  }

  /** A quarter of the way along, and half way across. */
  private spotOnRoad(): Vector3 | undefined {
    const { model, stage } = this.page;
    const road = [...stage.shapes.drawn.values()].find((node) => model.isTagged(node, "road"));
    if (!road) return undefined;
    const size = sizeOf(road.box);
    const spots = Array.from({ length: TRIES_ACROSS_A_ROAD }, (_, at) => {
      const across = (at + 0.5) / TRIES_ACROSS_A_ROAD;
      const shares = size.x > size.z ? new Vector3(0.25, 1, across) : new Vector3(across, 1, 0.25);
      return pick(
        new Raycaster(shares.multiply(size).add(road.box.min).add(UP), UP.clone().negate()),
        [road],
        () => true,
      )?.point;
    }).filter((spot) => spot !== undefined);
    return spots[Math.floor(spots.length / 2)];
  }

  /** Toward a corner if it can be, where most of the room is in view. */
  private freeSpotIn(room: Room): Vector3 {
    const middle = centreOf(room.box).setY(room.box.min.y);
    const corners = room.outline.toSorted((a, b) => b.x + b.z - a.x - a.z);
    const spots = [0.25, 0.5, 0.75].flatMap((share) => corners.map((corner) => corner.clone().lerp(middle, share)));
    const isFree = (spot: Vector3) =>
      this.page.model.rooms.at(spot) === room &&
      !this.cast(spot.clone().setY(room.box.max.y - 0.02), UP.clone().negate(), sizeOf(room.box).y - 0.15);
    return spots.find(isFree) ?? middle;
  }
}
