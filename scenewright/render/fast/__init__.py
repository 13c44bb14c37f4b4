"""The rasteriser, which needs numpy and Pillow alone. `exposure.shoot` is the way in."""
