"""A picture through cameras: choose them, have each one shot, and write on the result."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from scenewright import progress
from scenewright.components import Label, Light
from scenewright.core import values
from scenewright.core.errors import counted
from scenewright.query.labels import label_texts
from scenewright.render.camera import Camera
from scenewright.render.canvas import Canvas, Captions, text_size
from scenewright.render.interiors import spaces_of
from scenewright.render.labels import write_labels
from scenewright.render.legend import draw_legend
from scenewright.render.picture import Picture, Sighting
from scenewright.render.request import PictureRequest
from scenewright.render.routes import draw_route
from scenewright.render.scales import draw_caption, draw_scales
from scenewright.render.sightings import Sightings
from scenewright.render.stage import Shot, Stage
from scenewright.spatial.rooms import rooms_of

Shoot = Callable[[Stage, Camera], Shot]

MOST_LISTED = 40

_SHEET = ("top", "iso", "front", "right")  # As on a drawing: the front shares its width and height with its neighbours.
_GUTTER = 2


class _Pane(NamedTuple):
    camera: Camera
    title: str | None = None
    corner: tuple[int, int] = (0, 0)


class _Panel(NamedTuple):
    corner: tuple[int, int]
    canvas: Canvas
    sightings: Sightings
    warnings: Sequence[str]


def through_cameras(shoot: Shoot, stage: Stage, request: PictureRequest) -> Picture:
    """With `shoot` bound, a renderer. A compared scene is on the left, and the picture describes the present one."""
    width, height = request.width, request.height
    image, captions, em = Image.new("RGB", (width, height), "white"), Captions(), text_size(width, height)
    if stage.coloring:
        strip = draw_legend(stage.coloring.legend, width, height // 3, em, captions)
        height -= strip.height
        image.paste(strip, (0, height))
    side = (width - _GUTTER) // 2 if stage.past else width
    view, panes = _panes(stage, side, height)
    em = em if len(panes) == 1 else max(11, em * 4 // 5)

    takes = [(stage, width - side, "now" if stage.past else None)]
    if stage.past:
        takes.insert(0, (stage.past, 0, captions.use(str(request.compare))))
    for number, (shown, left, when) in enumerate(takes):
        panels = []
        for done, pane in enumerate(panes, number * len(panes)):
            with progress.stage(done / len(takes) / len(panes), (done + 1) / len(takes) / len(panes)):
                panels.append(_panel(shoot, shown, pane, left, when, em))
        visible, total, warnings = _list_visible(shown, panels, captions)
        for panel in panels:
            image.paste(panel.canvas.image, panel.corner)

    warnings += dict.fromkeys(warning for panel in panels for warning in panel.warnings)
    cut_away = [stage.store.nodes[node_id].name for node_id in stage.cut_away]
    numbers = {number: text for text, number in captions.numbers.items()}
    if request.lighting == "night" and not _has_lights(stage):
        place = f"The room {stage.room.name!r}" if stage.room else "The scene"
        warnings.append(f"{place} has no lights. Add a lamp, or an object of the kind light.")
    legend, camera = stage.coloring.legend if stage.coloring else None, panes[0].camera
    picture = Picture(image, view, visible, total, cut_away, legend, numbers, warnings)
    if view != "room":
        return picture
    eye, look_at = (values.point(np.round(each, 3).tolist()) for each in (camera.eye, camera.eye + 3 * camera.ahead))
    return replace(picture, eye=eye, look_at=look_at)


def _has_lights(stage: Stage) -> bool:
    """Indoors, those of other rooms do not count."""
    store = stage.store
    places = np.reshape([store.world.position(node.id) for node in store.nodes.values() if node.get(Light)], (-1, 3))
    if stage.room is None:
        return len(places) > 0
    spaces = spaces_of(list(rooms_of(store).by_id.values()))
    return any(space.holds(places.T).any() for space in spaces if stage.room in space.rooms)


def _panes(stage: Stage, width: int, height: int) -> tuple[str, list[_Pane]]:
    """What the view is called, and its cameras."""
    request = stage.request
    aim = None if request.look_at is None else values.point(request.look_at, "look_at")
    framing = stage.framing(width, height)
    if request.camera is not None:
        return "camera", [_Pane(framing.from_node(stage.store, request.camera))]
    if request.eye is not None:
        return "eye", [_Pane(framing.from_eye(values.point(request.eye, "eye"), aim))]
    if request.room is not None:
        return "room", [_Pane(stage.eye_level(width, height, aim))]
    if request.view != "sheet":
        return request.view, [_Pane(framing.named(request.view, aim), request.view)]
    framing = stage.framing((width - _GUTTER) // 2, (height - _GUTTER) // 2)
    cameras = [framing.named(view, aim) for view in _SHEET]
    zoom = min(camera.zoom for camera in cameras if camera.orthographic)
    cameras = [replace(camera, zoom=zoom) if camera.orthographic else camera for camera in cameras]
    corners = [(x, y) for y in (0, height - framing.height) for x in (0, width - framing.width)]
    return "sheet", list(map(_Pane, cameras, _SHEET, corners))


def _panel(shoot: Shoot, stage: Stage, pane: _Pane, left: int, when: str | None, em: int) -> _Panel:
    shot = shoot(stage, pane.camera)
    canvas = Canvas(shot.image, em)
    if stage.trip:
        draw_route(canvas, pane.camera, stage.trip)
    request, title = stage.request, ",  ".join(filter(None, [when, pane.title]))
    if request.overlays and request.quality != "photo":
        draw_scales(canvas, pane.camera, title, shot.shows_grid)
    elif request.overlays and (when or request.view == "sheet"):  # Only to tell several photos apart.
        draw_caption(canvas, title)
    sightings = Sightings(shot.owners, len(stage.shapes.objects))
    return _Panel((left + pane.corner[0], pane.corner[1]), canvas, sightings, shot.warnings)


def _label_texts(stage: Stage, ids: list[int]) -> dict[str, str]:
    """By name. With `label_by`, only objects that have such a property or field."""
    texts = label_texts(stage.store, ids, stage.request.label_by)
    return {stage.store.nodes[each].name: text for each, text in texts.items()}


def _list_visible(stage: Stage, panels: list[_Panel], captions: Captions) -> tuple[list[Sighting], int, list[str]]:
    """Point out each object, and if the request says so label it, in the panel that shows most of it."""
    shapes, request = stage.shapes, stage.request
    areas = np.array([panel.sightings.areas for panel in panels])
    area, best = areas.max(axis=0), areas.argmax(axis=0)
    in_focus = np.zeros(len(area), bool)
    in_focus[shapes.owner[stage.subject]] = True
    showing = np.flatnonzero((area > 0) & (shapes.objects > 0))
    ranked = showing[np.lexsort((-area[showing], ~in_focus[showing]))]
    texts, wanted = {}, 0
    if request.label_by is not None:  # Those that have the property come first, however small.
        texts = _label_texts(stage, shapes.objects[ranked[: 50 * MOST_LISTED]].tolist())
        lacking = [stage.store.nodes[each].name not in texts for each in shapes.objects[ranked].tolist()]
        ranked, wanted = ranked[np.argsort(lacking, kind="stable")], len(texts)
    elif request.labels:  # What has been given a label is what the reader looks for.
        lacking = [not stage.store.nodes[each].get(Label) for each in shapes.objects[ranked].tolist()]
        ranked = ranked[np.lexsort((np.array(lacking, bool), ~in_focus[ranked]))]
        texts, wanted = _label_texts(stage, shapes.objects[ranked[:MOST_LISTED]].tolist()), len(showing)
    chosen = ranked[:MOST_LISTED]
    names = {number: stage.store.nodes[int(shapes.objects[number])].name for number in chosen.tolist()}
    found: dict[str, Sighting] = {}
    for index, panel in enumerate(panels):
        spots = panel.sightings.pixels(chosen[best[chosen] == index], panel.canvas.covered)
        # Small objects need their labels nearest, so they choose first.
        pixels = {names[each]: spots[each] for each in sorted(spots, key=lambda each: (~in_focus[each], area[each]))}
        written = write_labels(panel.canvas, pixels, texts, panel.sightings.worth(), captions) if texts else {}
        for name, (x, y) in pixels.items():
            found[name] = Sighting(name, (x + panel.corner[0], y + panel.corner[1]), written.get(name))
    visible = [found[name] for name in names.values()]

    warnings = []
    if len(shapes) and not area[in_focus].any():
        what = "The focus" if stage.focus else "The scene"
        warnings.append(f"{what} does not show: it is behind something, edge-on, too small or out of view.")
    if unlabelled := wanted - sum(seen.label is not None for seen in visible):
        warnings.append(f"No room to label {counted(unlabelled, 'object')}; use focus to look closer.")
    return visible, len(showing), warnings
