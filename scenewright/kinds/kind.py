"""A kind, and the parts that its builder returns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from scenewright.core.component import Component
from scenewright.core.errors import SceneError
from scenewright.core.material import DEFAULT_MATERIAL, Material
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.transform import ZERO
from scenewright.kinds.parameters import Parameter, Values


@dataclass(frozen=True)
class Part:
    """One shape of an object, placed relative to the object, or to the earlier part that `parent` names.

    A part without a name describes the object's own node, as a light needs. Parts that share a name are numbered.
    """

    name: str
    primitive: str = "cube"
    position: Sequence[float] = ZERO
    dimensions: Sequence[float] | None = None
    rotation: Sequence[float] = ZERO
    color: str | None = None
    material: Material = DEFAULT_MATERIAL
    role: str = ""
    """What set_material can aim at. Parts without one are `main` if they look like the largest, and else `detail`."""
    mesh: Mesh | None = None
    outline: Sequence[Sequence[float]] | None = None
    profile: Sequence[Sequence[float]] | None = None
    tags: Sequence[str] = ()
    components: Sequence[Component] = ()
    parent: str | None = None
    separate: bool = False
    """An object of its own below this one, as a wall is below a building."""
    named: bool = False
    """Whether `name` is its whole name in the scene, without the object's in front."""


@contextmanager
def refusing() -> Iterator[None]:
    """In a builder: the ValueError of a geometry function is the caller's mistake, and not a fault of the script."""
    try:
        yield
    except SceneError:
        raise
    except ValueError as error:
        raise SceneError(f"{error}.") from None


@dataclass(frozen=True)
class Step:
    """One call in a recipe, with its expressions worked out."""

    number: int
    tool: str
    arguments: dict[str, Any]


RunSteps = Callable[[Sequence[Step]], Store]
"""Runs steps in a scene of their own, and returns that."""

Builder = Callable[[Values, RunSteps], Sequence[Node]]
"""From all parameters to nodes in the kind's units: the object's own first, and parents before their children."""


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    description: str
    parameters: Mapping[str, Parameter]
    build: Builder
    """Must depend on nothing but the parameters, since its results are cached and shared."""
    units: str = "m"
    origin: str = "scene"
    """The package that offers it, or `scene`."""
    topics: tuple[str, ...] = ()
    """That package's tags, by which it is found too."""
    contains: tuple[str, ...] = ()
    """The kinds that its steps add."""
    synonyms: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    """Given to each new object."""
    main: tuple[str, ...] = ()
    """What people call its main parts, such as `bedding`. set_material takes these words for the role `main`."""
    access: Mapping[str, float] = field(default_factory=dict)
    """Metres of free floor that it needs at its `front`, `back`, `left` and `right`."""
    elevation: float = 0.0
    """The usual height of its underside above the floor, for something that hangs on a wall."""
    follow: Callable[..., object] | None = None
    """Called as `follow(maker, change)` after each edit of a scene that has objects of this kind, to keep them true."""
