"""`report.html`: one page to hand over, which needs no other file and no network."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from .. import __version__
from ..brief.overrides import is_path
from ..brief.settings import About, Settings, declared
from ..drawing.colours import heat
from ..outcome import Panel
from ..placement.whereabouts import HungWall
from ..result import Result
from .hanging import hanging_sheet
from .pictures import thumbnails
from .plans.plan import Plan
from .previews import Preview
from .templating import TEMPLATES, render
from .wayfinding import headline
from .wording import amount

MEANINGS = {  # of the figures at the top
    "Arrive directly": "of first-time visitors, with no wrong turn",
    "Without signs": "arrive directly",
    "Gaze per visit": "one visitor's looking, in all",
    "Mean visit": "from coming in to leaving",
}


def report_page(
    title: str,
    result: Result,
    plans: Sequence[Plan],
    top_s: float,
    previews: Sequence[Preview],
    cost_plot: Markup | None,
    wayfinding: Markup | None = None,
    summary: str = "",
    changes: Markup | None = None,
    walls: Sequence[HungWall] = (),
) -> str:
    """The whole page. `top_s` is the gaze at the top of the plans' colour scale.

    `wayfinding` is the section on signs, which `result` has no panels for.
    """
    gaze_s = np.array([panel.gaze_s for panel in result.panels])
    colours = [rgb.tobytes().hex() for rgb in np.rint(heat(gaze_s / top_s) * 255).astype(np.uint8)]
    numbered = dict(enumerate(result.panels, 1))
    pictures = thumbnails(result.panels)
    noun = "work" if all(group.works for group in result.brief.groups) else "panel"
    return render(
        TEMPLATES / "report.html",
        title=title,
        version=__version__,
        summary=summary,
        changes=changes,
        result=result,
        noun=noun,
        figures=_headline(result, noun),
        meanings=MEANINGS,
        pictures=pictures,
        previews=previews,
        previewed={preview.label for preview in previews},
        wayfinding=wayfinding,
        plans=plans,
        spaces=result.survey.spaces if result.survey.doubts else (),
        rows=list(enumerate(zip(result.panels, colours, strict=True), 1)),
        reasons=_reasons(numbered),
        cost_plot=cost_plot,
        assumptions=_assumptions(result),
        mounted={n: panel for n, panel in numbered.items() if not panel.wall},
        hanging_sheet=hanging_sheet(result, walls, plans, pictures) if walls else None,
    )


def _headline(result: Result, noun: str) -> dict[str, str]:
    ways = headline(result.wayfinding) if result.wayfinding else {}
    if result.signs_only:
        return ways
    met = [group.met for group in result.groups if group.target is not None]
    figures = {
        f"{noun.capitalize()}s": f"{len(result.panels):,}",
        "Gaze per visit": amount(sum(group.gaze_s for group in result.groups)),
        "Mean visit": f"{result.visit_s / 60:.1f} min",
    }
    if result.unhung:
        figures["Not hung"] = f"{len(result.unhung):,}"
    label = "Goals met" if result.model.human_tested else "Goals that the forecast meets"
    return ways | figures | ({label: f"{sum(met)} of {len(met)}"} if met else {})


def _reasons(numbered: dict[int, Panel]) -> dict[int, str]:
    """Each panel's reasons. They quote other panels by their objects, which a reader cannot see."""
    numbers = {f"“{panel.id}”": f"no. {number}" for number, panel in numbered.items()}
    return {
        number: re.sub(
            "“.*?”", lambda name: numbers.get(name[0], name[0]), "; ".join(panel.reasons)
        )
        for number, panel in numbered.items()
    }


def _assumptions(result: Result) -> dict[str, Iterator[tuple[About, str]]]:
    brief = result.brief
    parts: dict[str, Settings] = {
        "Visitors": replace(brief.visitors, eye_height=brief.visitors.eye_m),
        "Walls": brief.walls,
        "Game camera": replace(brief.camera, field_of_view=brief.game_camera.field_of_view),
        "Rules": brief.rules,
    }
    if result.wayfinding:
        parts = {"Signs": brief.signs} | parts
    if brief.tracks.file:
        parts["Recorded tracks"] = brief.tracks
    return {heading: _labelled(part) for heading, part in parts.items()}


def _labelled(settings: Settings) -> Iterator[tuple[About, str]]:
    for name, about in declared(settings).items():
        if (value := getattr(settings, name)) not in ("", ()):
            yield about, _as_text(value, about)


def _as_text(value: Any, about: About) -> str:
    if value is None:
        return "automatic"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Settings):
        return ", ".join(f"{part.label.lower()} {text}" for part, text in _labelled(value))
    if isinstance(value, tuple):
        separator = "; " if isinstance(value[0], Settings) else " / "
        return separator.join(_as_text(item, about) for item in value)
    if is_path(about):  # the page is handed over, and the studio's folders are its own business
        return Path(value).name
    return value if isinstance(value, str) else f"{value:.4g} {about.unit}".strip()
