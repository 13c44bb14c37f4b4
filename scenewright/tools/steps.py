"""Runs a kind's steps through the ordinary tools, in a scene of their own."""

from collections.abc import Sequence
from functools import cache

from scenewright.core.store import Store
from scenewright.graph import SceneGraph
from scenewright.kinds.kind import Step
from scenewright.kinds.limits import MAX_PARTS
from scenewright.kinds.registry import KindRegistry
from scenewright.kinds.steps import TOOLS, step_failure
from scenewright.tools import builtin
from scenewright.tools.dispatcher import LOCAL, Dispatcher
from scenewright.tools.lookahead import Lookahead
from scenewright.tools.registry import ToolRegistry
from scenewright.tools.results import as_error


def run_steps(kinds: KindRegistry, outer: Store, steps: Sequence[Step]) -> Store:
    """That scene's unit is the kind's, so no tool needs to know which of its arguments are lengths."""
    scene = SceneGraph()
    scene.kinds = kinds
    store, dispatcher = scene.ledger.store, Dispatcher(scene, _step_tools())
    store.capacity, store.definitions = MAX_PARTS, outer.definitions
    lookahead = Lookahead(store, [vars(step) for step in steps])
    with scene.transaction(dry_run=True), lookahead.applied():  # A dry run spares the log.
        for step in steps:
            reply = dispatcher.step(step.tool, step.arguments, LOCAL)
            if not reply.ok:
                raise step_failure(step.number, step.tool, as_error(reply))
            lookahead.step_done()
        return store.copy()


@cache
def _step_tools() -> ToolRegistry:
    registry = ToolRegistry()
    registry.change(add=[tool for tool in (*builtin.CORE, *builtin.FURTHER) if tool.name in TOOLS])
    return registry
