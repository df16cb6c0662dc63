"""An outcome with what its signs do: their group's verdict, their previews, and warnings."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from ...arrays import Floats, unit
from ...brief.brief import Brief
from ...outcome import GroupResult, Outcome, Panel, Shot
from ...signage import DIRECT, SIGNS, Wayfinding
from ...wayfinding.figures import Signage

Some = TypeVar("Some", bound=Outcome)

WORTH_A_WARNING = 0.01  # of visitors
MOST_NAMED = 3
NO_DECISION = "No way to {} has a point where visitors could go wrong, so it needs no sign."


def with_wayfinding(outcome: Some, signage: Signage, brief: Brief, judged: bool) -> Some:
    """If it is `judged`, the signs' group misses its goal where too few arrive directly."""
    figures, eyes = signage.figures(), signage.viewpoints()
    panels = tuple(_shown(panel, eyes.get(panel.id), brief) for panel in outcome.panels)
    theirs = {group.name for group in brief.groups}
    groups = [group for group in outcome.groups if group.name != SIGNS or SIGNS in theirs]
    if judged or figures.signs:
        groups.append(_group(figures, [panel for panel in panels if panel.lines], brief, judged))
    warnings = (*outcome.warnings, *_warnings(figures))
    return replace(
        outcome, panels=panels, groups=tuple(groups), wayfinding=figures, warnings=warnings
    )


def _shown(panel: Panel, eye: Floats | None, brief: Brief) -> Panel:
    if eye is None:
        return panel
    heading, camera = unit((panel.center - eye) * (1, 1, 0)), brief.game_camera
    shot = Shot(tuple(heading.tolist()), camera.field_of_view, camera.aspect)
    return replace(panel, eye=tuple(eye.tolist()), shot=shot)


def _group(figures: Wayfinding, signs: list[Panel], brief: Brief, judged: bool) -> GroupResult:
    wanted, worst = brief.signs.direct, min(figures.destinations, key=lambda each: each.direct)
    met = not judged or worst.direct >= wanted - 1e-6
    return GroupResult(
        *(SIGNS, "guarantee" if judged else "score", DIRECT, wanted if judged else None),
        *(figures.direct, *figures.direct_range),
        met=met,
        count=len(signs),
        gaze_s=sum(sign.gaze_s for sign in signs),
        impressions=0.0,
        in_view_s=0.0,
        reach=0.0,
        sure=worst.direct,
        shortfall="" if met else _shortfall(figures, len(signs), brief),
    )


def _shortfall(figures: Wayfinding, count: int, brief: Brief) -> str:
    worst = min(figures.destinations, key=lambda each: each.direct)
    share = np.floor(worst.direct * 1000) / 1000  # so that it never shows as the wanted share
    text = f"{share:.1%} reach {worst.to} directly, against the {brief.signs.direct:.0%} wanted"
    if figures.decisions:
        point = max(figures.decisions, key=lambda each: each.passing * (1 - each.right))
        text += f", and most go wrong at decision point {point.number}"
    if count >= (brief.signs.count or np.inf):
        return f"{text}: allow more signs."
    return f"{text}: make room for a sign there, narrow or close the wrong way, or ask for fewer."


def _warnings(figures: Wayfinding) -> list[str]:
    warnings = [
        f"{sign.id} sends {-sign.worth:.0%} of visitors the wrong way: check its arrow."
        for sign in figures.signs
        if sign.worth <= -WORTH_A_WARNING
    ]
    if (cost := figures.direct_without_ads - figures.direct) >= WORTH_A_WARNING:
        worst = (f"{each.id} ({each.cost:.1%})" for each in figures.distractions[:MOST_NAMED])
        most = f", most of all {', '.join(worst)}" if figures.distractions else ""
        warnings.append(
            f"Ads and pictures cost {cost:.0%} of first-time visitors their way{most}: "
            "move them from the decision points, or place the signs again."
        )
    if not figures.decisions:
        warnings.append(NO_DECISION.format(" or ".join(each.to for each in figures.destinations)))
    return warnings
