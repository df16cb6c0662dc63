"""The chance of each choice and of arriving directly, worked out exactly over the decisions."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .decisions import ARRIVED, WRONG, Decisions


@dataclass(frozen=True, eq=False)
class Flow:
    """How visitors pass through the decisions."""

    reached: Floats  # (decisions,) the share of its errand's seekers who get there
    onward: Floats  # (decisions, options) the chance of no wrong turn after taking each
    direct: Floats  # (errands,)


class Chances:
    """`advice` (decisions, options) is the hazard of being sent each way by something seen.

    Hazards add up, and whatever is read first is followed. The rest choose unaided.
    """

    def __init__(self, decisions: Decisions) -> None:
        self.unaided = decisions.table("unaided", 0.0)
        self._leads_to = decisions.table("leads_to", WRONG).astype(int)
        self.is_right = self._leads_to != WRONG
        self._starts, self._errands = decisions.starts, len(decisions.errands)
        self._right = np.nonzero(self.is_right)
        self._links = list(
            zip(self._right[0].tolist(), self._leads_to[self._right].tolist(), strict=True)
        )

    def choices(self, advice: Floats, rows: np.ndarray | slice = slice(None)) -> Floats:
        """The share who take each option of these decisions at their first try."""
        hazard = advice.sum(axis=1, keepdims=True)
        told = -np.expm1(-hazard)
        return (1 - told) * self.unaided[rows] + told * advice / np.maximum(hazard, 1e-12)

    def flow(self, choices: Floats) -> Flow:
        """Of those who have made no wrong turn."""
        shares = choices[self._right].tolist()
        # Two more places take the negative numbers WRONG and ARRIVED.
        value, reached = [0.0] * (len(choices) + 2), [0.0] * (len(choices) + 2)
        value[ARRIVED] = 1.0
        for (decision, next_one), share in zip(self._links, shares, strict=True):
            value[decision] += share * value[next_one]
        direct = np.zeros(self._errands)
        for start in self._starts:
            reached[start.leads_to] += start.share
            direct[start.errand] += start.share * value[start.leads_to]
        for (decision, next_one), share in zip(self._links[::-1], shares[::-1], strict=True):
            reached[next_one] += share * reached[decision]
        return Flow(np.array(reached[:-2]), np.array(value)[self._leads_to], direct)

    def walked(self, choices: Floats) -> tuple[Floats, Floats]:
        """The share of its errand's seekers who pass each decision, and who walk each option.

        After a wrong turn they come back, and choose among the ways that they have not tried.
        """
        right = (choices * self.is_right).sum(axis=1, keepdims=True) + 1e-12
        passing = self.flow(choices / right).reached
        return passing, passing[:, None] * choices / (right + choices * ~self.is_right)
