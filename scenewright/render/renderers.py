"""`render`: a scene and a request in, a picture and what it shows out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from scenewright.core.store import Store
from scenewright.kinds.registry import KindRegistry
from scenewright.render.fast.exposure import shoot
from scenewright.render.picture import Picture
from scenewright.render.request import PictureRequest
from scenewright.render.stage import Stage
from scenewright.render.views import through_cameras

Renderer = Callable[[Stage, PictureRequest], Picture]


def render(
    store: Store, request: PictureRequest, past: Store | None = None, kinds: KindRegistry | None = None
) -> Picture:
    """Only reads the stores, which nothing may change meanwhile. `past` is the scene that `request.compare` names."""
    stage = Stage(store, request, past, kinds)
    trip = stage.trip
    picture = _renderer_for(request)(stage, request)
    return picture if trip is None else replace(picture, warnings=[trip.sentence, *picture.warnings])


def _renderer_for(request: PictureRequest) -> Renderer:
    if request.view == "plan" and request.eye is None and request.camera is None:
        from scenewright.render.plan import draw_plan  # It brings in shapely, which would slow the start.

        return draw_plan
    if request.quality == "photo":
        from scenewright.render.photo import shot

        shot.check_extra()
        return partial(through_cameras, shot.shoot)
    return partial(through_cameras, shoot)
