"""Panels follow their group when it is renamed."""

from collections.abc import Sequence
from dataclasses import replace

from ..brief.brief import Brief, Group
from ..level.level import HungPanel


def regrouped(hung: Sequence[HungPanel], brief: Brief) -> list[HungPanel]:
    """A group that is gone from the brief is taken for one without panels that is in its place.

    A group that was never named is no new name: it is what a brief has when it says nothing.
    """
    names = [group.name for group in brief.groups]
    hanging = [panel for panel in hung if panel.group and panel.state != "forbidden"]
    numbers = {panel.group: panel.group_number for panel in hanging}
    gone = sorted(
        (old for old in numbers if old not in names and numbers[old] != -1),
        key=lambda old: numbers[old] or 0,
    )
    new = [name for name in names if name not in numbers and name != Group().name]
    if len(gone) == len(new) == len({numbers[name] for name in gone}):
        renamed = dict(zip(gone, new, strict=True))
    else:
        renamed = {old: name for old in gone for name in new if names.index(name) == numbers[old]}
    if not renamed:
        return list(hung)
    return [replace(panel, group=renamed.get(panel.group, panel.group)) for panel in hung]
