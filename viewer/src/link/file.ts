import type { Changes, Nodes, ObjectRecord, Piece, Wanted } from "../protocol";
import type { Link } from "./link";

export interface FileSource {
  kind: "file";
  title: string;
  nodes: Nodes;
  records: Record<string, ObjectRecord>;
  assets: Record<string, string>;
}

/** The scene that an export wrote into the page. */
export class FileLink implements Link {
  readonly live = false;

  constructor(private readonly source: FileSource) {}

  async changes(): Promise<Changes> {
    const { title, nodes } = this.source;
    const history = { revision: 0, can_undo: false, can_redo: false, read_only: true, has_twin: false };
    return { cursor: "file", more: false, fresh: true, total: nodes.rows.length, title, nodes, ...history };
  }

  async assets(wanted: Wanted[]): Promise<Piece[]> {
    return wanted.map(({ name }) => ({ name, data: this.source.assets[name] ?? "", done: true }));
  }

  async record(id: number): Promise<ObjectRecord | undefined> {
    return this.source.records[id];
  }

  async select(): Promise<void> {}

  ask(): Promise<never> {
    return Promise.reject(new Error("An exported page has no server to ask."));
  }

  call(): Promise<never> {
    return Promise.reject(new Error("An exported page cannot change its scene."));
  }
}
