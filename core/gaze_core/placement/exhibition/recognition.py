"""Which panel shows which work of a list."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..hang import Hang, Label
from .artwork import Artwork


def recognized(hang: Hang, group: int, works: Sequence[Artwork]) -> tuple[Hang, dict[int, int]]:
    """The panels with what the list says of each, and the row of each work that is among them."""
    rows: dict[int, int] = {}
    labels = list(hang.labels)
    for row in np.flatnonzero(hang.group == group).tolist():
        misfits = [
            (
                work.image != labels[row].image,
                np.abs(hang.sites.size[row] - work.size).sum(),
                number,
            )
            for number, work in enumerate(works)
            if work.title == labels[row].title and number not in rows
        ]
        if misfits:
            number = min(misfits)[-1]
            rows[number], labels[row] = row, labelled(labels[row], works[number])
    return hang.labelled(labels), rows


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
    )
