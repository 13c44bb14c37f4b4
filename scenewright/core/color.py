"""Colours: what people type, the `#rrggbb` that is stored, families for searching, and sRGB against linear light."""

import colorsys
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from PIL import ImageColor

from scenewright.core.errors import SceneError, did_you_mean, shown
from scenewright.geometry.transform import Vec3

_HEX = re.compile(r"(?:#|0x)?([0-9a-f]{3}|[0-9a-f]{6})|#([0-9a-f]{4}|[0-9a-f]{8})")
_CHANNEL = r"\s*([0-9]{1,3}(?:\.[0-9]+)?%?|\.[0-9]+)\s*"
_CHANNELS = re.compile(rf"(rgba?\(|\[|\(){_CHANNEL}[,\s]{_CHANNEL}[,\s]{_CHANNEL}(?:[,/]{_CHANNEL})?[)\]]")

_CHINESE = {
    "红": "red", "大红": "red", "橙": "orange", "橘": "orange", "橙黄": "orange", "橘黄": "orange", "橙红": "orangered",
    "橘红": "orangered", "黄": "yellow", "绿": "green", "青": "cyan", "蓝": "blue", "紫": "purple", "粉": "pink",
    "粉红": "pink", "棕": "saddlebrown", "褐": "saddlebrown", "咖啡": "saddlebrown", "黑": "black", "白": "white",
    "灰": "gray", "金": "gold", "金黄": "gold", "银": "silver", "银灰": "silver", "米": "beige", "米白": "ivory",
    "米黄": "wheat", "天蓝": "skyblue", "藏青": "navy", "海军蓝": "navy", "宝蓝": "royalblue", "草绿": "lawngreen",
    "墨绿": "darkgreen", "橄榄绿": "olive", "青绿": "turquoise", "酒红": "maroon", "玫红": "deeppink",
    "品红": "magenta", "洋红": "magenta", "紫红": "mediumvioletred", "卡其": "khaki", "木": "burlywood",
    "原木": "burlywood", "深红": "darkred", "深绿": "darkgreen", "深蓝": "darkblue", "浅蓝": "lightblue",
    "浅绿": "lightgreen", "浅灰": "lightgray", "浅黄": "lightyellow",
}  # fmt: skip
_SIMPLIFIED = str.maketrans("紅黃綠藍銀淺軍寶欖", "红黄绿蓝银浅军宝榄")
_SHADES = {"深": 0.0, "暗": 0.0, "浅": 1.0, "淡": 1.0}  # Mixed toward black or white.

# Where each family of hues ends, in degrees.
_HUES = ((15, "red"), (42, "orange"), (70, "yellow"), (165, "green"), (195, "cyan"), (258, "blue"), (315, "purple"))


def parse_color(value: object, label: str = "color") -> str:
    """The `#rrggbb` of a hex value, a CSS name, `rgb()`, a list of channels or a Chinese colour word."""
    return parse_translucent(value, label)[0]


def parse_translucent(value: object, label: str = "color") -> tuple[str, float | None]:
    """As `parse_color`, with the opacity if the colour has one."""
    text = f"0x{value:06x}" if type(value) is int else str(list(value)) if isinstance(value, list | tuple) else value
    color = _parse(text) if isinstance(text, str) and len(text) <= 100 else None
    if color is None:
        hint = did_you_mean(value.lower(), [*ImageColor.colormap, *_CHINESE]) if isinstance(value, str) else ""
        raise SceneError(
            f"{label} {shown(value)} is not a colour.{hint} Send hex such as '#ff8800', a CSS name such as "
            "'steelblue', 'rgb(255, 136, 0)' or a Chinese colour word such as '红色'."
        )
    return color


def is_color_word(value: str) -> bool:
    """Whether a valid colour is given by name rather than by number."""
    text = _plain(value)
    return not (_HEX.fullmatch(text) or _CHANNELS.fullmatch(text))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().lower()


@lru_cache(maxsize=4096)
def _parse(value: str) -> tuple[str, float | None] | None:
    text = _plain(value)
    if match := _HEX.fullmatch(text):
        digits = found if len(found := match[1] or match[2]) > 4 else "".join(digit * 2 for digit in found)
        return f"#{digits[:6]}", round(int(digits[6:], 16) / 255, 2) if digits[6:] else None
    if match := _CHANNELS.fullmatch(text):
        opening, *given = filter(None, match.groups())
        numbers = [float(part.removesuffix("%")) for part in given]
        full = 255 if opening.startswith("rgb") or max(numbers[:3]) > 1 else 1  # [1, 0, 0] is red, as in 3D programs.
        fulls = (full, full, full, 255 if numbers[-1] > 1 else 1)
        shares = [n / (100 if "%" in part else most) for n, part, most in zip(numbers, given, fulls, strict=False)]
        return (from_srgb(shares), round(shares[3], 3) if shares[3:] else None) if max(shares) <= 1 else None
    word = re.sub(r"[\s_-]", "", text).translate(_SIMPLIFIED).removesuffix("色")
    name = _CHINESE.get(word, word)
    if name in ImageColor.colormap:
        return from_srgb([channel / 255 for channel in ImageColor.getrgb(name)[:3]]), None
    if word[:1] in _SHADES and word[1:] in _CHINESE:
        return from_srgb([(channel + _SHADES[word[0]]) / 2 for channel in to_srgb(parse_color(word[1:]))]), None
    return None


@lru_cache(maxsize=65536)
def family(color: str) -> str:
    """The everyday word for a `#rrggbb`: one of black, gray, white, brown, pink and the rainbow's."""
    hue, saturation, value = colorsys.rgb_to_hsv(*to_srgb(color))
    hue *= 360
    if value < 0.16:
        return "black"
    if saturation < 0.14:
        return "white" if value > 0.88 else "gray"
    word = next((name for end, name in _HUES if hue < end), "pink" if hue < 342 else "red")
    if word == "red" and saturation < 0.45 and value > 0.7:
        return "pink"
    if (word == "orange" and (value < 0.72 or saturation < 0.45)) or color == "#a52a2a":  # CSS's brown is a red.
        return "brown"
    return word


def to_srgb(color: str) -> Vec3:
    return (int(color[1:3], 16) / 255, int(color[3:5], 16) / 255, int(color[5:7], 16) / 255)


def from_srgb(channels: Sequence[float]) -> str:
    return "#" + "".join(f"{round(min(max(channel, 0.0), 1.0) * 255):02x}" for channel in channels[:3])


def to_linear(color: str) -> Vec3:
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in to_srgb(color))
    return (red, green, blue)


def from_linear(channels: Sequence[float]) -> str:
    return from_srgb([c * 12.92 if c <= 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in channels[:3]])
