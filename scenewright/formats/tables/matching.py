"""Which object each row stands for, and the name that it is to have."""

from collections.abc import Callable
from dataclasses import dataclass

from scenewright.core import names
from scenewright.core.errors import SceneError, listed, shown
from scenewright.core.store import Store
from scenewright.formats.tables.cells import spell_value
from scenewright.formats.tables.table import Row, Table
from scenewright.formats.tables.titles import folded


@dataclass(slots=True, eq=False)
class Match:
    row: Row
    name: str
    """As the table calls it."""
    id: int | None
    """None until a new object has been given one."""
    is_new: bool
    given_name: str = ""
    """`name`, with a number if another object has that."""


def match_rows(store: Store, table: Table) -> list[Match]:
    _use_known_spellings(store, table)
    find = _finder(store, table)
    matches = []
    first_row: dict[int | str, int] = {}
    for row in table.rows:
        try:
            name = row.fields.get("name") or names.lookup_key(row.key)
            node_id = find(row, name)
            for identity in (row.key,) if node_id is None else (row.key, node_id):
                if first_row.setdefault(identity, row.number) != row.number:
                    message = f"{shown(row.key)} means the same object as row {first_row[identity]}."
                    raise SceneError(f"{message} Give each object one row.", "duplicate_key")
        except SceneError as error:
            raise table.refusal(row, error) from None
        matches.append(Match(row, name, node_id, node_id is None))
    return matches


def _use_known_spellings(store: Store, table: Table) -> None:
    """A column `Serial No` goes to the property `serial_no` that the scene has, and does not start a second one."""
    titles = set(table.properties)
    known = {key for node in store.nodes.values() for key in node.properties} if titles else set()
    spellings = {folded(key): key for key in sorted(known - titles)}
    for title in sorted(titles - known):
        if key := spellings.pop(folded(title), None):
            table.key_property = key if table.key_property == title else table.key_property
            table.properties[table.properties.index(title)] = key
            for row in table.rows:
                if title in row.properties:
                    row.properties[key] = row.properties.pop(title)


def _finder(store: Store, table: Table) -> Callable[[Row, str], int | None]:
    key = table.key_property
    holders: dict[str, list[int]] = {}
    for node in store.nodes.values():
        if key and key in node.properties:
            holders.setdefault(spell_value(node.properties[key]), []).append(node.id)
    keyed = {holders[row.key][0] for row in table.rows if row.key in holders}
    claimed: set[int] = set()

    def find(row: Row, name: str) -> int | None:
        if found := holders.get(row.key):
            if len(found) > 1:
                sharing = listed([store.nodes[node_id].name for node_id in sorted(found)])
                raise SceneError(
                    f"{sharing} all have {key} {shown(row.key)}. Change it on all but one.", "duplicate_key"
                )
            return found[0]
        node = store.find(name)
        if node is None or key is None:
            return node.id if node else None
        # An object of that name which has no key yet is the one meant, and gets it.
        if key in node.properties or node.id in keyed or node.id in claimed:
            return None
        claimed.add(node.id)
        return node.id

    return find


def give_names(store: Store, table: Table, matches: list[Match]) -> list[Match]:
    """Settle every `given_name`, and return the matches whose name was taken. Objects may swap names."""
    naming = []
    for match in matches:
        present = "" if match.id is None else store.nodes[match.id].name
        renames = table.key_property and "name" in match.row.fields and names.parse_id(match.name) != match.id
        if present and (present == match.name or not renames):
            match.given_name = present
            continue
        try:
            names.new_name(match.name or match.row.key)
        except SceneError as error:
            raise table.refusal(match.row, error, "name") from None
        naming.append(match)
    # A name that got its number in an earlier import keeps it.
    for match in naming:
        present = "" if match.id is None else store.nodes[match.id].name
        if match.name in store.ids_by_name and names.split_number(present)[0] == match.name:
            match.given_name = present
    leaving = {match.id for match in naming if not match.given_name}
    taken = {name for name, node_id in store.ids_by_name.items() if node_id not in leaving} if naming else set()
    displaced = []
    for match in naming:
        if not match.given_name and match.name in taken:
            displaced.append(match)
        elif not match.given_name:
            match.given_name = match.name
            taken.add(match.name)
    last_number: dict[str, int] = {}
    for match in displaced:
        match.given_name = first_free(match.name, taken.__contains__, last_number)
        taken.add(match.given_name)
    return displaced


def first_free(name: str, is_taken: Callable[[str], bool], last_number: dict[str, int]) -> str:
    """`name`, or the first free of `name_2`, `name_3`. `last_number` remembers how far each name has counted."""
    free = name
    while is_taken(free):
        last_number[name] = last_number.get(name, 1) + 1
        free = names.numbered(name, last_number[name])
    return free
