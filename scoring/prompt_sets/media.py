"""A prompt's audio and picture. Each is named after its bytes, so the same file is only ever stored once."""

import hashlib
import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from scoring.errors import InputError

UNCONVERTED_SUFFIX = ".bin"  # Never the suffix that the file came with, which would choose the type it is served as.
MAX_PICTURE_BYTES = 20 * 1024**2
MAX_PICTURE_PIXELS = 50_000_000
LONGEST_SIDE_PIXELS = 1600
PICTURE_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
JPEG_QUALITY = 88


@dataclass(frozen=True)
class Media:
    name: str
    read: Callable[[], bytes] = field(compare=False)  # An import may hold more audio than fits in memory.
    given_digest: str = field(default="", compare=False)  # Of the file before it was converted.
    duration_s: float = field(default=0, compare=False)

    def is_same_as(self, other: Media) -> bool:
        """True of a file and its converted copy too."""
        ours, theirs = ({PurePosixPath(media.name).stem, media.given_digest} - {""} for media in (self, other))
        return bool(ours & theirs)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def listening_audio(read: Callable[[], bytes]) -> Media:
    """Checked but not converted, which is slow."""
    from scoring.speech import decoding, encoding  # PyAV is slow to import, and most files name no audio.

    data = read()
    try:
        duration_s = decoding.check(data)
    except InputError as error:  # Its advice is for a learner with an answer.
        raise InputError(str(error).replace("Send only the answer.", "Cut it to the part to be heard.")) from error
    suffix = encoding.PLAYABLE_SUFFIX if encoding.is_playable(data) else UNCONVERTED_SUFFIX
    digest = digest_of(data)
    return Media(f"listenings/{digest}{suffix}", read, digest, duration_s)


def picture(read: Callable[[], bytes]) -> Media:
    """Redrawn from its pixels, so that nothing else comes with it, such as the place where a photo was taken."""
    from PIL import Image, ImageOps

    data, file = read(), io.BytesIO()
    too_large = InputError(
        f"The picture is larger than {MAX_PICTURE_BYTES // 1024**2} MB or {MAX_PICTURE_PIXELS // 10**6} megapixels."
    )
    if len(data) > MAX_PICTURE_BYTES:
        raise too_large
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=PICTURE_FORMATS) as given:
            if given.width * given.height > MAX_PICTURE_PIXELS:
                raise too_large
            is_drawing = given.format in ("PNG", "GIF") or given.has_transparency_data
            image = ImageOps.exif_transpose(given).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError("The file is not a picture, or is damaged. Use JPEG, PNG, WebP or GIF.") from error
    image.thumbnail((LONGEST_SIDE_PIXELS, LONGEST_SIDE_PIXELS))
    page = Image.new("RGB", image.size, "white")  # Black lines on nothing would vanish in the dark theme.
    page.paste(image, mask=image)
    page.save(file, "PNG" if is_drawing else "JPEG", quality=JPEG_QUALITY)
    drawn = file.getvalue()
    return Media(f"pictures/{digest_of(drawn)}{'.png' if is_drawing else '.jpg'}", lambda: drawn, digest_of(data))
