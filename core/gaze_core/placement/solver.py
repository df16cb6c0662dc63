"""Hang some groups around the panels that are held: pose the problem, relax it as needed, anneal."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from ..arrays import Bools, Ints
from ..attention.forecast import Forecast
from ..errors import BadInput
from ..level.level import Role
from ..mounts.sites import NO_MOUNT, Sites
from ..progress import Work
from .goals.goal import FAR_MISS, MET_WITHIN, Goal
from .goals.measures import MEASURES
from .hang import Hang, Label
from .planning import goal_for, share_of_walls
from .rules.packing import packed
from .rules.relaxation import RELAXATIONS, Defaults
from .rules.zones import touching, volumes_of
from .search.annealer import ROUNDS, Annealer, Costs, build
from .search.problem import MOVING_COST, Problem
from .search.refinement import refined
from .search.rhythm import Rows
from .search.spread import Mix, quotas_for
from .search.state import State
from .search.thinning import thin
from .stretches import Stretches
from .task import Requests, Task
from .viewable import in_view, unviewable_cost, well_in_view

CRAMPED_COST = 4.0  # of a panel that nobody can stand back from: above what any wall gains
MOST_ELBOW_ROOM_M = 6.0  # an even spacing counts as no more than this
BUNCHED_FROM = 0.05  # of a target: crowding makes up less than this without showing
ENCORES, NEARLY_MET = 3, 0.04  # repeats of the last round, while goals are within this share
LEAST_NET_WORTH = 0.1  # of a site's worth, however awkward it is
GAZE_TO_SPARE = 1 + 1e-5  # over the minimum, for rounding
HOLDERS = {  # what each mount needs
    "wall": "free wall",
    "standing": "free ground",
    "hanging": "place overhead with head room",
    "barrier": "barrier",
}


@dataclass(frozen=True, eq=False)
class Solution:
    """The panels that one search hung, without those that were held."""

    hang: Hang
    totals: dict[int, float]  # by group, the held panels included
    costs: Costs
    bunched: bool  # whether a target is met only by hanging panels close together
    gap: float  # that the rules had to come down to
    missing: int  # panels that the counts lack
    miss: float  # of the goals, in shares of each
    met: bool  # whether a report would call every goal met
    state: State  # that the search ended on


def solve(
    task: Task, requests: Requests, held: Hang, kept: Hang, give_up: bool = True
) -> Work[Solution]:
    """The best hang under the strictest defaults that meet the counts and the goals.

    `kept` is what is still sound of the last run. It stays, unless a goal needs it moved.
    With `give_up`, a target that is far too low gets a proper hang on quiet walls instead.
    """
    _refuse_no_room(task, requests, held)
    rng, relaxations = np.random.default_rng(task.seed), _relaxations(task, requests, kept)
    searched: list[tuple[Defaults, State, Costs]] = []
    fullest: tuple[Defaults, State] | None = None
    for defaults in relaxations:
        state = yield from _first_hang(task, requests, held, kept, defaults, rng)
        if searched and not defaults.elbow_room:  # no target is worth giving up the last of it
            break
        if fullest is None or state.missing < fullest[1].missing:
            fullest = defaults, state
        if not state.missing:
            searched.append((defaults, *(yield from _annealed(state, task, rng))))
            if not (defaults.elbow_room and 0 < _miss(searched[-1][1]) < 2 * FAR_MISS):
                break
    if not searched and fullest:
        searched.append((fullest[0], *(yield from _annealed(fullest[1], task, rng))))

    defaults, state, costs = min(searched, key=lambda each: _miss(each[1]))
    bunched = _miss(searched[0][1]) > BUNCHED_FROM and _miss(state) < MET_WITHIN
    if _miss(state) >= MET_WITHIN:
        defaults, state, costs = searched[0]
        standings = state.standings()
        hopeless = [group for group, goal, total, _ in standings if goal.is_far_too_low(total)]
        if hopeless and give_up:
            proper = yield from _first_hang(task, requests, held, kept, defaults, rng, hopeless)
            if proper.missing > state.missing:  # a greedy start may not find room twice
                goals = {n: replace(goal, insisted=n not in hopeless) for n, goal, *_ in standings}
                proper = State(replace(state.problem, goals=goals), state.picks)
            state, costs = yield from _annealed(proper, task, rng)
    return replace(_solution(task, state, kept, defaults), costs=costs, bunched=bunched)


def as_they_hang(task: Task, requests: Requests, held: Hang, kept: Hang) -> Work[Solution]:
    """The kept panels, with no search and none added."""
    rng, defaults = np.random.default_rng(task.seed), _relaxations(task, requests, kept)[0]
    state, _ = yield from _posed(task, requests, held, kept, replace(defaults, elbow_room=0), rng)
    return _solution(task, state, kept, defaults)


def first_try(task: Task, requests: Requests, held: Hang) -> Work[Solution]:
    """The greedy hang that a search with nothing kept would start from."""
    rng, nothing = np.random.default_rng(task.seed), held.take(slice(0))
    defaults = _relaxations(task, requests, nothing)[0]
    state = yield from _first_hang(task, requests, held, nothing, defaults, rng)
    return _solution(task, state, nothing, defaults)


def gap_of(task: Task, hang: Hang) -> float:
    """The widest of the rules' gaps that all panels of a hang keep."""
    for gap in dict.fromkeys(each.gap for each in RELAXATIONS):
        constraints = task.constraints.relaxed(Defaults(gap))
        if not (len(hang) and constraints.clashes(hang)):
            break
    return constraints.gap


