"""Pictures at 800 × 600, from the scene to the encoded image."""

import itertools
import sys
import tracemalloc

from benchmarks.harness import Row, at_most, interleaved, print_rows
from scenewright import SceneGraph
from scenewright.core.node import Node
from scenewright.geometry.primitives import primitive_mesh
from scenewright.render.encoding import for_reply

WOOD, LINEN, BLUE = "#9a6b43", "#f1ece2", "#4f7ea8"


def furnished_room():
    """Some sixty shapes, with glass, metal and a lit lamp among them."""
    scene = SceneGraph()

    def add(name, position, dimensions, color, primitive="cube", **options):
        return scene.add_primitive(name, primitive, position, color=color, dimensions=dimensions, **options).name

    def on_legs(name, x, z, width, height, depth):
        top = add(name, (x, height - 0.02, z), (width, 0.04, depth), WOOD)
        for dx, dz in itertools.product((0.04 - width / 2, width / 2 - 0.04), (0.04 - depth / 2, depth / 2 - 0.04)):
            leg = (x + dx, height / 2 - 0.02, z + dz)
            add("leg", leg, (0.045, height - 0.04, 0.045), WOOD, "cylinder", parent=top, part=True)
        return top

    add("floor", (0, -0.05, 0), (5.2, 0.1, 5.2), "#cdb08a", tags=["floor"])
    add("ceiling", (0, 2.55, 0), (5.2, 0.1, 5.2), "white", tags=["ceiling"])
    for x, z, yaw in ((0, -1, 0), (-1, 0, 90), (0, 1, 180), (1, 0, 270)):
        add("wall", (2.55 * x, 1.25, 2.55 * z), (5.2, 2.5, 0.1), "#ece7de", rotation=(0, yaw, 0), tags=["wall"])
    add("rug", (0.9, 0.005, 0.9), (2.4, 0.01, 2.4), "#b5563f", "cylinder", roughness=1)
    bed = on_legs("bed", -1.3, -1.45, 1.6, 0.24, 2.1)
    add("mattress", (-1.3, 0.34, -1.45), (1.5, 0.2, 2), LINEN, parent=bed, part=True)
    add("blanket", (-1.3, 0.37, -1.15), (1.54, 0.2, 1.44), BLUE, parent=bed, part=True)
    for x in (-1.65, -0.95):
        add("pillow", (x, 0.5, -2.15), (0.6, 0.16, 0.4), LINEN, "sphere")
    on_legs("nightstand", -0.1, -2.25, 0.45, 0.5, 0.4)
    add("lamp", (-0.1, 0.62, -2.25), (0.14, 0.24, 0.14), "#d9b25f", "capsule", metallic=1, roughness=0.3)
    add("shade", (-0.1, 0.84, -2.25), (0.3, 0.22, 0.3), LINEN, "cone", emissive="#806030")
    add("wardrobe", (1.6, 1, -2.2), (1.4, 2, 0.6), "#7f9a84")
    on_legs("table", 0.9, 0.9, 1.2, 0.75, 0.8)
    for x, side in itertools.product((0.6, 1.2), (-1, 1)):
        chair = on_legs("chair", x, 0.9 + 0.55 * side, 0.42, 0.45, 0.42)
        add("back", (x, 0.66, 0.9 + 0.74 * side), (0.42, 0.42, 0.04), WOOD, parent=chair, part=True)
    add("vase", (0.7, 0.88, 0.9), (0.14, 0.26, 0.14), "#a8d8e8", "cylinder", opacity=0.4, roughness=0.05)
    add("bowl", (1.1, 0.78, 0.9), (0.3, 0.06, 0.3), "silver", "torus", metallic=1, roughness=0.15)
    return scene


def yard(count):
    """Four kinds of shape in turn."""
    scene = SceneGraph()
    kinds = {"cube": "peru", "cylinder": "steelblue", "sphere": "tomato", "cone": "gold"}
    for index, (kind, color) in enumerate(kinds.items()):
        scene.add_primitive(kind, kind, (index % 2 * 1.5, 0.5, index // 2 * 1.5), color=color)
    across = 50 if count <= 10_000 else 125
    scene.duplicate("*", grid=(across, 1, count // 4 // across), spacing=(3, 0, 3))
    return scene


def dense_mesh():
    scene, mesh = SceneGraph(), primitive_mesh("torus", (1, 0.25, 1), 1000)
    with scene.transaction():
        scene.ledger.store.put([Node(1, "scan", "mesh", position=(0, 0.5, 0), dimensions=(4, 1, 4), mesh=mesh)])
    return scene


def peak_megabytes(job):
    """Of numpy's arrays, which are nearly all of it."""
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def run(quick):
    def job(scene, **options):
        return lambda: for_reply(scene.render(**options).image)

    room = furnished_room()
    jobs = {
        "a furnished room": (job(room), 0.4),
        "the room from inside": (job(room, eye=(2.2, 1.6, 2.2), look_at=(-1, 0.6, -1)), None),
        "the room as a sheet, with labels": (job(room, view="sheet", labels=True), None),
        "10,000 objects": (job(yard(10_000)), 1),
    }
    if not quick:
        jobs["100,000 objects"] = (job(yard(100_000)), 2)
        jobs["a mesh of 1,000,000 triangles"] = (job(dense_mesh()), None)
    seconds = interleaved({what: draw for what, (draw, _) in jobs.items()}, 3 if quick else 5)
    rows = [
        at_most(f"a picture of {what}", seconds[what], "s", limit)
        if limit
        else Row(f"a picture of {what}", seconds[what], "s")
        for what, (_, limit) in jobs.items()
    ]
    rows.append(Row("memory for the room's picture", peak_megabytes(job(room)), "MB"))
    if not quick:
        rows.append(Row("the same at 2048 × 2048", peak_megabytes(job(room, width=2048, height=2048)), "MB"))
    return rows


if __name__ == "__main__":
    print_rows(run("--quick" in sys.argv))
