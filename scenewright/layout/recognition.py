"""Which sort of piece an object is: by its kind, then by its name and tags, and failing those by its shape."""

import re
from collections.abc import Iterable

from scenewright.components import Label
from scenewright.core import names
from scenewright.core.node import Node
from scenewright.geometry.transform import Vec3
from scenewright.geometry.units import SIDES
from scenewright.kinds.kind import Kind
from scenewright.layout.habits import HABITS, VARIANTS
from scenewright.spatial import bodies, roles

_LETTERS = re.compile(r"[^\W\d_]+")
_TYPE = re.compile(r"(?<![a-z])(type?|category|class)(?![a-z])|类型|类别")


class Recogniser:
    def __init__(self, kinds: Iterable[Kind]) -> None:
        known = [kind for kind in kinds if kind.name in HABITS]
        self._sorts = {names.normalise(word): kind.name for kind in known for word in kind.synonyms}
        self._sorts |= {word: sort for sort, habit in HABITS.items() for word in (sort, *habit.words)}

    def sort_of(self, node: Node, kind: Kind | None, size: Vec3) -> str:
        named = self._named(node.name)
        if kind and kind.name in HABITS:
            sort = named if named and HABITS[named].like == kind.name and named != "single_bed" else kind.name
        else:
            texts = (kind.name, *kind.synonyms) if kind else ()
            found = next(filter(None, (*map(self._named, (*node.tags, *texts)), named)), None)
            sort = found if found and _is_plausible(found, size) else _by_shape(node, kind, size)
        return sort

    def _named(self, text: str) -> str | None:
        """The last noun counts, so that a `desk_lamp` is a lamp."""
        words = _LETTERS.findall(names.normalise(text))
        for end in range(len(words), 0, -1):
            for start in range(max(end - 3, 0), end):
                phrase = "_".join(words[start:end])
                if sort := self._sorts.get(phrase) or self._sorts.get(phrase.removesuffix("s")):
                    return sort
        unspaced = [word for word in self._sorts if not word.isascii() and word in text]
        return (
            self._sorts[max(unspaced, key=lambda word: (text.rfind(word) + len(word), len(word)))] if unspaced else None
        )


def type_names(node: Node, kind: Kind | None) -> tuple[str, ...]:
    stated = next((str(value) for key, value in node.properties.items() if _TYPE.search(key.lower())), "")
    label = node.get(Label)
    stems = (" ".join(_LETTERS.findall(text.lower())) for text in (label.text if label else "", node.name))
    return stated.lower(), next(stems), kind.name if kind else "", next(stems)


def variant_of(sort: str, size: Vec3) -> str:
    """Ask once its front is known, since that decides which side is its width."""
    for variant in VARIANTS:
        if variant.sort == sort and variant.least <= size[SIDES.index(variant.side)] <= variant.most:
            sort = variant.becomes
    return sort


def _is_plausible(sort: str, size: Vec3) -> bool:
    """A `toilet_roll` is no toilet, and a `screen` that is a metre deep hangs on no wall."""
    habit = HABITS[sort]
    if habit.stance == "flat":
        return size[1] <= 0.1
    if habit.stance == "hung":
        return min(size[0], size[2]) <= 0.6
    return max(size) > 0.35 or any(tie.way == "on" for tie in habit.ties)


def _by_shape(node: Node, kind: Kind | None, size: Vec3) -> str:
    width, height, depth = size
    if bodies.RUG in node.tags or (height <= 0.05 and min(width, depth) >= 0.45):
        return "rug"
    if bodies.HUNG in node.tags or (kind and kind.elevation) or (roles.is_panel(size) and height <= 1.3):
        return "picture"
    if max(size) <= 0.45:
        return "small_thing"
    if min(width, depth) >= 0.9:
        return "large_thing"
    return "tall_thing" if height >= 1.3 else "thing"
