// What a scene is built on and of, as against what stands in it.
import type { Model } from "./model";
import { type SceneNode, sizeOf } from "./node";

const SHELL = ["wall", "ceiling", "floor"];
const OPENINGS = ["door", "window"];
const SITE = ["room", "building", "roof", "stairs", "terrain", "ground", "road", "zone", "rug"];
const SMALLEST_GROUND = 3;
const THICKEST_GROUND = 0.06; // of its shorter side

export const isWall = (node: SceneNode) => node.tags.includes("wall");
export const isShell = (node: SceneNode) => node.tags.some((tag) => SHELL.includes(tag));
export const isOpening = (node: SceneNode) => node.tags.some((tag) => OPENINGS.includes(tag));
export const shapesRooms = (node: SceneNode) => isShell(node) || isOpening(node);
export const roleOf = (node: SceneNode) => node.tags.find((tag) => [...SHELL, ...OPENINGS, ...SITE].includes(tag));

/** A wide slab is somebody's floor even without the tag, and a group counts by what is in it. */
export function isStructure(model: Model, node: SceneNode): boolean {
  const owner = model.owner(node);
  if (shapesRooms(owner) || [...owner.tags, owner.details.kind].some((word) => word && SITE.includes(word)))
    return true;
  if (owner.primitive === "group") return model.subtrees([owner.id]).some(shapesRooms);
  const { x, y, z } = sizeOf(model.boundsOf([owner]));
  return Math.min(x, z) >= SMALLEST_GROUND && y <= THICKEST_GROUND * Math.min(x, z);
}
