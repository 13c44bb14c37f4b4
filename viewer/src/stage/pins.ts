import { type Camera, Vector3 } from "three";

/** Text or a control that stays over a point of the scene. */
export interface Pin {
  at: Vector3;
  /** Makes its element, the first time that it comes into view. */
  make(): HTMLElement;
  /** Half its width in pixels, roughly. With this, it gives way to nearer pins and to those of earlier groups. */
  halfWidth?: number;
  isShown?(): boolean;
}

/** Earlier groups come first where there is no room for all. */
const GROUPS = ["handles", "tape", "route", "advice", "devices", "gear", "rooms", "labels"] as const;
const MOST_OF_A_GROUP = 60;
const MOST_TRIED = 600;
const LINE_PIXELS = 22;

/** They are HTML, so that any script that the browser has a font for can be read. */
export class Pins {
  private readonly groups = new Map<string, { values(): Iterable<Pin> }>();
  private shown = new Map<Pin, HTMLElement>();

  constructor(
    private readonly overlay: HTMLElement,
    private readonly redraw: () => void,
  ) {}

  show(group: (typeof GROUPS)[number], pins: { values(): Iterable<Pin> }): void {
    this.groups.set(group, pins);
    this.redraw();
  }

  draw(camera: Camera): void {
    const { clientWidth, clientHeight } = this.overlay;
    const middle = new Vector3(0, 0, -1).applyMatrix4(camera.projectionMatrix);
    this.overlay.style.setProperty("--middle-x", `${50 + 50 * middle.x}%`);
    this.overlay.style.setProperty("--middle-y", `${50 - 50 * middle.y}%`);
    const before = this.shown;
    const taken: [x: number, y: number, halfWidth: number][] = [];
    this.shown = new Map();
    for (const group of GROUPS) {
      const most = this.shown.size + MOST_OF_A_GROUP;
      for (const [pin, seen] of inView(this.groups.get(group)?.values() ?? [], camera)) {
        const [x, y] = [((1 + seen.x) * clientWidth) / 2, ((1 - seen.y) * clientHeight) / 2];
        const { halfWidth = 0 } = pin;
        const covers = taken.some(
          ([u, v, half]) => Math.abs(u - x) < half + halfWidth && Math.abs(v - y) < LINE_PIXELS,
        );
        if ((halfWidth && covers) || pin.isShown?.() === false) continue;
        if (halfWidth) taken.push([x, y, halfWidth]);
        const element = before.get(pin) ?? this.overlay.appendChild(pin.make());
        Object.assign(element.style, { left: `${x.toFixed()}px`, top: `${y.toFixed()}px` });
        if (this.shown.set(pin, element).size === most) break;
      }
    }
    for (const [pin, element] of before) if (!this.shown.has(pin)) element.remove();
  }
}

/** Nearest first. */
function inView(pins: Iterable<Pin>, camera: Camera): [Pin, Vector3][] {
  const found: [Pin, Vector3][] = [];
  const seen = new Vector3();
  for (const pin of pins) {
    const { x, y, z } = seen.copy(pin.at).project(camera);
    if (Math.abs(x) < 1 && Math.abs(y) < 1 && z < 1) found.push([pin, seen.clone()]);
  }
  return found.sort((a, b) => a[1].z - b[1].z).slice(0, MOST_TRIED);
}
