"""The finishes by name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from scenewright.core.color import parse_color
from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.core.material import Material
from scenewright.finishes import patterns
from scenewright.finishes.patterns import Pattern

MIN_TILE_SIZE, MAX_TILE_SIZE = 0.001, 10_000


@dataclass(frozen=True)
class Finish:
    color: str
    """Its usual mean colour."""
    roughness: float
    draw: Callable[[], Pattern] | None = None
    tile_size: float = 1.0
    """In metres."""
    tiles_across: int = 1
    """How many of `tile_size` one image spans, for a finish whose tiles differ a little from one another."""
    metallic: float = 0.0
    opacity: float = 1.0
    has_grain: bool = False
    """Whether it is turned to run along the longer side of each face."""
    is_dyed: bool = False
    """Whether it comes in any colour, so that an object which is given it keeps its own."""


FINISHES = {
    "planks": Finish("#b98f62", 0.38, patterns.planks, 2.4),
    "parquet": Finish("#b08355", 0.35, patterns.parquet, 1.7),
    "oak": Finish("#c49c6b", 0.5, patterns.oak, 0.8, has_grain=True),
    "walnut": Finish("#6a4630", 0.42, patterns.walnut, 0.8, has_grain=True),
    "pine": Finish("#dcb985", 0.6, patterns.pine, 0.8, has_grain=True),
    "tiles": Finish("#dfe0dc", 0.2, patterns.tiles, 0.3, tiles_across=4),
    "marble": Finish("#e6e4e0", 0.14, patterns.marble, 1.2),
    "granite": Finish("#55555a", 0.25, patterns.granite, 0.4),
    "stone": Finish("#a39c8f", 0.85, patterns.stone, 2.0),
    "concrete": Finish("#a6a5a1", 0.8, patterns.concrete, 2.0),
    "brick": Finish("#a2543d", 0.9, patterns.brick, 1.8),
    "roof_tiles": Finish("#9a4f38", 0.75, patterns.roof_tiles, 1.8),
    "plaster": Finish("#ece9e2", 0.92, patterns.plaster, 1.5, is_dyed=True),
    "fabric": Finish("#8f99a3", 0.95, patterns.fabric, 0.3, is_dyed=True),
    "carpet": Finish("#b5ab9c", 1.0, patterns.carpet, 0.6, is_dyed=True),
    "leather": Finish("#7a4a2c", 0.45, patterns.leather, 0.5, is_dyed=True),
    "steel": Finish("#c3c6ca", 0.36, patterns.brushed, 0.5, metallic=1.0, has_grain=True),
    "brass": Finish("#d2ab5c", 0.32, patterns.brushed, 0.5, metallic=1.0, has_grain=True),
    "chrome": Finish("#e4e7ea", 0.06, metallic=1.0),
    "ceramic": Finish("#f4f4f1", 0.12, is_dyed=True),
    "glass": Finish("#d5e6ea", 0.04, opacity=0.2),
    "water": Finish("#4d8fa8", 0.08, patterns.water, 3.0, opacity=0.8),
    "grass": Finish("#607c42", 0.95, patterns.grass, 3.0),
    "gravel": Finish("#9d978c", 0.95, patterns.gravel, 0.8),
    "sand": Finish("#d3bf96", 0.95, patterns.sand, 2.0),
    "asphalt": Finish("#4a4b4e", 0.9, patterns.asphalt, 2.0),
}


def finish_name(given: object, others: tuple[str, ...] = ()) -> str:
    """The name in its stored form. `others` are further words that the caller takes."""
    name, known = "_".join(str(given).lower().split()), [*FINISHES, *others]
    if name not in known:
        raise SceneError(
            f"finish {shown(given)} is unknown.{did_you_mean(name, known)} Choose from {', '.join(known)}."
        )
    return name


def finished(name: str, color: str | None = None, **fields: Any) -> Material:
    """A material of this finish, whose mean colour is `color`. `fields` replace any others, such as `tile_size`."""
    finish = FINISHES[name := finish_name(name)]
    material = Material(
        finish.color if color is None else parse_color(color),
        finish.roughness,
        finish.metallic,
        finish.opacity,
        alpha_mode="blend" if fields.get("opacity", finish.opacity) < 1 else "opaque",
        finish=name,
        tile_size=finish.tile_size,
    )
    return replace(material, **fields)
