"""A plan as DXF in millimetres, with layers, and with arcs, hatches and dimensions that a CAD program can edit."""

import io
import re
from typing import Any

import numpy as np
from ezdxf import colors, units
from ezdxf.document import Drawing as Document
from ezdxf.enums import MTextEntityAlignment, TextEntityAlignment
from ezdxf.filemanagement import new
from ezdxf.lldxf.const import BOUNDARY_PATH_DEFAULT, BOUNDARY_PATH_EXTERNAL, VALID_DXF_LINEWEIGHTS

from scenewright import fonts, progress
from scenewright.drawing import marks
from scenewright.drawing.marks import CAPITALS, Arc, Area, Dimension, Layer, Lines, Point, Text, paths_of, polygons_of
from scenewright.formats.drawings.pages import one_drawing
from scenewright.formats.job import Job

_MM = 1000
_STYLE = "PLAN"
_CODES = re.compile(r"%%|%<|[\\^]")
_ESCAPES = str.maketrans({"\\": "\\\\", "{": "\\{", "}": "\\}", "^": "^ ", "%": "{%}"})
# Index 7 is black on white and white on black, so it shows in every program.
_COLOR_INDICES = {
    "ZONES": 42,
    "ROUTES": 1,
    "ROUTE_WIDTHS": 11,
    "TURNING_CIRCLES": 11,
    "CLEARANCES": 150,
    "WINDOWS": 150,
    "DOORS": 32,
    "GROUND": 9,
    "ROOMS": 8,
    "ROOM_OUTLINES": 254,
    "OVERHEAD": 8,
    "FURNITURE": 8,
}


def write(job: Job) -> bytes:
    drawing = one_drawing(job)
    writer = _Writer(drawing.mm * _MM)
    with progress.stage(0.9, 1):
        for mark in progress.each(drawing.marks, "Writing"):
            writer.add(mark)
    document, (low, high) = writer.document, np.reshape(drawing.bounds, (2, 2)) * _MM
    document.modelspace().reset_extents((*low, 0), (*high, 0))
    document.set_modelspace_vport(float((high - low).max()), tuple((low + high) / 2))
    document.write(text := io.StringIO())
    return document.encode(text.getvalue())


def _at(point: Point) -> Point:
    return round(point[0] * _MM, 4), round(point[1] * _MM, 4)


class _Writer:
    def __init__(self, scale: float) -> None:
        self.document: Document = new("R2010", units=units.MM)
        self._space, self._scale = self.document.modelspace(), scale
        self.document.styles.add(_STYLE, font="arial.ttf")
        style = {"dimtxsty": _STYLE, "dimscale": scale, "dimtxt": marks.DIMENSION_TEXT_MM * CAPITALS, "dimtad": 1}
        style |= {"dimtsz": marks.TICK_MM, "dimasz": 2 * marks.TICK_MM, "dimgap": 0.6, "dimexe": 1, "dimexo": 0}
        style |= {"dimfxlon": 1, "dimfxl": 2, "dimdec": 0, "dimlfac": 1, "dimtih": 0, "dimtoh": 0, "dimtmove": 2}
        style |= {"dimlwd": 13, "dimlwe": 13}
        self.document.dimstyles.new(_STYLE, style)

    def add(self, mark: marks.Mark) -> None:
        if isinstance(mark, Area) and mark.layer is not marks.WALLS and mark.color != mark.layer.color:
            if mark.layer is marks.ROOMS:  # No fill, but the outline lets a program measure the room.
                self.add(Lines(marks.ROOMS._replace(name="ROOM_OUTLINES", dashes_mm=()), mark.shape))
            return
        on_layer = {"layer": self._layer(mark.layer)}
        if isinstance(mark, Lines):
            for path in paths_of(mark.shape):
                points = (path * _MM).round(4).tolist()
                is_closed = len(points) > 2 and points[0] == points[-1]
                self._space.add_lwpolyline(
                    points[:-1] if is_closed else points, "xy", close=is_closed, dxfattribs=on_layer
                )
        elif isinstance(mark, Area):
            for polygon in polygons_of(mark.shape):
                hatch = self._space.add_hatch(colors.BYLAYER, on_layer)
                for index, ring in enumerate(paths_of(polygon)):
                    flags = BOUNDARY_PATH_DEFAULT if index else BOUNDARY_PATH_EXTERNAL
                    hatch.paths.add_polyline_path((ring[:-1] * _MM).round(4).tolist(), flags=flags)
        elif isinstance(mark, Arc):
            self._space.add_arc(
                _at(mark.centre), mark.radius * _MM, mark.start % 360, mark.end % 360, dxfattribs=on_layer
            )
        elif isinstance(mark, Dimension):
            ends, angle = (_at(mark.start), _at(mark.end)), mark.figure.angle
            dimension = self._space.add_linear_dim(
                _at(mark.through), *ends, angle=angle, dimstyle=_STYLE, dxfattribs=on_layer
            )
            dimension.set_location(_at(mark.figure.middle))
            dimension.dimstyle_attribs["dimtad"] = 0  # The place given is the text's middle.
            if "." in mark.figure.text:
                dimension.dimstyle_attribs["dimdec"] = 1
            dimension.render()
        else:
            self._text(mark, on_layer)

    def _layer(self, layer: Layer) -> str:
        if layer.name not in self.document.layers:
            line_type = "Continuous"
            if layer.dashes_mm:
                line_type, (dash, gap) = f"{layer.name}_DASHES", (length * self._scale for length in layer.dashes_mm)
                self.document.linetypes.add(line_type, [dash + gap, dash, -gap])
            weight = min(VALID_DXF_LINEWEIGHTS, key=lambda weight: abs(weight - 100 * layer.pen_mm))
            color = _COLOR_INDICES.get(layer.name.removeprefix(f"{marks.SHEET.name}_"), 7)
            self.document.layers.add(layer.name, color=color, linetype=line_type, lineweight=weight)
        return layer.name

    def _text(self, text: Text, on_layer: dict[str, str]) -> None:
        attributes: dict[str, Any] = {**on_layer, "style": self._style_for(text.text), "rotation": text.angle}
        height = text.size * CAPITALS * _MM
        if _CODES.search(text.text):  # TEXT has no escapes that all programs read alike, and MTEXT has.
            entity = self._space.add_mtext(text.text.translate(_ESCAPES), {**attributes, "char_height": height})
            entity.set_location(_at(text.middle), attachment_point=MTextEntityAlignment.MIDDLE_CENTER)
        else:
            line = self._space.add_text(text.text, height=height, dxfattribs=attributes)
            line.set_placement(_at(text.middle), align=TextEntityAlignment.MIDDLE_CENTER)

    def _style_for(self, text: str) -> str:
        """A DXF only names its fonts. Arial has the European alphabets; for others it names one that is here."""
        if max(text) < "\u0530" or marks.is_western(text):
            return _STYLE
        file = font.path.name if (font := fonts.font_for(text)) else "simsun.ttc"
        name = f"{_STYLE}_{re.sub('[^A-Za-z0-9]', '_', file).upper()}"
        if name not in self.document.styles:
            self.document.styles.add(name, font=file)
        return name
