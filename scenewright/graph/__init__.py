"""SceneGraph, the typed face of the library. Each method is a few lines over the layers below."""

from importlib import import_module

from scenewright.core.store import Store
from scenewright.graph.buildings import BuildingMethods
from scenewright.graph.files import FileMethods
from scenewright.graph.history import HistoryMethods
from scenewright.graph.kinds import KindMethods
from scenewright.graph.layout import LayoutMethods
from scenewright.graph.materials import MaterialMethods
from scenewright.graph.objects import ObjectMethods
from scenewright.graph.pictures import PictureMethods
from scenewright.graph.space import SpaceMethods
from scenewright.graph.tables import TableMethods
from scenewright.graph.usage import UsageMethods
from scenewright.kinds.registry import KindRegistry
from scenewright.spatial.sides import walls_called

Store.also_called = walls_called

# Kinds lie below the skills that offer them and the tools that run their steps, so the three are joined here.
KindRegistry.bundled = lambda fresh: import_module("scenewright.skills.library").bundled_kinds()
KindRegistry.run_steps = lambda *arguments: import_module("scenewright.tools.steps").run_steps(*arguments)


class SceneGraph(
    ObjectMethods,
    MaterialMethods,
    BuildingMethods,
    KindMethods,
    HistoryMethods,
    SpaceMethods,
    UsageMethods,
    LayoutMethods,
    FileMethods,
    TableMethods,
    PictureMethods,
):
    """A 3D scene. X is right, Y up and Z toward the viewer, in metres and degrees.

    It is safe to use from several threads, and from several processes on one file. A mistake raises SceneError and
    changes nothing.
    """
