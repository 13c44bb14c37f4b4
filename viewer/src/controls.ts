import { byId } from "./panels/dom";
import { VIEWS } from "./stage/rig";
import type { Viewer } from "./viewer";

const NARROW = matchMedia("(width < 860px)");

/** The toolbar, the tabs and the keys. */
export function wireControls(viewer: Viewer): void {
  const [sidebar, cutaway] = [byId("sidebar"), byId("cutaway")];
  sidebar.hidden = NARROW.matches;
  NARROW.onchange = () => sidebar.toggleAttribute("hidden", NARROW.matches);
  byId("toggle-sidebar").onclick = () => sidebar.toggleAttribute("hidden");
  byId("undo").onclick = () => viewer.editor.undo();
  byId("redo").onclick = () => viewer.editor.redo();
  byId("frame").onclick = () => viewer.frame();
  for (const [name, direction] of Object.entries(VIEWS)) byId(`view-${name}`).onclick = () => viewer.frame(direction);
  cutaway.onclick = () => {
    const on = cutaway.ariaPressed !== "true";
    cutaway.ariaPressed = String(on);
    viewer.stage.setCutaway(on);
  };

  const tabs = [...byId("tabs").children] as HTMLElement[];
  for (const chosen of tabs) {
    chosen.onclick = () => {
      for (const tab of tabs) {
        tab.ariaSelected = String(tab === chosen);
        byId(tab.getAttribute("aria-controls") as string).hidden = tab !== chosen;
      }
      viewer.refreshHistory();
    };
  }

  addEventListener("keydown", (event) => {
    if (event.target instanceof HTMLInputElement) return;
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) {
      if ((key !== "z" && key !== "y") || !document.body.classList.contains("editable")) return;
      byId(key === "y" || event.shiftKey ? "redo" : "undo").click();
    } else if (key === "f") viewer.frame();
    else if (key === "escape") viewer.selection.set([]);
    else if (key === "/") {
      sidebar.hidden = false;
      tabs[0]?.click();
      byId("search").focus();
    } else return;
    event.preventDefault();
  });
}
