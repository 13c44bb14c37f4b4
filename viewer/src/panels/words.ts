import type { Problem } from "../protocol";
import { length } from "./dom";

const DAY = 86_400;

/** From "no_access", "No access". */
export function heading(key: string): string {
  return key.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
}

/** Such as "Floating by 1.5 m". */
export function titleOf({ kind, depth, gap, width, clear, needed }: Problem): string {
  if (needed) return `${heading(kind)}, ${length(clear ?? 0)} of ${length(needed)}`;
  if (width) return `${heading(kind)}, ${length(width)}`;
  const measure = depth || gap;
  return measure ? `${heading(kind)} by ${length(measure)}` : heading(kind);
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 5_400) return `${Math.round(seconds / 60)} min`;
  return seconds < 2 * DAY ? `${Math.round(seconds / 3_600)} h` : `${Math.round(seconds / DAY)} days`;
}

export function moment(time: string): string {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString() ? date.toLocaleTimeString() : date.toLocaleString();
}

export function plainText(value: unknown): string {
  if (Array.isArray(value)) return value.map(plainText).join(", ");
  if (typeof value !== "object" || value === null) return String(value);
  return Object.entries(value)
    .map(([key, own]) => `${key} ${plainText(own)}`)
    .join(", ");
}
