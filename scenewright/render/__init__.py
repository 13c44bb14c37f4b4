"""A scene as pixels. `renderers.render` is the way in; `fast/` is the rasteriser, and the rest serves any renderer."""
