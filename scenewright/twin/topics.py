"""Topic templates such as `plant/{name}/state`: what to subscribe to, what a topic says, and where a command goes."""

import re
from collections.abc import Iterable

from scenewright.core.errors import SceneError, shown
from scenewright.core.limits import MAX_NAME_LENGTH

_PLACEHOLDER = re.compile(r"\{(name|field)\}")


def is_level(text: str) -> bool:
    """Whether `text` stays one plain level of a topic. A leading $ would reach the broker's own topics."""
    return 0 < len(text) <= MAX_NAME_LENGTH and text.isprintable() and text[0] != "$" and set("/+#").isdisjoint(text)


class Topic:
    def __init__(self, template: object) -> None:
        if not isinstance(template, str) or not template.strip() or not template.isprintable():
            raise SceneError(f'must be a topic such as "plant/{{name}}/state", not {shown(template)}')
        self.template = template
        self.placeholders: list[str] = _PLACEHOLDER.findall(template)
        self.has_wildcards = "+" in template or "#" in template
        levels = template.split("/")
        if not set("{}").isdisjoint(_PLACEHOLDER.sub("", template)):
            raise SceneError(f"may hold only the placeholders {{name}} and {{field}}, not {shown(template)}")
        if len(set(self.placeholders)) < len(self.placeholders) or any(level.count("{") > 1 for level in levels):
            raise SceneError("may hold {name} and {field} once each, in different levels")
        if any(level not in ("+", "#") and ("+" in level or "#" in level) for level in levels) or "#" in levels[:-1]:
            raise SceneError("may hold + only as a whole level, and # only as the whole last level")
        self.filter = "/".join("+" if "{" in level else level for level in levels)
        """The subscription that covers it."""
        pattern = "/".join(map(_level_pattern, levels))
        self._match = re.compile(pattern.replace("/(?:.*)", "(?:/.*)?"), re.DOTALL).fullmatch

    def read(self, topic: str) -> dict[str, str] | None:
        """What stands in the placeholders, or None for a topic of another form."""
        match = self._match(topic)
        return match.groupdict() if match else None

    def fill(self, name: str, field: str) -> str:
        given = {"name": name, "field": field}
        for placeholder in self.placeholders:
            if not is_level(given[placeholder]):
                raise SceneError(
                    f"{shown(given[placeholder])} cannot stand in a topic: it must be 1 to {MAX_NAME_LENGTH} printable "
                    "characters without /, + or #, and not begin with $.",
                    "not_allowed",
                )
        return _PLACEHOLDER.sub(lambda match: given[match[1]], self.template)


def subscriptions(topics: Iterable[Topic]) -> list[str]:
    """Filters for all of these, without any that another covers: a broker sends a message once for each that fits."""
    filters = {topic.filter for topic in topics}

    def covers(wide: str, narrow: str) -> bool:
        if narrow.endswith("#") or narrow.startswith("$") != wide.startswith("$"):
            return False
        return Topic(wide).read(narrow) is not None

    return sorted(narrow for narrow in filters if not any(covers(wide, narrow) for wide in filters - {narrow}))


def _level_pattern(level: str) -> str:
    if level in ("+", "#"):
        return "[^/]*" if level == "+" else "(?:.*)"
    before, *rest = _PLACEHOLDER.split(level)
    return re.escape(before) + (f"(?P<{rest[0]}>[^/]+){re.escape(rest[1])}" if rest else "")
