"""Texture images: checked on the way in, and kept as PNG or JPEG."""

import io
import warnings
from collections.abc import Callable

import PIL.Image
import PIL.ImageOps
from PIL.ExifTags import Base

from scenewright.core.errors import SceneError, shown
from scenewright.core.material import Image
from scenewright.formats.limits import MAX_IMAGE_PIXELS, check_limit
from scenewright.formats.source import SourceFile

# Named, so that no file reaches one of Pillow's plug-ins that start other programs.
READABLE = ("PNG", "JPEG", "WEBP", "BMP", "TGA", "TIFF", "GIF")


def load_image(source: SourceFile, label: str, read: Callable[[], bytes]) -> Image | None:
    """The image that `read` gives. A model is of use without it, so one that is missing or broken only warns."""
    try:
        return _checked(read())
    except SceneError as error:
        if error.code == "limit_exceeded":
            raise
        source.warn(f"The texture {shown(label)} was left out. {error}")
        return None


def load_named_image(source: SourceFile, reference: str) -> Image | None:
    """As load_image, for a file that the model names."""
    return load_image(source, reference, lambda: source.neighbour(source.find(reference, guess=True)))


def upright_image(data: bytes, label: str) -> Image:
    """A user's own image, turned as their camera held it. One that cannot be read in full is an error."""
    try:
        image = _checked(data)
        with PIL.Image.open(io.BytesIO(image.data)) as picture:
            picture.load()
            if picture.getexif().get(Base.Orientation, 1) == 1:
                return image
            turned = io.BytesIO()
            PIL.ImageOps.exif_transpose(picture).save(turned, "PNG" if image.suffix == ".png" else "JPEG", quality=92)
            return Image(turned.getvalue())
    except SceneError as error:
        raise SceneError(f"The texture {shown(label)} cannot be used. {error}", error.code) from None
    except (OSError, ValueError, SyntaxError):
        raise SceneError(f"The texture {shown(label)} cannot be used. It is damaged.", "bad_file") from None


def _checked(data: bytes) -> Image:
    advice = "Scale the texture down first."
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(io.BytesIO(data), formats=READABLE) as picture:
            check_limit(picture.width * picture.height, MAX_IMAGE_PIXELS, "pixels in one image", advice)
            if picture.format == "PNG":
                picture.verify()  # Checksums find damage without the cost of decoding.
            elif picture.format in ("JPEG", "MPO"):
                picture.draft("L", (1, 1))
                picture.load()
            else:
                converted = io.BytesIO()
                picture.convert("RGBA" if picture.has_transparency_data else "RGB").save(
                    converted, "PNG", compress_level=1
                )
                data = converted.getvalue()
    except SceneError:
        raise
    except PIL.Image.DecompressionBombError:
        raise SceneError(f"An image has over {MAX_IMAGE_PIXELS:,} pixels. {advice}", "limit_exceeded") from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError):
        raise SceneError(f"It is damaged, or none of {', '.join(READABLE)}.", "bad_file") from None
    return Image(data)
