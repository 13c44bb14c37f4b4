import { Refusal } from "../link/link";
import type { Devices } from "../protocol";
import { byId, element } from "./dom";

const UNREACHABLE =
  "The server cannot be reached, so this is the scene as it last was. Trying again… If it does not come back, " +
  "ask the model to open the viewer again, or run `scenewright view`.";

/** Says how far what is shown can be trusted. */
export class Status {
  readOnly = false;
  devices: Devices | null = null;
  trouble: Error | null = null;
  isEmpty = false;

  constructor(private readonly isLive: boolean) {}

  show(): void {
    const [text, className] = this.state();
    Object.assign(byId("status"), { className: `card ${className}` }).textContent =
      this.readOnly && this.isLive ? `${text}, read-only` : text;
    const { trouble, isLive } = this;
    document.body.classList.toggle("cut-off", trouble !== null);
    const empty = isLive ? "The scene is empty. What is added will appear here." : "The scene is empty.";
    if (trouble)
      notice(
        isLive && !(trouble instanceof Refusal) && !document.body.classList.contains("in-chat")
          ? UNREACHABLE
          : trouble.message,
        true,
      );
    else notice(this.isEmpty ? empty : "");
  }

  private state(): [text: string, className: string] {
    const { trouble, devices } = this;
    if (!this.isLive) return trouble ? ["Damaged", "lost"] : ["Exported", ""];
    if (trouble)
      return [trouble instanceof Refusal && trouble.code === "wrong_key" ? "Link expired" : "Reconnecting", "lost"];
    if (devices?.connected === false) return ["Broker offline", "lost"];
    return devices?.stale_total ? [`${devices.stale_total.toLocaleString("en")} stale`, "lost"] : ["Live", "live"];
  }
}

/** In the middle of the picture. Text between backticks is a command. */
export function notice(text: string, isTrouble = false): void {
  const parts = text.split("`").map((part, at) => (at % 2 ? element("code", "", part) : part));
  Object.assign(byId("notice"), { hidden: !text, className: isTrouble ? "card" : "" }).replaceChildren(...parts);
}
