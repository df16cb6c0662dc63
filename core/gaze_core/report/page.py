"""`report.html`: one page to hand over, which needs no other file and no network."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from .. import __version__
from ..brief.brief import Brief
from ..drawing.colours import heat
from ..files import safe_name
from ..outcome import GroupResult, Outcome, Panel
from .assumptions import assumptions
from .hanging import hanging_sheet
from .markup import Markup, cell, data_url, figures, number, page, table, tag
from .pictures import small_jpeg
from .plans.plan import Plan
from .wording import GOALS, METRICS, amount, counted, span, storey_name

GOAL_HEADERS = (
    "Group",
    "Goal",
    "#Panels",
    "#Target",
    "#Forecast",
    "Range",
    "#Impressions",
    "#Reach",
    "Result",
)
PANEL_HEADERS = ("#No.", "Panel, and why", "Group", "#Storey", "#Size, m", "#Gaze", "#Range", "#Look at it",
                 "#Impressions", "#In view", "#Reach")  # fmt: skip


def report_page(
    title: str, outcome: Outcome, brief: Brief, plans: Sequence[Plan], top_s: float, previews: Sequence[Path],
    costs: Markup | None,
) -> str:  # fmt: skip
    panels = outcome.panels
    sections = {
        "goals": ("Goals", list(_goals(outcome))),
        "previews": (
            "Previews",
            previews and tag("div", _previews(previews, panels), class_="previews"),
        ),
        "plans": ("Plans", [_plan(plan, panels) for plan in plans]),
        "panels": (
            "Panels",
            panels and table(PANEL_HEADERS, _panel_rows(panels, top_s), class_="sortable"),
        ),
        "search": ("Search", costs and tag("figure", costs, class_="cost")),
        "assumptions": ("Model and assumptions", list(assumptions(outcome, brief))),
        "hanging": ("Hanging sheet", panels and list(hanging_sheet(panels))),
    }
    present = [(key, name, content) for key, (name, content) in sections.items() if content]
    return page(
        title,
        tag("h1", title),
        tag("div", f"Attention forecast by Gaze Placement {__version__}", class_="quiet"),
        tag("nav", (tag("a", name, href=f"#{key}") for key, name, _ in present)),
        _headline(outcome),
        (tag("section", tag("h2", name), content, id=key) for key, name, content in present),
    )


def _headline(outcome: Outcome) -> Iterator[Markup]:
    goals = [group for group in outcome.groups if group.target is not None]
    shown = {
        "Panels": f"{len(outcome.panels):,}",
        "Gaze per visit": amount(sum(group.gaze_s for group in outcome.groups)),
        "Mean visit": f"{outcome.visit_s / 60:.1f} min",
    }
    yield figures(
        shown
        | ({"Goals met": f"{sum(group.met for group in goals)} of {len(goals)}"} if goals else {})
    )
    yield tag("p", tag("b", "How far to trust this. "), outcome.model.tested_on, class_="note")
    for warning in outcome.warnings:
        yield tag("p", warning, class_="note bad")


def _goals(outcome: Outcome) -> Iterator[Markup]:
    yield table(GOAL_HEADERS, map(_goal_row, outcome.groups))
    for group in outcome.groups:
        if group.shortfall:
            yield tag("p", group.shortfall, class_="note bad")
    if outcome.unhung:
        yield tag("h3", f"Not hung: {counted(len(outcome.unhung), 'work')}")
        yield table(("Work", "Reason"), (tag("tr", map(cell, row)) for row in outcome.unhung))


def _goal_row(group: GroupResult) -> Markup:
    metric = group.metric
    achievable = group.achievable and tag("small", f"Achievable: {span(*group.achievable, metric)}")
    return tag(
        "tr",
        cell(tag("b", group.name)),
        cell(GOALS[group.goal], tag("small", METRICS[metric])),
        number(None, group.count),
        number(None, "none" if group.target is None else amount(group.target, metric)),
        number(None, tag("b", amount(group.value, metric))),
        cell(_range_bar(group), tag("small", span(group.low, group.high, metric))),
        number(None, amount(group.impressions, "impressions")),
        number(None, amount(group.reach, "reach")),
        cell(
            tag("b", "Met", class_="good") if group.met else tag("b", "Not met", class_="bad"),
            achievable,
        ),
    )


def _range_bar(group: GroupResult) -> Markup:
    """The range as a band from zero, the forecast as a dot and the target as a stroke."""
    scale = 160 / max(group.high, group.value, group.target or 0, 1e-9)
    low, value, high = (4 + scale * each for each in (group.low, group.value, group.high))
    target = None if group.target is None else f"M{4 + scale * group.target:.1f} 0v18"
    return tag(
        "svg",
        tag("path", d="M4 9H166", stroke="#b9bec7"),
        tag("rect", x=low, y=4, width=max(high - low, 0.0), height=10, rx=2, fill="#b5d4de"),
        target and tag("path", d=target, stroke="#b22c5c", stroke_width=2),
        tag("circle", cx=value, cy=9, r=4, fill="#2c728e"),
        viewBox="0 0 170 18",
        class_="range",
        aria_hidden="true",
    )


def _previews(paths: Sequence[Path], panels: Sequence[Panel]) -> Iterator[Markup]:
    names = {
        safe_name(panel.id): f"{index}. {panel.title or panel.id}"
        for index, panel in enumerate(panels, 1)
    }
    for path in paths:
        caption = names.get(
            max((name for name in names if name in path.stem), key=len, default=""), path.stem
        )
        if jpeg := small_jpeg(path, 1280):
            yield tag(
                "figure",
                tag("img", src=data_url(jpeg, "jpeg"), alt=caption),
                tag("figcaption", caption),
            )


def _plan(plan: Plan, panels: Sequence[Panel]) -> Markup:
    width, height = plan.size
    links = (
        tag(
            "a",
            tag(
                "title",
                f"{panels[index - 1].title or panels[index - 1].id}: {amount(panels[index - 1].gaze_s)}",
            ),
            tag("circle", cx=x, cy=y, r=plan.badge_radius + 3, id=f"plan-{index}"),
            href=f"#panel-{index}",
            data_panel=index,
        )
        for index, (x, y) in plan.badges.items()
    )
    picture = tag(
        "img",
        src=data_url(plan.png, "png"),
        width=width,
        height=height,
        alt=storey_name(plan.storey),
    )
    return tag("figure", picture, tag("svg", links, viewBox=f"0 0 {width} {height}"), class_="plan")


def _panel_rows(panels: Sequence[Panel], top_s: float) -> Iterator[Markup]:
    colours = np.rint(heat(np.array([panel.gaze_s for panel in panels]) / top_s) * 255).astype(
        np.uint8
    )
    for index, (panel, colour) in enumerate(zip(panels, colours, strict=True), 1):
        swatch = tag("span", class_="swatch", style=f"background:#{colour.tobytes().hex()}")
        yield tag(
            "tr",
            number(index, tag("a", index, href=f"#plan-{index}")),
            cell(
                tag("span", panel.title or panel.id, title=panel.id),
                tag("small", "; ".join(panel.reasons)),
            ),
            cell(panel.group),
            number(panel.storey, panel.storey + 1),
            number(panel.width * panel.height, f"{panel.width:.2f} \u00d7 {panel.height:.2f}"),
            number(panel.gaze_s, tag("b", amount(panel.gaze_s)), swatch),
            number(panel.gaze_low_s, span(panel.gaze_low_s, panel.gaze_high_s)),
            number(panel.looked, amount(panel.looked, "reach")),
            number(panel.impressions, amount(panel.impressions, "impressions")),
            number(panel.in_view_s, amount(panel.in_view_s)),
            number(panel.reach, amount(panel.reach, "reach")),
            id=f"panel-{index}",
            data_panel=index,
        )
