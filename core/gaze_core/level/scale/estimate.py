"""What a level's scale seems to be, and why."""

from dataclasses import dataclass

from ...errors import BadInput


@dataclass(frozen=True)
class Clue:
    """One kind of thing that has a human size, as it was measured in the level."""

    kind: str  # in the plural, such as "doorways"
    dimension: str  # such as "high"
    units: float  # in the file's units
    usual_m: float

    def at(self, metres_per_unit: float) -> str:
        """In words, as it measures at this scale."""
        size = float(f"{self.units * metres_per_unit:.2g}")
        return f"{self.kind} are {size:g} m {self.dimension} (usually {self.usual_m:g})"


@dataclass(frozen=True)
class ScaleEstimate:
    """Scales are in metres per unit of the file."""

    used: float = 1.0  # the level was read at this one
    best: float = 1.0  # it is `used` where the evidence agrees with that, or there is none
    clues: tuple[Clue, ...] = ()  # those that speak for `best`, the strongest first
    doubt: str = ""  # why `used` may be wrong, and how to settle it
    spot: tuple[float, float, float] = (0.0, 0.0, 0.0)  # on a floor, in the file's units

    @property
    def grounds(self) -> str:
        """The clues in words, as they measure at the scale that was used."""
        return ", ".join(clue.at(self.used) for clue in self.clues) or "nothing has a human size"


class WrongScale(BadInput):
    """A level is refused for its size. The message names `estimate.best` first."""

    def __init__(self, message: str, estimate: ScaleEstimate) -> None:
        super().__init__(message)
        self.estimate = estimate
