"""A scene as pixels, with numpy and Pillow alone. `picture.render` is the way in."""
