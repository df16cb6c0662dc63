"""How a group's viewable moments are counted as impressions. Importing it loads no numpy."""

from dataclasses import dataclass

# Unbroken seconds in view, by the MRC's viewable impression guidelines and the IAB/MRC's for games.
LEAST_SECONDS = {"display": 1.0, "video": 2.0}
# A served ad is one impression, however often it is seen, and ad servers serve the next no sooner
# than this (Google Ad Manager's shortest refresh).
USUAL_COOL_DOWN_S = 30.0
USUAL_SLOT_S = 10.0  # digital billboards' slots last 7 to 15 s (Lucit)


@dataclass(frozen=True)
class ImpressionRules:
    """The defaults are those of a report that states no rules."""

    creative: str = "display"
    cool_down_s: float = 0.0
    share_of_time: float = 1.0
    slot_s: float = USUAL_SLOT_S

    @property
    def least_s(self) -> float:
        """The unbroken time in view that an impression needs."""
        return LEAST_SECONDS[self.creative]

    @property
    def rotates(self) -> bool:
        """Whether the ad takes turns with others."""
        return self.share_of_time < 1

    @property
    def loop_s(self) -> float:
        """From the start of one of the ad's slots to that of the next."""
        return self.slot_s / self.share_of_time

    def __str__(self) -> str:
        cool_down = f"{self.cool_down_s:g} s" if self.cool_down_s else "no"
        turns = f"{self.share_of_time * 100:.3g}% of the time in {self.slot_s:g} s slots"
        shown = turns if self.rotates else "all the time"
        return f"{self.creative}, {self.least_s:g} s unbroken; {cool_down} cool-down; shown {shown}"
