"""Which panel shows which work of a list."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import NamedTuple

import numpy as np

from ...level.level import HungPanel
from ..hang import Hang, Label
from .artwork import Artwork

Showing = tuple[HungPanel, int | None]  # a panel, and its work unless that has left the list


class _Marks(NamedTuple):
    """What a work is known by."""

    number: str
    title: str
    picture: str
    size: tuple[int, ...]  # in millimetres


# From the surest evidence to the weakest. A mark that is empty is none.
_EVIDENCE: tuple[Callable[[_Marks], Hashable], ...] = (
    lambda marks: marks.number and marks,
    lambda marks: marks.number,
    lambda marks: (marks.title, marks.picture, marks.size),
    lambda marks: marks.picture and (marks.title, marks.picture),
    lambda marks: (marks.title, marks.size),
    lambda marks: marks.title,
    lambda marks: marks.picture and (marks.picture, marks.size),
    lambda marks: marks.picture,
)


def matched(panels: Sequence[HungPanel], works: Sequence[Artwork]) -> dict[int, int]:
    """The row in `panels` of each work that is among them. Like works are paired in turn."""
    marks = [_marks(panel, (panel.width, panel.height)) for panel in panels]
    return _paired({row: each for row, each in enumerate(marks) if each.title}, works)


def recognized(hang: Hang, group: int, works: Sequence[Artwork]) -> tuple[Hang, dict[int, int]]:
    """The panels with what the list says of each, and the row of each work that is among them."""
    labels = list(hang.labels)
    own = (row for row in np.flatnonzero(hang.group == group).tolist() if labels[row].title)
    rows = _paired({row: _marks(labels[row], hang.sites.size[row]) for row in own}, works, True)
    for work, row in rows.items():
        labels[row] = labelled(labels[row], works[work])
    return hang.labelled(labels), rows


def _paired(
    panels: dict[int, _Marks], works: Sequence[Artwork], up_to_date: bool = False
) -> dict[int, int]:
    """Panels that are `up_to_date` have their works' titles, so nothing weaker counts."""
    listed = {number: _marks(work, work.size) for number, work in enumerate(works)}
    rows: dict[int, int] = {}

    def pair(evidence: Callable[[_Marks], Hashable], by_size: bool = False) -> None:
        alike: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, marked in enumerate((panels, listed)):
            for number, marks in marked.items():
                if key := evidence(marks):
                    alike[key][side].append(number)
        for hung, free in alike.values():
            # Sizes repeat, so one tells only if it leaves no work and no panel over.
            for row in hung if not by_size or len(hung) == len(free) else ():
                fitting = (n for n in free if _may_be(panels[row], listed[n], by_size))
                if (work := next(fitting, None)) is not None:
                    rows[work] = row
                    free.remove(work)
                    del panels[row], listed[work]

    for evidence in _EVIDENCE[: -2 if up_to_date else None]:
        pair(evidence)
    if not up_to_date:
        pair(lambda marks: marks.size, by_size=True)
    return rows


def _may_be(panel: _Marks, work: _Marks, by_size: bool) -> bool:
    """Two numbers are two works. So are two pictures, if nothing but the size is alike."""
    numbers_differ = panel.number and work.number and panel.number != work.number
    return not (numbers_differ or (by_size and panel.picture and work.picture))


def _marks(work: Artwork | Label | HungPanel, size: Sequence[float]) -> _Marks:
    # The offset keeps half millimetres, in a scene's single precision, from rounding either way.
    millimetres = tuple(round(side * 1000 + 0.013) for side in size)
    number = "".join(work.inventory_number.split()).casefold()
    return _Marks(number, work.title, PureWindowsPath(work.image).name, millimetres)


def labelled(label: Label, work: Artwork) -> Label:
    """A label with what the list says of its work."""
    return replace(
        label,
        title=work.title,
        image=work.image,
        section=work.section,
        hook_drop=work.hook_drop,
        inventory_number=work.inventory_number,
        artist=work.artist,
        series=work.series,
        priority=work.priority,
    )