def _solution(task: Task, state: State, kept: Hang, defaults: Defaults) -> Solution:
    standings = state.standings()
    met = all(
        goal.miss(total, count) <= MET_WITHIN * (goal.aim == "target")
        for _, goal, total, count in standings
    )
    totals = {group: total for group, _, total, _ in standings}
    gap = task.constraints.relaxed(defaults).gap
    hang = _hang_of(state, kept)
    return Solution(hang, totals, (), False, gap, state.missing, _miss(state), met, state)


def allowed_sites(task: Task, requests: Requests, forecast: Forecast) -> Bools:
    """(groups + 1, sites) which sites each group may use, by its sizes, its zones and their gaze."""
    constraints, sites = task.constraints, forecast.sites
    allowed = np.zeros((len(constraints.groups) + 1, len(sites)), bool)
    for group, request in requests.items():
        permitted = request.suits(sites) & constraints.permits(group, sites)
        seen = constraints.seen_enough(forecast.alone, permitted)
        quiet = constraints.defaults.quiet_walls
        seen = well_in_view(forecast, group, request.group, seen, quiet)
        allowed[group] = constraints.roomy_if_possible(sites, seen, forecast.roomy)
    return allowed


def _relaxations(task: Task, requests: Requests, kept: Hang) -> list[Defaults]:
    """The steps that can make a difference to this task."""
    groups = [request.group for request in requests.values()]
    tempted = any(group.aim == "target" for group in groups) and task.search.spread_weight
    # The last run may have needed less room, and a preferred count matters more than room does.
    modest = len(kept) or any(group.prior_count for group in groups)
    roomy = [each for each in RELAXATIONS if each.elbow_room][-1 if modest else 0 :]
    steps = [each for each in RELAXATIONS if not each.elbow_room]
    if task.constraints.eye_m is None or any(group.is_exhibition for group in groups):
        steps = [each for each in steps if not each.cramped]
    if (gap := task.constraints.rules.min_gap) is not None:
        steps = [replace(each, gap=gap) for each in steps]
    elif tempted:
        steps = roomy + steps
    if len(kept):  # panels that needed to come closer are not parted again
        widest = gap_of(task, kept)
        steps = [each for each in steps if each.gap <= widest]
    if len(groups) == 1:
        steps = [replace(each, counts_first=False) for each in steps]
    return list(dict.fromkeys(steps))


def _first_hang(
    task: Task,
    requests: Requests,
    held: Hang,
    kept: Hang,
    defaults: Defaults,
    rng: np.random.Generator,
    hopeless: Collection[int] = (),
) -> Work[State]:
    """Pose the problem under these defaults, and hang it greedily around what is kept."""
    state, pools = yield from _posed(task, requests, held, kept, defaults, rng, hopeless)
    hung = len(state.owner)
    yield from thin(state, MOVING_COST, rng)
    if len(state.owner) < hung:  # or the search would be paid to hang those again
        left = _hang_of(state, kept)
        state, pools = yield from _posed(task, requests, held, left, defaults, rng, hopeless)
    yield from build(state, pools, rng, defaults.counts_first)
    return state


