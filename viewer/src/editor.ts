import type { Vector3 } from "three";
import type { Link } from "./link/link";
import { button } from "./panels/dom";
import { toast } from "./panels/toast";
import type { Problem, ToolCall } from "./protocol";
import type { SceneNode } from "./scene/model";

/** The person's edits. Each is an ordinary tool call, and its reply is shown to them. */
export class Editor {
  constructor(private readonly link: Link) {}

  undo(): Promise<boolean> {
    return this.run({ tool: "undo_last", arguments: {} });
  }

  redo(): Promise<boolean> {
    return this.run({ tool: "scene_history", arguments: { action: "redo" } });
  }

  /** By id, which no rename during the drag can change. Several objects are one edit, for one undo. */
  move(nodes: SceneNode[], offset: Vector3): Promise<boolean> {
    const [dx, dy, dz] = offset.toArray().map((metres) => Number(metres.toFixed(9)));
    const steps = nodes.map(({ id }) => ({ tool: "transform_object", arguments: { name: `node_${id}`, dx, dy, dz } }));
    const [only] = steps;
    if (only && steps.length === 1) return this.run(only);
    return this.run({ tool: "run_batch", arguments: { steps } }, `Moved ${steps.length} objects.`);
  }

  /** Whether it was done. */
  async run(call: ToolCall, success?: string): Promise<boolean> {
    try {
      const { ok, message, data } = await this.link.call<{ problems?: Problem[] }>(call);
      if (data.error === "other_client") {
        const force = () => this.run({ ...call, arguments: { ...call.arguments, force: true } });
        toast("That edit was another client's.", true, button("action", force, "Take it back anyway"));
      } else if (ok) {
        // The rest of the message is advice for a model.
        const [done] = message.split(" This caused a problem");
        const caused = data.problems?.[0];
        toast(`${success ?? done}${caused ? ` Now ${caused.kind}: ${caused.objects.join(", ")}.` : ""}`);
      } else toast(message, true);
      return ok;
    } catch (error) {
      toast(`No answer came from the server, so the edit may not have been made. ${(error as Error).message}`, true);
      return false;
    }
  }
}
