// Without a graphics card, filling a frame's pixels costs far more than all else that a test does. So the page works
// out every frame, but only one that a test looks at is painted. three.js hands its renderer to this developers' hook.
window.__THREE_DEVTOOLS__ = new EventTarget();
window.__THREE_DEVTOOLS__.addEventListener("observe", ({ detail: renderer }) => {
  if (!renderer.isWebGLRenderer) return;
  const { render } = renderer;
  let unpainted = null;
  renderer.render = (...frame) => {
    unpainted = frame;
  };
  window.paint = () => {
    if (unpainted) render.apply(renderer, unpainted);
    unpainted = null;
  };
});

/** How many instances each draw call has had. */
window.draws = [];
const { drawElementsInstanced } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.drawElementsInstanced = function (...all) {
  window.draws.push(all[4]);
  drawElementsInstanced.apply(this, all);
};
