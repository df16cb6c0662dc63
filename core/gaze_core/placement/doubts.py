"""Name the pins and the candidates that do not work as the designer will have meant them to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..level.level import HungPanel
from ..mounts.mounting import mountings
from ..mounts.sites import WALL
from .hang import Hang
from .rules.relaxation import LOOSEST
from .solver import allowed_sites
from .task import Requests, Task

FLOATING_BELOW = 0.5  # the share of a panel that has wall just behind it
MOST_NAMED = 8  # in one warning


def doubtful_pins(task: Task, pins: Sequence[HungPanel], hang: Hang) -> Iterator[str]:
    """`hang` holds the same panels, each turned to its room. They stay as they are all the same."""
    constraints, survey = task.constraints, task.constraints.survey
    for second, first in constraints.relaxed(LOOSEST).clashes(hang):
        pair = f"{pins[first].name} and {pins[second].name}"
        hiding = ", or one hides the other" * bool(hang.sites.is_free[[first, second]].any())
        yield f"The pinned panels {pair} are closer than the rules allow{hiding}."
    for number in range(len(constraints.groups)):
        for row in np.flatnonzero(
            (hang.group == number) & ~constraints.permits(number, hang.sites)
        ):
            yield f"The pinned panel {pins[row].name} lies outside its zones or in a keep-out."
    facing = [
        replace(pin, normal=normal) for pin, normal in zip(pins, hang.sites.normal, strict=True)
    ]
    for pin, kind, mounting in zip(pins, hang.sites.kind, mountings(facing, survey), strict=True):
        if kind == WALL and mounting.backed < FLOATING_BELOW:
            yield f"The pinned panel {pin.name} floats off its wall: move it back, or unpin it."


def cramped_panels(task: Task, hang: Hang) -> Iterator[str]:
    """Those of the brief's groups that visitors cannot stand back from."""
    ours = hang.group < len(task.constraints.groups)
    cramped = np.flatnonzero(ours & ~task.constraints.roomy(hang.sites, ours))
    if names := [hang.labels[row].title or hang.labels[row].id for row in cramped]:
        yield (
            f"Visitors cannot stand back from {some_of(names)}: "
            "lower the count, give smaller sizes, or move what is pinned or fixed there."
        )


def some_of(names: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
    return ", ".join(names[:MOST_NAMED]) + more


def dropped_candidates(task: Task, requests: Requests, hang: Hang) -> Iterator[str]:
    """The designer's rectangles that no group could use, by the first rule that each fails."""
    constraints, forecast = task.constraints, task.candidates
    sites, rectangles = forecast.sites, constraints.survey.level.candidates
    if not rectangles:
        return
    sized = [request.suits(sites) for request in requests.values()]
    mounted = [request.takes_drawn(sites) for request in requests.values()]
    permitted = [
        each & constraints.permits(group, sites)
        for group, each in zip(requests, sized, strict=True)
    ]
    seen = list(allowed_sites(task, requests, forecast))
    left = set(range(len(rectangles))) - set(
        hang.sites.run[hang.sites.mount == len(task.mounts.kinds) - 1].tolist()
    )
    for passed, cause in (
        (mounted, "not held by any of the mounts asked for: add its mount"),
        (sized, "too small for the sizes asked for: enlarge it, or add a smaller size"),
        (permitted, "outside the zones, in a keep-out or beside a forbidden panel: move it"),
        (seen, "too little seen: move it toward the visitors, or lower min_gaze"),
    ):
        dropped = left - set(sites.run[np.any(passed, axis=0) & sites.sized_by_mount].tolist())
        left -= dropped
        if names := [rectangles[run].name for run in sorted(dropped)]:
            yield f"No panel can go on the candidate {some_of(names)}. It is {cause}."
