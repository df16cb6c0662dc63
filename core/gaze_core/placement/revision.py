"""Bring groups that hang to a new count, goal or level, and move as few panels as will do."""

from dataclasses import replace

import numpy as np

from ..mounts.sites import Sites
from ..progress import Work
from .exhibition.artwork import Artwork
from .exhibition.gaps import Gaps
from .goals.goal import MET_WITHIN
from .hang import Hang, Label
from .in_sight import solve_in_sight
from .rules.relaxation import RELAXATIONS, Defaults
from .search.annealer import build
from .search.state import State
from .solver import Solution, as_they_hang, first_try, gap_of
from .task import Requests, Task

# Less of a gain than this is within what another seed gives.
PLAINLY_BETTER = 0.2
REHUNG = 48  # panels, from which the gain of a new start is judged first
CLOSER = 0.03  # of a goal that is missed either way: less is not worth moving panels for


def revised(
    task: Task, requests: Requests, held: Hang, kept: Hang, unchanged: bool
) -> Work[tuple[Solution, list[str]]]:
    """The hang, and warnings. `unchanged` says that this brief placed `kept`, and no more."""
    nothing = held.take(slice(0))
    if not len(kept):
        return (yield from solve_in_sight(task, requests, held, nothing)), []
    solution = yield from solve_in_sight(task, requests, held, kept)
    if unchanged and any(request.group.aim != "most" for request in requests.values()):
        standing = yield from as_they_hang(task, requests, held, kept)
        if not _is_better(solution, standing):
            solution = standing
    if solution.missing or solution.gap < gap_of(task, kept):
        roomier = yield from _with_room(task, requests, held, kept, solution)
        solution = (
            (yield from solve_in_sight(task, requests, held, roomier)) if roomier else solution
        )
    if solution.missing or not solution.met:
        anew = yield from solve_in_sight(task, requests, held, nothing)
        if _is_better(anew, solution):
            return anew, ["The panels were hung anew, as a few moves did not meet the brief."]
    return solution, (yield from _left_behind(task, requests, held, solution))


def _is_better(one: Solution, other: Solution) -> bool:
    if one.missing != other.missing:
        return one.missing < other.missing
    return not other.met and (one.met or one.miss < other.miss - max(CLOSER, MET_WITHIN))


def _with_room(
    task: Task, requests: Requests, held: Hang, kept: Hang, solution: Solution
) -> Work[Hang | None]:
    """`kept` with all that the counts lack, if a few shifts leave wider gaps than `solution`."""
    widest, narrowest = gap_of(task, kept), 0.0 if solution.missing else solution.gap
    steps = (Defaults(each.gap, quiet_walls=each.quiet_walls) for each in RELAXATIONS)
    for constraints in map(task.constraints.relaxed, dict.fromkeys(steps)):
        if not narrowest < constraints.gap <= widest:
            continue
        hang: Hang | None = kept
        for group in requests:
            if hang is not None:
                step = replace(task, constraints=constraints)
                hang = yield from _filled(step, requests, group, held, hang)
        if hang is not None and len(hang) > len(kept):
            return hang
    return None


def _filled(
    task: Task, requests: Requests, group: int, held: Hang, kept: Hang
) -> Work[Hang | None]:
    """`kept` with a group's count, made up by its narrowest panels. None if there is no room."""
    from .exhibition.revising.refitting import MOST_SHIFTED, Refit  # a first run does without

    request, own, rest = requests[group], kept.take(kept.group == group), kept.group != group
    lacking = (request.group.count or 0) - len(own) - int((held.group == group).sum())
    if lacking <= 0:
        return kept
    narrowest = min(sum(request.sizes.values(), ()))
    sizes = [*map(tuple, own.sites.size.tolist()), *[narrowest] * lacking]
    gap = task.constraints.gap
    hung = {row: own.sites.take(np.array([row])) for row in range(len(own))}
    works = [Artwork("", size, priority=1.0) for size in sizes]
    gaps = Gaps(gap, gap, gap, 0.0)
    refit = Refit(task, group, request, gaps, works, held + kept.take(rest), hung)
    for row in range(len(own), len(sizes)):
        if not (yield from refit.near([row], 0.0, MOST_SHIFTED)):
            return None
    sites = Sites.join([refit.hung[row] for row in range(len(sizes))])
    return kept.take(rest) + Hang(sites, own.labels + (Label(group),) * lacking)


def _left_behind(task: Task, requests: Requests, held: Hang, solution: Solution) -> Work[list[str]]:
    """Name the groups that seek the most, and would plainly get more from a new start."""
    seeking = [
        group for group, each in requests.items() if each.group.aim == "most" and not each.cost
    ]
    if not (seeking and (yield from _may_gain(solution.state, seeking, task.seed))):
        return []
    quick, warnings = (yield from first_try(task, requests, held)), []
    for group in seeking:
        alike = (quick.hang.group == group).sum() <= (solution.hang.group == group).sum()
        total, better = solution.totals[group], quick.totals[group]
        if alike and better > (1 + PLAINLY_BETTER) * total > 0:
            warnings.append(
                f"Panels of {requests[group].group.name!r} were kept where they hung. "
                f"Starting afresh would give about {better / total - 1:.0%} more."
            )
    return warnings


def _may_gain(state: State, groups: list[int], seed: int) -> Work[bool]:
    """Whether a sample of any group's panels would get clearly more if they were hung again.

    Half of a plain gain counts, to allow for the sample's error.
    """
    rng, problem = np.random.default_rng(seed), state.problem.with_none_kept()
    rehung = {}
    for group in groups:
        own = [site for owner, site in state.picks if owner == group]
        rehung[group] = set(rng.permutation(own)[:REHUNG].tolist())
    trial = State(problem, [(n, site) for n, site in state.picks if site not in rehung.get(n, ())])
    yield from build(trial, problem.allowed, rng)
    return any(
        (after - before) * count > PLAINLY_BETTER / 2 * before * len(rehung[group])
        for (group, _, before, count), (_, _, after, _) in zip(
            state.standings(), trial.standings(), strict=True
        )
        if group in rehung
    )
