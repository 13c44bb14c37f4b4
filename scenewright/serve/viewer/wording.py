"""What a commit did, in a few words for a person. Its summary was written for a model."""

import math
import re
from collections import defaultdict

from scenewright.components import Label, Recipe
from scenewright.core.change import Change, NodeChange, of_nodes
from scenewright.core.errors import counted
from scenewright.core.node import Node
from scenewright.core.store import Store
from scenewright.geometry import transform
from scenewright.spatial.lengths import length_text

_MOST_NAMED = 3
_MOST_PHRASES = 3

_Phrase = tuple[str, str]
"""A verb, and what follows the name."""


def in_words(store: Store, change: Change, summary: str) -> str:
    """Such as "Moved sofa by 0.5 m". If `summary` opens with one object, what followed from that is left out."""
    edits = of_nodes(change)
    phrases: dict[str, _Phrase] = {}
    for before, after in sorted(edits.values(), key=lambda pair: any(node and node.part for node in pair)):
        node = owner = after or before
        assert node is not None and owner is not None
        while owner.part and owner.parent is not None:
            was, now = edits.get(owner.parent) or (None, store.nodes.get(owner.parent))
            if (above := now or was) is None:
                break
            owner = above
        phrase = _phrase(store, edits, before, after)
        phrases.setdefault(owner.name, phrase if owner is node or phrase[0] == "painted" else ("changed", ""))
    subject = re.match(r"(?:Transformed|Added \w+|Updated|Placed) '([^']+)'", summary)
    if subject and subject[1] in phrases:
        phrases = {subject[1]: phrases[subject[1]]}
    names: dict[_Phrase, list[str]] = defaultdict(list)
    for name, phrase in phrases.items():
        names[phrase].append(name)
    if len(names) > _MOST_PHRASES:
        names = defaultdict(list)
        for name, (verb, _) in phrases.items():
            names[verb, ""].append(name)
    text = "; ".join(f"{verb} {_listed(each)}{rest}" for (verb, rest), each in names.items())
    return text[:1].upper() + text[1:] if text else first_sentence(summary)


def first_sentence(summary: str) -> str:
    return re.sub(r" \(node_\d+\)", "", summary).partition(". ")[0].removesuffix(".")


def _listed(names: list[str]) -> str:
    if len(names) <= _MOST_NAMED:
        return ", ".join(names)
    return f"{names[0]} and {counted(len(names) - 1, 'other')}"


def _place(store: Store, edits: NodeChange, node: Node, side: int) -> transform.Vec3:
    """In the world, before the edits (`side` 0) or after. A room's middle moves with its wall, by half as much."""
    matrix, seen = transform.compose(node.position, node.rotation, node.scale), set()
    parent = node.parent
    while parent is not None and parent not in seen:  # Regrouped since, old and new parents could make a circle.
        seen.add(parent)
        if (above := edits[parent][side] if parent in edits else store.nodes.get(parent)) is None:
            break
        matrix = transform.multiply(transform.compose(above.position, above.rotation, above.scale), matrix)
        parent = above.parent
    return transform.origin(matrix)


def _phrase(store: Store, edits: NodeChange, before: Node | None, after: Node | None) -> _Phrase:
    if before is None or after is None:
        return ("added" if after else "deleted"), ""
    old, new = (recipe.parameters if (recipe := node.get(Recipe)) else {} for node in (before, after))
    if before.name != after.name:
        return f"renamed {before.name} to", ""
    if before.parent != after.parent:
        return "regrouped", ""
    if keys := [key for key in new if old.get(key) != new[key]]:
        values = (f"{key} {new[key]}" if len(str(new[key])) < 20 else key for key in keys[:_MOST_NAMED])
        return "changed", f": {', '.join(values)}"
    if (before.dimensions, before.scale) != (after.dimensions, after.scale):
        return "resized", ""
    distance = math.dist(_place(store, edits, before, 0), _place(store, edits, after, 1))
    is_turned = before.rotation != after.rotation
    if distance > 1e-9 and before.position != after.position:
        return ("moved and turned", "") if is_turned else ("moved", f" by {length_text(distance, 4)}")
    verbs = {
        "turned": is_turned,
        "painted": before.material != after.material,
        "showed" if after.visible else "hid": before.visible != after.visible,
        "locked" if after.locked else "unlocked": before.locked != after.locked,
        "labelled": before.get(Label) != after.get(Label),
        "tagged": before.tags != after.tags,
        "changed the properties of": before.properties != after.properties,
    }
    return next((verb for verb, applies in verbs.items() if applies), "changed"), ""
