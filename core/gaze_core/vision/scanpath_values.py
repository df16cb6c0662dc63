"""The values and limits that all formats of recorded searches share."""

import re

from ..arrays import Floats
from ..errors import BadInput
from ..tables.header import label_key
from .scanpaths import Bounds

MOST_TRIALS = 200_000  # COCO-Search18 has 10 people on each of 6,202 pictures
MOST_FIXATIONS = 2_000_000
MOST_FIXATIONS_A_PICTURE = 50_000

# A spreadsheet may format 1 and 0 as 1,00 or 0E+00.
_TRUE = re.compile(r"(?i)1([.,]0*)?(e\+?0+)?|true|yes|y|\.|")
_FALSE = re.compile(r"(?i)0([.,]0*)?(e\+?0+)?|false|no|n")


def check_count(name: str, count: int, limit: int, what: str) -> None:
    """Refuse the file or folder of this name if it holds too many of `what`."""
    if count > limit:
        raise BadInput(f"{name} is over the limit of {limit:,} {what}: leave some trials out.")


def subject_name(subject: object) -> str:
    """The same for 1, 1.0 and "1"."""
    return f"{subject:.15g}" if isinstance(subject, float) else label_key(str(subject))


def truth(text: str, where: str) -> bool:
    """Whether a trial was correct, which it is unless it says otherwise."""
    if _TRUE.fullmatch(text):
        return True
    if not _FALSE.fullmatch(text):
        raise BadInput(f"{where} has '{text[:20]}' for correct: write true or false.")
    return False


def target_box(corners: Floats, where: str) -> Bounds:
    """From left, top, right and bottom. An empty one is refused."""
    x0, y0, x1, y1 = corners.tolist()
    if x1 <= x0 or y1 <= y0:
        raise BadInput(
            f"{where} has an empty target box: "
            "give left, top, right and bottom, not a width and height."
        )
    return x0, y0, x1, y1
