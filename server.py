"""What a desktop client launches from a checkout: `python server.py` serves MCP on stdio."""

import sys
from contextlib import nullcontext
from pathlib import Path

try:
    from scenewright.settings import Settings, starting_up, tune_collector

    with starting_up() if __name__ == "__main__" else nullcontext():
        from scenewright.serve.server import SceneServer
        from scenewright.service import Service
except ModuleNotFoundError as missing:
    sys.exit(f"{missing}. This Python, {sys.executable}, lacks the dependencies: see docs/troubleshooting.md.")

try:
    # Clients start servers in any folder, so relative settings are taken from this one.
    mcp = SceneServer(Service(Settings.from_env(base=Path(__file__).resolve().parent)))
except ValueError as bad_setting:
    sys.exit(str(bad_setting))

if __name__ == "__main__":
    tune_collector()
    mcp.run()
