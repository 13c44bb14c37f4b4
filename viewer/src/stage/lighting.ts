import { Box3, Color, MathUtils, Vector3, Vector4 } from "three";
import { type LightRecord, PART } from "../protocol";
import type { Model } from "../scene/model";
import { aimOf, positionOf, type SceneNode, sizeOf } from "../scene/node";
import { darkLamp, type Lamp, LIGHT, MOST_LAMPS } from "./shading";
import type { Sun } from "./sun";

export type Hour = keyof typeof HOURS;

/** The hours of render_scene. Sun and sky are as the picture shows them, and `white` is the lux that shows as white. */
const HOURS = {
  studio: { sun: new Color(1.45, 1.34, 1.19), height: 54, sky: new Color(0.98, 1, 1.04), white: Infinity },
  day: { sun: new Color(2, 1.8, 1.45), height: 36, sky: new Color(0.84, 0.9, 1), white: 300 },
  evening: { sun: new Color(1.5, 0.9, 0.42), height: 16, sky: new Color(0.38, 0.37, 0.45), white: 80 },
  night: { sun: new Color(0.04, 0.05, 0.08), height: 50, sky: new Color(0.03, 0.04, 0.07), white: 28 },
};

const SUN_BEARING = Math.atan2(-0.42, 0.58);
/** Steep, so that a shadow outlines its piece and stays in its room. */
const PLAN_SUN_HEIGHT = 86;
const INTO_WALLS = 0.02;
const SHADE_RADIUS = 0.36;
const EVERYWHERE = new Box3().setFromCenterAndSize(new Vector3(), new Vector3().setScalar(1e12));

/** The sun, the sky and, at any hour but `studio`, the scene's own lights. */
export class Lighting {
  /** The person's choice. Without one, a scene that was given lights of its own is seen in them. */
  chosen: Hour | null = null;
  hour: Hour = "studio";

  constructor(
    private readonly model: Model,
    private readonly sun: Sun,
  ) {}

  /** Lights the scene by the lamps that are nearest to `target`, of those that `isShown` accepts. */
  apply(target: Vector3, isShown: (node: SceneNode) => boolean, isPlan: boolean): void {
    const lights = [...this.model.having.light.values()].filter((node) => !this.model.isHidden(node));
    const ownSun = lights.find((node) => lightOf(node).type === "directional");
    this.hour = this.chosen ?? (ownSun ? "day" : lights.some((node) => !(node.flags & PART)) ? "evening" : "studio");
    const hour = HOURS[this.hour];
    const counts = this.hour !== "studio";
    const lamps = (counts ? lights : [])
      .filter((node) => lightOf(node).type !== "directional" && isShown(node))
      .map((node) => ({ node, away: positionOf(node).distanceTo(target) }))
      .sort((a, b) => a.away - b.away)
      .slice(0, MOST_LAMPS)
      .map(({ node }) => this.lampOf(node));

    // The eye gets used to bright lamps, and to a bright sun.
    const bounced = lamps.reduce((sum, { bounce }) => sum + bounce.g, 0) / Math.max(1, this.roomsLit(lamps));
    const sunLux = counts && ownSun ? lightOf(ownSun).intensity : 0;
    const exposure = Math.PI / Math.max(hour.white, 2.5 * bounced, 1.4 * sunLux);
    const balance = balanceFor(lamps).multiplyScalar(exposure);
    for (const { color, bounce } of lamps) for (const each of [color, bounce]) each.multiply(balance);
    LIGHT.lamps.value = Array.from({ length: MOST_LAMPS }, (_, at) => lamps[at] ?? darkLamp());
    LIGHT.lampCount.value = lamps.length;
    LIGHT.skyColor.value.copy(hour.sky);
    // In a plan the sun stands behind the eye, and would turn every glossy floor and worktop white.
    LIGHT.glare.value = isPlan ? 0 : 1;
    const given = counts ? ownSun : undefined;
    const color = given ? colorOf(given).multiplyScalar(exposure) : hour.sun.clone();
    const toward = given ? aimOf(given).negate() : sunAt(hour.height);
    if (isPlan) this.sun.shine(sunAt(PLAN_SUN_HEIGHT), color.multiplyScalar(Math.max(toward.y, 0)));
    else this.sun.shine(toward, color);
  }

  private roomsLit(lamps: Lamp[]): number {
    return new Set(lamps.map(({ low }) => low.toArray().join())).size;
  }

  /** Lamps cast no shadows, so each is kept to its room, with the rooms that are open to it. */
  private lampOf(node: SceneNode): Lamp {
    const { spot, range = 0, extras } = lightOf(node);
    const position = positionOf(node);
    const own = this.model.rooms.at(position)?.box.clone().expandByScalar(INTO_WALLS);
    const space = own?.clone() ?? EVERYWHERE;
    for (const { box } of this.model.rooms.all) if (own?.intersectsBox(box)) space.union(box);
    const { x, y, z } = sizeOf(space);
    const outer = spot ? Math.cos(spot.outerConeAngle) : -2;
    const inner = extras?.size ? 1 : spot ? Math.max(Math.cos(spot.innerConeAngle), outer + 1e-4) : -1;
    const solidAngle = Math.PI * (spot ? 2 - outer - inner : 4);
    return {
      position,
      axis: aimOf(node),
      color: colorOf(node),
      bounce: colorOf(node).multiplyScalar(solidAngle / (2 * (x * y + y * z + z * x))),
      reach: new Vector4(outer, inner, range, node.flags & PART ? SHADE_RADIUS : 1e-6),
      low: space.min,
      high: space.max,
    };
  }
}

function sunAt(degreesHigh: number): Vector3 {
  return new Vector3().setFromSphericalCoords(1, MathUtils.degToRad(90 - degreesHigh), SUN_BEARING);
}

/** Takes out part of the lamps' mean colour, as an eye does. */
function balanceFor(lamps: Lamp[]): Color {
  const sum = lamps.reduce((total, { color }) => total.add(color), new Color(1e-9, 1e-9, 1e-9)).toArray();
  const mean = sum.reduce((a, b) => a + b) / 3;
  return new Color().fromArray(sum.map((primary) => MathUtils.clamp(Math.sqrt(mean / primary), 0.8, 1.4)));
}

function lightOf(node: SceneNode): LightRecord {
  return node.details.light as LightRecord;
}

function colorOf(node: SceneNode): Color {
  const { color, intensity } = lightOf(node);
  return new Color(...color).multiplyScalar(intensity);
}
