"""Pictures of the scene."""

from dataclasses import replace

from scenewright.core.values import Triple
from scenewright.graph.base import GraphBase
from scenewright.render import encoding
from scenewright.render.picture import Picture, View, render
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
    ) -> Picture:
        """Draw the scene as it is now, while other threads go on editing it. `path` saves a PNG or JPEG as well."""
        target = None if path is None else self.workspace.writable(path)
        kind = encoding.file_format(target.suffix) if target else ""
        picture = render(
            self._copy(),
            view,
            focus=focus,
            eye=eye,
            look_at=look_at,
            camera=camera,
            width=width,
            height=height,
            labels=labels,
            color_by=color_by,
            cutaway=cutaway,
        )
        if target:
            self.workspace.write({target: encoding.encode(picture.image, kind)}, overwrite)
        return replace(picture, path=target)
