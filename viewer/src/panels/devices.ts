import { isInSight, tagPin, topOf } from "../overlays/labels";
import type { Page } from "../page";
import type { DeviceRequest, Devices } from "../protocol";
import type { SceneNode } from "../scene/node";
import { button, byId, element } from "./dom";
import { toast } from "./toast";
import { duration, moment, plainText } from "./words";

const POLL_MS = 1_000;
const MOST_LISTED = 100;

/** The broker, the commands that wait for a person, and the devices whose values are old. */
export class DevicesPanel {
  private readonly announced = new Set<string>();
  private readonly countdowns = new Map<string, HTMLElement>();
  private listed = "";
  private isWatching = false;

  constructor(
    private readonly page: Page,
    private readonly onshow: (node: SceneNode) => void,
    private readonly onnews: (devices: Devices) => void,
  ) {}

  /** It asks on a timer, since time alone makes a value stale and ends a request. */
  async watch(): Promise<void> {
    if (this.isWatching) return;
    this.isWatching = true;
    document.body.classList.add("twin");
    for (;;) {
      const devices = await this.page.link.ask<Devices>({ ask: "devices" }).catch(() => null);
      if (devices?.requests) this.show(devices);
      else this.showUnknown();
      await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), POLL_MS));
    }
  }

  private show(devices: Devices): void {
    const { requests, ...rest } = devices;
    const fresh = requests.filter(({ id }) => !this.announced.has(id));
    for (const { id } of fresh) this.announced.add(id);
    if (fresh.length) toast(`Waiting for your approval: ${fresh.map(commandOf).join("; ")}. See Devices.`);
    const listed = JSON.stringify([rest, requests.map(({ id }) => id)]);
    if (listed !== this.listed) this.list(devices);
    this.listed = listed;
    for (const { id, client, seconds_left } of requests) {
      this.countdowns
        .get(id)
        ?.replaceChildren(`Asked by ${client === "local" ? "the model" : client} · ${duration(seconds_left)} left`);
    }
  }

  private showUnknown(): void {
    this.listed = "";
    byId("devices").replaceChildren(
      element("p", "remark warning", "Without the server, nothing is known of the devices."),
    );
    byId("request-count").textContent = "";
    byId("waiting").hidden = true;
  }

  private list(devices: Devices): void {
    const { page } = this;
    const { connected, error, since, requests, stale_total, silent } = devices;
    const stale = page.model.existing(devices.stale);
    const lost = `The broker is not connected${since ? ` since ${moment(since)}` : ""}: ${error}. Values are the last known.`;
    this.countdowns.clear();
    byId("devices").replaceChildren(
      element("p", connected ? "remark" : "remark warning", connected ? "The broker is connected." : lost),
      element("h3", "", requests.length ? "Waiting for approval" : "No command is waiting"),
      ...requests.map((request) => this.entry(request)),
      element("h3", "", stale_total ? `Stale (${stale_total.toLocaleString("en")})` : "No device is stale"),
      ...stale.slice(0, MOST_LISTED).map((node) =>
        element(
          "div",
          "entry",
          button("", () => this.onshow(node), node.name),
        ),
      ),
      element("p", "remark", silent ? `Nothing was heard yet from ${silent.toLocaleString("en")}.` : ""),
    );
    byId("request-count").textContent = requests.length ? String(requests.length) : "";
    Object.assign(byId("waiting"), { hidden: !requests.length, textContent: `${requests.length} waiting` });
    page.stage.pins.show(
      "devices",
      stale.map((node) => tagPin(topOf(page, node), "stale", "stale", () => isInSight(page, node))),
    );
    this.onnews(devices);
  }

  private entry(request: DeviceRequest): HTMLElement {
    const countdown = element("div", "muted");
    this.countdowns.set(request.id, countdown);
    const how = request.approve
      ? [element("div", "muted", "To send it, run:"), element("code", "", request.approve)]
      : [];
    return element(
      "div",
      "entry request",
      element("div", "", element("div", "kind advice", commandOf(request)), countdown, ...how),
    );
  }
}

function commandOf({ name, state }: DeviceRequest): string {
  return `${name}: ${plainText(state)}`;
}