def _posed(
    task: Task,
    requests: Requests,
    held: Hang,
    kept: Hang,
    defaults: Defaults,
    rng: np.random.Generator,
    hopeless: Collection[int] = (),
) -> Work[tuple[State, dict[int, Ints]]]:
    """The problem with the kept panels hung, and each group's sites for a greedy start."""
    task = replace(task, constraints=task.constraints.relaxed(defaults))
    free = _open_sites(task, requests, held)
    parts = [free.sites.take(slice(0))]
    if defaults.packed:
        usable = allowed_sites(task, requests, free)
        for group in requests:
            sites = free.sites.take(usable[group])
            parts.append(
                (yield from packed(sites, group, held + kept, task.mounts, task.constraints))
            )
    apart = replace(held.sites, mount=np.full(len(held), NO_MOUNT), run=np.arange(len(held)))
    forecast = yield from task.forecaster.extended(free, Sites.join([*parts, kept.sites, apart]))
    first_kept = len(forecast.sites) - len(held) - len(kept)
    problem = _problem(task, requests, forecast, held, kept, hopeless, rng)

    state = State(problem)
    problem.spacing.expect(range(first_kept, first_kept + len(kept)))
    for site in first_kept + np.argsort(-forecast.alone[first_kept:][: len(kept)], kind="stable"):
        group = kept.labels[site - first_kept].group
        if state.admits(group, site):
            state.add(group, int(site))
    first_pooled = len(free.sites) * defaults.packed
    pools = {group: sites[sites >= first_pooled] for group, sites in problem.allowed.items()}
    return state, pools


def _open_sites(task: Task, requests: Requests, held: Hang) -> Forecast:
    """The candidates that the rules and the held panels leave to any of the groups."""
    constraints, sites = task.constraints, task.candidates.sites
    is_open = np.zeros(len(sites), bool)
    for group, request in requests.items():
        permitted = request.suits(sites) & constraints.permits(group, sites)
        is_open |= permitted & constraints.clear_of(held, group, sites)
    return task.candidates if is_open.all() else task.candidates.take(is_open)


def _problem(
    task: Task,
    requests: Requests,
    forecast: Forecast,
    held: Hang,
    kept: Hang,
    hopeless: Collection[int],
    rng: np.random.Generator,
) -> Problem:
    """The forecast's last sites are those of `kept`, then those of `held`."""
    constraints, sites = task.constraints, forecast.sites
    held_rows = np.arange(len(sites) - len(held), len(sites))
    kept_rows = np.arange(len(kept)) + len(sites) - len(held) - len(kept)
    allowed = allowed_sites(task, requests, forecast)
    allowed[:, [*kept_rows, *held_rows]] = False
    allowed[kept.group, kept_rows] = True
    bias = np.where(allowed, sites.awkwardness, np.inf)
    if constraints.defaults.cramped:
        bias += CRAMPED_COST * ~constraints.roomy(sites, allowed.any(axis=0), forecast.roomy)
    bias[kept.group, kept_rows] -= MOVING_COST

    goals: dict[int, Goal] = {}
    mixes: dict[int, Mix] = {}
    for group, request in requests.items():
        worth = MEASURES[request.group.metric].worth(forecast.for_group(group))
        varied = len(request.sizes) > 1 or constraints.survey.outdoors
        extra = unviewable_cost(forecast, group, request.group)
        bias[group] += extra
        # A mount that is awkward, or where nothing is viewable, is due fewer panels.
        net = worth * np.clip(1 - sites.awkwardness - extra, LEAST_NET_WORTH, 1)
        # A mount that the designer named should show, but a default one has to earn its place.
        net = net if request.group.mounts else net * net
        mixes[group] = Mix(net, by_worth=varied and not request.group.given_sizes)
        worths = worth[allowed[group]]
        suitable = cache(partial(share_of_walls, task, forecast, allowed, group))
        goal = goal_for(task, request, worths, suitable, int((held.group == group).sum()))
        goals[group] = replace(goal, insisted=group not in hopeless)

    stretches = Stretches.covering(sites)
    spacing = constraints.spacing(sites)
    if share := constraints.defaults.elbow_room:
        spacing = spacing.widened(share * _even_spacing(stretches, allowed, goals), forecast)
    least_gaze = None
    if least := constraints.rules.min_gaze:
        least_gaze = np.full(len(sites), least * GAZE_TO_SPARE)
        least_gaze[held_rows[forecast.gaze(held_rows) < least]] = 0.0
    return Problem(
        forecast,
        goals,
        bias,
        quotas_for(sites, allowed, goals, constraints.survey.network, task.search, rng, mixes),
        Rows(sites, stretches.of_site, stretches.ends, constraints.gap, task.mounts.margin),
        spacing,
        task.search,
        constraints.competitors,
        tuple(zip(held.group.tolist(), held_rows.tolist(), strict=True)),
        least_gaze,
    )


