import type { Changes } from "../protocol";
import type { Assets } from "../scene/assets";
import { type Link, Refusal } from "./link";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5_000;

export interface Follower {
  /** A whole update, with its assets loaded, so that no half of an edit is ever shown. */
  update(pieces: Changes[], latest: Changes): void;
  progress(share: number): void;
  /** With null, the trouble is over. */
  trouble(error: Error | null): void;
}

/** Keeps `follower` up with the scene for as long as the page is open. */
export async function follow(link: Link, assets: Assets, follower: Follower): Promise<void> {
  let cursor = "";
  let retry = 0;
  do {
    try {
      // The server holds a request until something changes, so after trouble one that it answers at once comes first.
      if (retry) await link.record(0);
      follower.trouble(null);
      const { pieces, latest } = await readAll(link, cursor, follower);
      if (latest.cursor !== cursor) {
        await assets.load(pieces.map((piece) => piece.nodes));
        follower.update(pieces, latest);
        cursor = latest.cursor;
      }
      retry = 0;
      // No frames come to a page that is out of sight, so it stops asking.
      await new Promise(requestAnimationFrame);
    } catch (error) {
      if (error instanceof Refusal && error.code === "stale") continue;
      follower.trouble(error as Error);
      retry = Math.min(retry * 2 || FIRST_RETRY_MS, LAST_RETRY_MS);
      await new Promise((resolve) => setTimeout(resolve, retry));
    }
  } while (link.live);
}

async function readAll(link: Link, cursor: string, follower: Follower) {
  let latest = await link.changes(cursor);
  let pieces = [latest];
  while (latest.more) {
    follower.progress((pieces.length * latest.nodes.rows.length) / (latest.total || 1));
    latest = await link.changes(latest.cursor);
    pieces = latest.fresh ? [latest] : [...pieces, latest];
  }
  return { pieces, latest };
}
