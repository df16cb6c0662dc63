"""Names and amounts, said the same way in plans, pages and the terminal."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the sidebar imports this module before it may load numpy
    from ..outcome import GroupResult, ModelCard, Outcome, Panel
    from ..signage import SignLine, SignScore, Wayfinding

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
    "direct": "arrive without a wrong turn",
}
SHARES = ("reach", "direct")  # the metrics that are shares of the visitors
NOTABLE_SHARE = 0.005  # of the visitors: less is written as 0%
# By a space's verdict, as sRGB to 255: blue and orange also differ with colour blindness.
SPACE_COLOURS = {"taken": (40, 130, 230), "close call": (255, 140, 0), "left out": (150, 150, 150)}
TARGET_UNITS = {"gaze": "Seconds", "impressions": "Impressions", "reach": "Share, up to 1"}


def amount(value: float, metric: str = "gaze") -> str:
    """A value in its metric's form, such as "3.20 s" or "85%"."""
    if metric in SHARES:
        return f"{value:.0%}"
    return f"{value:,.{1 if value >= 10 else 2}f}" + (" s" if metric == "gaze" else "")


def span(low: float, high: float, metric: str = "gaze") -> str:
    """A range, such as "2.10 to 4.50 s"."""
    return f"{amount(low, metric).removesuffix(' s')} to {amount(high, metric)}"


def viewability(item: "GroupResult | Panel") -> dict[str, str]:
    """The figures that advertisers ask for, by their labels."""
    return {
        "Impressions": with_span(item.impressions, item.impressions_range, "impressions"),
        "Time in view": amount(item.in_view_s),
        "Reach": with_span(item.reach, item.reach_range, "reach"),
    }


def with_span(value: float, ends: tuple[float, float] | None, metric: str = "gaze") -> str:
    """A value with its range if it has one, such as "40% (25% to 60%)"."""
    return amount(value, metric) + (f" ({span(*ends, metric)})" if ends else "")


def verdict(group: "GroupResult", card: "ModelCard") -> str:
    """Whether a target or guarantee is met. A model with no human test speaks only for itself."""
    if group.target is None:
        return ""
    of_signs = group.metric == "direct"  # a gaze model's human test does not cover wayfinding
    goal = f"{'wanted share' if of_signs else group.goal} of {amount(group.target, group.metric)}"
    if card.human_tested and not of_signs:
        said = f"{goal.capitalize()} {'met' if group.met else 'NOT met'}."
    else:
        said = f"The forecast {'meets' if group.met else 'does NOT meet'} the {goal}."
    if group.goal != "guarantee" or not group.met or of_signs:
        return said
    return f"{said} It is judged on a cautious {amount(group.sure, group.metric)}, on these routes."


def says(lines: Sequence["SignLine"]) -> str:
    """What a sign says, such as "Exit: left, up; Trains: ahead"."""
    return "; ".join(
        f"{line.to}: {line.points}" + f", {line.climbs}" * bool(line.climbs) for line in lines
    )


def labelled_signs(wayfinding: "Wayfinding") -> dict[str, "SignScore"]:
    """The signs by what plans and tables call them: S1, S2 and so on, in the order they are met."""
    met = {id: point.number for point in reversed(wayfinding.decisions) for id in point.signs}
    signs = sorted(wayfinding.signs, key=lambda sign: met.get(sign.id, math.inf))
    return {f"S{number}": sign for number, sign in enumerate(signs, 1)}


def misleads(sign: "SignScore") -> bool:
    """Whether more would arrive directly without it."""
    return sign.worth <= -NOTABLE_SHARE


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as "1 panel" or "1,200 panels"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clock(seconds: float) -> str:
    """A time in minutes and seconds, such as "2:05"."""
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def whereabouts(outcome: "Outcome") -> str:
    """Such as "8 panels in 3 rooms on 1 storey", or "8 panels outdoors (6 standing, 2 wall)"."""
    panels = outcome.panels
    if not panels:
        return "No panels"
    mounts = Counter(panel.mount for panel in panels)
    mix = ", ".join(f"{count:,} {mount}" for mount, count in mounts.most_common())
    rooms = counted(len({panel.room_name or panel.room for panel in panels}), "room")
    storeys = counted(len({panel.storey for panel in panels}), "storey")
    where = "outdoors" if outcome.outdoors else f"in {rooms} on {storeys}"
    return f"{counted(len(panels), 'panel')} {where}" + f" ({mix})" * bool(mounts.keys() - {"wall"})


def mount_name(panel: "Panel") -> str:
    """Such as "Wall" or "Standing, two-sided"."""
    return panel.mount.capitalize() + ", two-sided" * panel.two_sided


def lower_edge(panel: "Panel") -> float:
    """Metres from the visitors' floor up to the face."""
    return panel.center[2] - panel.height / 2 - panel.floor_z


def facing(panel: "Panel | SignScore") -> str:
    """Whole degrees from +X toward +Y."""
    return f"{round(math.degrees(math.atan2(panel.normal[1], panel.normal[0]))) % 360}°"


def storey_name(storey: int) -> str:
    """Storeys are numbered from 0, and named from 1."""
    return f"Storey {storey + 1}"


def wall_name(wall: int) -> str:
    """Such as "W3", which cannot be taken for a panel's number."""
    return f"W{wall}"


def centimetres(metres: float) -> str:
    """To the millimetre, as on a tape."""
    return f"{metres * 100:z.1f}".removesuffix(".0")
