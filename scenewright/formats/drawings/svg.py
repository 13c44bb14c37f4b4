"""A plan as SVG in millimetres of paper, so that it prints at its scale. Text stays text."""

from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from scenewright.drawing.marks import CAPITALS, PAPER, Area, Array, Text, paths_of
from scenewright.formats.drawings.pages import one_drawing
from scenewright.formats.job import Job

_FONTS = "Helvetica, Arial, 'Liberation Sans', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"


def write(job: Job) -> bytes:
    drawing = one_drawing(job)
    left, bottom, right, top = drawing.bounds
    width, height = f"{(right - left) / drawing.mm:.2f}", f"{(top - bottom) / drawing.mm:.2f}"

    def on_paper(points: Array) -> Array:
        placed: Array = ((points - (left, top)) * (1, -1) / drawing.mm).round(3) + 0.0
        return placed

    root = Element("svg", xmlns="http://www.w3.org/2000/svg", width=f"{width}mm", height=f"{height}mm")
    root.attrib |= {"viewBox": f"0 0 {width} {height}", "font-family": _FONTS, "text-anchor": "middle"}
    root.attrib |= {"fill-rule": "evenodd", "stroke-linejoin": "round"}
    SubElement(root, "title").text = drawing.title
    SubElement(root, "rect", width=width, height=height, fill=PAPER)
    for layer, marks in groupby(drawing.flattened(), lambda mark: mark.layer):
        pen = {"class": layer.name.lower(), "stroke": layer.color, "stroke-width": f"{layer.pen_mm:g}", "fill": "none"}
        if layer.dashes_mm:
            pen["stroke-dasharray"] = " ".join(f"{length:g}" for length in layer.dashes_mm)
        group = SubElement(root, "g", pen)
        for mark in marks:
            if isinstance(mark, Text):
                (x, y), size = on_paper(np.array(mark.middle)), mark.size / drawing.mm
                text = SubElement(group, "text", x=f"{x:g}", y=f"{y + size * CAPITALS / 2:.3f}", stroke="none")
                text.attrib |= {"fill": layer.color, "font-size": f"{size:.3g}"}
                if mark.angle:
                    text.set("transform", f"rotate({-mark.angle:g} {x:g} {y:g})")
                text.text = mark.text
            elif steps := " ".join(_steps(on_paper(path)) for path in paths_of(mark.shape)):
                paint = {"fill": mark.color, "stroke": "none"} if isinstance(mark, Area) else {}
                SubElement(group, "path", paint, d=steps)
    indent(root, "")
    data: bytes = tostring(root, "utf-8", xml_declaration=True)
    return data


def _steps(path: Array) -> str:
    points = [f"{x:g},{y:g}" for x, y in path.tolist()]
    return f"M{' '.join(points[:-1])}Z" if len(points) > 2 and points[0] == points[-1] else f"M{' '.join(points)}"
