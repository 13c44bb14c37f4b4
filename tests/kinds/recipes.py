"""Kinds that several test files define."""


def step(tool, **arguments):
    return {"tool": tool, "arguments": arguments}


PLATE = {
    "name": "plate",
    "description": "A plate with a row of holes.",
    "units": "mm",
    "parameters": {"width": {"default": 60, "min": 20, "max": 300}, "depth": 40, "height": 5, "holes": 2, "bore": 5},
    "steps": [
        step("add_primitive", name="plate", y="=height/2", dimensions=["=width", "=height", "=depth"]),
        step("add_primitive", name="hole", primitive="cylinder", x="=10 - width/2", dimensions=["=bore", 50, "=bore"])
        | {"if": "=holes > 0"},
        step("duplicate_object", name="hole", count="=holes - 1", offset=["=(width - 20) / (holes - 1)", 0, 0])
        | {"if": "=holes > 1"},
        step("combine_objects", operation="subtract", names=["plate", "hole*"], name="body") | {"if": "=holes"},
    ],
}

BENCH = {
    "name": "bench",
    "parameters": {"width": 1.2, "height": 0.45, "slats": 3},
    "steps": [
        step("add_primitive", name="slat_1", y="=height - 0.02", dimensions=["=width", 0.04, 0.1], color="tan"),
        step("duplicate_object", name="slat_1", count="=slats - 1", offset=[0, 0, 0.1]),
        step(
            "add_primitive",
            name="left",
            position=["=0.05 - width/2", "=height/2 - 0.02", "=(slats - 1) * 0.05"],
            dimensions=[0.04, "=height - 0.04", "=slats * 0.1"],
            color="black",
        ),
        step("duplicate_object", name="left", mirror="x"),
    ],
}


def parts(tools, name):
    return {part.name: part for part in tools.scene.query(where={"under": name}, parts=True)}
