"""What is written beside objects in pictures and plans."""

from collections.abc import Sequence

from scenewright.components import Label
from scenewright.core.errors import SceneError, did_you_mean, listed, shown
from scenewright.core.node import Node
from scenewright.core.record import property_keys, property_reader, record
from scenewright.core.store import Store

_LONGEST_KEY = 60


def label_or_name(node: Node) -> str:
    return label.text if (label := node.get(Label)) else node.name


def label_texts(store: Store, ids: Sequence[int], key: str | None = None) -> dict[int, str]:
    """Each object's label or name. With `key`, that property or record field, for those that have it."""
    if key is None:
        return {each: label_or_name(store.nodes[each]) for each in ids}
    read, texts = property_reader(store, key), {}
    for each in ids:
        value = read(each) if read(each) is not None else record(store, each).get(key)
        if value is not None:
            texts[each] = " ".join((f"{value:.10g}" if isinstance(value, float) else str(value)).split())
    if ids and not texts and key not in property_keys(store):
        raise missing_property(store, key, "label_by", "name")
    return texts


def missing_property(store: Store, key: str, argument: str, other: str) -> SceneError:
    """`other` is a value of the argument that needs no property."""
    keys = {each for node in store.nodes.values() for each in node.properties}
    keys.update(each for live in store.live.values() for each in live.state)
    known = [each[:_LONGEST_KEY] for each in sorted(keys - {key})]
    hint = did_you_mean(key, [*known[:5000], other])
    hint = hint or f" Send {other!r}{f' or one of {listed(known, 10)}' if known else ', or set properties first'}."
    return SceneError(f"{argument}: no object that is drawn has the property {shown(key)}.{hint}", "not_found")
