"""A comparison in JSON's own types: what `compare --json` prints, and report.json's `since`."""

from typing import Any

from ..comparison.changes import CHANGES, Comparison, GroupChange, PanelChange
from ..outcome import Difference, Panel
from .change_wording import one_line

FORMAT = 1


def comparison_document(comparison: Comparison, only_changed: bool = False) -> dict[str, Any]:
    """With `only_changed`, panels that hang just as they did are counted but not listed."""
    panels = comparison.changed if only_changed else comparison.panels
    return {
        "format": FORMAT,
        "summary": one_line(comparison),
        "paired": comparison.paired,
        "caveats": list(comparison.caveats),
        "counts": {change: comparison.count(change) for change in CHANGES},
        "groups": [_group_row(group) for group in comparison.groups],
        "panels": [_panel_row(panel) for panel in panels],
    }


def difference_row(found: Difference) -> dict[str, float]:
    """`low` and `high` are the range of `difference`."""
    before, after = _number(found.before), _number(found.after)  # as they will be read back
    row = {"before": before, "after": after, "difference": after - before}
    return {
        key: _number(value) for key, value in (row | {"low": found.low, "high": found.high}).items()
    }


def _group_row(group: GroupChange) -> dict[str, Any]:
    return {
        "name": group.name,
        "metric": group.metric,
        **difference_row(group.difference),
        "count_before": group.before.count if group.before else 0,
        "count_after": group.after.count if group.after else 0,
    }


def _panel_row(change: PanelChange) -> dict[str, Any]:
    panel = change.panel
    return {
        "id": panel.id,
        "change": change.change,
        "id_before": change.before and change.before.id,
        "group": panel.group,
        "name": panel.name,
        "title": panel.title,
        "inventory_number": panel.inventory_number,
        "edits": list(change.edits),
        "moved_m": _number(change.moved_m),
        "from": _center(change.before),
        "to": _center(change.after),
        "metric": change.metric,
        **difference_row(change.difference),
    }


def _center(panel: Panel | None) -> list[float] | None:
    return [_number(axis) for axis in panel.center] if panel else None


def _number(value: float) -> float:
    return round(float(value), 6) + 0.0
