"""Serves the skill packages by MCP's skills extension."""

import contextlib
import functools
import logging
from pathlib import Path
from typing import Any

import anyio.to_thread
from mcp.extensions.skills.catalog import SkillCatalog, SkillDefinition
from mcp.extensions.skills.server import Skills
from mcp.extensions.skills.types import MAX_TOTAL_SIZE
from mcp.server.context import ServerRequestContext

from scenewright.skills.discovery import package_files
from scenewright.skills.library import SkillLibrary
from scenewright.skills.naming import Names, slug
from scenewright.skills.package import MANIFEST, Skill

logger = logging.getLogger(__name__)

_MAX_DESCRIPTION = 1024


def skills_extension(library: SkillLibrary) -> Skills:
    """The catalogue is built when first asked for, and again after a change, which replaces `library.names`."""

    @functools.lru_cache(maxsize=1)
    def catalog_for(names: Names) -> SkillCatalog:
        return _catalog(library)

    async def get_catalog(ctx: ServerRequestContext[Any, Any]) -> SkillCatalog:
        return await anyio.to_thread.run_sync(catalog_for, library.names)

    return Skills(get_catalog=get_catalog)


def _catalog(library: SkillLibrary) -> SkillCatalog:
    """Skill by skill, since the SDK refuses a whole folder over one package that it does not like."""
    served: dict[str, SkillCatalog] = {}
    for skill in filter(None, (package.skill for package in library.packages)):
        name = stem = slug(skill.name)[:58].rstrip("-") or "skill"
        number = 1
        while name in served:
            number += 1
            name = f"{stem}-{number}"
        try:
            served[name] = _one(skill, name)
        except ValueError as error:
            logger.warning("%s cannot be served as an Agent Skill: %s", skill.folder, error)
    return SkillCatalog(*served.values())


def _one(skill: Skill, name: str) -> SkillCatalog:
    """The files as they are or, where the extension allows less than we do, with a plainer SKILL.md."""
    files = _files(skill.folder)
    with contextlib.suppress(ValueError):
        return SkillCatalog({f"{name}/{path}": content for path, content in files.items()})
    definition = SkillDefinition(
        name=name,
        description=(skill.description or skill.name)[:_MAX_DESCRIPTION],
        instructions=skill.instructions,
        files={path: content for path, content in files.items() if path != MANIFEST},
        frontmatter={"metadata": {"version": skill.version, "dcc": skill.dcc, "tags": ", ".join(skill.tags)}},
    )
    return SkillCatalog(definition)


def _files(folder: Path) -> dict[str, bytes]:
    """As many as the extension allows, but none that a link leads to outside the package."""
    files, room = {}, MAX_TOTAL_SIZE
    for file in map(Path, package_files(folder)):
        with contextlib.suppress(OSError, RuntimeError):
            if file.is_file() and file.resolve().is_relative_to(folder) and (size := file.stat().st_size) <= room:
                files[file.relative_to(folder).as_posix()] = file.read_bytes()
                room -= size
    return files
