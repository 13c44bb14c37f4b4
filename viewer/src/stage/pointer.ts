const CLICK_PIXELS: Record<string, number> = { mouse: 4, pen: 8, touch: 14 };

/** A drag under way. */
export interface Grip {
  move(event: PointerEvent): void;
  drop?(): void;
  cancel?(): void;
}

/** What the pointer does in the picture. Whatever a tool leaves out, the camera gets. */
export interface Gestures {
  click(event: PointerEvent): void;
  doubleClick?(): void;
  hover?(event: PointerEvent): void;
  grab?(event: PointerEvent): Grip | undefined;
}

/** Tells clicks and drags of things from the orbiting that is done with the same button. */
export function watchPointer(canvas: HTMLElement, gestures: () => Gestures, holdCamera: (held: boolean) => void): void {
  let press: { event: PointerEvent; moved: boolean; grip?: Grip } | null = null;

  function release(how: "drop" | "cancel"): void {
    if (press?.moved) press.grip?.[how]?.();
    if (press?.grip) holdCamera(false);
    press = null;
  }

  // Captured, to come before the camera's controls.
  addEventListener(
    "pointerdown",
    (event) => {
      release("cancel");
      const target = event.target as Element;
      if ((target !== canvas && !target.closest(".handle")) || event.button !== 0 || !event.isPrimary) return;
      press = { event, moved: false, grip: gestures().grab?.(event) };
      if (!press.grip) return;
      holdCamera(true);
      canvas.setPointerCapture(event.pointerId);
    },
    { capture: true },
  );

  addEventListener("pointermove", (event) => {
    if (!press && event.target === canvas) gestures().hover?.(event);
    if (press?.event.pointerId !== event.pointerId) return;
    const distance = Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY);
    press.moved ||= distance > (CLICK_PIXELS[event.pointerType] ?? 4);
    if (press.moved) press.grip?.move(event);
  });

  addEventListener("pointerup", (event) => {
    if (press?.event.pointerId !== event.pointerId) return;
    const isClick = !press.moved && press.event.target === canvas;
    release("drop");
    if (isClick) gestures().click(event);
  });
  addEventListener("pointercancel", () => release("cancel"));
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape" || !press?.grip) return;
      event.stopPropagation();
      release("cancel");
    },
    { capture: true },
  );
  canvas.addEventListener("dblclick", () => gestures().doubleClick?.());
}
