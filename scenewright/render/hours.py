"""The sun and the sky at each time of day, and how their light becomes a picture's colours.

Daylight is far weaker here than out of doors, and windows let in more than they should. That is the balance which a
photographer of interiors gets from several exposures, and it lets a lamp show beside a window.
"""

from typing import NamedTuple

import numpy as np

from scenewright.core.color import to_linear
from scenewright.geometry.transform import Vec3
from scenewright.render.vectors import Array, smoothstep


class Hour(NamedTuple):
    sun: Vec3
    """In lux, for each primary."""
    sun_height: float
    """In degrees."""
    sky: Vec3
    """Lux on open ground."""
    window: Vec3
    """Lumens from each m² of a window."""
    usual: float
    """The lux in which a picture is exposed fully. In less it is darker, though not in proportion."""
    zenith: str
    horizon: str
    land: str
    """These three are colours as the picture shows them."""


HOURS = {
    "day": Hour((700, 630, 510), 36, (250, 275, 315), (2500, 2560, 2650), 200, "#a5cdfa", "#ffffff", "#b9d49a"),
    "evening": Hour((420, 215, 80), 13, (52, 54, 74), (560, 470, 450), 190, "#9fb0e8", "#ffdcae", "#8f9668"),
    "night": Hour((0.6, 0.75, 1.1), 50, (1.0, 1.3, 2.2), (10, 15, 32), 180, "#0a1128", "#26365f", "#0f1622"),
}
STUDIO = Hour((330, 330, 330), 50, (420, 420, 420), (1500, 1500, 1500), 420, "#f4f6f9", "#f4f6f9", "#e3e7ed")
"""Only a photo needs the studio as an hour."""


def white_point(hour: Hour, light: Array, balance: float = 0.5, brightest: float = 1.6) -> Array:
    """The lux of each primary that shows a white surface as 1, given the mean `light` on what is seen.

    It follows the light part of the way, as an eye does, so that more lamps still make a brighter picture.
    `balance` is how far it follows the light's colour, and `brightest` the most that the mean light may show as.
    """
    level = max(float(light.mean()), 1e-6)
    lux = max(hour.usual * (max(level, hour.usual / 8) / hour.usual) ** 0.6, level / brightest)
    tint: Array = np.clip((light / level) ** balance, 0.52**balance, 1.44**balance)
    return (tint * lux / 0.98).astype(np.float32)


def toned(light: Array) -> Array:
    """From 0 to 1, with a long shoulder, so that a patch of sun keeps some of its colour."""
    squared = light * light
    eased: Array = light / np.sqrt(np.sqrt(1 + squared * (0.9 + squared)))
    return eased


def untoned(shown: Array) -> Array:
    """The light that `toned` shows so."""
    fourth = np.minimum(shown, 0.97) ** 4
    light: Array = np.sqrt((0.9 * fourth + np.sqrt(0.81 * fourth**2 + 4 * fourth * (1 - fourth))) / (2 - 2 * fourth))
    return light


def sky_colors(hour: Hour, directions: Array, landscape: bool) -> Array:
    """Linear colours for unit `directions`, shaped (3, N). A `landscape` adds hazy trees and land, for windows."""
    zenith, horizon, land = (np.array(to_linear(color), np.float32)[:, None] for color in hour[-3:])
    rise = directions[1]
    colors: Array = horizon + (zenith - horizon) * smoothstep(0, 0.4, rise)
    if not landscape:
        return colors
    bearing = np.arctan2(directions[0], directions[2])
    for crowns, height, haze, shade in ((5, 0.034, 0.45, 0.85), (8, 0.022, 0.14, 0.6)):  # A far row, and a near one.
        waves = (crowns, 3 * crowns - 2, 7 * crowns + 1, 23 * crowns)
        tops = sum(np.abs(np.sin(bearing * each + each)) * (crowns / each) ** 0.7 for each in waves) * height - 0.012
        trees = (land + (horizon - land) * haze) * shade * (0.7 + 0.3 * smoothstep(-0.04, 0, rise - tops))
        colors += (trees - colors) * smoothstep(0.003, -0.003, rise - tops)
    colors += (land - colors) * smoothstep(-0.025, -0.035, rise)
    return colors
