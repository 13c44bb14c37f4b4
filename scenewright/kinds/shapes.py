"""The built-in shapes as kinds, which stand on their position and remember their size."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from scenewright.core import limits
from scenewright.core.node import Node
from scenewright.geometry.primitives import PROPORTIONS
from scenewright.geometry.units import SIDES
from scenewright.kinds.kind import Kind, Part, RunSteps
from scenewright.kinds.parameters import Parameter, Values
from scenewright.kinds.template import nodes_of_parts

_ALONG = {"width": "Along X.", "height": "Along Y.", "depth": "Along Z, toward its front."}
_SIDE = Parameter("length", min=limits.MIN_SIZE, max=limits.MAX_SIZE)


def size_parameters(size: Sequence[float]) -> dict[str, Parameter]:
    """`width`, `height` and `depth` with these defaults. A side of zero gets none."""
    return {
        side: replace(_SIDE, default=_SIDE.checked(length, side), description=_ALONG[side])
        for side, length in zip(SIDES, size, strict=True)
        if length
    }


def _build(primitive: str, parameters: Values, run: RunSteps) -> Sequence[Node]:
    size = [parameters.get(side, 0.0) for side in SIDES]
    return nodes_of_parts([Part("body", primitive, (0, size[1] / 2, 0), size)])


SHAPE_KINDS = {
    name: Kind(name, f"A plain {name}.", size_parameters(size), partial(_build, name), origin="shapes")
    for name, size in PROPORTIONS.items()
}
