"""What a plan says, whatever its scale: its title, and the words for each object."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scenewright.components import Label, Recipe
from scenewright.core import names
from scenewright.core.node import Node
from scenewright.core.record import property_keys
from scenewright.core.store import Store
from scenewright.drawing.dimensions import Side, sides_of
from scenewright.drawing.level import Sort
from scenewright.drawing.plan import Plan
from scenewright.drawing.trip import Trip
from scenewright.query.labels import label_or_name, label_texts

_DESIGNATIONS = ("designation", "description")
_ID = re.compile(r"[a-z]{0,4}_?\d++(_?[a-z]{0,4}\d++)*(_?[a-z])?")
"""Such as `m_07` and `p101_a`, but not `b1_bed`."""
_SCENERY = frozenset({"tree", "rock"})


@dataclass(frozen=True)
class Notes:
    """What is written on a plan, beside the names of its rooms and zones."""

    texts: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The rows of text, by the id of an object."""
    hints: bool = True
    """Whether a mere box has its kind or name written in it, where that fits."""
    sides: Sequence[Side] = ()
    measures_inside: bool = False
    """Whether the doors between rooms, and the places of machines, are dimensioned."""
    trip: Trip | None = None


def notes_for(
    plan: Plan, labels: bool, label_by: str | None, measure_openings: bool = True, trip: Trip | None = None
) -> Notes:
    """A label shows unasked, but for that of a tree or a rock. Walls, floors and openings show no bare names."""
    store, texts = plan.level.store, {}
    if label_by is not None:
        texts = _by_keys(store, [*(one.id for one in plan.figures), *(room.id for room, _ in plan.rooms)], label_by)
    else:
        for figure in plan.figures:
            node = store.nodes[figure.id]
            if labels and figure.sort in (Sort.THING, Sort.STAIRS):
                texts[node.id] = _id_and_designation(node)
            elif (label := node.get(Label)) and not ((made := node.get(Recipe)) and made.kind in _SCENERY):
                texts[node.id] = [label.text]
    return Notes(
        texts, label_by is None, sides_of(plan, measure_openings), measure_openings and not plan.is_of_a_site, trip
    )


def _by_keys(store: Store, ids: list[int], label_by: str) -> dict[int, list[str]]:
    """A row for each of the keys, which commas part unless one is in a property's own name."""
    is_one = "," not in label_by or label_by in property_keys(store)
    texts: dict[int, list[str]] = {}
    for key in [label_by] if is_one else filter(None, map(str.strip, label_by.split(","))):
        for each, text in label_texts(store, ids, key).items():
            texts.setdefault(each, []).append(text)
    return texts


def _id_and_designation(node: Node) -> list[str]:
    """A row of a table is named after its ID, and a property or the label keeps that as it was typed."""
    label, properties = label_or_name(node), node.properties
    typed = [str(value) for value in (*properties.values(), label) if type(value) in (str, int)]
    asset = next((text for text in typed if len(text) < 60 and names.normalise(text) == node.name), None)
    stem = names.split_number(node.name)[0]
    is_counted_off = stem in names.normalise(label).split("_") or ((made := node.get(Recipe)) and stem == made.kind)
    if asset is None and _ID.fullmatch(node.name[:20]) and not is_counted_off:
        asset = node.name
    if asset is None or names.normalise(label) == node.name:
        said = (value for key, value in properties.items() if key.lower() in _DESIGNATIONS and isinstance(value, str))
        return list(dict.fromkeys([label if node.get(Label) else asset or label, next(said, "")]))
    return [asset, label]


def title_of(plan: Plan) -> str:
    level = f", level {plan.level.number}" if len(plan.level.levels) > 1 else ""
    contours = f", {plan.contour_step:g} m contours" if plan.contour_step else ""
    return f"{'Site' if plan.is_of_a_site else 'Floor'} plan{level}{contours}"
