"""A scene with fewer rights, for a script that may only read or whose call may be taken back."""

import copy
from typing import Any

from scenewright.core.errors import SceneError
from scenewright.graph import SceneGraph


def restricted(scene: SceneGraph, refusal: SceneError, may_edit: bool) -> SceneGraph:
    """The same scene, but one that answers with `refusal` when asked to write a file or, unless `may_edit`, to edit."""
    view: Any = copy.copy(scene)
    view.ledger = _Without(scene.ledger, {"save"} if may_edit else {"save", "transaction"}, refusal)
    view.workspace = _Without(scene.workspace, {"writable", "write"}, refusal)
    return view  # type: ignore[no-any-return]


class _Without:
    def __init__(self, whole: object, barred: set[str], refusal: SceneError) -> None:
        self._whole, self._barred, self._refusal = whole, barred, refusal

    def __getattr__(self, name: str) -> Any:
        if name in self._barred:
            raise self._refusal
        return getattr(self._whole, name)
