// What the server sends. scenewright/formats/page_data.py and scenewright/serve/viewer write the same shapes.

export const PART = 1;
export const HIDDEN = 2;
export const LOCKED = 4;
/** A device gives its position. */
export const DRIVEN = 8;
/** Even if it is tagged keep_clear. */
export const ALWAYS_DRAWN = 16;

export type Row = [
  id: number,
  name: string,
  primitive: string,
  parent: number | null,
  flags: number,
  tags: string[],
  /** The top three rows of the matrix from its mesh to the world. */
  matrix: number[],
  look: [shape: number, finish: number, color: string] | null,
];

export type Wrap = "repeat" | "clamp" | "mirror";

export interface TextureUse {
  slot: "color" | "metallic_roughness" | "normal" | "occlusion" | "emissive";
  image: string;
  uv_set: number;
  wrap: [Wrap, Wrap];
  mag_filter: number | null;
  min_filter: number | null;
  offset: [number, number];
  rotation: number;
  scale: [number, number];
  strength: number;
}

/** A material without its colour. */
export interface Finish {
  roughness: number;
  metallic: number;
  opacity: number;
  emissive: string;
  emissive_strength: number;
  alpha_mode: "opaque" | "mask" | "blend";
  alpha_cutoff: number;
  double_sided: boolean;
  unlit: boolean;
  textures: TextureUse[];
  /** These take the place of `textures`, laid on in metres by a node's `projection`. */
  pattern: TextureUse[];
}

export function texturesOf(finish: Finish | undefined): TextureUse[] {
  return (finish?.pattern.length ? finish.pattern : finish?.textures) ?? [];
}

/** In the world. */
export type Point = [x: number, z: number];
export type Triple = [number, number, number];

/** As glTF spells it. */
export interface LightRecord {
  type: "directional" | "point" | "spot";
  color: Triple;
  intensity: number;
  range?: number;
  spot?: { innerConeAngle: number; outerConeAngle: number };
  extras?: { size?: number };
}

export interface RoomRecord {
  name: string;
  level: number;
  floor: number;
  ceiling: number;
  area: number;
  outline: Point[];
  faces: [wall: number, start: Point, end: Point][];
  openings: [id: number, wall: number | null, along: Point][];
  swings: [hinge: Point, centre: Point, opensToward: Point][];
}

/** What only some nodes have. */
export interface Details {
  kind?: string;
  label?: string;
  light?: LightRecord;
  camera?: { perspective?: { yfov: number }; orthographic?: { xmag: number; ymag: number } };
  room?: RoomRecord;
  /** What its finish's pattern is multiplied by. */
  tint?: string;
  /** A part's offset in its object, whether the grain is turned on each axis, and the radius to wrap around. */
  projection?: number[];
}

export interface Nodes {
  rows: Row[];
  removed: number[];
  shapes: [fine: string, coarse: string][];
  finishes: Finish[];
  details: Record<number, Details>;
}

export interface Changes {
  cursor: string;
  more: boolean;
  /** Forget every node known so far. */
  fresh: boolean;
  total: number;
  revision: number;
  can_undo: boolean;
  can_redo: boolean;
  title: string;
  read_only: boolean;
  has_twin: boolean;
  nodes: Nodes;
}

export interface Wanted {
  name: string;
  node: number;
  offset: number;
}

export interface Piece {
  name: string;
  /** Base64. */
  data: string;
  done: boolean;
}

export type ObjectRecord = Record<string, unknown>;

export interface ToolCall {
  tool: string;
  arguments: Record<string, unknown>;
}

export interface Problem {
  kind: string;
  objects: string[];
  fix?: ToolCall | null;
  /** Where there is no fix: what the person must decide. */
  message?: string;
  depth?: number | null;
  gap?: number | null;
  width?: number;
  clear?: number;
  needed?: number;
  side?: "front" | "back" | "left" | "right";
  at?: Triple;
}

export interface Findings {
  problems: Problem[];
  total: number;
  partial?: string;
  advice: Problem[];
  advice_total: number;
  advice_partial?: string;
}

export interface Route {
  reachable: boolean;
  length: number;
  narrowest: number | null;
  narrowest_at: Triple | null;
  points: Triple[];
  blocked_by: string[];
  reason?: string;
}

export interface Parameter {
  type: "number" | "integer" | "boolean" | "string" | "array" | "object";
  default?: unknown;
  description?: string;
  unit?: string;
  format?: string;
  min?: number;
  max?: number;
  choices?: unknown[];
}

export interface Kind {
  name: string;
  description: string;
  parameters: Record<string, Parameter>;
  elevation?: number;
}

export interface DeviceRequest {
  id: string;
  name: string;
  state: Record<string, unknown>;
  client: string;
  seconds_left: number;
  /** The command line that approves it. */
  approve: string | null;
}

export interface Devices {
  connected: boolean;
  error: string | null;
  since: string | null;
  stale: number[];
  stale_total: number;
  /** How many have reported nothing. */
  silent: number;
  requests: DeviceRequest[];
}

export interface Commit {
  revision: number;
  time: string;
  what: string;
  who: string;
  /** Whether the person made it, in a viewer. */
  is_own: boolean;
}

export interface Envelope<Data> {
  ok: boolean;
  message: string;
  data: Data & { error?: string };
}
