"""Painting objects by a property, or by their problems, and the legend that says what the colours mean."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson

from scenewright.core.color import from_srgb, to_srgb
from scenewright.core.material import Material
from scenewright.core.record import property_reader
from scenewright.core.store import Store
from scenewright.kinds.registry import KindRegistry
from scenewright.query.labels import missing_property
from scenewright.render.shapes import Shapes
from scenewright.spatial.check import find_problems
from scenewright.spatial.rooms import rooms_of
from scenewright.usage.review import review_scene

NEUTRAL = "#d4d6da"
PROBLEM_COLORS = {
    "overlap": "#e02d2d",
    "blocked": "#a346d1",
    "floating": "#f5a50a",
    "unstable": "#2585e0",
    "unreachable": "#7a4a2b",
    "narrow": "#17b8c4",
    "no_access": "#e86fb5",
    "covers_window": "#3aa655",
    "outside": "#a8a81e",
}
"""An object with several problems, or pieces of advice, takes the colour of the first."""

_CATEGORIES = ("#2f7ed8", "#f28e2b", "#3aa655", "#e03b3b", "#9a5fd0", "#17b8c4", "#e8cb2a", "#e86fb5", "#8a5a3c")
_OTHER = "#5d6470"
_STOPS = np.array([to_srgb(color) for color in ("#2c55b8", "#2fa7c9", "#7ccb6b", "#f5d33f", "#f08a2c", "#d12f2f")])
_LONGEST_VALUE = 60
_CHANNELS = [np.interp(np.linspace(0, len(_STOPS) - 1, 101), range(len(_STOPS)), one).tolist() for one in _STOPS.T]

RAMP = [from_srgb(color) for color in zip(*_CHANNELS, strict=True)]
"""From the least value to the greatest."""


@dataclass(frozen=True)
class Swatch:
    value: str
    color: str
    count: int


@dataclass(frozen=True)
class Legend:
    key: str
    swatches: list[Swatch]
    range: tuple[float, float] | None = None
    """The numbers at the ends of RAMP, if it is used."""


@dataclass(frozen=True)
class Coloring:
    colors: Mapping[int, str]
    """By the id of an object. The rest are NEUTRAL."""
    legend: Legend

    def materials(self, shapes: Shapes) -> list[Material]:
        """Plain paint, except that neutral glass stays clear."""
        paints = {color: Material(color, roughness=0.8) for color in {NEUTRAL, *self.colors.values()}}
        glass = Material(NEUTRAL, opacity=0.25, alpha_mode="blend")
        chosen = []
        for node, owner in zip(shapes.nodes, shapes.objects[shapes.owner].tolist(), strict=True):
            is_glass = node.material.alpha_mode == "blend" and node.material.opacity < 1 and owner not in self.colors
            chosen.append(glass if is_glass else paints[self.colors.get(owner, NEUTRAL)])
        return chosen


def coloring_by(store: Store, kinds: KindRegistry, objects: Sequence[int], key: str) -> Coloring:
    """`objects` are those that are drawn."""
    return _by_problems(store, kinds, objects) if key == "problems" else _by_property(store, objects, key)


def _by_problems(store: Store, registry: KindRegistry, objects: Sequence[int]) -> Coloring:
    drawn = set(objects)
    kinds: dict[str, set[int]] = {kind: set() for kind in PROBLEM_COLORS}
    for problem in find_problems(store).problems:
        kinds[problem.kind].update(drawn.intersection(problem.ids))
    rooms = rooms_of(store).by_id
    for advice in review_scene(store, registry).advice:
        # A room that is cut off shows in its floor. A wall that something faces has done no wrong.
        shown_by = [
            rooms[each].floor if each in rooms and advice.kind == "unreachable" else each for each in advice.ids
        ]
        kinds[advice.kind].update(
            each for each in shown_by if each and each in drawn and "wall" not in store.nodes[each].tags
        )
    colors = {each: color for kind, color in reversed(PROBLEM_COLORS.items()) for each in kinds[kind]}
    swatches = [Swatch(kind, color, len(kinds[kind])) for kind, color in PROBLEM_COLORS.items() if kinds[kind]]
    return Coloring(colors, Legend("problems", swatches + _rest("no problem", objects, colors)))


def _by_property(store: Store, objects: Sequence[int], key: str) -> Coloring:
    """Numbers get a ramp and anything else categories. An object without the property takes its nearest ancestor's."""
    read = property_reader(store, key)
    values = {}
    for node_id in objects:
        value, above = read(node_id), store.nodes[node_id].parent
        while value is None and above is not None:
            value, above = read(above), store.nodes[above].parent
        if value is not None:
            values[node_id] = value
    if not values:
        raise missing_property(store, key, "color_by", "problems")
    numbers = {node_id: value for node_id, value in values.items() if _is_number(value)}
    # A few readings of "n/a" among numbers should not cost the ramp.
    if 2 * len(numbers) <= len(values):
        numbers = {}
    colors, swatches = _categories({node_id: value for node_id, value in values.items() if node_id not in numbers})
    ends = None
    if numbers:
        if colors:  # The categories' colours would be taken for places on the ramp.
            colors, swatches = dict.fromkeys(colors, _OTHER), [Swatch("not a number", _OTHER, len(colors))]
        ends = low, high = min(numbers.values()), max(numbers.values())
        halves = np.array(list(numbers.values()), np.float64) / 2  # Halved, no difference can overflow.
        shares = (halves - low / 2) / (high / 2 - low / 2) if high / 2 > low / 2 else np.full_like(halves, 0.5)
        colors.update(zip(numbers, (RAMP[step] for step in np.rint(shares * 100).astype(int).tolist()), strict=True))
    return Coloring(colors, Legend(key, swatches + _rest("no value", objects, colors), ends))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _categories(values: Mapping[int, Any]) -> tuple[dict[int, str], list[Swatch]]:
    texts = {each: value if isinstance(value, str) else orjson.dumps(value).decode() for each, value in values.items()}
    counts = Counter(texts.values())
    # In order of name, so that a value keeps its colour while the counts change.
    palette = dict(zip(sorted(text for text, _ in counts.most_common(len(_CATEGORIES))), _CATEGORIES, strict=False))
    swatches = [Swatch(text[:_LONGEST_VALUE], color, counts[text]) for text, color in palette.items()]
    if others := len(texts) - sum(swatch.count for swatch in swatches):
        swatches.append(Swatch("other values", _OTHER, others))
    return {each: palette.get(text, _OTHER) for each, text in texts.items()}, swatches


def _rest(meaning: str, objects: Sequence[int], colors: Mapping[int, str]) -> list[Swatch]:
    count = sum(node_id not in colors for node_id in objects)
    return [Swatch(meaning, NEUTRAL, count)] if count else []
