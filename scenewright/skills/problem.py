"""What is wrong with a package, and where."""

from pathlib import Path
from typing import Any, NamedTuple


class Place(NamedTuple):
    file: Path
    line: int = 1


class Problem(Exception):
    def __init__(self, place: Place, message: str) -> None:
        super().__init__(f"{place.file}:{place.line}: {message}")
        self.place = place
        self.message = message

    def to_dict(self) -> dict[str, Any]:
        return {"file": str(self.place.file), "line": self.place.line, "message": self.message}
