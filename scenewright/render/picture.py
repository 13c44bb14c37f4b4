"""`render`: a scene and a request in, a picture and what it shows out."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
from PIL import Image

from scenewright.core import values
from scenewright.core.errors import SceneError, counted, did_you_mean, listed, shown
from scenewright.core.store import Store
from scenewright.core.values import Triple
from scenewright.render.camera import Camera
from scenewright.render.canvas import Canvas, Captions, text_size
from scenewright.render.coloring import Legend, coloring_by
from scenewright.render.labels import write_labels
from scenewright.render.legend import draw_legend
from scenewright.render.scales import draw_scales
from scenewright.render.shapes import Shapes
from scenewright.render.sightings import Sightings
from scenewright.render.stage import Stage

View = Literal["iso", "front", "back", "left", "right", "top", "sheet"]

MIN_SIDE, MAX_SIDE = 16, 2048
MOST_LISTED = 40

_SHEET = ("top", "iso", "front", "right")  # As on a drawing: the front shares its width and height with its neighbours.
_GUTTER = 2


@dataclass(frozen=True)
class Sighting:
    name: str
    pixel: tuple[int, int]
    """From the left and from the top: a pixel that shows the object."""
    label: str | None = None
    """What is written beside it, if anything."""


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    view: str
    """A named view, `eye` or `camera`."""
    visible: list[Sighting]
    """The focus first, then the largest in the picture."""
    total: int
    """How many objects show, listed or not."""
    cut_away: list[str]
    legend: Legend | None
    numbers: dict[str, str]
    """The text that each number in the picture stands for, where the font could not draw it."""
    warnings: list[str]
    path: Path | None = None
    """Where it was saved."""

    def __str__(self) -> str:
        sentences = [f"The {self.view} view shows {counted(self.total, 'object')}."]
        if self.cut_away:
            sentences.append(f"Cut away to show the inside: {listed(self.cut_away)}.")
        if self.numbers:
            meanings = listed([f"{number} is {text}" for number, text in self.numbers.items()], 10)
            sentences.append(f"Numbers stand for what the font cannot draw: {meanings}.")
        if self.path:
            sentences.append(f"Saved to {self.path}.")
        return " ".join(sentences + self.warnings)

    def to_dict(self) -> dict[str, Any]:
        described: dict[str, Any] = {
            "view": self.view,
            "width": self.image.width,
            "height": self.image.height,
            "visible": [{"name": seen.name, "pixel": list(seen.pixel)} for seen in self.visible],
            "total": self.total,
        }
        optional = {
            "cut_away": self.cut_away[:20],
            "legend": self.legend and {key: value for key, value in asdict(self.legend).items() if value},
            "numbers": self.numbers,
            "warnings": self.warnings,
            "path": self.path and str(self.path),
        }
        return described | {key: value for key, value in optional.items() if value}


@dataclass(frozen=True)
class _Panel:
    corner: tuple[int, int]
    canvas: Canvas
    sightings: Sightings


def render(
    store: Store,
    view: View = "iso",
    *,
    focus: str | None = None,
    eye: Triple | None = None,
    look_at: Triple | None = None,
    camera: str | None = None,
    width: int = 800,
    height: int = 600,
    labels: bool = False,
    color_by: str | None = None,
    cutaway: bool = True,
) -> Picture:
    """Only reads `store`, which nothing may change meanwhile. `camera` or `eye` overrides `view`."""
    if view not in get_args(View):
        hint = did_you_mean(str(view), get_args(View))
        raise SceneError(f"view {shown(view)} is unknown.{hint} Choose from {', '.join(get_args(View))}.")
    if camera is not None and (eye is not None or look_at is not None):
        raise SceneError("camera fixes the viewpoint, so it cannot go with eye or look_at. Send one or the other.")
    width, height = values.whole(width, "width", MIN_SIDE, MAX_SIDE), values.whole(height, "height", MIN_SIDE, MAX_SIDE)
    shapes = Shapes(store)
    coloring = None if color_by is None else coloring_by(store, shapes.objects.tolist(), color_by)
    stage = Stage(store, shapes, focus, coloring, cutaway)

    image, captions, em = Image.new("RGB", (width, height), "white"), Captions(), text_size(width, height)
    if coloring:
        strip = draw_legend(coloring.legend, width, height // 3, em, captions)
        height -= strip.height
        image.paste(strip, (0, height))
    aim = None if look_at is None else values.point(look_at, "look_at")
    framing = stage.framing(width, height)
    if camera is not None:
        name, panels = "camera", [_panel(stage, framing.from_node(store, camera), em)]
    elif eye is not None:
        name, panels = "eye", [_panel(stage, framing.from_eye(values.point(eye, "eye"), aim), em)]
    elif view == "sheet":
        name, panels = view, _sheet(stage, width, height, aim, em)
    else:
        name, panels = view, [_panel(stage, framing.named(view, aim), em, view)]

    visible, total, warnings = _list_visible(store, stage, panels, captions if labels else None)
    for panel in panels:
        image.paste(panel.canvas.image, panel.corner)
    if stage.mipmaps.unreadable:
        warnings.append(f"{counted(stage.mipmaps.unreadable, 'texture')} could not be read and went undrawn.")
    cut_away = [store.nodes[node_id].name for node_id in stage.cut_away]
    numbers = {number: text for text, number in captions.numbers.items()}
    return Picture(image, name, visible, total, cut_away, coloring.legend if coloring else None, numbers, warnings)


def _panel(stage: Stage, camera: Camera, em: int, title: str | None = None, corner: tuple[int, int] = (0, 0)) -> _Panel:
    frame = stage.shoot(camera)
    canvas = Canvas(frame.image, em)
    draw_scales(canvas, camera, frame.backdrop.cell, title, frame.shows_backdrop.mean() > 0.02)
    return _Panel(corner, canvas, Sightings(frame.owners, len(stage.shapes.objects)))


def _sheet(stage: Stage, width: int, height: int, aim: tuple[float, float, float] | None, em: int) -> list[_Panel]:
    framing = stage.framing((width - _GUTTER) // 2, (height - _GUTTER) // 2)
    cameras = [framing.named(view, aim) for view in _SHEET]
    zoom = min(camera.zoom for camera in cameras if camera.orthographic)
    corners = [(x, y) for y in (0, height - framing.height) for x in (0, width - framing.width)]
    return [
        _panel(stage, replace(camera, zoom=zoom) if camera.orthographic else camera, max(11, em * 4 // 5), view, corner)
        for camera, view, corner in zip(cameras, _SHEET, corners, strict=True)
    ]


def _list_visible(
    store: Store, stage: Stage, panels: list[_Panel], captions: Captions | None
) -> tuple[list[Sighting], int, list[str]]:
    """Point out each object, and with `captions` label it, in the panel that shows most of it."""
    shapes = stage.shapes
    areas = np.array([panel.sightings.areas for panel in panels])
    area, best = areas.max(axis=0), areas.argmax(axis=0)
    in_focus = np.zeros(len(area), bool)
    in_focus[shapes.owner[stage.subject]] = True
    showing = np.flatnonzero(area)
    chosen = showing[np.lexsort((-area[showing], ~in_focus[showing]))][:MOST_LISTED]
    names = {number: store.nodes[int(shapes.objects[number])].name for number in chosen.tolist()}
    found: dict[str, Sighting] = {}
    for index, panel in enumerate(panels):
        spots = panel.sightings.pixels(chosen[best[chosen] == index], panel.canvas.covered)
        # Small objects need their labels nearest, so they choose first.
        pixels = {names[each]: spots[each] for each in sorted(spots, key=lambda each: (~in_focus[each], area[each]))}
        written = write_labels(panel.canvas, pixels, panel.sightings.worth(), captions) if captions else {}
        for name, (x, y) in pixels.items():
            found[name] = Sighting(name, (x + panel.corner[0], y + panel.corner[1]), written.get(name))
    visible = [found[name] for name in names.values()]

    warnings = []
    if len(shapes) and not area[in_focus].any():
        what = "The focus" if stage.focus else "The scene"
        warnings.append(f"{what} does not show: it is behind something, edge-on, too small or out of view.")
    if captions and (unlabelled := len(showing) - sum(seen.label is not None for seen in visible)):
        warnings.append(f"No room to label {counted(unlabelled, 'object')}; use focus to look closer.")
    return visible, len(showing), warnings
