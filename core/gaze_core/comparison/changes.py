"""What changed from one hang to another, as plain values."""

from dataclasses import dataclass

from ..outcome import Difference, GroupResult, Panel

KEPT, MOVED, ADDED, REMOVED = CHANGES = ("kept", "moved", "added", "removed")


@dataclass(frozen=True)
class PanelChange:
    """One panel in both hangs. One that was added has no `before`, a removed one no `after`."""

    change: str  # one of CHANGES, by its place and facing
    before: Panel | None
    after: Panel | None
    metric: str  # its group's, and the unit of `difference`
    difference: Difference  # for a sign, in the share who would go wrong without it
    moved_m: float = 0.0
    edits: tuple[str, ...] = ()  # what else differs: "resized", "reworded", "another picture"

    @property
    def is_changed(self) -> bool:
        """Whether anything but its forecast differs."""
        return self.change != KEPT or bool(self.edits)

    @property
    def panel(self) -> Panel:
        """As it last hung."""
        panel = self.after or self.before
        assert panel
        return panel


@dataclass(frozen=True)
class GroupChange:
    """One group in both hangs. The signs are a group, whose metric is the share who go directly."""

    name: str
    metric: str  # the later hang's, and the unit of `difference`
    before: GroupResult | None
    after: GroupResult | None
    difference: Difference


@dataclass(frozen=True)
class Comparison:
    """The later hang's panels come first, in its order, then those that were removed."""

    panels: tuple[PanelChange, ...]
    groups: tuple[GroupChange, ...]
    caveats: tuple[str, ...] = ()  # a sentence for each thing that the two forecasts do not share
    paired: bool = True  # whether the same visitors saw both, in one level and by one model

    def count(self, change: str) -> int:
        """How many panels have this change."""
        return sum(each.change == change for each in self.panels)

    @property
    def changed(self) -> tuple[PanelChange, ...]:
        """All panels but those that hang just as they did."""
        return tuple(each for each in self.panels if each.is_changed)
