"""What a batch's later steps mean for its earlier ones. Its author wrote them all before seeing any result."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from scenewright.core import names
from scenewright.core.limits import MAX_NAME_LENGTH
from scenewright.core.store import Outlook, Store

_MOST_PATTERNS = 50


class Lookahead(Outlook):
    def __init__(self, store: Store, steps: Sequence[Mapping[str, Any]]) -> None:
        self._store = store
        self._claims: dict[str, str] = {}
        self._aliases: dict[str, str] = {}
        self._done = 0
        self._spelled: set[str] = set()
        # The first step that places each name. After that step the object is where its author wants it.
        self._placed_at: dict[str, int] = {}
        self._patterns_placed_at: dict[str, int] = {}
        for index, step in enumerate(steps):
            arguments = step.get("arguments", {})
            texts = (value for value in arguments.values() if isinstance(value, str) and len(value) <= MAX_NAME_LENGTH)
            self._spelled.update(names.normalise(text) for text in texts if text[-1:].isdigit())
            name = arguments.get("name")
            if step["tool"] != "place_object" or not arguments.get("relation") or arguments.get("where"):
                continue
            if isinstance(name, str) and len(name) <= MAX_NAME_LENGTH:
                if not names.is_pattern(name):
                    self._placed_at.setdefault(names.normalise(name), index)
                elif len(self._patterns_placed_at) < _MOST_PATTERNS:
                    self._patterns_placed_at.setdefault(name, index)

    @contextmanager
    def applied(self) -> Iterator[None]:
        outer, self._store.outlook = self._store.outlook, self
        try:
            yield
        finally:
            self._store.outlook = outer

    def meant_by(self, name: str) -> str:
        return self._aliases.get(name, name)

    def note_claim(self, wanted: str, given: str) -> None:
        self._claims[wanted] = given

    def step_done(self) -> None:
        """Where the step asked for a taken name, let later steps mean the new object by it.

        An author who spells out the numbered name did foresee it, and so means the older object by the plain one.
        """
        store = self._store
        claims = dict(self._claims)
        renumbered = next(((wanted, given) for wanted, given in claims.items() if wanted != given), None)
        if renumbered:  # What the step named after that object, such as a room's walls, was renumbered with it.
            plain, numbered = renumbered
            members = [name for name in claims if name.startswith(f"{numbered}_")]
            claims |= {plain + name.removeprefix(numbered): claims[name] for name in members}
        for wanted, given in claims.items():
            if given != wanted and given not in self._spelled and given in store.ids_by_name:
                self._aliases[wanted] = given
            else:
                self._aliases.pop(wanted, None)
        self._claims.clear()
        self._done += 1

    def __contains__(self, node_id: object) -> bool:
        store = self._store
        if not isinstance(node_id, int) or not (self._placed_at or self._patterns_placed_at):
            return False
        return any(self._is_placed_later(store.nodes[one].name) for one in (node_id, *store.ancestors(node_id)))

    def _is_placed_later(self, name: str) -> bool:
        aliases, stem = self._aliases, names.split_number(name)[0]
        spellings = [spelling for spelling in (name, stem) if aliases.get(spelling, spelling) == name]
        steps = [self._placed_at[spelling] for spelling in spellings if spelling in self._placed_at]
        steps += [index for pattern, index in self._patterns_placed_at.items() if names.matcher(pattern)(name)]
        return min(steps, default=0) > self._done
