"""The figures of a finished hang, panel by panel and group by group. Placing and scoring share them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...arrays import Floats
from ...attention.forecast import Forecast
from ...attention.forecaster import Forecaster
from ...attention.reasons import reasons, unfamiliar
from ...brief.brief import SMALL_WORK_M, Group
from ...brief.venues import MOUNT_NAMES
from ...mounts.mounts import supports_of
from ...mounts.sites import WALL, Sites
from ...outcome import GroupResult, Panel, Shot
from ...progress import Work
from ...visitors.standpoints import RouteViews, is_walked_up_to, standpoints
from ..hang import Hang
from .goal import MET_WITHIN, leeway
from .measures import GAZE, IMPRESSIONS, MEASURES, REACH, Measure


@dataclass(frozen=True)
class Figures:
    """The brief's groups come first, then any other that has panels."""

    panels: tuple[Panel, ...]
    groups: tuple[GroupResult, ...]
    warnings: tuple[str, ...]


def figures_of(
    hang: Hang, groups: Sequence[Group], forecaster: Forecaster, placed: bool
) -> Work[Figures]:
    """Of a hang that was not `placed`, only a target or a guarantee is judged."""
    among = forecaster.among(hang.sites)
    forecast = yield from among.forecast(hang.sites, viewable=True)
    assert forecast.viewability
    forecast = replace(forecast, viewability=forecast.viewability.of_each(hang.group))
    panels = (yield from _panels(hang, groups, forecast, among)) if len(hang) else ()
    own = {group.name: group for group in groups}
    strays = (panel for panel in panels if panel.group not in own)
    others = {panel.group: Group(panel.group).counted_by(panel.rules) for panel in strays}
    results = []
    for name, group in (own | others).items():
        result = _judged(group, panels, forecast, forecaster)
        if group.aim != "most" or (placed and name in own):
            results.append(result)
        elif result.count:
            results.append(replace(result, goal="score"))
    looked_at = forecast.features.take(np.array([not label.lines for label in hang.labels], bool))
    return Figures(panels, tuple(results), tuple(unfamiliar(forecaster.model, looked_at)))


def short_of(result: GroupResult, reason: str) -> GroupResult:
    """The same result, as not met for this reason."""
    return replace(result, met=False, shortfall=reason)


def with_range(result: GroupResult, achievable: tuple[float, float], counted: bool) -> GroupResult:
    """A missed goal with the range that can be had, and what to change."""
    got, target = result.sure if result.goal == "guarantee" else result.value, result.target or 0.0
    low, high = min(achievable[0], got), max(achievable[1], got)
    if target > high:
        remedy = f"lower the target, or allow {'more or ' if counted else ''}larger panels"
    elif target < low:
        remedy = f"raise the target, or ask for {'fewer or ' if counted else ''}smaller panels"
    else:
        remedy = "change the count or the sizes, or leave it more walls"
    span = f"{low:.4g} to {high:.4g} {MEASURES[result.metric].unit}"
    sentence = f"{result.shortfall.rstrip('.')}, and {span} is achievable: {remedy}."
    return replace(result, achievable=(low, high), shortfall=sentence)


def _companies(hang: Hang, groups: Sequence[Group]) -> dict[int, Hashable]:
    """For each row that is a work, what it shares with the others of its series or cluster."""
    small = hang.sites.size.max(axis=1) <= SMALL_WORK_M
    return {
        row: (label.group, label.section, label.series) if label.series or small[row] else row
        for row, label in enumerate(hang.labels)
        if label.group < len(groups) and groups[label.group].is_exhibition
    }


