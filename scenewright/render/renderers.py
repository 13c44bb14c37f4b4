"""`render`: a scene and a request in, a picture and what it shows out."""

from collections.abc import Callable
from functools import partial

from scenewright.core.store import Store
from scenewright.render.fast.exposure import shoot
from scenewright.render.picture import Picture
from scenewright.render.request import PictureRequest
from scenewright.render.stage import Stage
from scenewright.render.views import through_cameras

Renderer = Callable[[Stage, PictureRequest], Picture]


def render(store: Store, request: PictureRequest, past: Store | None = None) -> Picture:
    """Only reads the stores, which nothing may change meanwhile. `past` is the scene that `request.compare` names."""
    return _renderer_for(request)(Stage(store, request, past), request)


def _renderer_for(request: PictureRequest) -> Renderer:
    if request.view == "plan" and request.eye is None and request.camera is None:
        from scenewright.render.plan import draw_plan  # It brings in shapely, which would slow the start.

        return draw_plan
    return partial(through_cameras, shoot)
