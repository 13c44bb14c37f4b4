import { button, byId, element } from "./dom";

const SHOWN_MS = 4_000;
const BAD_SHOWN_MS = 9_000;
let timer = 0;

export function toast(text: string, isBad = false): void {
  show(isBad ? "bad" : "", text);
  timer = setTimeout(dismiss, isBad ? BAD_SHOWN_MS : SHOWN_MS);
}

/** It stays until it is answered, and takes the keyboard to the safe answer. */
export function question(text: string, yes: string, onyes: () => void): void {
  const answer = (act = () => {}) => {
    dismiss();
    byId("canvas").focus();
    act();
  };
  const no = button("action", () => answer(), "Leave it");
  show(
    "question",
    text,
    no,
    button("action", () => answer(onyes), yes),
  );
  no.focus();
}

export function dismiss(): void {
  byId("toast").hidden = true;
}

function show(className: string, text: string, ...buttons: HTMLElement[]): void {
  clearTimeout(timer);
  Object.assign(byId("toast"), { className, hidden: false }).replaceChildren(element("span", "", text), ...buttons);
}
