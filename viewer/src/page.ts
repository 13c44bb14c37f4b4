import type { Editor } from "./edit/editor";
import type { Link } from "./link/link";
import type { Model, Update } from "./scene/model";
import type { Selection } from "./selection";
import type { Signal } from "./signal";
import type { Gestures } from "./stage/pointer";
import type { Stage } from "./stage/stage";

export interface News extends Update {
  /** If not, a device has reported. */
  isEdit: boolean;
}

/** What every part of the page works with. */
export interface Page {
  readonly link: Link;
  readonly model: Model;
  readonly selection: Selection;
  readonly stage: Stage;
  readonly editor: Editor;
  readonly updated: Signal<News>;
  /** The level or the sort of view has changed. */
  readonly viewChanged: Signal;
}

/** What the pointer and the keys mean for the time being. */
export interface Tool extends Gestures {
  /** For the button that puts it away. */
  readonly title?: string;
  hint(): string;
  /** Returns whether the key meant something. */
  key?(event: KeyboardEvent): boolean;
  /** It is put away. */
  end?(): void;
}
