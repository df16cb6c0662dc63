"""Names and amounts, said the same way in plans, pages and the terminal."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the sidebar imports this module before it may load numpy
    from ..outcome import GroupResult, Panel

GOALS = {
    "most": "Most attention",
    "target": "Hit a target",
    "guarantee": "Guarantee",
    "score": "Existing hang",
}
METRICS = {
    "gaze": "gaze per visit",
    "impressions": "viewable impressions per visit",
    "reach": "visitors reached",
}
TARGET_UNITS = {"gaze": "Seconds", "impressions": "Impressions", "reach": "Share, up to 1"}


def amount(value: float, metric: str = "gaze") -> str:
    """A value in its metric's form, such as "3.20 s" or "85%"."""
    if metric == "reach":
        return f"{value:.0%}"
    return f"{value:,.{1 if value >= 10 else 2}f}" + (" s" if metric == "gaze" else "")


def span(low: float, high: float, metric: str = "gaze") -> str:
    """A range, such as "2.10 to 4.50 s"."""
    return f"{amount(low, metric).removesuffix(' s')} to {amount(high, metric)}"


def viewability(item: "GroupResult | Panel") -> dict[str, str]:
    """The figures that advertisers ask for, by their labels."""
    return {
        "Impressions": amount(item.impressions, "impressions"),
        "Time in view": amount(item.in_view_s),
        "Reach": amount(item.reach, "reach"),
    }


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as "1 panel" or "1,200 panels"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def storey_name(storey: int) -> str:
    """Storeys are numbered from 0, and named from 1."""
    return f"Storey {storey + 1}"
