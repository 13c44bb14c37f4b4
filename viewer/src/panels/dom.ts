// Whatever comes from the scene enters the page through these, as text and never as markup.

const SVG = "http://www.w3.org/2000/svg";

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, onclick: () => void, ...children: (Node | string)[]): HTMLElement {
  return Object.assign(element("button", className, ...children), { type: "button", onclick });
}

/** One of the symbols in page.html. */
export function icon(name: string): Node {
  const svg = document.createElementNS(SVG, "svg");
  const use = document.createElementNS(SVG, "use");
  use.setAttribute("href", `#i-${name}`);
  svg.append(use);
  return svg;
}

export function swatch(color: string | undefined): HTMLElement {
  const made = element("span", "swatch");
  made.style.backgroundColor = color ?? "";
  return made;
}

export function decimal(value: number, places = 4): string {
  return String(Number(value.toFixed(places)));
}

/** A length in the unit that suits it. */
export function length(metres: number): string {
  const size = Math.abs(metres);
  if (size >= 1000) return `${decimal(metres / 1000, 3)} km`;
  if (size >= 1) return `${decimal(metres, 3)} m`;
  return size >= 0.01 || size < 1e-9 ? `${decimal(metres * 100, 1)} cm` : `${decimal(metres * 1000, 3)} mm`;
}
