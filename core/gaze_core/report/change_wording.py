"""A comparison in words, the same in the sidebar, the terminal and the pages."""

from typing import TYPE_CHECKING

from .wording import METRICS, SHARES, amount, counted, says

if TYPE_CHECKING:  # the sidebar imports this module before it may load numpy
    from ..comparison.changes import Comparison, GroupChange, PanelChange
    from ..outcome import Difference, GroupResult, Panel


def gain(value: float, metric: str = "gaze") -> str:
    """A difference with its sign, such as "+0.40 s" or "-2.5 points"."""
    if metric in SHARES:
        digits, unit = f"{abs(value) * 100:.1f}", " points"
    else:
        digits, unit = amount(abs(value), "impressions"), " s" * (metric == "gaze")
    sign = "" if not digits.strip("0.") else "+" if value > 0 else "-"
    return f"{sign}{digits}{unit}"


def reads_as_clear(difference: "Difference", metric: str = "gaze") -> bool:
    """Whether it is clear, and too large to be shown as 0."""
    return difference.is_clear and gain(difference.value, metric).startswith(("+", "-"))


def gain_span(difference: "Difference", metric: str = "gaze") -> str:
    """Such as "+0.10 to +0.70 s", or nothing where the ends read the same."""
    low, high = gain(difference.low, metric), gain(difference.high, metric)
    return "" if low == high else f"{low.split()[0]} to {high}"


def with_gain_span(difference: "Difference", metric: str = "gaze") -> str:
    """Such as "+0.40 s (likely +0.10 to +0.70 s)", or "no change"."""
    if not (difference.value or difference.low or difference.high):
        return "no change"
    ends = gain_span(difference, metric)
    return gain(difference.value, metric) + f" (likely {ends})" * bool(ends)


def tally(comparison: "Comparison") -> str:
    """Such as "2 moved, 1 added, 13 kept", or "all 16 panels kept"."""
    counts = {change: comparison.count(change) for change in ("moved", "added", "removed", "kept")}
    if not comparison.changed:
        return f"nothing moved, {counted(counts['kept'], 'panel')} kept"
    edits = [edit for each in comparison.panels for edit in each.edits]
    said = ", ".join(f"{count:,} {change}" for change, count in counts.items() if count)
    besides = ", ".join(f"{edits.count(edit):,} {edit}" for edit in dict.fromkeys(edits))
    return said + f" ({besides})" * bool(besides)


def one_line(comparison: "Comparison") -> str:
    """Such as "2 moved, 14 kept; +0.40 s (likely +0.10 to +0.70 s)"."""
    named = len(comparison.groups) > 1
    gains = [
        f"{group.name or 'All'} " * named + with_gain_span(group.difference, group.metric)
        for group in comparison.groups
        if group.difference.low or group.difference.high
    ]
    return "; ".join([tally(comparison), *gains])


def group_line(group: "GroupChange") -> str:
    """Such as "Ads: 3.20 s to 3.60 s gaze per visit, +0.40 s (likely +0.10 to +0.70 s)."."""
    found, metric = group.difference, group.metric
    return (
        f"{group.name or 'All'}: {amount(found.before, metric)} to {amount(found.after, metric)} "
        f"{METRICS[metric]}, {with_gain_span(found, metric)}."
    )


def called(panel: "Panel") -> str:
    """What people know a panel by."""
    if panel.lines:
        return f'Sign "{says(panel.lines)}"'
    name = panel.title or panel.name or panel.id
    return name + f" ({panel.inventory_number})" * bool(panel.inventory_number)


def happened(change: "PanelChange") -> str:
    """Such as "moved 3.2 m, resized"."""
    distance = f" {change.moved_m:,.{1 if change.moved_m >= 1 else 2}f} m"
    return ", ".join([change.change + distance * (change.change == "moved"), *change.edits])


def rooms(change: "PanelChange") -> str:
    """Such as "Room 1 to Room 3"; nothing if the reports name none."""
    names = (side.room_name for side in (change.before, change.after) if side)
    return " to ".join(dict.fromkeys(filter(None, names)))


def panel_line(change: "PanelChange") -> str:
    """Such as "Harbour: moved 3.2 m, +0.40 s (likely +0.10 to +0.70 s)."."""
    gained = with_gain_span(change.difference, change.metric)
    return f"{called(change.panel)}: {happened(change)}, {gained}."


def over_even(group: "GroupResult") -> str:
    """What the group gains over the same panels evenly spaced, or nothing if that is not known."""
    found = group.over_even
    if found is None:
        return ""
    even = amount(found.before, group.metric)
    verdict = "" if found.is_clear else ": no clear difference"
    if found.high < 0:
        verdict = ": even spacing gets more"
    return (
        f"Against the same panels evenly spaced ({even}), "
        f"{with_gain_span(found, group.metric)}{verdict}."
    )
