import { byId } from "./panels/dom";
import { dismiss } from "./panels/toast";
import type { Viewer } from "./viewer";

/** Keys that press a button. */
const BUTTONS: Record<string, string> = {
  f: "frame",
  1: "view-iso",
  2: "view-plan",
  3: "view-walk",
  t: "tape",
  "?": "help",
};

export function wireKeys(viewer: Viewer): void {
  const { canvas } = viewer.stage;

  function searchIn(panel: string, box: string): void {
    viewer.sidebar.open(panel);
    byId(box).focus();
    byId<HTMLInputElement>(box).select();
  }

  /** Undoes one thing at a time, the most passing first. */
  function back(): void {
    dismiss();
    if (viewer.moving.motion) viewer.moving.cancel();
    else if (viewer.hasTakenTool) viewer.take(null);
    else if (viewer.selection.nodes.length) viewer.selection.set([]);
    else if (viewer.route.isShown) viewer.route.show([]);
    else if (viewer.views.followed) viewer.views.stopFollowing();
    else if (["eye", "parallel"].includes(viewer.stage.rig.mode)) viewer.views.orbit();
  }

  addEventListener("keydown", (event) => {
    const target = event.target as Element;
    const key = event.key.toLowerCase();
    if (event.defaultPrevented || byId<HTMLDialogElement>("keys").open) return;
    if (target.matches("input, select") && key === "escape") canvas.focus();
    if (target.matches("input, select") || event.altKey || (target.matches("button") && key === "enter")) return;
    if (/^(arrow|page)/.test(key) && target.closest("#sidebar, #inspector")) return; // They scroll there.
    if (event.ctrlKey || event.metaKey) {
      if ((key !== "z" && key !== "y") || !viewer.editor.canEdit) return;
      if (key === "y" || event.shiftKey) viewer.editor.redo();
      else viewer.undo();
    } else if (key === "escape") back();
    else if (key === "/") searchIn("objects", "search");
    else if (key === "n" && viewer.editor.canEdit) searchIn("catalogue", "kind-search");
    else if (key === "e") byId("forms").querySelector<HTMLElement>("input, select")?.focus();
    else if (BUTTONS[key]) byId(BUTTONS[key]).click();
    else if (!viewer.tool.key?.(event) && !viewer.usualTool.key?.(event)) return;
    event.preventDefault();
  });
}
