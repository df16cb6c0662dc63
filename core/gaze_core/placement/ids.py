"""Ids for new panels. They become the names of objects."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count

from ..brief.brief import Group
from ..level.level import HungPanel, Level
from .hang import Hang

LABEL_BYTES = 32  # of a title in an id: Blender's names end at 63


def with_ids(hang: Hang, groups: Sequence[Group], level: Level, hung: Sequence[HungPanel]) -> Hang:
    """Each id is short, unique, and never read as a role.

    It is made from the panel's place, which no unrelated edit changes.
    """
    forbidden = (panel.name for panel in hung if panel.state == "forbidden")
    labels = list(hang.labels)
    used = {*level.part_names, *forbidden, *(label.id for label in labels)}
    for row, (label, place) in enumerate(zip(hang.labels, hang.sites.names, strict=True)):
        if label.id:
            continue
        group = f"Sign {label.lines[0].to}" if label.lines else groups[label.group].name
        text = label.title or ("" if group == Group.name else group)
        words = re.sub(r"[\W_]+", "-", text).encode()[:LABEL_BYTES].decode(errors="ignore")
        stem = "_".join(filter(None, ("Panel", words.strip("-"), place)))
        names = chain([stem], (f"{stem}_{number}" for number in count(2)))
        labels[row] = replace(label, id=next(name for name in names if name not in used))
        used.add(labels[row].id)
    return hang.labelled(labels)
