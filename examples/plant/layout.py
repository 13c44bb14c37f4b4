"""The plant's scene: pumps move water from one tank to the other, a valve lets it back, and a cart drives round."""

from scenewright import SceneGraph

STEEL, BLUE, RED, YELLOW = "#9aa5ad", "#2f6fb0", "#c0392b", "#e0a800"


def build(scene: SceneGraph) -> None:
    add = scene.add_primitive
    with scene.transaction("build_plant"):
        for number, x in ((1, -3.0), (2, 3.0)):
            add(f"tank_{number}", "cylinder", (x, 1.25, 0), color=STEEL, dimensions=(2, 2.5, 2))
        for side, x in (("in", -1.9), ("out", 1.9)):
            add(f"header_{side}", "cube", (x, 0.25, 0), color=STEEL, dimensions=(0.2, 0.5, 3.4))
        for number, z in ((1, -1.5), (2, -0.5), (3, 0.5)):
            add(f"pump_{number}", "cube", (0, 0.3, z), color=BLUE, dimensions=(0.8, 0.6, 0.6))
            _connect(scene, f"pump_{number}", z, 0.4)
        add("valve_1", "cube", (0, 0.25, 1.5), color=RED, dimensions=(0.3, 0.5, 0.3))
        _connect(scene, "valve_1", 1.5, 0.15)
        add("cart", "cube", (0, 0.2, 5), color=YELLOW, dimensions=(0.6, 0.4, 1), properties={"serial": "AGV-007"})


def _connect(scene: SceneGraph, device: str, z: float, half_width: float) -> None:
    """A pipe from each side of a device to a header."""
    length = 1.8 - half_width
    for side, sign in (("in", -1), ("out", 1)):
        position = (sign * (half_width + length / 2), 0.3, z)
        shape = {"dimensions": (0.14, length, 0.14), "rotation": (0, 0, 90)}
        scene.add_primitive(f"pipe_{side}_{device}", "cylinder", position, color=STEEL, **shape)
