"""The two commands that try the product through a real client: the demo and the smoke test."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import click


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default="scenewright-demo")
def demo(folder: Path) -> None:
    """Build and furnish a flat through a real stdio client, and save its pictures, plan, GLB and page in FOLDER."""
    from scenewright.serve import flat
    from scenewright.serve.client import launch

    env = {"SCENE_WORKSPACE": str(folder.resolve())}
    views: dict[str, dict[str, Any]] = {
        "flat": {"width": 1200, "height": 900},
        "plan": {"view": "plan", "width": 1200, "height": 1200},
        "living_room": {"room": "living_room", "overlays": False},
    }
    with tempfile.TemporaryDirectory() as scratch, launch(Path(scratch, "scene.json"), env) as server:
        problems = flat.build(server)["problems"]
        click.echo(f"Built and furnished a flat in {server.calls} calls, with {len(problems)} problems.")
        for name, view in views.items():
            click.echo(server.call("render_scene", path=f"{name}.png", overwrite=True, **view)["path"])
        for ending in ("pdf", "glb", "json", "html"):
            click.echo(server.call("export_scene", path=f"flat.{ending}", overwrite=True)["path"])
    click.echo("Open the .html in a browser. To connect an AI client, run: scenewright install CLIENT")


@click.command()
def smoke() -> None:
    """Create, query, move and delete a cube over stdio, on a scratch scene. Explains a failure and exits 1."""
    step = "start the server"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        server_log = Path(scratch, "stderr.txt")
        try:
            from scenewright.serve.client import launch

            with (
                server_log.open("w", encoding="utf-8") as errors,
                launch(Path(scratch, "scene.json"), errors=errors) as server,
            ):
                checks = {
                    "list the tools": lambda: "add_primitive" in server.tool_names(),
                    "create a cube": lambda: server.call("add_primitive", name="Red Cube")["name"] == "red_cube",
                    "query it": lambda: server.call("query_scene")["total"] == 1,
                    "move it": lambda: server.call("transform_object", name="red_cube", dx=-2)["position"][0] == -2,
                    "delete it": lambda: server.call("delete_object", name="red_cube")["count"] == 1,
                }
                for step, passes in checks.items():
                    if not passes():  # type: ignore[no-untyped-call]
                        raise RuntimeError("the reply was not the expected one")
                    click.echo(f"ok  {step}")
        except Exception as error:
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            said = server_log.read_text(encoding="utf-8", errors="replace")[-2000:] if server_log.exists() else ""
            raise click.ClickException(
                f"Could not {step}: {cause}\n"
                + (f"The server said:\n{said}\n" if said else "")
                + f"It ran as: {sys.executable} -m scenewright\n"
                "If a module is missing, install Scenewright with that interpreter. See docs/troubleshooting.md."
            ) from None
    click.echo("The server works. Connect a client with: scenewright install CLIENT")
