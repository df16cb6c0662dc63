"""What a forecast rests on: the model's provenance and the brief's settings."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..brief.brief import Brief
from ..brief.overrides import is_path
from ..brief.settings import About, Settings, declared
from ..outcome import Outcome
from .markup import Markup, tag


def assumptions(outcome: Outcome, brief: Brief) -> Iterator[Markup]:
    card = outcome.model
    yield _facts(
        [
            ("Model", f"{card.name}, for {card.venue} visitors"),
            ("Trained on", card.trained_on),
            ("Tested on", card.tested_on),
            (
                "Gaze",
                "Seconds that one visitor is expected to look in one visit, counting those who never look.",
            ),
            ("Range", f"Meant to hold the true value {card.range_coverage:.0%} of the time."),
            (
                "Impressions",
                "A forecast against the IAB/MRC in-game limits, not an accredited measurement.",
            ),
            ("Scale", f"{outcome.metres_per_unit:g} m to a unit of the level"),
            ("Seed", str(brief.seed)),
        ]
    )
    parts = {
        "Visitors": brief.visitors,
        "Walls": brief.walls,
        "Game camera": brief.camera,
        "Rules": brief.rules,
    }
    shown = parts | ({"Recorded tracks": brief.tracks} if brief.tracks.file else {})
    blocks = (tag("div", tag("h3", name), _facts(_settings(part))) for name, part in shown.items())
    yield tag("div", blocks, class_="assumptions")


def _facts(rows: Iterable[tuple[str, str]]) -> Markup:
    return tag("dl", ((tag("dt", name), tag("dd", value)) for name, value in rows))


def _settings(settings: Settings) -> Iterator[tuple[str, str]]:
    for name, about in declared(settings).items():
        if (value := getattr(settings, name)) not in ("", ()):
            yield about.label, _said(value, about)


def _said(value: Any, about: About) -> str:
    if value is None:
        return "automatic"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Settings):
        return ", ".join(f"{label.lower()} {said}" for label, said in _settings(value))
    if isinstance(value, tuple):
        return ("; " if isinstance(value[0], Settings) else " / ").join(
            _said(item, about) for item in value
        )
    if is_path(about):
        return Path(
            value
        ).name  # the page is handed over, and the studio's folders are its own business
    return value if isinstance(value, str) else f"{value:.4g} {about.unit}".strip()
