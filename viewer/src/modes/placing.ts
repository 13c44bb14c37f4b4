import { rounded, stepFor } from "../edit/snapping";
import type { Page, Tool } from "../page";
import { toast } from "../panels/toast";
import type { ToolCall } from "../protocol";
import type { SceneNode } from "../scene/node";
import { isWall } from "../scene/structure";
import type { Place } from "../stage/rig";

const SET_IN_WALLS = ["door", "sliding_door", "doorway", "window"];
const OFF_THE_WALL = 0.3;

/** Adds an object of a kind where the person points: on a surface, against a wall, or in it. */
export class Placing implements Tool {
  constructor(
    private readonly page: Page,
    private readonly kind: string,
    private readonly done: (name?: string) => void,
  ) {}

  get title(): string {
    return `Adding ${this.kind.replaceAll("_", " ")}`;
  }

  async click(place: Place): Promise<void> {
    const { model, stage, editor } = this.page;
    const hit = stage.hitAt(place);
    const point = hit?.point ?? stage.levelAt(place);
    if (!point) return toast("Point at the ground, a surface or a wall.", true);
    const owner = hit && model.owner(hit.node);
    const wall = owner && isWall(owner) ? owner : undefined;
    const building = wall && SET_IN_WALLS.includes(this.kind) ? this.buildingOf(wall) : undefined;
    const [face] = model.rooms
      .facesOf(wall?.id ?? -1)
      .toSorted((a, b) => b.inward.dot(point.clone().sub(b.middle)) - a.inward.dot(point.clone().sub(a.middle)));
    if (hit && (wall || hit.normal.y < 0.5)) {
      if (!building) point.addScaledVector(face?.inward ?? hit.normal, OFF_THE_WALL);
      point.y = face?.middle.y ?? model.rooms.at(point)?.box.min.y ?? model.boundsOf([owner ?? hit.node]).min.y;
    }
    const step = stepFor(stage.rig.metresAPixel(point));
    const { x, y, z } = point.add(model.origin);
    const position = [rounded(x, step), y, rounded(z, step)].map((metres) => Number(metres.toFixed(5)));
    const name = this.freeName();
    const parent = building ? { parent: `node_${building.id}` } : {};
    const steps: ToolCall[] = [{ tool: "add_object", arguments: { kind: this.kind, name, position, ...parent } }];
    if (wall && !SET_IN_WALLS.includes(this.kind)) {
      steps.push({
        tool: "place_object",
        arguments: { name, relation: "against", target: `node_${wall.id}`, align: "keep" },
      });
    }
    this.done(name);
    if ((await editor.run(...steps)).refusal) this.done();
  }

  key({ key }: KeyboardEvent): boolean {
    if (key === "Enter") this.click(this.page.stage.rig.middle);
    return key === "Enter";
  }

  hint(): string {
    return `Click where the ${this.kind.replaceAll("_", " ")} goes · Enter takes the middle of the view · Esc cancels`;
  }

  /** The building that a wall belongs to, or else its room. */
  private buildingOf(wall: SceneNode): SceneNode | undefined {
    const room = this.page.model.parentOf(wall);
    return [room && this.page.model.parentOf(room), room].find((node) =>
      ["building", "room"].includes(node?.details.kind ?? ""),
    );
  }

  private freeName(): string {
    let name = this.kind;
    for (let number = 2; this.page.model.named(name); number++) name = `${this.kind}_${number}`;
    return name;
  }
}
