import ezdxf
import pytest


@pytest.fixture
def room(tools):
    """5 × 4 m about the origin, with a door in the front wall and a window in the back."""
    openings = [{"kind": "door", "offset": 1}, {"kind": "window", "offset": -1}]
    tools.call("add_room", name="study", width=5, depth=4, openings=openings)
    return tools


@pytest.fixture
def dxf(tools):
    """Exports the scene, and returns the model space of a file that passed ezdxf's audit."""

    def export(**arguments):
        document = ezdxf.readfile(tools.call("export_scene", path="plan.dxf", **arguments)["path"])
        audit = document.audit()
        assert not audit.errors
        assert not audit.fixes
        return document.modelspace()

    return export
