"""Rooms to try things in."""


def bedroom(tools, width=4.0, depth=4.0):
    """A door in the front wall, toward the right, and a window in the left wall."""
    openings = [{"kind": "door", "wall": "front", "offset": width / 2 - 0.7}, {"kind": "window", "wall": "left"}]
    tools.call("add_room", name="room", width=width, depth=depth, openings=openings)


def two_rooms(tools):
    """`hall` has the entrance, and a door at x = 2 into `study`, which has no other."""
    entrance, door = {"kind": "door", "wall": "front"}, {"kind": "door", "wall": "right"}
    tools.call("add_room", name="hall", width=4, depth=4, openings=[entrance, door])
    doorway = {"kind": "doorway", "wall": "left"}
    tools.call("add_room", name="study", width=4, depth=4, position=[4.24, 0, 0], openings=[doorway])


def put(tools, kind, x, z, turn=0, name=None, y=0, sizes=(), **parameters):
    parameters.update(sizes)
    return tools.call(
        "add_object", kind=kind, name=name or kind, position=[x, y, z], rotation=[0, turn, 0], parameters=parameters
    )


def block(tools, name, x, z, size, y=0, primitive="cube", **more):
    """Standing at height `y`."""
    position = [x, y + size[1] / 2, z]
    return tools.call("add_primitive", name=name, primitive=primitive, position=position, dimensions=size, **more)


def told(data):
    return [(advice["kind"], *advice["objects"]) for advice in data.get("advice", ())]


def advice(tools, **arguments):
    return told(tools.call("check_scene", **arguments))


def run(tools, fix):
    return tools.call(fix["tool"], **fix["arguments"])
