"""The commands for those who write skills."""

import sys
from pathlib import Path
from string import Template

import click

from scenewright.cli.options import current_settings, settings_options
from scenewright.core.errors import counted

_TEMPLATE = Path(__file__).parents[1] / "skills" / "template"


@click.group()
def skills() -> None:
    """List, check and start skill packages."""


@skills.command("list")
@settings_options
def list_() -> None:
    """Show each skill with its folder and tools, and what is broken."""
    from scenewright.graph import SceneGraph
    from scenewright.skills.naming import qualified
    from scenewright.skills.tools import add_skills
    from scenewright.tools import builtin
    from scenewright.tools.registry import ToolRegistry

    registry = ToolRegistry()
    registry.change(add=(*builtin.CORE, *builtin.FURTHER))
    with add_skills(registry, current_settings().skill_paths, SceneGraph().workspace) as library:
        library.refresh()
        for package in library.packages:
            if skill := package.skill:
                click.echo(f"{skill.name} {skill.version}  {skill.folder}\n  {skill.description}")
                for tool in package.tools:
                    published = library.names.published.get(qualified(skill.name, tool.name), tool)
                    click.echo(f"  - {published.name} ({tool.effect}){'' if published.listed else ', not listed'}")
        for problem in library.problems():
            click.echo(problem)


@skills.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, resolve_path=True, path_type=Path))
@settings_options
def check(folders: tuple[Path, ...]) -> None:
    """Validate the packages in FOLDERS, by default the skill folders, without running them. Exits 1 on errors."""
    from scenewright.skills.shelf import Shelf

    shelf = Shelf(folders or current_settings().skill_paths)
    if not shelf.roots:
        raise click.UsageError("Name a package's folder, or set SCENE_SKILL_PATHS.")
    shelf.refresh()
    problems = shelf.problems()
    for problem in problems:
        click.echo(problem)
    if not shelf.packages:
        raise click.ClickException(f"There is no SKILL.md in or below {', '.join(map(str, shelf.roots))}.")
    click.echo(f"{counted(len(shelf.packages), 'package')} checked: {counted(len(problems), 'error')}.")
    sys.exit(1 if problems else 0)


@skills.command()
@click.argument("path", metavar="NAME", type=click.Path(path_type=Path))
@settings_options
def new(path: Path) -> None:
    """Write a working package in a new folder NAME, which may be a path such as skills/fences."""
    from scenewright.skills.naming import slug

    folder = path.resolve()
    name = slug(folder.name)
    if not 0 < len(name) <= 60 or not folder.name.isascii():
        raise click.BadParameter("use up to 60 ASCII letters, digits and hyphens, such as fences.", param_hint="NAME")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise click.ClickException(f"{folder} already exists. Choose another name.")
    tool = f"add_{name.replace('-', '_')}"
    try:
        (folder / "scripts").mkdir(parents=True)
        for template, file in (("script.txt", f"scripts/{tool}.py"), ("manifest.txt", "SKILL.md")):
            text = Template((_TEMPLATE / template).read_text(encoding="utf-8")).substitute(name=name, tool=tool)
            (folder / file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise click.ClickException(f"{folder} cannot be written: {error.strerror}.") from None
    served = any(map(folder.is_relative_to, current_settings().skill_paths))
    advice = "" if served else f" To serve it, add {folder} to SCENE_SKILL_PATHS."
    click.echo(f"Wrote {folder}, with the tool {tool}.{advice}")
