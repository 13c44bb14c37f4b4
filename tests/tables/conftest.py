import csv

import pytest

from scenewright.service import Service
from scenewright.settings import Settings
from tests.support import Tools


class Sheets(Tools):
    """Tools, with short ways to import a table and to read an inventory."""

    def save(self, content, name="rows.csv"):
        (self.service.settings.workspace / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def load(self, content, name="rows.csv", **arguments):
        return self.call("import_file", path=self.save(content, name), **arguments)

    def refuses(self, content, name="rows.csv", **arguments):
        return self.fails("import_file", path=self.save(content, name), **arguments)

    def record(self, name):
        return self.scene.get(name).to_dict()

    def records(self):
        return {found.name: found.to_dict() | {"id": None} for found in self.scene.query()}

    def inventory(self, **arguments):
        self.call("export_scene", path="inventory.csv", **arguments)
        return (self.service.settings.workspace / "inventory.csv").read_bytes()

    def inventory_rows(self, **arguments):
        return list(csv.DictReader(self.inventory(**arguments).decode("utf-8-sig").splitlines(keepends=True)))


def _sheets(folder):
    folder.mkdir()
    with Service(Settings.from_env({"SCENE_FILE": str(folder / "scene.json")})) as service:
        yield Sheets(service)


@pytest.fixture
def sheets(tmp_path):
    yield from _sheets(tmp_path / "first")


@pytest.fixture
def other(tmp_path):
    """A second, empty scene."""
    yield from _sheets(tmp_path / "second")


@pytest.fixture
def desk(sheets):
    """An object with parts in two colours, 2 m wide and 1 m tall, standing on the ground."""
    sheets.call("add_primitive", name="desk", y=0.95, dimensions=[2, 0.1, 1], color="brown", tags=["furniture"])
    for name, x in (("desk_left", -0.9), ("right", 0.9)):
        leg = {"x": x, "y": 0.45, "dimensions": [0.1, 0.9, 0.9], "color": "black"}
        sheets.call("add_primitive", name=name, parent="desk", part=True, **leg)
