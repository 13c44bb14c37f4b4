"""A small plant with simulated devices and a broker of its own. From a checkout: python -m examples.plant"""

import contextlib
import json
import signal
import sys
import tempfile
from pathlib import Path

import click

from examples.plant import layout
from examples.plant.mosquitto import HOST, Mosquitto, find_program
from examples.plant.simulation import Plant
from scenewright import SceneGraph

INVITATION = """\
The plant is running. Ctrl+C stops it.

Give your MCP client this server, and ask "which pumps are running?" or "set pump 3 to running":

{client}

Or, in another terminal:

  scenewright view {flags}
  scenewright call set_device_state '{{"name": "pump_3", "state": {{"mode": "running"}}}}' {flags}
  scenewright approve ID {flags}
"""


@click.command()
@click.argument(
    "folder", default="workspace/plant", type=click.Path(file_okay=False, resolve_path=True, path_type=Path)
)
def main(folder: Path) -> None:
    """Run the plant until Ctrl+C. Its scene and twin.toml go in FOLDER."""
    if not find_program():
        raise click.ClickException("This example needs the mosquitto broker: apt, brew or winget install mosquitto.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that the broker is stopped too.
    folder.mkdir(parents=True, exist_ok=True)
    scene_file, twin_file = folder / "scene.json", folder / "twin.toml"
    with SceneGraph(scene_file) as scene:
        if not scene.nodes:
            layout.build(scene)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Mosquitto(Path(scratch)) as broker,
        contextlib.suppress(KeyboardInterrupt),
    ):
        devices = Path(__file__).with_name("devices.toml").read_text(encoding="utf-8")
        twin_file.write_text(f'[broker]\nhost = "{HOST}"\nport = {broker.port}\n\n{devices}', encoding="utf-8")
        plant = Plant(HOST, broker.port)
        plant.step()
        server = {
            "command": sys.executable,
            "args": [str(Path(__file__).resolve().parents[2] / "server.py")],
            "env": {"SCENE_FILE": str(scene_file), "SCENE_TWIN": str(twin_file)},
        }
        client = json.dumps({"mcpServers": {"plant": server}}, indent=2)
        click.echo(INVITATION.format(client=client, flags=f'--scene-file "{scene_file}" --twin "{twin_file}"'))
        while True:
            plant.step()


if __name__ == "__main__":
    main()
