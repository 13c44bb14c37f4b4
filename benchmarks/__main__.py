"""Runs the benchmarks and prints Markdown tables: `python -m benchmarks [NAME ...] [--quick] [--blender]`."""

import os
import platform
import subprocess
import sys

ALL = (
    "calls",
    "scale",
    "space",
    "usage",
    "solids",
    "prints",
    "kinds",
    "jobs",
    "layout",
    "buildings",
    "land",
    "files",
    "pictures",
    "photos",
    "drawings",
    "ifc",
    "viewer",
    "blender",
    "skills",
    "team",
    "tables",
    "twin",
    "peers",
)

flags = [argument for argument in sys.argv[1:] if argument.startswith("--")]
chosen = [argument for argument in sys.argv[1:] if argument not in flags] or ALL
if unknown := set(chosen) - set(ALL):
    sys.exit(f"No benchmark is named {unknown.pop()}. Choose from {', '.join(ALL)}.")

print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
failed = []
for name in chosen:
    print(f"\n## {name}\n\n| what | measured | target | |\n|---|---|---|---|", flush=True)
    # Each in its own process, so that none inherits another's memory.
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *flags], check=False).returncode:
        failed.append(name)
sys.exit(f"These did not finish: {', '.join(failed)}" if failed else 0)
