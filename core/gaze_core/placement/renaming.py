"""Panels follow their group when it is renamed."""

from collections.abc import Sequence
from dataclasses import replace

from ..level.level import HungPanel
from .brief import Brief, Group


def regrouped(hung: Sequence[HungPanel], brief: Brief) -> list[HungPanel]:
    """A group that has panels but is gone from the brief is taken for the one without panels that stands in its place.

    A group that was never named is no new name: it is what a brief has when it says nothing.
    """
    names = [group.name for group in brief.groups]
    numbers = {panel.group: panel.group_number for panel in hung if panel.group and panel.state != "forbidden"}
    gone = sorted(
        (old for old in numbers if old not in names and numbers[old] != -1), key=lambda old: numbers[old] or 0
    )
    new = [name for name in names if name not in numbers and name != Group().name]
    if len(gone) == len(new) == len({numbers[name] for name in gone}):
        renamed = dict(zip(gone, new, strict=True))
    else:
        renamed = {old: name for old in gone for name in new if names.index(name) == numbers[old]}
    return [replace(panel, group=renamed[panel.group]) if panel.group in renamed else panel for panel in hung]
