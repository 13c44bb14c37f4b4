// Without a graphics card, filling a frame's pixels costs far more than all else that a test does. So the page works
// out every frame, but only one that a test looks at is painted. three.js hands its renderer to this developers' hook.
// Unless the address ends in #in-full, the frame also goes without shadows, ground and smoothed edges.
const isPlain = location.hash !== "#in-full";
window.__THREE_DEVTOOLS__ = new EventTarget();
window.__THREE_DEVTOOLS__.addEventListener("observe", ({ detail: renderer }) => {
  if (!renderer.isWebGLRenderer) return;
  const { render } = renderer;
  let unpainted = null;
  renderer.render = (scene, camera) => {
    unpainted = { scene, camera };
  };
  /** Returns whether there was a new frame. */
  window.paint = () => {
    if (!unpainted) return false;
    const { scene, camera } = unpainted;
    unpainted = null;
    if (isPlain) renderer.shadowMap.enabled = scene.getObjectByName("ground").visible = false;
    render.call(renderer, scene, camera);
    return true;
  };
});

if (isPlain) {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return getContext.call(this, kind, { ...options, antialias: false });
  };
  const flat = new CSSStyleSheet();
  flat.replaceSync("* { box-shadow: none !important } main { background: none !important }");
  document.adoptedStyleSheets.push(flat);
}

/** How many instances each draw call has had. */
window.draws = [];
const { drawElementsInstanced } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.drawElementsInstanced = function (...all) {
  window.draws.push(all[4]);
  drawElementsInstanced.apply(this, all);
};
