"""Say which priority works of a finished hang have missed their vistas, whatever the cause."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats
from ...mounts.sites import Sites
from ..doubts import some_of
from ..existing import most_like
from ..hang import Hang
from ..rules.relaxation import STRICTEST
from ..task import Task
from .artwork import Artwork
from .dealing import OFF_AXIS_M
from .gaps import Gaps
from .recognition import recognized
from .route import Route
from .trials import trial, trial_sizes
from .vistas import vistas
from .walls import Walls

MUCH_BETTER = 2.0  # times the strength of a work's own view


def missed_vistas(
    task: Task, hang: Hang, held: Hang, group: int, works: Sequence[Artwork], revised: bool
) -> Iterator[str]:
    """A warning. `held` is what hung before the works did. A pin is its designer's choice."""
    if not any(work.priority for work in works):
        return
    row_of = dict(sorted(recognized(hang, group, works)[1].items()))
    rows = np.array([row for work, row in row_of.items() if works[work].priority], int)
    middles = np.array([_middle(hang, row, row_of.values()) for row in rows])
    missed = np.array([not hang.labels[row].pinned for row in rows], bool)
    route, smallest = Route.of(task, group, works), trial(task, group, trial_sizes(works)[0])
    for quiet in False, True:  # quiet parts lengthen a wall, and so move its middle
        if missed.any():
            constraints = task.constraints.relaxed(replace(STRICTEST, quiet_walls=quiet))
            walls = Walls.of(replace(task, constraints=constraints), group, smallest, held, route)
            missed &= ~_on_vistas(walls, hang.sites.take(rows), middles)
    if titles := [repr(hang.labels[row].title) for row in rows[missed]]:
        one = len(titles) == 1
        remedy = f"{'start afresh, ' * revised}clear {'its' if one else 'their'} order"
        yield (
            f"{some_of(titles)} {'has' if one else 'have'} priority but no vista: {remedy}, "
            "or hang fewer works nearby."
        )


def _middle(hang: Hang, row: int, rows: Iterable[int]) -> float:
    """In `along`: of a work, or of its series on its wall, which takes a vista as a whole."""
    sites, own = hang.sites, hang.labels[row]
    if not own.series:
        return float(sites.along[row])
    mates = [n for n in rows if hang.labels[n].series == own.series]
    series = sites.take(np.array(mates)[sites.run_key[mates] == sites.run_key[row]])
    half = series.size[:, 0] / 2
    return float((series.along - half).min() + (series.along + half).max()) / 2


def _on_vistas(walls: Walls, sites: Sites, middles: Floats) -> Bools:
    """Whether each is on its wall's axis, with no far better framed view vacant in its room."""
    if not len(walls.ends):
        return np.zeros(len(sites), bool)
    survey, middle = walls.task.forecaster.survey, walls.middle
    spot, strength, framed = vistas(survey, walls.task.forecaster.trajectories, middle, walls.ends)
    wall = walls.wall_of[most_like(walls.sites, sites)]
    # A row may slide a little farther, to leave room for its last label.
    leeway = OFF_AXIS_M + Gaps.of(walls.task.constraints, walls.group).label / 2 + 1e-3
    on_axis = (np.abs(middles - spot[wall]) <= leeway) | sites.is_single
    vacant, room = strength * framed, survey.network.room[middle.node]
    vacant[wall[on_axis]] = 0
    best = np.zeros(room.max() + 1)
    np.maximum.at(best, room, vacant)
    return on_axis & (best[room[wall]] <= MUCH_BETTER * strength[wall])
