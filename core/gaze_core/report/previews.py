"""The previews as a page shows them: small, captioned, and tied to their rows."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..files import safe_name
from ..outcome import Outcome
from .pictures import small_jpeg
from .wording import labelled_signs, says

WIDEST_PX = 1280


class Preview(NamedTuple):
    """A render of a panel or a sign. `label` and `row` are empty if it is of neither."""

    label: str  # its number on the plans
    row: str  # the id of its row
    caption: str
    jpeg: bytes


def read_previews(paths: Sequence[Path], result: Outcome) -> Iterator[Preview]:
    """One for each picture that can be read."""
    subjects = {
        safe_name(panel.id): (str(n), f"panel-{n}", f"{n}. {panel.title or panel.name or panel.id}")
        for n, panel in enumerate(result.panels, 1)
    }
    if result.wayfinding:
        for label, sign in labelled_signs(result.wayfinding).items():
            subjects[safe_name(sign.id)] = label, f"sign-{label}", f"{label}. {says(sign.lines)}"
    for path in paths:
        name = max((name for name in subjects if name in path.stem), key=len, default="")
        if jpeg := small_jpeg(path, WIDEST_PX):
            yield Preview(*subjects.get(name, ("", "", path.stem)), jpeg)
