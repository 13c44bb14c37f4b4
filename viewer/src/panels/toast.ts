import { byId, element } from "./dom";

const SHOWN_MS = 3_500;
const BAD_SHOWN_MS = 9_000;
let timer = 0;

export function toast(text: string, isBad = false, ...buttons: HTMLElement[]): void {
  const box = byId("toast");
  box.replaceChildren(element("span", "", text), ...buttons);
  box.classList.toggle("bad", isBad);
  box.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => box.toggleAttribute("hidden", true), isBad ? BAD_SHOWN_MS : SHOWN_MS);
}
