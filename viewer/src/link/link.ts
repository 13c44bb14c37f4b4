import type { Changes, Envelope, ObjectRecord, Piece, ToolCall, Wanted } from "../protocol";

/** Where the page's scene comes from: a server, a chat client, or the file itself. */
export interface Link {
  /** Whether the scene can change and tools can be called. */
  readonly live: boolean;
  /** Answers once there is something after `cursor`, or after a while with nothing. */
  changes(cursor: string): Promise<Changes>;
  assets(wanted: Wanted[]): Promise<Piece[]>;
  record(id: number): Promise<ObjectRecord | undefined>;
  select(nodes: { id: number; name: string }[]): Promise<void>;
  /** One of the questions of scenewright/serve/viewer/data.py. */
  ask<Data>(question: Record<string, unknown>): Promise<Data>;
  call<Data>(call: ToolCall): Promise<Envelope<Data>>;
}

/** The server understood, and said no. */
export class Refusal extends Error {
  readonly code: string | undefined;

  constructor(envelope: Envelope<unknown>) {
    super(envelope.message);
    this.code = envelope.data.error;
  }
}

export function dataOf<Data>(envelope: Envelope<Data>): Data {
  if (!envelope.ok) throw new Refusal(envelope);
  return envelope.data;
}

const MAX_SELECTED = 100;

/** A link to a running server, by whichever way `ask` and `call` travel. */
export abstract class LiveLink implements Link {
  readonly live = true;
  private readonly page = Math.random().toString(36).slice(2);
  private selecting: Promise<unknown> = Promise.resolve();

  abstract ask<Data>(question: Record<string, unknown>): Promise<Data>;
  abstract call<Data>(call: ToolCall): Promise<Envelope<Data>>;

  changes(cursor: string): Promise<Changes> {
    return this.ask({ ask: "changes", cursor });
  }

  async assets(wanted: Wanted[]): Promise<Piece[]> {
    return (await this.ask<{ pieces: Piece[] }>({ ask: "assets", wanted })).pieces;
  }

  async record(id: number): Promise<ObjectRecord | undefined> {
    return (await this.ask<{ record?: ObjectRecord }>({ ask: "record", ids: [id] })).record;
  }

  /** One after another, or the server might keep the earlier of two quick clicks. */
  async select(nodes: { id: number }[]): Promise<void> {
    const send = () =>
      this.sendSelection(
        nodes.slice(0, MAX_SELECTED).map((node) => node.id),
        true,
      );
    this.selecting = this.selecting.then(send, send);
    await this.selecting;
  }

  /** A page that is in use takes over from the person's others. One that closes clears only its own selection. */
  protected sendSelection(ids: number[], takeOver = false): Promise<unknown> {
    return this.ask({ ask: "select", ids, page: this.page, take_over: takeOver });
  }
}
