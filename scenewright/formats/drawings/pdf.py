"""A plan as a PDF at a true scale, with a sheet for each level."""

import io
import threading
from functools import cache
from pathlib import Path

from reportlab.lib.units import mm as POINTS_IN_A_MM
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from scenewright import fonts
from scenewright.core.errors import shown
from scenewright.drawing.marks import CAPITALS, Area, Drawing, Text, is_western, paths_of, printable
from scenewright.formats.drawings.pages import sheets
from scenewright.formats.job import Job

# Fonts that readers supply themselves, by an encoding that has the same letters.
_READERS_FONTS = {"gbk": "STSong-Light", "cp932": "HeiseiKakuGo-W5", "cp949": "HYGothic-Medium"}
_WRITING = threading.Lock()  # reportlab's fonts are shared by the whole process.


def write(job: Job) -> bytes:
    drawings, file = sheets(job), io.BytesIO()
    with _WRITING:
        canvas = Canvas(file, pageCompression=1, invariant=1)
        canvas.setTitle(printable(job.request.title or job.stem, 200))
        canvas.setAuthor("")
        canvas.setSubject("Floor plan")
        canvas.setCreator("Scenewright")
        canvas.setViewerPreference("PrintScaling", "None")
        for drawing in drawings:
            _draw(job, canvas, drawing)
            canvas.showPage()
        canvas.save()
    return file.getvalue()


def _draw(job: Job, canvas: Canvas, drawing: Drawing) -> None:
    left, bottom, right, top = drawing.bounds
    zoom, layer = POINTS_IN_A_MM / drawing.mm, None
    canvas.setPageSize(((right - left) * zoom, (top - bottom) * zoom))
    canvas.setLineJoin(1)
    for mark in drawing.flattened():
        if mark.layer != layer:
            layer = mark.layer
            canvas.setStrokeColor(layer.color)
            canvas.setLineWidth(layer.pen_mm * POINTS_IN_A_MM)
            canvas.setDash([length * POINTS_IN_A_MM for length in layer.dashes_mm])
        if isinstance(mark, Text):
            canvas.saveState()
            canvas.translate((mark.middle[0] - left) * zoom, (mark.middle[1] - bottom) * zoom)
            _write(job, canvas, mark, zoom)
            canvas.restoreState()
        elif paths := paths_of(mark.shape):
            outline = canvas.beginPath()
            for path in paths:
                first, *rest = ((path - (left, bottom)) * zoom).tolist()
                outline.moveTo(*first)
                for point in rest:
                    outline.lineTo(*point)
                if rest[-1] == first:
                    outline.close()
            if is_area := isinstance(mark, Area):
                canvas.setFillColor(mark.color)
            canvas.drawPath(outline, stroke=not is_area, fill=is_area)  # By the even-odd rule, so holes stay.


def _write(job: Job, canvas: Canvas, text: Text, zoom: float) -> None:
    runs = _runs(job, text.text)
    ems = sum(pdfmetrics.stringWidth(run, font, 1) for run, font in runs)
    size = min(text.size, text.width / (ems or 1)) * zoom
    canvas.rotate(text.angle)
    canvas.setFillColor(text.layer.color)
    line = canvas.beginText(-ems * size / 2, -size * CAPITALS / 2)
    for run, font in runs:
        line.setFont(font, size)
        line.textOut(run)
    canvas.drawText(line)


def _runs(job: Job, text: str) -> list[tuple[str, str]]:
    """Stretches of `text`, each with the name of a registered font."""
    if is_western(text):
        return [(text, "Helvetica")]
    runs = [(run, _embedded(font.path)) for run, font in fonts.runs_of(text, truetype_only=True) or ()]
    if runs and all(font for _, font in runs):
        return runs
    for encoding, name in _READERS_FONTS.items():
        if text.encode(encoding, "ignore").decode(encoding) == text:
            pdfmetrics.registerFont(UnicodeCIDFont(name))
            return [(text, name)]
    job.warn(f"No TrueType font here has the letters of {shown(text)}. {fonts.INSTALL_ADVICE}")
    return [(text, "Helvetica")]


@cache
def _embedded(path: Path) -> str:
    """Empty for a font that may not be embedded."""
    try:
        pdfmetrics.registerFont(TTFont(name := f"system-{path.stem}", path))
    except TTFError:
        return ""
    return name
