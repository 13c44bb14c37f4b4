"""Every kind that a scene can use, and the cache of what they build."""

import copy
import hashlib
import itertools
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, ClassVar

import orjson

from scenewright.core import names
from scenewright.core.errors import SceneError, shown
from scenewright.core.record import copied
from scenewright.core.store import Store
from scenewright.geometry.units import METRES
from scenewright.kinds import search
from scenewright.kinds.definitions import kind_of
from scenewright.kinds.kind import Kind, Step
from scenewright.kinds.limits import MAX_NESTED_STEPS, MAX_NESTING
from scenewright.kinds.parameters import Values
from scenewright.kinds.shapes import SHAPE_KINDS
from scenewright.kinds.template import Template
from scenewright.spatial.lengths import counted_in

Offered = Callable[[bool], Mapping[str, Kind]]
"""Gives the kinds of skill packages, by name. With true, it first looks whether any package has changed."""

_TEMPLATES_KEPT = 128

_defined_kind = lru_cache(maxsize=256)(kind_of)


class KindRegistry:
    """A name means the scene's own kind, or else a package's, or else a built-in shape.

    Packages and tools lie in higher layers, so `graph/__init__.py` supplies the two class attributes.
    """

    bundled: ClassVar[Offered]
    run_steps: ClassVar[Callable[["KindRegistry", Store, Sequence[Step]], Store]]

    def __init__(self, read_file: Callable[[str], bytes]) -> None:
        self.offered: Offered = KindRegistry.bundled
        self.unit = 1.0
        """Metres in one unit of the scene that it serves, which is other than 1 only while a recipe's steps run."""
        self.within: tuple[str, ...] = ()
        """The kinds whose steps are running, outermost first."""
        self._read_file = read_file
        self._steps_run = itertools.count()
        self._templates: OrderedDict[object, Template] = OrderedDict()
        self._lock = threading.RLock()

    def get(self, store: Store, name: str, fresh: bool = False) -> Kind | None:
        if (definition := store.definitions.get(name)) is None:
            return self.offered(fresh).get(name) or SHAPE_KINDS.get(name)
        try:
            return _defined_kind(definition)
        except SceneError as error:
            raise of_kind(name, error) from None

    def require(self, store: Store, name: object) -> Kind:
        key = names.lookup_key(name, "kind")
        if kind := self.get(store, key) or self.get(store, key, fresh=True):
            return kind
        nearest = search.nearest(self.all(store), key)
        hint = f" Did you mean {' or '.join(map(repr, nearest))}?" if nearest else ""
        advice = "list_kinds shows them all, and define_kind makes a new one."
        raise SceneError(f"No kind is named {shown(name)}.{hint} {advice}", "not_found")

    def all(self, store: Store) -> list[Kind]:
        """The scene's own first. One that a hand edit has broken is listed with what is wrong."""
        defined = {}
        for name in store.definitions:
            try:
                defined[name] = self.require(store, name)
            except SceneError as error:
                defined[name] = Kind(name, str(error), {}, lambda parameters, run: ())
        offered = self.offered(True)
        return list({**defined, **offered, **SHAPE_KINDS, **offered, **defined}.values())

    def contained(self, store: Store, kind: Kind) -> list[Kind]:
        """The kinds that its steps add, at any depth."""
        depths: dict[Kind, int] = {}

        def depth_below(outer: Kind, path: tuple[str, ...]) -> int:
            if outer.name in path:
                route = " > ".join((*path, outer.name))
                raise SceneError(f"it contains itself, by add_object steps: {route}.", "cycle")
            if outer not in depths and len(path) <= MAX_NESTING:
                inner = (self.require(store, name) for name in outer.contains)
                depths[outer] = 1 + max((depth_below(one, (*path, outer.name)) for one in inner), default=0)
            return depths.get(outer, 1)

        if kind.contains and depth_below(kind, ()) > MAX_NESTING:
            raise SceneError(f"kinds may lie at most {MAX_NESTING} deep within one another.", "limit_exceeded")
        return [one for one in depths if one is not kind]

    def template(self, store: Store, kind: Kind, parameters: Values) -> Template:
        """The parts for all of a kind's `parameters`. Equal calls give one template, so equal objects share meshes."""
        files: dict[str, Any] = {
            key: self._read_file(parameters[key])
            for key, parameter in kind.parameters.items()
            if parameter.names_file(parameters[key])
        }
        digests = [hashlib.sha256(data).digest() for data in files.values()]
        key = (kind, self.unit, orjson.dumps(parameters), *digests, *self.contained(store, kind))
        with self._lock:
            if key in self._templates:
                self._templates.move_to_end(key)
                return self._templates[key]
        with counted_in(METRES[kind.units]):
            nodes = kind.build(copied(dict(parameters)) | files, partial(self._run, store, kind))
        template = Template.of(nodes, METRES[kind.units] / self.unit)
        with self._lock:
            self._templates[key] = template
            if len(self._templates) > _TEMPLATES_KEPT:
                self._templates.popitem(last=False)
        return template

    def _run(self, store: Store, kind: Kind, steps: Sequence[Step]) -> Store:
        inner = copy.copy(self)
        inner.unit, inner.within = METRES[kind.units], (*self.within, kind.name)
        if not self.within:
            inner._steps_run = itertools.count()
        if any(next(inner._steps_run) >= MAX_NESTED_STEPS for _ in steps):
            message = f"with the kinds that it contains, it runs over {MAX_NESTED_STEPS:,} steps."
            raise SceneError(message, "limit_exceeded")
        return KindRegistry.run_steps(inner, store, steps)


def of_kind(name: str, error: SceneError) -> SceneError:
    """`error`, saying which kind it is about."""
    joint = "," if "failed_step" in error.details else ":"
    return SceneError(f"Kind {name!r}{joint} {error}", error.code, **error.details | {"kind": name})
