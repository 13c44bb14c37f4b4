import type { Parameter } from "../protocol";
import { decimal, element } from "./dom";
import { heading } from "./words";

/** Sets one value, where null is its default, and answers with the reason if that was refused. */
export type Submit = (key: string, value: unknown) => Promise<string | undefined>;

type Control = HTMLInputElement | HTMLSelectElement;

/** Fields made from a schema of parameters. Each is sent when it is left, and put back if that is refused. */
export class Form {
  readonly element = element("div", "form");
  private readonly controls = new Map<string, Control>();
  /** Those that hold typing which has not been sent. */
  private readonly unsent = new Set<string>();
  private readonly refusal = Object.assign(element("p", "refusal"), { role: "alert" });
  private values: Record<string, unknown> = {};

  /** Parameters without a value or a default are folded away. */
  constructor(
    private readonly schema: Record<string, Parameter>,
    values: Record<string, unknown>,
    private readonly submit: Submit,
  ) {
    const more = element("details", "", element("summary", "muted", "More"));
    for (const [key, parameter] of Object.entries(schema)) {
      ((values[key] ?? parameter.default ?? null) === null ? more : this.element).append(this.field(key, parameter));
    }
    if (more.children.length > 1) this.element.append(more);
    this.show(values);
  }

  show(values = this.values): void {
    this.values = values;
    for (const [key, control] of this.controls) {
      const value = values[key] ?? this.schema[key]?.default ?? "";
      if (this.unsent.has(key)) continue;
      if (control instanceof HTMLInputElement && control.type === "checkbox") control.checked = value === true;
      else if (control.type === "color")
        control.value = /^#[0-9a-f]{6}$/i.test(String(value)) ? String(value) : "#808080";
      else if (typeof value === "number") control.value = decimal(value, 6);
      else control.value = typeof value === "string" ? value : JSON.stringify(value);
    }
  }

  private field(key: string, parameter: Parameter): HTMLElement {
    const control = Object.assign(controlFor(parameter), { name: key, ariaLabel: heading(key) });
    const row = element(
      "label",
      "field",
      element("span", "muted", heading(key)),
      control,
      element("span", "muted", parameter.unit ?? ""),
    );
    const { min, max, description } = parameter;
    row.title = [description, min === undefined ? "" : `At least ${min}.`, max === undefined ? "" : `At most ${max}.`]
      .join(" ")
      .trim();
    control.oninput = () => this.unsent.add(key);
    control.onchange = async () => {
      this.unsent.delete(key);
      const { badInput } = control.validity;
      const refusal = badInput
        ? `${heading(key)} must be a number.`
        : await this.submit(key, entered(control, parameter));
      control.ariaInvalid = String(Boolean(refusal));
      this.refusal.textContent = refusal ?? "";
      row.after(this.refusal);
      if (refusal) this.show();
    };
    control.onkeydown = (event) => {
      if (event.key === "Escape" && this.unsent.delete(key)) this.show();
    };
    this.controls.set(key, control);
    return row;
  }
}

function controlFor({ type, format, choices, min, max, default: usual }: Parameter): Control {
  if (choices) {
    const options = choices.map((choice) => new Option(heading(String(choice)), String(choice)));
    return element(
      "select",
      "",
      ...((usual ?? null) === null ? [new Option("", "")] : []),
      ...options,
    ) as HTMLSelectElement;
  }
  const input = document.createElement("input");
  if (type === "number" || type === "integer") {
    return Object.assign(input, {
      type: "number",
      step: type === "integer" ? "1" : "any",
      min: min ?? "",
      max: max ?? "",
    });
  }
  return Object.assign(input, {
    type: type === "boolean" ? "checkbox" : format === "color" ? "color" : "text",
    spellcheck: false,
  });
}

/** Lists go as the text that was typed, which the tools read. */
function entered(control: Control, { type }: Parameter): unknown {
  if (control instanceof HTMLInputElement && control.type === "checkbox") return control.checked;
  if (control.value === "") return null;
  return type === "number" || type === "integer" ? Number(control.value) : control.value;
}
