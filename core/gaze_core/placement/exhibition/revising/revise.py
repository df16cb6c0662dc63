"""Bring an exhibition that hangs into line with its list, and move as few works as will do."""

from collections.abc import Sequence
from dataclasses import replace

from ....progress import Work
from ...doubts import some_of
from ...hang import Hang
from ...task import Task
from ..artwork import Artwork
from ..exhibition import Shown, exhibit
from ..priorities import missed_vistas
from ..recognition import Showing
from .revision import Revision

FEWEST_STAYING = 0.25  # of a list: around fewer, a revision would be a poor first hang


def revise(
    task: Task,
    group: int,
    works: Sequence[Artwork],
    held: Hang,
    earlier: Sequence[Showing],
    unchanged: bool,
) -> Work[Shown]:
    """`held` with a group's works. `earlier` are its panels of the last run, in that run's order.

    They stay, unless more priority works, or else more works, hang without them. `unchanged` says
    that the list is the same.
    """
    shown = yield from _revised(task, group, works, held, earlier, unchanged)
    is_revision = bool(earlier)
    missed = missed_vistas(task, shown.hang, held, group, works, is_revision)
    return replace(shown, warnings=(*shown.warnings, *missed))


def _first_hang(task: Task, group: int, works: Sequence[Artwork], held: Hang) -> Work[Shown]:
    """A deal hangs even rows. What it leaves out may still fit off a wall's middle, or in a gap."""
    dealt = yield from exhibit(task, group, works, held)
    if not dealt.unhung:
        return dealt
    revision = Revision(task, group, works, held, (), held.take(slice(0)))
    return (yield from revision.topped_up(dealt))


def _revised(
    task: Task,
    group: int,
    works: Sequence[Artwork],
    held: Hang,
    earlier: Sequence[Showing],
    unchanged: bool,
) -> Work[Shown]:
    revision = yield from Revision.of(task, group, works, held, earlier)
    if not revision.free or len(revision.hung) < FEWEST_STAYING * len(works):
        return revision.with_ids((yield from _first_hang(task, group, works, held)))
    anew = None
    if unchanged and revision.intact and revision.waiting:
        anew = yield from _first_hang(task, group, works, held)
        if not revision.hangs_less_than(anew):  # the last run could not hang them either
            return revision.shown(anew)
    if not unchanged:
        revision.gather_series()
    yield from revision.hang_the_rest()
    if not (unchanged or revision.waiting):
        yield from revision.promote()
    if revision.waiting:
        anew = anew or (yield from _first_hang(task, group, works, held))
        if revision.hangs_less_than(anew):
            titles = some_of([repr(title) for title, _ in revision.shown(anew).unhung])
            warning = f"The works were hung anew, as a few moves made no room for {titles}."
            return revision.with_ids(replace(anew, warnings=(*anew.warnings, warning)))
    return revision.shown(anew)
