"""The section of `report.html` on how first-time visitors find their way."""

from collections.abc import Sequence

from markupsafe import Markup

from ..outcome import Outcome
from ..signage import DIRECT, Wayfinding
from .plans.plan import Plan
from .previews import Preview
from .templating import TEMPLATES, render
from .wording import amount, labelled_signs, misleads

ARROW_GLYPHS = {"ahead": "↑", "left": "←", "back": "↓", "right": "→"}


def headline(wayfinding: Wayfinding) -> dict[str, str]:
    """The figures for the top of the page, by their labels."""
    direct = {"Arrive directly": amount(wayfinding.direct, DIRECT)}
    if wayfinding.signs:
        direct["Without signs"] = amount(wayfinding.direct_unsigned, DIRECT)
    return direct | {"Signs": f"{len(wayfinding.signs):,}"}


def wayfinding_section(
    outcome: Outcome, plans: Sequence[Plan], previews: Sequence[Preview]
) -> Markup | None:
    """Its HTML, if the outcome has any wayfinding."""
    if outcome.wayfinding is None:
        return None
    signs = labelled_signs(outcome.wayfinding)
    ads = (panel for panel in outcome.panels if not panel.lines)
    return render(
        TEMPLATES / "wayfinding.html",
        result=outcome,
        ways=outcome.wayfinding,
        goal=next((group for group in outcome.groups if group.metric == DIRECT), None),
        plans=plans,
        signs=signs,
        labels={sign.id: label for label, sign in signs.items()},
        panels={panel.id: panel for panel in outcome.panels},
        numbers={panel.id: number for number, panel in enumerate(ads, 1)},
        previewed={preview.label for preview in previews},
        ARROW_GLYPHS=ARROW_GLYPHS,
        misleads=misleads,
    )
