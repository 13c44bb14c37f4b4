import { Editor } from "./edit/editor";
import { Moving } from "./edit/moving";
import type { Follower } from "./link/follow";
import type { Link } from "./link/link";
import { Placing } from "./modes/placing";
import { Pointing } from "./modes/pointing";
import { Tape } from "./modes/tape";
import { Views } from "./modes/views";
import { Walking } from "./modes/walking";
import { showCeilings } from "./overlays/ceilings";
import { showLabels } from "./overlays/labels";
import { RouteOverlay } from "./overlays/route";
import { showSwings } from "./overlays/swings";
import type { News, Page, Tool } from "./page";
import { catalogue } from "./panels/catalogue";
import { DevicesPanel } from "./panels/devices";
import { byId } from "./panels/dom";
import { history } from "./panels/history";
import { Inspector } from "./panels/inspector";
import { Outline } from "./panels/outline";
import { Problems } from "./panels/problems";
import { Sidebar } from "./panels/sidebar";
import { notice, Status } from "./panels/status";
import type { Changes } from "./protocol";
import type { Assets } from "./scene/assets";
import { Model } from "./scene/model";
import { Selection } from "./selection";
import { Signal } from "./signal";
import { watchPointer } from "./stage/pointer";
import { Stage } from "./stage/stage";

/** Joins the scene, its picture, the tools and the panels. */
export class Viewer implements Page, Follower {
  readonly updated = new Signal<News>();
  readonly viewChanged = new Signal();
  readonly sidebar = new Sidebar();
  readonly model: Model;
  readonly selection: Selection;
  readonly editor: Editor;
  readonly stage: Stage;
  readonly views: Views;
  readonly moving: Moving;
  readonly walking: Walking;
  readonly tape: Tape;
  readonly route: RouteOverlay;
  private readonly pointing: Pointing;
  private readonly status: Status;
  private readonly devices: DevicesPanel;
  private taken: Tool | null = null;
  private latest: Changes | undefined;
  /** The name of an object that is being added, to select it when it arrives. */
  private awaited: string | undefined;
  private toldNames: string | undefined;

  constructor(
    readonly link: Link,
    assets: Assets,
  ) {
    this.model = new Model(assets);
    this.selection = new Selection(this.model);
    this.editor = new Editor(link);
    this.stage = new Stage(byId("canvas"), byId("pins"), this.model, assets);
    this.status = new Status(link.live);
    this.views = new Views(this);
    this.moving = new Moving(this);
    this.pointing = new Pointing(this, this.moving, this.views);
    this.walking = new Walking(this, this.views);
    this.tape = new Tape(this);
    this.route = new RouteOverlay(this, this.views);
    this.devices = this.openPanels();
    showLabels(this);
    showCeilings(this);
    showSwings(this);
    watchPointer(
      this.stage.canvas,
      () => this.tool,
      (held) => this.stage.rig.hold(held),
    );
    this.selection.changed.on(() => {
      this.stage.markSelected(this.selection.nodes);
      this.tellSelection();
    });
    this.viewChanged.on(() => this.stage.redraw());
    // For programs that drive the page, such as one that takes a picture once an edit is in it.
    this.stage.drawn.on(() => {
      if (this.latest) document.body.dataset.revision = String(this.latest.revision);
      this.stage.canvas.ariaBusy = String(!this.latest || this.stage.rig.isFlying);
    });
    // On the way to the chat: of several pages, "this" is in the one last used, however long ago it was picked.
    addEventListener("blur", () => this.selection.nodes.length && this.tellSelection());
    document.body.classList.toggle("live", link.live);
  }

  get usualTool(): Tool {
    return this.stage.rig.mode === "eye" ? this.walking : this.pointing;
  }

  get tool(): Tool {
    return this.taken ?? this.usualTool;
  }

  get hasTakenTool(): boolean {
    return this.taken !== null;
  }

  /** With null, the usual tool is back. */
  take(tool: Tool | null): void {
    this.taken?.end?.();
    this.taken = tool;
    document.body.classList.toggle("aiming", tool !== null);
    this.stage.redraw();
  }

  undo(): void {
    this.moving.finishNudging();
    this.editor.undo();
  }

  update(pieces: Changes[], latest: Changes): void {
    const { model, selection, stage } = this;
    const update = model.apply(pieces);
    const isEdit = latest.revision !== this.latest?.revision || pieces.some((piece) => piece.fresh);
    this.latest = latest;
    this.editor.revision = latest.revision;
    this.showState();
    // A device's report often changes only a record, which needs no new picture.
    if (update.touched.size || isEdit) {
      stage.update(update.touched);
      stage.markSelected(selection.nodes);
    }
    this.updated.emit({ ...update, isEdit });
    selection.dropDeleted();
    const added = model.named(this.awaited ?? "");
    if (added) selection.set([added.id]);
    if (added) this.awaited = undefined;
    if (this.toldNames !== this.selectedNames) this.tellSelection();
    if (latest.has_twin) this.devices.watch();

    document.title = `${latest.title} · Scenewright`;
    byId("title").textContent = latest.title;
    byId<HTMLButtonElement>("undo").disabled = !latest.can_undo;
    byId<HTMLButtonElement>("redo").disabled = !latest.can_redo;
  }

  progress(share: number): void {
    if (!this.latest) notice(`Loading the scene: ${Math.min(99, Math.round(100 * share))} %`);
  }

  trouble(error: Error | null): void {
    if (!error && !this.status.trouble) return;
    this.status.trouble = error;
    this.showState();
    if (error) this.viewChanged.emit();
    else {
      this.updated.emit({ touched: new Set(), restructured: false, isEdit: true });
      this.tellSelection();
    }
  }

  private openPanels(): DevicesPanel {
    const { link, selection, sidebar, views, status } = this;
    const show = () => {
      views.frame();
      sidebar.makeWay();
      this.stage.canvas.focus();
    };
    const outline = new Outline(this, show);
    new Inspector(this, views, this.route);
    new Problems(this, views, (ids) => outline.mark({ troubled: ids }));
    const refreshHistory = history(link);
    sidebar.opened.on(refreshHistory);
    sidebar.opened.on(catalogue(link, (kind) => this.startPlacing(kind)));
    this.updated.on(({ isEdit }) => isEdit && link.live && refreshHistory());
    this.editor.claimed.on(refreshHistory);
    selection.changed.on(() => selection.nodes.length && sidebar.makeWay());
    return new DevicesPanel(
      this,
      ({ id }) => {
        selection.set([id]);
        show();
      },
      (devices) => {
        status.devices = devices;
        status.show();
        outline.mark({ stale: new Set(devices.stale) });
      },
    );
  }

  private startPlacing(kind: string): void {
    this.selection.set([]);
    this.take(
      new Placing(this, kind, (name) => {
        this.awaited = name;
        this.take(null);
      }),
    );
    this.sidebar.makeWay();
    this.stage.canvas.focus();
  }

  private get selectedNames(): string {
    return this.selection.nodes.map((node) => node.name).join();
  }

  /** Also when the page opens, since what an earlier one selected is then no longer what the person sees. */
  private tellSelection(): void {
    this.toldNames = this.selectedNames;
    this.link.select(this.selection.nodes).catch(() => {}); // A lost connection is on show already.
  }

  private showState(): void {
    const { status, latest } = this;
    status.readOnly = latest?.read_only ?? false;
    status.isEmpty = latest !== undefined && !this.model.nodes.size;
    status.show();
    this.editor.canEdit = latest?.read_only === false && !status.trouble;
    document.body.classList.toggle("editable", this.editor.canEdit);
  }
}
