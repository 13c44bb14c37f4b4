"""The problems that one edit caused, at a cost that follows the edit's neighbourhood."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

from scenewright import progress
from scenewright.core.change import Change, NodeChange, invert, of_nodes
from scenewright.core.node import Node
from scenewright.core.store import Store, differ_in_space
from scenewright.core.tree import Tree
from scenewright.core.world import World
from scenewright.geometry.bounds import Bounds, union
from scenewright.geometry.boxes import grown
from scenewright.geometry.tolerances import TOUCHING, fineness, is_grounded
from scenewright.spatial import bodies
from scenewright.spatial.check import pile_note
from scenewright.spatial.fixes import Finding, Fixer
from scenewright.spatial.survey import Problem, Survey

MOST_LISTED = 10
MOST_CHECKED = 5_000
_BUDGET = 4 * MOST_CHECKED


class Report(NamedTuple):
    listed: Sequence[Finding] = ()
    total: int = 0
    older: int = 0
    """How many problems the edited objects have that they had before."""
    partial: str = ""
    """Why not everything was checked."""


def report_on(store: Store, whole: Change) -> Report:
    """For a change that has just been applied. The store is left as it is."""
    change = of_nodes(whole)
    altered = [node_id for node_id, (before, after) in change.items() if _matters(before, after)]
    if not altered:
        return Report()
    survey = Survey(store, _BUDGET)
    carried = _with_descendants(store, altered)
    edited = _bodies_changed(survey, change, carried)
    found: set[Problem] = set()
    for body in edited[:MOST_CHECKED]:
        progress.stop_if_cancelled()
        found.update(survey.collisions(body), survey.lack_of_support(body))
    neighbours = sorted(
        (_left_behind(survey, change, carried) | _now_above(survey, edited[:MOST_CHECKED])) - set(edited)
    )
    for body in neighbours[:MOST_CHECKED]:
        progress.stop_if_cancelled()
        found.update(survey.lack_of_support(body))

    partial = ""
    if survey.exhausted or max(len(edited), len(neighbours)) > MOST_CHECKED:
        partial = "This edit is too large to check in full; check_scene covers it."
    elif survey.crowded:
        partial = pile_note(len(survey.crowded))
    subjects = set(edited)
    if all(before is None for before, _ in change.values()):  # What floats with a new object floated already.
        found = {problem for problem in found if problem.kind != "floating" or problem.ids[0] in subjects}
    if not found:
        return Report(partial=partial)
    older = _already_there(store, change, found)
    caused = sorted(found - older, key=lambda problem: problem.rank)
    fixer = Fixer(Survey(store, _BUDGET), subjects)
    remaining = sum(not subjects.isdisjoint(problem.ids) for problem in older)
    return Report([fixer.finding(problem) for problem in caused[:MOST_LISTED]], len(caused), remaining, partial)


def _matters(before: Node | None, after: Node | None) -> bool:
    return before is None or after is None or differ_in_space(before, after) or bodies.changes_role(before, after)


def _with_descendants(store: Store, ids: Iterable[int]) -> set[int]:
    found = set(ids)
    pending = list(found & store.children.keys())
    while pending:
        fresh = store.children.get(pending.pop(), set()) - found
        found |= fresh
        pending += fresh
    return found


def _bodies_changed(survey: Survey, change: NodeChange, carried: set[int]) -> list[int]:
    store = survey.store
    befores = (before for before, _ in change.values() if before and before.part and before.id in carried)
    present = (node_id for node_id in chain(carried, (part.parent for part in befores)) if node_id in store.nodes)
    return sorted({bodies.body_of(store, node_id) for node_id in present if node_id} & survey.index.boxes.keys())


class _EarlierNodes(dict[int, Node]):
    """The nodes as they were before a change, looked up on demand."""

    def __init__(self, store: Store, change: NodeChange) -> None:
        self._now, self._change = store.nodes, change

    def __missing__(self, node_id: int) -> Node:
        node = self._change[node_id][0] if node_id in self._change else self._now[node_id]
        assert node is not None
        return node


def _left_behind(survey: Survey, change: NodeChange, carried: set[int]) -> set[int]:
    """The bodies off the ground that were next to something before it moved or went. One past the most, if more."""
    existed = [node_id for node_id in carried if node_id not in change or change[node_id][0] is not None]
    if not existed:
        return set()
    earlier = Tree()
    earlier.nodes = _EarlierNodes(survey.store, change)
    world = World(earlier, survey.store.live)
    vacated: dict[int, list[Bounds]] = {}
    for node_id in sorted(existed):
        if earlier.nodes[node_id].has_shape:
            vacated.setdefault(bodies.body_of(earlier, node_id), []).append(world.shape_bounds(node_id))
            if len(vacated) > MOST_CHECKED:
                survey.budget = -1
                break
    boxes = filter(None, map(union, vacated.values()))
    found: set[int] = set()
    for box in boxes:
        nearby = survey.index.meeting(grown(box, TOUCHING))
        found.update(islice((body for body, bounds in nearby if not is_grounded(bounds)), MOST_CHECKED + 1))
        if len(found) > MOST_CHECKED:
            break
    return found


def _now_above(survey: Survey, edited: list[int]) -> set[int]:
    """The bodies that may have come to rest on these, and badly."""
    boxes = survey.index.boxes
    return {
        other
        for body in edited
        for other, box in survey.neighbours(body)
        if box[1] > max(boxes[body][1], 0) + TOUCHING * fineness(box) and body not in survey.crowded
    }


def _already_there(store: Store, change: NodeChange, problems: set[Problem]) -> set[Problem]:
    def existed(body: int) -> bool:
        return body not in change or change[body][0] is not None

    candidates = [problem for problem in problems if all(map(existed, problem.ids))]
    if not candidates:
        return set()
    store.apply(invert(change))
    try:
        earlier = Survey(store, _BUDGET)
        return {problem for problem in sorted(candidates) if earlier.has(problem)}
    finally:
        store.apply(change)
