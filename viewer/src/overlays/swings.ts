import { Mesh, MeshBasicMaterial } from "three";
import type { Page } from "../page";
import type { ShapedNode } from "../scene/node";

const PAINT = { color: "#1c2230", opacity: 0.16, transparent: true, depthWrite: false, toneMapped: false };

/** On a plan, shades the floor that each door sweeps. */
export function showSwings({ model, stage, updated, viewChanged }: Page): void {
  let shown: unknown[] = [];

  function draw(): void {
    const { isPlan, level } = stage.sight;
    const wanted = isPlan ? [model.rooms, level] : [];
    if (wanted[0] === shown[0] && wanted[1] === shown[1]) return;
    shown = wanted;
    const swings = model
      .subtrees(isPlan ? model.rooms.openingIds : [])
      .filter((node): node is ShapedNode => node.look !== null && model.isKeptClear(node))
      .filter((node) => node.name.endsWith("_swing") && !model.isHidden(node))
      .filter((node) => node.box.max.y > stage.floor && !stage.sight.isAbove(node));
    stage.drawings.show(
      "swings",
      swings.map(
        ({ look, matrix }) => new Mesh(look.shape.geometry.clone().applyMatrix4(matrix), new MeshBasicMaterial(PAINT)),
      ),
    );
  }

  updated.on(draw);
  viewChanged.on(draw);
}
