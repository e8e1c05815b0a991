"""Finds installed fonts for the characters that the charts' own font lacks."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font

MAIN_FONT = "DejaVu Sans"
_BOXES = "Last Resort"  # It has a box for every character.


def fonts_for(text: str) -> list[str]:
    """The families that draw a text between them, as far as any can."""
    return [MAIN_FONT, *sorted({_font_with(sign) or MAIN_FONT for sign in text} - {MAIN_FONT})]


def font_cautions(labels: Iterable[str]) -> list[str]:
    """One sentence if a chart would show boxes in some of these labels."""
    lacking = [sign for label in labels for sign in label if not _font_with(sign)]
    return [
        f"No installed font has {sign} (U+{ord(sign):04X}), so charts show a box in its place."
        for sign in lacking[:1]
    ]


@cache
def _font_with(sign: str) -> str | None:
    if sign.isascii():
        return MAIN_FONT
    upright = (font for font in fontManager.ttflist if font.style == "normal")
    for font in sorted(upright, key=lambda font: (font.name != MAIN_FONT, font.name)):
        with suppress(OSError, RuntimeError):  # matplotlib's list outlives a font that is removed.
            if not font.name.startswith(_BOXES) and FT2Font(font.fname).get_char_index(ord(sign)):
                return font.name
    return None
