/**
 * Returns a function that asks for `job` to run. One run is under way at a time, and all that ask during it get one
 * more, after a rest that `restMs` works out from how long the run took.
 */
export function refresher(job: () => Promise<void>, restMs: (tookMs: number) => number): () => void {
  let wanted = false;
  let running = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      const start = performance.now();
      // A lost connection is reported by whatever follows the scene, which asks again once it is back.
      await job().catch(() => {});
      await new Promise((resolve) => setTimeout(resolve, restMs(performance.now() - start)));
    }
    running = false;
  };
}
