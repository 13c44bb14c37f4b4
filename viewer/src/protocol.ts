// What the server sends. scenewright/formats/page_data.py and scenewright/serve/viewer write the same shapes.

export const PART = 1;
export const HIDDEN = 2;
export const LOCKED = 4;
/** A device gives its position. */
export const DRIVEN = 8;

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
}

export interface Nodes {
  rows: Row[];
  removed: number[];
  shapes: [fine: string, coarse: string][];
  finishes: Finish[];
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
  depth?: number | null;
  gap?: number | null;
}

export interface Commit {
  revision: number;
  time: string;
  client: string;
  tool: string;
  summary: string;
}

export interface Envelope<Data> {
  ok: boolean;
  message: string;
  data: Data & { error?: string };
}
