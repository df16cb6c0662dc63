"""The best hang so far, among all that the search has priced: it need not have visited them."""

from ...arrays import Floats, Ints
from .hang import Hang


class Best:
    def __init__(self, hang: Hang) -> None:
        self._hang, self.cost, self.picks = hang, hang.cost, hang.picks

    def consider(self) -> None:
        """The hang as it is."""
        if (cost := self._hang.cost) < self.cost and not self._empty_groups():
            self.cost, self.picks = cost, self._hang.picks

    def consider_with(self, group: int, sites: Ints, costs: Floats) -> None:
        """The hang with one more panel, in the cheapest of `sites`."""
        cheapest = costs.argmin()
        if costs[cheapest] < self.cost and self._empty_groups() <= {group}:
            slot = int(sites[cheapest])
            if (cost := costs[cheapest] + self._hang.regularity_after([slot])) < self.cost:
                self.cost, self.picks = cost, [*self._hang.picks, (group, slot)]

    def _empty_groups(self) -> set[int]:
        """No panel at all comes nearest to a tiny target, but is no answer to it."""
        return {group for group in self._hang.problem.open_groups if not self._hang.counts[group]}
