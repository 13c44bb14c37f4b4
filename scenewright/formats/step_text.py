"""The text format, ISO 10303-21, that STEP and IFC share."""

import re

from scenewright.core.errors import counted
from scenewright.formats.source import SourceFile

_QUOTED_OR_REMARK = re.compile(rb"'[^']*'|/\*.*?\*/", re.DOTALL)


def without_words(data: bytes) -> bytes:
    return _QUOTED_OR_REMARK.sub(b"", data)


def exchange_text(source: SourceFile, label: str) -> bytes:
    """The file from its first keyword on, once it is known to be whole."""
    start = source.data.find(b"ISO-10303-21", 0, 4096)
    if start < 0:
        raise source.damaged(f"it does not begin with ISO-10303-21, as {label} does")
    if b"END-ISO-10303-21" not in source.data:
        raise source.damaged("it is cut short")
    bare = without_words(source.data)
    if lost := len(set(re.findall(rb"#(\d+)", bare)) - set(re.findall(rb"#(\d+)\s*=", bare))):
        source.warn(
            f"{source.name} lacks {counted(lost, 'record')} that it refers to, so faces or parts may be missing."
        )
    return source.data[start:]
