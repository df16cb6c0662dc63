"""The present hang against the chosen alternative.

It comes from their stored outcomes, so it follows a flip or an undo at once.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import bpy

from ..properties.alternatives import compared
from ..properties.results import outcome_of, parsed
from .staleness import what_changed

if TYPE_CHECKING:
    from gaze_core.comparison.changes import Comparison, PanelChange
    from gaze_core.outcome import Outcome


@dataclass(frozen=True)
class Pair:
    """An alternative's outcome, the present one, and what changed from the first to the second."""

    key: str
    before: Outcome
    after: Outcome
    comparison: Comparison

    @cached_property
    def listed(self) -> list[PanelChange]:
        """Panels that changed come first, and among them those that gained or lost the most."""
        return sorted(
            self.comparison.panels,
            key=lambda each: (not each.is_changed, -abs(each.difference.value)),
        )


_last: dict[str, Pair] = {}  # the sidebar asks at every redraw


def figures_of(alternative: Any) -> Any:
    """The stored results that it is compared by."""
    return alternative.rescored if alternative.rescored.key else alternative.results


def pair_of(scene: bpy.types.Scene) -> Pair | None:
    """None unless an alternative is chosen, and both hangs have figures."""
    other, ours = compared(scene), scene.gaze_placement.results
    if not (other and (theirs := figures_of(other)).key and (after := outcome_of(scene))):
        return None
    if (key := theirs.key + ours.key) not in _last:
        from gaze_core.comparison.compare import compare

        before = parsed(theirs)
        _last.clear()
        _last[key] = Pair(key, before, after, compare(before, after))
    return _last[key]


def why_not_for(alternative: Any, level_key: str, brief_key: str, paired: bool) -> str:
    """Why its figures do not hold in this level and for these settings; empty if they do."""
    figures, name = figures_of(alternative), alternative.name
    if not figures.key:
        return f"{name} has no figures"
    if figures.level_key != level_key:
        return f"The level has changed since {name} was scored"
    if figures.panels_key != alternative.panels_key:
        return f"{name} was changed after it was scored"
    return "" if paired or figures.brief_key == brief_key else f"{name} had other visitors"


def why_stale(scene: bpy.types.Scene, seen: tuple[str, str]) -> str:
    """Why the comparison does not describe the two hangs as they are; empty if it does."""
    ours, pair = scene.gaze_placement.results, pair_of(scene)
    if not ours.key:
        return "This hang has no figures"
    paired = bool(pair and pair.comparison.paired)
    return what_changed(scene, seen) or why_not_for(
        compared(scene), seen[0], ours.brief_key, paired
    )
