"""A large table through import_file, into a saved scene: as new objects, as changes, unchanged, and back out."""

import csv
import tempfile
import time
from pathlib import Path

from benchmarks.harness import Row, at_most, print_rows
from scenewright.service import Service
from scenewright.settings import Settings, tune_collector

HEADER = ["name", "x", "y", "z", "width", "height", "depth", "color", "asset", "maker", "power_kw"]
COLORS = ["steelblue", "#cc8844", "gray", "red"]


def equipment(count: int, shift: float = 0.0) -> list[list[object]]:
    """Racks that stand in rows, clear of one another."""
    return [
        [
            *(f"Rack {n}", n % 250 * 1.5 + shift, 1, n // 250 * 2.5, 0.6, 2, 1.1, COLORS[n % 4]),
            *(f"{n:07}", f"maker {n % 30}", n % 977 / 8 + shift),
        ]
        for n in range(count)
    ]


def save(path: Path, rows: list[list[object]]) -> None:
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([HEADER, *rows])
        return
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [HEADER, *rows]:
        sheet.append(row)
    book.save(path)


def run(quick: bool) -> list[Row]:
    tune_collector()  # As the server does.
    count = 2_000 if quick else 50_000
    with tempfile.TemporaryDirectory() as folder:
        for name, shift in (("new.csv", 0.0), ("moved.csv", 0.25), ("moved.xlsx", 0.5)):
            save(Path(folder, name), equipment(count, shift))
        with Service(Settings.from_env({"SCENE_FILE": str(Path(folder, "scene.json"))})) as service:

            def seconds(tool: str, path: str, counted: str) -> float:
                started = time.perf_counter()
                reply = service.dispatcher.call(tool, {"path": path})
                elapsed = time.perf_counter() - started
                if reply.data.get(counted) != count:
                    raise RuntimeError(reply.message)
                return elapsed

            rows = f"{count:,} rows of {len(HEADER)} columns"
            return [
                at_most(f"CSV, {rows}, all new", seconds("import_file", "new.csv", "created"), "s", 5),
                at_most(f"CSV, {rows}, all moved", seconds("import_file", "moved.csv", "updated"), "s", 5),
                Row(f"XLSX, {rows}, all moved", seconds("import_file", "moved.xlsx", "updated"), "s"),
                Row(f"Inventory of {count:,} objects, exported", seconds("export_scene", "out.csv", "count"), "s"),
                Row("The same, imported unchanged", seconds("import_file", "out.csv", "unchanged"), "s"),
            ]


if __name__ == "__main__":
    print_rows(run(quick=False))
