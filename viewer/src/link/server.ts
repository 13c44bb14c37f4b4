import type { Changes, Envelope, ToolCall } from "../protocol";
import { dataOf, LiveLink } from "./link";

/** Longer than the server holds a request, so only a dead connection takes this long. */
const PATIENCE_MS = 60_000;

/** Addresses are relative, so they carry the key that is in the page's own. */
export class ServerLink extends LiveLink {
  constructor() {
    super();
    addEventListener("pagehide", () => this.sendSelection([]).catch(() => {}));
  }

  override async changes(cursor: string): Promise<Changes> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(`changes?${new URLSearchParams({ cursor })}`, { signal });
    return dataOf<Changes>(await response.json());
  }

  async ask<Data>(question: Record<string, unknown>): Promise<Data> {
    return dataOf(await post<Data>("ask", question, question.ask === "select"));
  }

  call<Data>(call: ToolCall): Promise<Envelope<Data>> {
    return post("call", call);
  }
}

async function post<Data>(route: string, body: object, keepalive = false): Promise<Envelope<Data>> {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(route, { method: "POST", headers, body: JSON.stringify(body), keepalive });
  return response.json();
}
