import { Signal } from "../signal";
import { byId } from "./dom";

const NARROW = matchMedia("(width < 860px)");

/** The lists. In a narrow window they lie over the picture, and make way once something is chosen in them. */
export class Sidebar {
  readonly opened = new Signal();
  private readonly box = byId("sidebar");
  private readonly tabs = [...byId("tabs").children] as HTMLElement[];

  constructor() {
    this.box.hidden = NARROW.matches;
    NARROW.onchange = () => this.box.toggleAttribute("hidden", NARROW.matches);
    byId("toggle-sidebar").onclick = byId("close-sidebar").onclick = () => this.box.toggleAttribute("hidden");
    for (const tab of this.tabs) tab.onclick = () => this.open(panelOf(tab).id);
  }

  open(panel: string): void {
    this.box.hidden = false;
    for (const tab of this.tabs) {
      panelOf(tab).hidden = panelOf(tab).id !== panel;
      tab.ariaSelected = String(!panelOf(tab).hidden);
    }
    this.opened.emit();
  }

  makeWay(): void {
    if (NARROW.matches) this.box.hidden = true;
  }
}

function panelOf(tab: HTMLElement): HTMLElement {
  return byId(tab.getAttribute("aria-controls") as string);
}
