// The app's side of MCP Apps: JSON-RPC with the chat client, by postMessage.
// The official SDK, with its schemas, would take the page past the 1 MB at which clients cap a result.
import type { Envelope, ToolCall } from "../protocol";
import { dataOf, LiveLink } from "./link";

const PROTOCOL_VERSION = "2026-01-26";
const DATA_KEY = "scenewright/data";
const INLINE_HEIGHT = 520;
const PATIENCE_MS = 120_000;
const METHOD_NOT_FOUND = -32601;

interface HostContext {
  theme?: "light" | "dark";
  displayMode?: string;
  availableDisplayModes?: string[];
  containerDimensions?: { height?: number; maxHeight?: number };
}

interface Message {
  jsonrpc?: string;
  id?: number | string;
  method?: string;
  params?: HostContext;
  result?: unknown;
  error?: { message: string };
}

interface ToolResult {
  content?: { text?: string }[];
  structuredContent?: unknown;
  _meta?: Record<string, unknown>;
}

export class ChatLink extends LiveLink {
  private readonly awaited = new Map<unknown, (answer: Message) => void>();
  private readonly ready: Promise<void>;
  private lastId = 0;
  private host: HostContext = {};
  private takesContext = false;

  /** `onhost` hears of the client's theme and display mode, at first and whenever they change. */
  constructor(private readonly onhost: (host: HostContext) => void) {
    super();
    addEventListener("message", (event) => {
      if (event.source === parent && event.data?.jsonrpc === "2.0") this.receive(event.data);
    });
    this.ready = this.initialize();
  }

  async call<Data>({ tool, arguments: given }: ToolCall): Promise<Envelope<Data>> {
    return envelopeOf(await this.callTool(tool, given));
  }

  override async select(nodes: { id: number; name: string }[]): Promise<void> {
    await super.select(nodes);
    if (!this.takesContext) return;
    const text = `Selected in the 3D viewer: ${nodes.map((node) => node.name).join(", ") || "nothing"}.`;
    await this.request("ui/update-model-context", { content: [{ type: "text", text }] });
  }

  async toggleFullscreen(): Promise<void> {
    const wanted = this.host.displayMode === "fullscreen" ? "inline" : "fullscreen";
    const { mode } = await this.request<{ mode: string }>("ui/request-display-mode", { mode: wanted });
    this.adopt({ displayMode: mode });
  }

  async ask<Data>(question: Record<string, unknown>): Promise<Data> {
    const result = await this.callTool("viewer_data", question);
    dataOf(envelopeOf(result));
    const data = result._meta?.[DATA_KEY];
    if (!data) throw new Error("This chat client does not pass the scene on. Open the viewer's link instead.");
    return data as Data;
  }

  private async callTool(name: string, given: object): Promise<ToolResult> {
    await this.ready;
    return this.request("tools/call", { name, arguments: given });
  }

  private async initialize(): Promise<void> {
    const { hostContext, hostCapabilities } = await this.request<{
      hostContext?: HostContext;
      hostCapabilities?: { updateModelContext?: object };
    }>("ui/initialize", {
      protocolVersion: PROTOCOL_VERSION,
      appInfo: { name: "Scenewright viewer", version: "1.0.0" },
      appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
    });
    this.takesContext = Boolean(hostCapabilities?.updateModelContext);
    send({ method: "ui/notifications/initialized", params: {} });
    this.adopt(hostContext ?? {});
  }

  private adopt(change: HostContext): void {
    this.host = { ...this.host, ...change };
    this.onhost(this.host);
    const { height, maxHeight = INLINE_HEIGHT } = this.host.containerDimensions ?? {};
    if (height === undefined && this.host.displayMode !== "fullscreen") {
      send({ method: "ui/notifications/size-changed", params: { height: Math.min(maxHeight, INLINE_HEIGHT) } });
    }
  }

  private async request<Result>(method: string, params: object): Promise<Result> {
    const id = ++this.lastId;
    let timer = 0;
    const answer = await new Promise<Message>((resolve) => {
      this.awaited.set(id, resolve);
      timer = setTimeout(resolve, PATIENCE_MS, { error: { message: "The chat client did not answer." } });
      send({ id, method, params });
    });
    clearTimeout(timer);
    this.awaited.delete(id);
    if (answer.error) throw new Error(answer.error.message);
    return answer.result as Result;
  }

  private async receive(message: Message): Promise<void> {
    const { id, method } = message;
    if (method === undefined) this.awaited.get(id)?.(message);
    else if (method === "ui/notifications/host-context-changed") this.adopt(message.params ?? {});
    else if (method === "ping") send({ id, result: {} });
    else if (method === "ui/resource-teardown") {
      await this.sendSelection([]).catch(() => {});
      send({ id, result: {} });
    } else if (id !== undefined) send({ id, error: { code: METHOD_NOT_FOUND, message: "Method not found" } });
  }
}

/** A sandboxed page cannot know its host's origin. */
function send(message: object): void {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

function envelopeOf<Data>(result: ToolResult): Envelope<Data> {
  return (result.structuredContent ?? JSON.parse(result.content?.[0]?.text ?? "")) as Envelope<Data>;
}