def _panels(
    hang: Hang, groups: Sequence[Group], forecast: Forecast, forecaster: Forecaster
) -> Work[tuple[Panel, ...]]:
    assert forecast.viewability
    sites, model, network = hang.sites, forecaster.model, forecaster.survey.network
    everyone = np.arange(len(sites))
    gaze = forecast.gaze(everyone)

    def ranges_of(measure: Measure, values: Floats) -> Floats:
        return np.array([measure.bounds(value, 1, forecaster) for value in values.tolist()])

    ranges = ranges_of(GAZE, gaze)
    figures = {
        "gaze_s": gaze,
        "reach": REACH.worth(forecast),
        "in_view_s": forecast.viewability.in_view_s,
        "impressions": IMPRESSIONS.worth(forecast),
        "looked": model.lookers.share(gaze, forecast.features["noticed"]),
    }
    ids = [label.id for label in hang.labels]
    why = yield from reasons(forecast, forecaster, ids, figures, _companies(hang, groups))
    eyes, shots = _views(sites, forecaster)
    columns = figures | {
        "center": sites.center,
        "normal": sites.normal,
        "width": sites.size[:, 0],
        "height": sites.size[:, 1],
        "gaze_low_s": ranges[:, 0],
        "gaze_high_s": ranges[:, 1],
        "impressions_range": ranges_of(IMPRESSIONS, figures["impressions"]),
        "reach_range": ranges_of(REACH, figures["reach"]),
        "storey": network.storey[sites.node],
        "room": network.room[sites.node],
        "floor_z": sites.floor_z,
        "eye": eyes,
        "mount": np.array(MOUNT_NAMES)[sites.kind],
        "two_sided": sites.two_sided,
        "prefab": sites.prefab,
        "wall_left": sites.along - sites.span[:, 0],
        "wall_right": sites.span[:, 1] - sites.along,
    }
    plain: dict[str, Any] = {
        name: list(map(tuple, column.tolist())) if column.ndim > 1 else column.tolist()
        for name, column in columns.items()
    }
    plain["supports"] = supports_of(forecaster.survey, sites)
    return tuple(
        Panel(
            id=label.id,
            group=groups[label.group].name if label.group < len(groups) else label.other_group,
            reasons=why[row],
            slot=slot,
            shot=shots.get(row),
            pinned=label.pinned,
            title=label.title,
            image=label.image,
            section=label.section,
            hook_drop=label.hook_drop,
            lines=label.lines,
            inventory_number=label.inventory_number,
            artist=label.artist,
            series=label.series,
            priority=label.priority,
            rules=forecaster.rules[label.group if label.group < len(groups) else 0],
            **{name: column[row] for name, column in plain.items()},
        )
        for row, (label, slot) in enumerate(zip(hang.labels, sites.names, strict=True))
    )


def _views(sites: Sites, forecaster: Forecaster) -> tuple[Floats, dict[int, Shot]]:
    """Where each panel is shown from; and by row, the shots of those that are on a route."""
    survey, eyes, shots = forecaster.survey, np.empty((len(sites), 3)), {}
    near = (sites.kind == WALL) & is_walked_up_to(sites, survey, forecaster.visitors)
    if near.any():
        eyes[near] = standpoints(sites.take(near), survey, forecaster.eye_height)
    if not near.all():
        route = RouteViews(forecaster.trajectories, forecaster.camera, forecaster.sight)
        for row in np.flatnonzero(~near).tolist():
            eyes[row], shots[row] = route.best(sites.take(np.array([row])), sites.two_sided[row])
    return eyes, shots


def _judged(
    group: Group, panels: Sequence[Panel], forecast: Forecast, forecaster: Forecaster
) -> GroupResult:
    members = np.flatnonzero([panel.group == group.name for panel in panels])
    measure, target = MEASURES[group.metric], None if group.aim == "most" else group.target
    totals = {each: each.total(forecast, members) for each in MEASURES.values()}
    ranges = {each: each.bounds(totals[each], len(members), forecaster) for each in totals}
    value, sure = totals[measure], measure.sure(totals[measure], len(members), forecaster)
    result = GroupResult(
        *(group.name, group.aim, group.metric, target, value, *ranges[measure]),
        met=True,
        count=len(members),
        gaze_s=totals[GAZE],
        impressions=totals[IMPRESSIONS],
        in_view_s=float(sum(panels[row].in_view_s for row in members)),
        reach=totals[REACH],
        sure=sure,
        gaze_range_s=ranges[GAZE],
        impressions_range=ranges[IMPRESSIONS],
        reach_range=ranges[REACH],
        rules=group.impression_rules(forecaster.visitors.usual),
    )
    if target is None:
        return result
    if group.aim == "guarantee":
        met, what = sure >= target, f"The cautious forecast is {sure:.4g}"
    else:
        met = abs(value - target) <= leeway(target, MET_WITHIN, measure.grain(forecaster))
        what = f"The forecast is {value:.4g}"
    shortfall = f"{what} {measure.unit} against a {group.aim} of {target:.4g}."
    return result if met else short_of(result, shortfall)
