// An object's record, laid out for reading.
import type { ObjectRecord } from "../protocol";
import { decimal, element, length, swatch } from "./dom";
import { duration, heading, moment, plainText } from "./words";

type Content = (Node | string)[];
/** What a command may ask for: one of some choices, or a number in a range. */
type Rule = { min?: number; max?: number; unit?: string };
type Row = [key: string, value: Content];

const SIDES = ["Width", "Height", "Depth"];
const UNITS: Record<string, string> = { position: "m", rotation: "°", length: "m", area: "m²", tile_size: "m" };
/** These are the heading, have a section of their own, or say nothing to a person. */
const NOT_FACTS = [
  ...["name", "id", "size", "dimensions", "bounds", "outline", "parameters", "properties", "commands", "last_request"],
  ...["state", "state_age", "state_stale", "state_ages", "stale_fields"],
];

/** A device's values first, since they are what an operator came for. */
export function liveSections(record: ObjectRecord): HTMLElement[] {
  const ages = (record.state_ages ?? {}) as Record<string, number>;
  const stale = (record.stale_fields ?? []) as string[];
  const rules = (record.commands ?? {}) as Record<string, Rule>;
  const values = Object.entries((record.state ?? {}) as object).map(([key, value]): Row => {
    const age = ages[key] ?? (record.state_age as number | undefined);
    const isStale = Boolean(record.state_stale) || stale.includes(key);
    const note = [isStale ? "stale" : "", age === undefined ? "" : `${duration(age)} ago`].filter(Boolean).join(", ");
    const unit = rules[key]?.unit;
    return [
      key,
      [
        ...nested(unit ? `${value} ${unit}` : value),
        ...(note ? [element("span", isStale ? "age stale" : "age", note)] : []),
      ],
    ];
  });
  const commands = Object.entries(rules).map(([key, rule]): Row => [key, [allowed(rule)]]);
  const request = record.last_request as { status?: string; state?: object; time?: string; error?: string } | null;
  const last = request?.time
    ? `${plainText(request.state)}: ${request.status}, ${moment(request.time)}`
    : request?.error;
  return [
    ...section("State", values),
    ...section("Commands", [...commands, ...(last ? [["Last asked", [last]] as Row] : [])]),
  ];
}

/** It is left out where a form of the parameters says the same. */
export function sizeSection(record: ObjectRecord, inForms: string[]): HTMLElement[] {
  const dimensions = record.dimensions as number[];
  const parameters = (inForms.includes("parameters") ? record.parameters : {}) as ObjectRecord;
  const isSaid = SIDES.every((side, at) => parameters[side.toLowerCase()] === dimensions[at]);
  return section(
    "Size",
    record.bounds && !isSaid ? SIDES.map((side, at) => [side, [length(dimensions[at] ?? 0)]]) : [],
  );
}

/** `inForms` are the fields that the person can change, which are shown there. */
export function factSections(record: ObjectRecord, inForms: string[]): HTMLElement[] {
  const facts = Object.entries(record)
    .filter(([key, value]) => value !== null && !NOT_FACTS.includes(key) && !inForms.includes(key))
    .map(([key, value]): Row => [heading(key), factValue(key, value)]);
  return [
    ...section("Parameters", inForms.includes("parameters") ? [] : rowsOf(record.parameters)),
    ...section("Properties", rowsOf(record.properties)),
    ...section("Details", facts),
  ];
}

export function chips(texts: string[]): HTMLElement[] {
  return texts.map((text) => element("span", "chip", text));
}

function allowed(rule: Rule): string {
  return rule.min === undefined ? plainText(rule) : `${rule.min} to ${rule.max} ${rule.unit ?? ""}`.trim();
}

function factValue(key: string, value: unknown): Content {
  const unit = UNITS[key] ? [element("span", "muted", UNITS[key])] : [];
  if (key === "color" || key === "emissive") return [swatch(String(value)), String(value)];
  if (!["position", "rotation", "scale"].includes(key)) return [...nested(value), ...unit];
  return [...chips((value as number[]).map((number, at) => `${"XYZ"[at]} ${decimal(number)}`)), ...unit];
}

/** Lists become chips, and objects tables within the table. */
function nested(value: unknown): Content {
  if (typeof value !== "object" || value === null) return [value === null ? "none" : String(value)];
  if (!Array.isArray(value)) return [table(rowsOf(value))];
  return value.flatMap((item) => (item?.constructor === Object ? nested(item) : chips([plainText(item)])));
}

function rowsOf(value: unknown): Row[] {
  return Object.entries((value ?? {}) as object).map(([key, own]) => [key, nested(own)]);
}

function section(title: string, rows: Row[]): HTMLElement[] {
  return rows.length ? [element("h3", "", title), table(rows)] : [];
}

function table(rows: Row[]): HTMLElement {
  return element("dl", "", ...rows.flatMap(([key, value]) => [element("dt", "", key), element("dd", "", ...value)]));
}
