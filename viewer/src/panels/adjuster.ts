import { callOn } from "../edit/editor";
import { whyDriven } from "../edit/moving";
import { dataOf } from "../link/link";
import type { Page } from "../page";
import type { Kind, ObjectRecord, Parameter, Triple } from "../protocol";
import type { SceneNode } from "../scene/node";
import { element } from "./dom";
import { Form } from "./form";
import { heading } from "./words";

const METRES: Parameter = { type: "number", unit: "m" };
const PLACE: Record<string, Parameter> = {
  x: { ...METRES, description: "To the right." },
  y: { ...METRES, description: "Up." },
  z: { ...METRES, description: "Toward the front." },
  turn: { type: "number", unit: "°", description: "Anticlockwise from above." },
  label: { type: "string", default: "", description: "Shown here, and in plans and pictures." },
};

/** The forms for one object: its kind's parameters, and its place. They last while it stays selected. */
export class Adjuster {
  readonly element = element("div", "edit-only");
  /** The record's fields that it shows. */
  readonly fields = ["position", "label"];
  private readonly place: Form;
  private parameters: Form | undefined;

  constructor(
    private readonly page: Page,
    readonly node: SceneNode,
    private record: ObjectRecord,
  ) {
    this.place = new Form(PLACE, placeOf(record), (key, value) => this.setPlace(key, value));
    this.element.append(element("h3", "", "Place"), this.place.element);
  }

  /** A kind whose package is gone has no form, and its parameters are only shown. */
  async loadKind(): Promise<void> {
    const { kind: name, parameters } = this.record;
    if (!this.node.details.kind) return;
    const asking = this.page.link.call<Kind>({ tool: "list_kinds", arguments: { name } });
    const kind = await asking.then(dataOf).catch(() => null);
    if (!kind || !Object.keys(kind.parameters).length) return;
    const submit = (key: string, value: unknown) => this.send("update_object", { parameters: { [key]: value } });
    this.parameters = new Form(kind.parameters, parameters as ObjectRecord, submit);
    this.fields.push("parameters", "kind");
    this.element.prepend(element("h3", "", heading(kind.name)), this.parameters.element);
  }

  show(record: ObjectRecord): void {
    this.record = record;
    this.place.show(placeOf(record));
    this.parameters?.show(record.parameters as ObjectRecord);
  }

  private async setPlace(key: string, value: unknown): Promise<string | undefined> {
    if (key === "label") return this.send("update_object", { label: value ?? "" });
    const driven = whyDriven(this.page.model, this.page.model.existing([this.node.id]));
    if (driven) return driven;
    if (value === null) return `${heading(key)} needs a number.`;
    const [pitch, , roll] = this.record.rotation as Triple;
    if (key === "turn") return this.send("transform_object", { rotation: [pitch, value, roll] });
    // Noted at once, since the next field may be sent before the new record has come.
    const before = this.record;
    const position = (before.position as Triple).with("xyz".indexOf(key), Number(value));
    this.record = { ...before, position };
    const refusal = await this.send("transform_object", { position });
    if (refusal) this.record = before;
    return refusal;
  }

  private async send(tool: string, given: object): Promise<string | undefined> {
    return (await this.page.editor.run(callOn(this.node, tool, given))).refusal;
  }
}

function placeOf({ position, rotation, label }: ObjectRecord): Record<string, unknown> {
  const [x, y, z] = (position as Triple).map((metres) => Number(metres.toFixed(Math.abs(metres) < 0.2 ? 5 : 3)));
  return { x, y, z, turn: (rotation as Triple)[1], label };
}
