import { drawCompass } from "./panels/compass";
import { byId, length } from "./panels/dom";
import type { Hour } from "./stage/lighting";
import { VIEWS } from "./stage/rig";
import type { Viewer } from "./viewer";

const ALL_LEVELS = "all";

/** The controls over the picture. */
export function wireToolbar(viewer: Viewer): void {
  const { stage, views, editor, model } = viewer;
  const [level, hour, camera] = ["level", "hour", "camera"].map(byId) as [
    HTMLSelectElement,
    HTMLSelectElement,
    HTMLSelectElement,
  ];
  const clicks: Record<string, () => unknown> = {
    undo: () => viewer.undo(),
    redo: () => editor.redo(),
    frame: () => views.frame(),
    "view-iso": () => views.orbit(),
    "view-plan": () => views.plan(),
    "view-walk": () => viewer.walking.start(),
    "view-top": () => views.frame(VIEWS.top),
    "view-front": () => views.frame(VIEWS.front),
    "view-right": () => views.frame(VIEWS.right),
    tape: () => viewer.take(viewer.tool === viewer.tape ? null : viewer.tape),
    cutaway: () => Object.assign(stage.sight, { cutsAway: !stage.sight.cutsAway }),
    labels: () => document.body.classList.toggle("no-labels"),
    following: () => views.stopFollowing(),
    "route-shown": () => viewer.route.show([]),
    "put-away": () => viewer.take(null),
    waiting: () => viewer.sidebar.open("devices"),
    help: () => byId<HTMLDialogElement>("keys").showModal(),
    "close-keys": () => byId<HTMLDialogElement>("keys").close(),
  };
  for (const [id, act] of Object.entries(clicks)) {
    byId(id).onclick = () => {
      act();
      if (id.startsWith("view-") || id === "tape") stage.canvas.focus();
      stage.redraw();
    };
  }
  level.onchange = () => {
    const chosen = level.value === ALL_LEVELS ? null : Number(level.value);
    if (stage.rig.mode === "eye") viewer.walking.start(chosen);
    else views.setLevel(chosen);
  };
  hour.onchange = () => {
    stage.lighting.chosen = hour.value as Hour;
    stage.redraw(true);
  };
  camera.onchange = () => {
    const [node] = model.existing([Number(camera.value)]);
    if (node) views.lookThrough(node);
    camera.value = "";
  };

  stage.drawn.on(() => {
    const { rig, sight, lighting } = stage;
    const pressed = {
      "view-iso": rig.mode === "orbit",
      "view-plan": rig.mode === "plan",
      "view-walk": rig.mode === "eye",
      tape: viewer.tool === viewer.tape,
      cutaway: sight.cutsAway,
      labels: !document.body.classList.contains("no-labels"),
    };
    for (const [id, is] of Object.entries(pressed)) byId(id).ariaPressed = String(is);
    byId("cutaway").hidden = !sight.canCutAway || rig.mode !== "orbit";
    Object.assign(byId("put-away"), { hidden: !viewer.tool.title, textContent: viewer.tool.title });
    byId("route-shown").hidden = !viewer.route.isShown;
    Object.assign(byId("following"), { hidden: !views.followed, textContent: `Following ${views.followed?.name}` });

    const levels = model.rooms.levels.toReversed().map((number): Choice => [String(number), `Level ${number}`]);
    offer(level, rig.mode === "orbit" ? [[ALL_LEVELS, "All levels"], ...levels] : levels, levels.length > 1);
    level.value = String((rig.mode === "eye" ? model.rooms.at(rig.camera.position)?.level : sight.level) ?? ALL_LEVELS);
    const cameras = [...model.having.camera.values()].map(({ id, name }): Choice => [String(id), name]);
    offer(camera, [["", "Cameras"], ...cameras], cameras.length > 0);
    document.body.dataset.hour = hour.value = lighting.hour;

    drawCompass(rig.camera);
    byId("scale").textContent = `Grid ${length(stage.cell)}`;
    byId("hint").textContent = viewer.tool.hint();
  });
}

type Choice = [value: string, text: string];

function offer(select: HTMLSelectElement, choices: Choice[], isWorthIt: boolean): void {
  select.hidden = !isWorthIt;
  if (select.dataset.choices === choices.join()) return;
  select.dataset.choices = choices.join();
  select.replaceChildren(...choices.map(([value, text]) => new Option(text, value)));
}
