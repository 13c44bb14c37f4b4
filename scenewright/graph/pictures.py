"""Pictures of the scene."""

from dataclasses import replace
from typing import Any

from scenewright.core.change import invert
from scenewright.core.values import Triple
from scenewright.graph.base import GraphBase
from scenewright.render import encoding
from scenewright.render.picture import Picture
from scenewright.render.request import PictureRequest, View
from scenewright.storage import travel
from scenewright.storage.workspace import PathLike


class PictureMethods(GraphBase):
    def render(
        self,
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
        path: PathLike | None = None,
        overwrite: bool = True,
        **options: Any,
    ) -> Picture:
        """`draw`, with the request's fields as arguments. `options` are those that are not named here."""
        return self.draw(replace(PictureRequest.among(locals()), **options), path, overwrite)

    def draw(self, request: PictureRequest, path: PathLike | None = None, overwrite: bool = True) -> Picture:
        """Draw the scene as it is now, while other threads go on editing it. `path` saves a PNG or JPEG as well."""
        from scenewright.render.renderers import render  # Forty modules, which would slow the start.

        target = None if path is None else self.workspace.writable(path)
        kind = encoding.file_format(target.suffix) if target else ""
        past = None
        with self.ledger.reading() as store:
            present = store.copy()
            if request.compare is not None:
                past = store.copy()
                past.apply(invert(travel.change_since(self.ledger, request.compare)))
        picture = render(present, request, past, self.kinds)
        if target:
            self.workspace.write({target: encoding.encode(picture.image, kind)}, overwrite)
        return replace(picture, path=target)
