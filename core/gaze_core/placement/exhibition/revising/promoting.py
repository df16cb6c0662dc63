"""The vistas that a work could move to when it gets priority, and the works that are in its way."""

from collections.abc import Iterator, Sequence

import numpy as np

from ....mounts.sites import Sites
from ...hang import Hang, Label
from ...spots import sound_at
from ...task import Task
from ..artwork import Artwork
from ..dealing import OFF_AXIS_M
from ..groupings import can_stack
from ..route import Route
from ..trials import trial, trial_sizes
from ..vistas import vistas
from ..walls import Walls
from .stacks import stacked


def ways_to_vistas(
    task: Task, group: int, works: Sequence[Artwork], held: Hang, free: dict[int, Sites], work: int
) -> Iterator[tuple[Sites, list[int]]]:
    """From the best vista in its section's rooms on, until one that it has already.

    Each comes with the `free` works that would have to move: those that it would crowd, and those
    that it would overtake in a set order. Priority works, series and double hangs do not.
    """
    own, route = works[work], Route.of(task, group, works)
    spots = _on_axes(
        Walls.of(task, group, trial(task, group, trial_sizes(works)[0]), held, route), own
    )
    numbers, hung = np.array(list(free)), Sites.join(list(free.values()))
    room = task.constraints.survey.network.room
    if not (in_section := np.array([works[n].section == own.section for n in free])).all():
        spots = spots.take(np.isin(room[spots.node], room[hung.node[in_section]]))
    spots = spots.take(task.constraints.clear_of(held, group, spots))
    wall, metres = route.places(Sites.join([hung, spots]))
    turn = np.argsort(np.lexsort((metres, wall)))
    hung_turn, doubled = turn[: len(hung)], stacked(free)
    ordered = np.array([works[n].order is not None for n in free]) & (own.order is not None)
    for row, spot_turn in enumerate(turn[len(hung) :]):
        spot = spots.take(np.array([row]))
        if np.linalg.norm(spot.center - free[work].center) <= OFF_AXIS_M:
            return
        crowded = ~task.constraints.clear_of(Hang(spot, (Label(group),)), group, hung)
        first, last = sorted((spot_turn, hung_turn[numbers == work][0]))
        overtaken = ordered & (first < hung_turn) & (hung_turn < last)
        in_the_way = numbers[(crowded | overtaken) & (numbers != work)].tolist()
        if all(can_stack(works[n]) and n not in doubled for n in in_the_way):
            yield spot, in_the_way


def _on_axes(walls: Walls, work: Artwork) -> Sites:
    """A work's sound sites on the walls' vistas, with room for its label. The strongest is first."""
    task, middle, half = walls.task, walls.middle, work.size[0] / 2
    if not len(middle):
        return middle
    axis, strength, _ = vistas(
        task.forecaster.survey, task.forecaster.trajectories, middle, walls.ends
    )
    left, right = (walls.ends + np.array([half, -half - walls.gaps.label])).T
    along = np.where(middle.is_single, middle.along, np.clip(axis, left, right))
    sites, sound = sound_at(task, walls.group, middle, along, np.tile(work.size, (len(middle), 1)))
    sound &= middle.is_single | ((left <= right) & (np.abs(along - axis) <= OFF_AXIS_M))
    return sites.take(np.flatnonzero(sound)[np.argsort(-strength[sound], kind="stable")])
