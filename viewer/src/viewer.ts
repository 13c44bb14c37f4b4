import type { Vector3 } from "three";
import { Dragging } from "./dragging";
import { Editor } from "./editor";
import type { Follower } from "./link/follow";
import type { Link } from "./link/link";
import { drawCompass } from "./panels/compass";
import { byId, decimal, length } from "./panels/dom";
import { history } from "./panels/history";
import { inspector } from "./panels/inspector";
import { Outline } from "./panels/outline";
import { Problems } from "./panels/problems";
import type { Changes } from "./protocol";
import type { Assets } from "./scene/assets";
import { boundsOf, Model, type SceneNode } from "./scene/model";
import { shapesRooms } from "./scene/rooms";
import { Selection } from "./selection";
import { watchPointer } from "./stage/pointer";

import { Stage } from "./stage/stage";

/** Joins the scene, its picture and the panels. */
export class Viewer implements Follower {
  readonly selection: Selection;
  readonly editor: Editor;
  readonly stage: Stage;
  readonly refreshHistory: () => void;
  private readonly model: Model;
  private readonly outline: Outline;
  private readonly problems: Problems;
  private readonly dragging: Dragging;
  private readonly refreshInspector: () => void;
  private latest: Changes | undefined;
  private troubled: number[] = [];
  private isLost = false;

  constructor(
    private readonly link: Link,
    assets: Assets,
  ) {
    const model = new Model(assets);
    this.model = model;
    this.selection = new Selection(model);
    this.editor = new Editor(link);
    this.stage = new Stage(byId("canvas"), model, assets);
    this.dragging = new Dragging(model, this.selection, this.stage, this.editor);
    this.outline = new Outline(model, this.selection, () => this.frame());
    this.refreshInspector = inspector(link, this.selection);
    this.refreshHistory = history(link);
    const idsOf = (names: string[]) => names.flatMap((name) => model.named(name)?.id ?? []);
    this.problems = new Problems(link, this.editor, {
      mark: (names) => {
        const before = this.troubled;
        this.troubled = names.flatMap((objects) => culprits(model.existing(idsOf(objects))));
        if (this.troubled.join() !== before.join()) this.showMarks();
      },
      show: (names) => {
        this.selection.set(idsOf(names));
        this.frame();
      },
    });
    watchPointer(this.stage, {
      click: (node, event) => this.selection.click(node && (event.altKey ? node : model.owner(node)).id, event),
      doubleClick: () => this.frame(),
      canDrag: (node) => this.canDrag && this.selection.carries(node),
      drag: (offset) => this.dragging.hold(offset),
      drop: (offset) => this.dragging.drop(offset),
    });
    this.selection.onchange = () => this.selectionChanged();
    this.stage.ondraw = () => this.drawn();
    // On the way to the chat: of several pages, "this" is in the one last used, however long ago it was picked.
    addEventListener("blur", () => this.selection.nodes.length && this.tellSelection());
    document.body.classList.toggle("live", link.live);
  }

  /** The selection, or with none everything. */
  frame(direction?: Vector3): void {
    const selected = boundsOf(this.selection.nodes.flatMap((node) => this.model.covered(node)));
    const { rig, bounds } = this.stage;
    rig.automatic = selected.isEmpty();
    rig.frame(rig.automatic ? bounds : selected, direction);
  }

  update(pieces: Changes[], latest: Changes): void {
    const { touched, restructured } = this.model.apply(pieces);
    const isNewRevision = latest.revision !== this.latest?.revision || pieces.some((piece) => piece.fresh);
    this.latest = latest;
    // A device's report often changes only a record, which needs no new picture.
    if (touched.size || isNewRevision) {
      this.stage.update(touched);
      this.dragging.sceneChanged(touched);
      if (restructured) this.outline.rebuild();
      this.showMarks();
    }
    this.refreshInspector();
    if (isNewRevision && this.link.live) this.refreshReports();

    document.title = `${latest.title} · Scenewright`;
    document.body.classList.toggle("editable", !latest.read_only);
    byId("title").textContent = latest.title;
    byId<HTMLButtonElement>("undo").disabled = !latest.can_undo;
    byId<HTMLButtonElement>("redo").disabled = !latest.can_redo;
    byId("cutaway").hidden = !this.stage.hasRooms;
    this.showState();
  }

  progress(share: number): void {
    if (!this.latest) notice(`Loading the scene: ${Math.min(99, Math.round(100 * share))} %`);
  }

  trouble(error: Error | null): void {
    if (error) {
      this.isLost = true;
      status(this.link.live ? "Reconnecting" : "Damaged", "lost");
      const isUnreachable = error instanceof TypeError && this.link.live;
      notice(isUnreachable ? "The server cannot be reached. Trying again…" : error.message);
    } else if (this.isLost) {
      this.isLost = false;
      this.showState();
      this.refreshInspector();
      this.refreshReports();
    }
  }

  private get canDrag(): boolean {
    return this.latest?.read_only === false && this.dragging.isPossible;
  }

  private refreshReports(): void {
    this.problems.sceneChanged(this.model.nodes.size);
    this.refreshHistory();
  }

  private selectionChanged(): void {
    const last = this.selection.nodes.at(-1);
    if (last) this.outline.reveal(last);
    this.showMarks();
    this.refreshInspector();
    this.tellSelection();
  }

  private tellSelection(): void {
    this.link.select(this.selection.nodes).catch(() => {}); // A lost connection is on show already.
  }

  private showMarks(): void {
    const troubled = new Set(this.troubled);
    this.stage.mark(this.selection.nodes, this.model.existing(troubled));
    this.outline.troubled = troubled;
    this.outline.draw();
  }

  private showState(): void {
    if (!this.latest) return;
    if (this.link.live) status(this.latest.read_only ? "Live, read-only" : "Live", "live");
    else status("Exported", "");
    const advice = this.link.live ? " What is added will appear here." : "";
    notice(this.model.nodes.size ? "" : `The scene is empty.${advice}`);
  }

  private drawn(): void {
    const { rig, cell } = this.stage;
    drawCompass(rig.camera);
    byId("scale").textContent = `Grid ${length(cell)}`;
    byId("hint").textContent = this.hint();
    // For programs that drive the page, such as one that takes a picture once an edit is in it.
    if (this.latest) document.body.dataset.revision = String(this.latest.revision);
    this.stage.canvas.ariaBusy = String(!this.latest || rig.isFlying);
  }

  private hint(): string {
    const { offset } = this.dragging;
    if (offset) return `x ${decimal(offset.x)}  y ${decimal(offset.y)}  z ${decimal(offset.z)} m · Esc cancels`;
    if (this.canDrag) return "Drag the selection to move it · with Shift, up and down";
    return "Drag to orbit · right-drag to pan · scroll to zoom · click to select";
  }
}

/** Of a chair in a wall, the chair: a marked wall would fill the view. */
function culprits(objects: SceneNode[]): number[] {
  const loose = objects.filter((node) => !shapesRooms(node));
  return (loose.length ? loose : objects).map((node) => node.id);
}

export function notice(text: string): void {
  Object.assign(byId("notice"), { textContent: text, hidden: !text });
}

function status(text: string, className: string): void {
  Object.assign(byId("status"), { textContent: text, className });
}
