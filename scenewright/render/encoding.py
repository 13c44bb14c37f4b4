"""A picture as the bytes of a file."""

import io

from PIL import Image

from scenewright.core.errors import SceneError, shown

MAX_INLINE_BYTES = 520_000
"""Under 700 KB even as base64."""

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_QUALITIES = (92, 80, 60, 35, 15, 5, 1)


def file_format(suffix: str) -> str:
    if suffix.lower() not in _FORMATS:
        raise SceneError(
            f"path must end in .png or .jpg, not {shown(suffix)}, such as 'view.png'.", "unsupported_format"
        )
    return _FORMATS[suffix.lower()]


def encode(image: Image.Image, kind: str, quality: int = _QUALITIES[0]) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, compress_level=4, quality=quality, subsampling=0 if quality > 60 else 2)
    return file.getvalue()


def for_reply(image: Image.Image) -> tuple[bytes, str]:
    """The bytes and their media type: a PNG, or where that is too large the best JPEG that is not."""
    data, mime_type = encode(image, "PNG"), "image/png"
    for quality in _QUALITIES:
        if len(data) > MAX_INLINE_BYTES:
            data, mime_type = encode(image, "JPEG", quality), "image/jpeg"
    return data, mime_type
