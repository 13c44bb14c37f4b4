"""Scenes that several tests look at."""

import PIL.Image

MARKUP = "</script><!--<img src=x onerror=\"document.title='run'\"><b>bold</b> $& =1+1"


def add_pair(tools):
    tools.call("add_primitive", name="crate", x=-1, y=0.5, color="lime", tags=["cargo"], properties={"note": MARKUP})
    tools.call("add_primitive", name="ball", primitive="sphere", x=1, y=0.5, color="magenta")


def add_flat(tools, *further_rooms, **options):
    """Two rooms of 4 × 3 m side by side, with a door between them and a window at the back of the left one."""
    rooms = [
        {"name": "living", "size": [4, 3]},
        {"name": "bedroom", "size": [4, 3], "beside": "living", "side": "right"},
    ]
    openings = [
        {"kind": "door", "name": "inner", "room": "bedroom", "to": "living"},
        {"kind": "window", "name": "pane", "room": "living", "wall": "back"},
    ]
    tools.call("add_building", name="flat", rooms=[*rooms, *further_rooms], openings=openings, **options)


def add_poster(tools, folder):
    """A textured square that faces front: yellow above and cyan below."""
    image = PIL.Image.new("RGB", (8, 8), "cyan")
    image.paste("yellow", (0, 0, 8, 4))
    image.save(folder / "poster.png")
    (folder / "poster.mtl").write_text("newmtl print\nKd 1 1 1\nmap_Kd poster.png\n", encoding="utf-8")
    corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    text = f"mtllib poster.mtl\nusemtl print\n{corners}f 1/1 2/2 3/3 4/4\n"
    (folder / "poster.obj").write_text(text, encoding="utf-8")
    tools.call("import_file", path="poster.obj", position=[-0.5, 0, -2])


def shows_poster(view):
    return view.point_at("yellow")[1] < view.point_at("cyan")[1]
