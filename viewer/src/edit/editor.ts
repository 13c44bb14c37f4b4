import type { Link } from "../link/link";
import { question, toast } from "../panels/toast";
import { titleOf } from "../panels/words";
import type { Commit, Problem, ToolCall } from "../protocol";
import type { SceneNode } from "../scene/node";
import { Signal } from "../signal";

interface Done {
  revision: number;
  id?: string;
  problems?: Problem[];
  advice?: Problem[];
}

/** What the tool answered, or else why it was not done. */
export type Outcome = { done: Done; refusal?: undefined } | { done?: undefined; refusal: string };

/** By id, which no rename in the meantime can change. */
export function callOn(node: SceneNode, tool: string, given: object = {}): ToolCall {
  return { tool, arguments: { name: `node_${node.id}`, ...given } };
}

/** The person's edits. Each is an ordinary tool call, and they are told what came of it. */
export class Editor {
  /** A commit has become known as the person's. */
  readonly claimed = new Signal();
  canEdit = false;
  /** The newest that the page knows of. */
  revision = 0;
  /** An undo waits for this, so that it finds the person's last edit known as theirs. */
  private underWay: Promise<unknown> = Promise.resolve();

  constructor(private readonly link: Link) {}

  /** Somebody else's edit is undone only after a question. */
  async undo(confirmed?: number): Promise<void> {
    await this.inTurn(async () => {
      const { commit } = await this.link.ask<{ commit: Commit | null }>({ ask: "undoable" });
      if (commit && !commit.is_own && commit.revision !== confirmed) {
        const text = `The last edit was not yours. ${commit.who}: ${commit.what}.`;
        question(text, "Take it back anyway", () => this.undo(commit.revision));
        return { refusal: text };
      }
      return this.send({ tool: "undo_last", arguments: confirmed ? { force: true } : {} });
    });
  }

  redo(): Promise<Outcome> {
    return this.run({ tool: "scene_history", arguments: { action: "redo" } });
  }

  delete(nodes: SceneNode[]): Promise<Outcome> {
    return this.run(...nodes.map((node) => callOn(node, "delete_object")));
  }

  /** Several calls are one edit, for one undo. */
  run(...steps: ToolCall[]): Promise<Outcome> {
    const [only] = steps;
    return this.inTurn(() =>
      this.send(only && steps.length === 1 ? only : { tool: "run_batch", arguments: { steps } }),
    );
  }

  private inTurn(job: () => Promise<Outcome>): Promise<Outcome> {
    const outcome = this.underWay
      .then(job)
      .catch(() => refused("No answer came from the server, so the edit may not have been made."));
    this.underWay = outcome;
    return outcome;
  }

  private async send(call: ToolCall): Promise<Outcome> {
    const before = this.revision;
    const { ok, message, data } = await this.link.call<Done>(call);
    if (data.error === "other_client") {
      const force = () => this.run({ ...call, arguments: { ...call.arguments, force: true } });
      question("That was another client's doing.", "Take it back anyway", force);
      return { refusal: message };
    }
    if (!ok) return refused(message);
    const claim = { ask: "claim", revision: data.revision };
    const { commit } = data.revision > before ? await this.link.ask<{ commit?: Commit }>(claim) : {};
    this.claimed.emit();
    const [caused] = [...(data.problems ?? []), ...(data.advice ?? [])];
    const remark = caused ? ` ${titleOf(caused)}: ${caused.objects.join(", ")}.` : "";
    toast(`${commit?.what ?? "Nothing changed"}.${remark}`);
    return { done: data };
  }
}

function refused(refusal: string): Outcome {
  toast(refusal, true);
  return { refusal };
}
