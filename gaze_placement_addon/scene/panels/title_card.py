"""The plain card that stands in for a work with no image: its title, artist and size."""

import io
import math
import textwrap
import unicodedata
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gaze_core.outcome import Panel

from .lettering import as_displayed, letter

LONG_SIDE, LEAST_SIDE = 512, 64  # pixels
PAPER, INK = 236, 40
TEXT_SHARE = 0.8  # of the card's width and height
LARGEST = 0.11  # a capital of the title, as a share of the card's shorter side
SMALLER = 0.6  # the artist and the size, against the title
MOST_LETTERS, MOST_LINES = 120, 5
CAPITAL = 40  # pixels, as letters are drawn before a line is scaled
BASE_LINE, LINE_HEIGHT, OVERHANG = 54, 72, 20  # likewise
SUBPIXEL_BITS = 4

Ink = NDArray[np.uint8]  # 255 where there is most


def title_card(panel: Panel, aspect: float) -> bytes:
    """A JPEG whose width over height is `aspect`."""
    long = max(LONG_SIDE, LEAST_SIDE * max(aspect, 1 / aspect))
    width, height = (round(long * min(share, 1)) for share in (aspect, 1 / aspect))
    size = f"H {panel.height * 100:.4g} \N{MULTIPLICATION SIGN} W {panel.width * 100:.4g} cm"
    below = [(_line(_short(text)), SMALLER) for text in (panel.artist, size) if text.strip()]
    title, largest = _short(panel.title), LARGEST * min(width, height) / CAPITAL
    tried = []
    for count in range(1, MOST_LINES + 1):
        lines = [_line(text) for text in _wrapped(title, count)]
        fitting = TEXT_SHARE * width / max((ink.shape[1] for ink in lines), default=1)
        tall = TEXT_SHARE * height / LINE_HEIGHT / (len(lines) + SMALLER * len(below))
        tried.append((min(fitting, tall, largest), lines))
        if fitting >= min(tall, largest):
            break
    scale, lines = max(tried, key=lambda each: each[0])
    rows = [
        _scaled(ink, min(scale * share, TEXT_SHARE * width / ink.shape[1]))
        for ink, share in (*((ink, 1.0) for ink in lines), *below)
    ]
    card, top = np.zeros((height, width), np.uint8), (height - sum(map(len, rows))) // 2
    for ink in rows:
        left = (width - ink.shape[1]) // 2
        card[top : top + len(ink), left : left + ink.shape[1]] = ink
        top += len(ink)
    buffer, shades = io.BytesIO(), np.linspace(PAPER, INK, 256).astype(np.uint8)
    Image.fromarray(cv2.LUT(card, shades)).convert("RGB").save(buffer, "JPEG", quality=88)
    return buffer.getvalue()


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= MOST_LETTERS else text[:MOST_LETTERS] + "\N{HORIZONTAL ELLIPSIS}"


def _wrapped(text: str, count: int) -> list[str]:
    """In about `count` lines. Only scripts that have no spaces are broken within a word."""
    unspaced = any(unicodedata.east_asian_width(each) == "W" for each in text)
    longest = math.ceil(len(text) / count) + 2 * (not unspaced)
    return textwrap.wrap(text, max(longest, 1), break_long_words=unspaced)[: 2 * MOST_LINES]


def _line(text: str) -> Ink:
    """Drawn letter by letter, as Blender takes milliseconds over each new text."""
    letters: list[str] = []
    for each in as_displayed(text):
        if letters and unicodedata.category(each) == "Mn":
            letters[-1] += each
        else:
            letters.append(each)
    drawn = [_drawn(each) for each in letters]
    pens = np.cumsum([0, *(advance for _, advance in drawn)]).round().astype(int)
    line = np.zeros((LINE_HEIGHT, pens[-1] + 2 * OVERHANG + 1), np.uint8)
    for (ink, _), pen in zip(drawn, pens, strict=False):
        place = line[:, pen : pen + ink.shape[1]]
        np.maximum(place, ink, out=place)
    return line


@lru_cache(maxsize=4096)
def _drawn(text: str) -> tuple[Ink, float]:
    """One letter with its accents, and the pixels to the next."""
    corners, advance = letter(text)
    advance = max(advance * CAPITAL, 0.0)
    ink = np.zeros((LINE_HEIGHT, int(advance) + 2 * OVERHANG), np.uint8)
    pixels = (corners * (CAPITAL, -CAPITAL) + (OVERHANG, BASE_LINE)) * 2**SUBPIXEL_BITS
    for triangle in pixels.round().astype(np.int32):
        cv2.fillConvexPoly(ink, triangle, (255,), cv2.LINE_8, SUBPIXEL_BITS)
    return ink, advance


def _scaled(ink: Ink, scale: float) -> Ink:
    width, height = (max(int(side * scale), 1) for side in ink.shape[::-1])
    return np.asarray(Image.fromarray(ink).resize((width, height), Image.Resampling.BILINEAR))
