"""The strip under a picture that says what its colours mean."""

from PIL import Image

from scenewright.render.canvas import FAINT_INK, Canvas, Captions
from scenewright.render.coloring import RAMP, Legend

_ROW, _GAP, _RAMP_LENGTH = 1.7, 1.2, 11  # ems


def draw_legend(legend: Legend, width: int, most_height: int, em: int, captions: Captions) -> Image.Image:
    """Items flow into as many rows as they need, or as fit."""
    canvas = Canvas(Image.new("RGB", (width, most_height), "white"), em)
    x, y = 0.8 * em, 1.2 * em

    def advance(length: float) -> float:
        """Where an item of this length starts."""
        nonlocal x, y
        if x > em and x + length > width:
            x, y = 0.8 * em, y + _ROW * em
        x += length + _GAP * em
        return x - length - _GAP * em

    title = f"{captions.use(legend.key)}:"
    canvas.text((advance(canvas.width_of(title)), y), title, FAINT_INK)
    if legend.range:
        low, high = (f"{end:.6g}" for end in legend.range)
        before, bar = canvas.width_of(low) + em / 2, _RAMP_LENGTH * em
        left = advance(before + bar + em / 2 + canvas.width_of(high))
        ramp = Image.frombytes("RGB", (len(RAMP), 1), bytes.fromhex("".join(RAMP).replace("#", "")))
        canvas.text((left, y), low)
        canvas.image.paste(ramp.resize((bar, em)), (round(left + before), round(y - em / 2)))
        canvas.text((left + before + bar + em / 2, y), high)
    for swatch in legend.swatches:
        text = f"{captions.use(swatch.value)} ({swatch.count:,})"
        left = advance(1.4 * em + canvas.width_of(text))
        canvas.box((left, y - em / 2, left + em, y + em / 2), swatch.color, em / 5)
        canvas.text((left + 1.4 * em, y), text)
    return canvas.image.crop((0, 0, width, min(most_height, round(y + 1.2 * em))))
