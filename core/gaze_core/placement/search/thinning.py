"""Take down the panels of the last run that a lower count or goal leaves over."""

import numpy as np

from ...progress import Progress, Work
from .state import State

MOST_TRIED = 32  # panels, for each that comes down


def thin(state: State, moving_cost: float, rng: np.random.Generator) -> Work[None]:
    """One at a time, the panel that is least missed goes, while the count or the goal spares it.

    `moving_cost` is what the problem charges for a panel's going, which is waived here.
    """
    for group, goal in state.problem.goals.items():
        while state.counts[group] > max(goal.fewest, goal.prior or 0):
            own = [site for site, owner in state.owner.items() if owner == group]
            tried = own if len(own) <= MOST_TRIED else rng.choice(own, MOST_TRIED, False).tolist()
            surplus, before, options = state.counts[group] > goal.most, state.energy, []
            for site in tried:
                energy, reached = _without(state, group, site)
                if surplus or (reached if goal.binding else energy - moving_cost < before):
                    options.append((energy, site))
            if not options:
                break
            state.remove(min(options)[1])
            yield Progress("Hanging")


def _without(state: State, group: int, site: int) -> tuple[float, bool]:
    """The energy without a panel, and whether the group's total would still reach its goal."""
    state.remove(site)
    _, goal, total, count = next(each for each in state.standings() if each[0] == group)
    found = state.energy, total >= goal.needed(count) or not goal.miss(total, count)
    state.add(group, site)
    return found