def _even_spacing(stretches: Stretches, allowed: Bools, goals: dict[int, Goal]) -> float:
    """Metres of wall for each panel, for the group that has the fewest or for all together."""
    shares = [(allowed[group], goal.planned) for group, goal in goals.items()]
    shares.append((allowed.any(axis=0), sum(count for _, count in shares)))
    metres = (
        stretches.lengths[np.unique(stretches.of_site[own])].sum() / count for own, count in shares
    )
    return float(min(MOST_ELBOW_ROOM_M, *metres))


def _annealed(state: State, task: Task, rng: np.random.Generator) -> Work[tuple[State, Costs]]:
    annealer = Annealer(state.problem, rng)
    yield from annealer.run(state, ROUNDS[0])
    for number, part in enumerate(ROUNDS[1:] + ROUNDS[-1:] * ENCORES, 1):
        if number >= len(ROUNDS) and not 0 < _miss(state) < NEARLY_MET:
            break
        state = (yield from refined(state, task, not part.slack, rng)) or state
        yield from annealer.run(state, part)
    return state, annealer.costs


def _miss(state: State) -> float:
    return sum(goal.miss(total, count) for _, goal, total, count in state.standings())


def _hang_of(state: State, kept: Hang) -> Hang:
    """A panel that is where the last run hung it keeps its id and its picture."""
    groups, rows = np.array(sorted(state.picks), int).reshape(-1, 2).T
    sites = state.problem.forecast.sites.take(rows)
    known = dict(
        zip(zip(kept.group.tolist(), kept.sites.names, strict=True), kept.labels, strict=True)
    )
    keys = zip(groups.tolist(), sites.names, strict=True)
    return Hang(sites, tuple(known.get(key) or Label(key[0]) for key in keys))


def _refuse_no_room(task: Task, requests: Requests, held: Hang) -> None:
    """Name the first rule that leaves a group no site."""
    constraints, rules = task.constraints, task.constraints.rules
    allowed = allowed_sites(task, requests, task.candidates)
    for number, request in requests.items():
        if allowed[number].any() or number in held.group:
            continue
        group, sites = (
            request.group,
            task.candidates.sites.take(request.suits(task.candidates.sites)),
        )
        whose = f" of group {group.name!r}" if len(constraints.groups) > 1 else ""
        width, height = min(sum(request.sizes.values(), ()), key=lambda size: size[0] * size[1])
        panel = f"a {width:g} x {height:g} m panel{whose}"
        if not len(sites):
            lacking = " or ".join(HOLDERS[name] for name in request.sizes)
            remedies = ["give a smaller size", "check the level's scale"]
            if others := [name for name in HOLDERS if name not in request.sizes]:
                remedies.append(f"try another mount ({', '.join(others)})")
            remedy = ", ".join([*remedies, "or add upright planes named Candidate"])
            raise BadInput(f"The level has no {lacking} for {panel}: {remedy}.")
        viewable = in_view(task.candidates, number, group)[request.suits(task.candidates.sites)]
        if (permitted := constraints.permits(number, sites)).any():
            if not viewable[permitted].any():
                raise BadInput(
                    f"No site gives {panel} any impressions: give a larger size, or another metric."
                )
            remedy = "check where visitors start"
            if rules.min_gaze is not None:
                remedy = f"lower min_gaze from {rules.min_gaze:g} s"
            raise BadInput(f"No wall that could take {panel} gets enough gaze: {remedy}.")
        keep_outs = volumes_of(constraints.survey.level, rules, Role.KEEP_OUT)
        if touching(sites, keep_outs).all() or not group.zones:
            raise BadInput(
                f"Keep-outs and forbidden panels cover every wall that could take {panel}: shrink or remove some."
            )
        raise BadInput(
            f"The zones {', '.join(map(repr, group.zones))} hold no wall for {panel} "
            "that is clear of keep-outs: enlarge them to take in whole walls."
        )
