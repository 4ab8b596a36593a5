"""Text in the page's font, and in the system's for the letters which that lacks."""

from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from itertools import groupby

from PIL import ImageDraw, ImageFont

from vision.pictures.annotate import Colour

_OWN = "fredoka-latin.woff2", "fredoka-latin-ext.woff2"
_OF_THE_SYSTEM = (
    *("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc"),
    *("arial.ttf", "msyh.ttc", "malgun.ttf"),
    "Arial Unicode.ttf",
)
"""Of Linux, Windows and macOS."""
_WEIGHT = 550
_NO_LETTER = "\uffff"


def length(text: str, size: int) -> float:
    return sum(font.getlength(run) for font, run in _runs(text, size))


def write(
    pen: ImageDraw.ImageDraw, centre: tuple[float, float], text: str, size: int, ink: Colour
) -> None:
    left, baseline = centre[0] - length(text, size) / 2, centre[1] + 0.36 * size
    for font, run in _runs(text, size):
        pen.text((left, baseline), run, ink, font, "ls")
        left += font.getlength(run)


def _runs(text: str, size: int) -> list[tuple[ImageFont.FreeTypeFont, str]]:
    return [(_font(name, size), "".join(run)) for name, run in groupby(text, _font_with)]


@cache
def _font_with(letter: str) -> str:
    for name in (*_OWN, *_OF_THE_SYSTEM):
        with suppress(OSError):
            font = _font(name, 24)
            if bytes(font.getmask(letter)) != bytes(font.getmask(_NO_LETTER)):
                return name
    return _OWN[0]


@lru_cache(maxsize=64)
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    if name not in _OWN:
        return ImageFont.truetype(name, size)
    file = files("scorer") / "web/static/fonts" / name
    font = ImageFont.truetype(BytesIO(file.read_bytes()), size)
    font.set_variation_by_axes([_WEIGHT])
    return font
