"""Methods that work each answer out once."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

_Method = TypeVar("_Method", bound=Callable[..., Any])


def remembered(method: _Method) -> _Method:
    """Keeps answers on the instance, so they go when it does. functools.cache would hold on to a whole file's bytes."""

    @wraps(method)
    def recall(self: Any, *arguments: Any) -> Any:
        answers = vars(self).setdefault("_answers", {})
        key = (method, arguments)
        if key not in answers:
            answers[key] = method(self, *arguments)
        return answers[key]

    return cast(_Method, recall)
