"""A comparison as a page of its own, and as a section of a report."""

from typing import Any

from markupsafe import Markup

from .. import __version__
from ..comparison.changes import CHANGES, Comparison, PanelChange
from ..comparison.compare import compare
from ..outcome import Outcome
from . import change_wording
from .change_plans import BADGE, WIDTH, change_plans
from .document import Outline
from .templating import TEMPLATES, render
from .wording import labelled_signs

PAGE = "comparison.html"


def comparison_page(
    before: Outcome, after: Outcome, names: tuple[str, str], outline: Outline | None
) -> str:
    """One page that needs no other file. With no `outline`, plans show only the panels' walls."""
    comparison = compare(before, after)
    return render(
        TEMPLATES / PAGE,
        title=f"Comparison: {names[0]} and {names[1]}",
        version=__version__,
        names=names,
        model=after.model,
        figures={change.capitalize(): f"{comparison.count(change):,}" for change in CHANGES},
        **_values(comparison, after, outline, whole=True),
    )


def changes_section(comparison: Comparison, after: Outcome, outline: Outline | None) -> Markup:
    """What changed since the last run, for the report of `after`."""
    return render(TEMPLATES / "since.html", **_values(comparison, after, outline, whole=False))


def _values(
    comparison: Comparison, after: Outcome, outline: Outline | None, whole: bool
) -> dict[str, Any]:
    rows = _labelled(comparison, after)
    drawn = whole or comparison.changed
    return {
        "comparison": comparison,
        "rows": sorted(
            (row for row in rows if whole or row[1].is_changed),
            key=lambda row: not row[1].is_changed,
        ),
        "plans": change_plans(rows, outline, after.outdoors) if drawn else (),
        "words": change_wording,
        "coverage": after.model.range_coverage,
        "WIDTH": WIDTH,
        "BADGE": BADGE,
    }


def _labelled(comparison: Comparison, after: Outcome) -> list[tuple[str, PanelChange]]:
    """By the numbers of the later report. Panels that are gone are R1, R2 and so on."""
    signs = labelled_signs(after.wayfinding) if after.wayfinding else {}
    labels = {sign.id: label for label, sign in signs.items()}
    numbers, gone, rows = 0, 0, []
    for each in comparison.panels:
        if each.after is None:
            label = f"R{(gone := gone + 1)}"
        elif each.after.lines:
            label = labels.get(each.after.id, "S")
        else:
            label = str(numbers := numbers + 1)
        rows.append((label, each))
    return rows
