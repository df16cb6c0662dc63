"""The few lines that end a run of `place` or `score`."""

from collections.abc import Iterator
from pathlib import Path

from gaze_core.outcome import GroupResult, Outcome

from . import DONE, GOAL_NOT_MET

MOST_UNHUNG = 5
_AMOUNTS = {"gaze": "{:.1f} s", "impressions": "{:.2f}", "reach": "{:.0%}"}
_MEASURES = {
    "gaze": "of gaze per visit",
    "impressions": "viewable impressions per visit",
    "reach": "of visitors reached",
}


def conclude(outcome: Outcome, out: Path) -> int:
    """Print the summary and give the exit code."""
    print(*_lines(outcome), f"Open {out / 'report.html'}", sep="\n")
    return DONE if outcome.met else GOAL_NOT_MET


def _lines(outcome: Outcome) -> Iterator[str]:
    rooms = len({(panel.storey, panel.room) for panel in outcome.panels})
    storeys = len({panel.storey for panel in outcome.panels})
    yield (
        f"{_counted(len(outcome.panels), 'panel')} in {_counted(rooms, 'room')} on {_counted(storeys, 'storey')}; "
        f"a visit lasts {outcome.visit_s / 60:.1f} min."
    )
    yield from (f"  {_group_line(group)}" for group in outcome.groups)
    yield from (f"Not hung: {title}. {reason}" for title, reason in outcome.unhung[:MOST_UNHUNG])
    if len(outcome.unhung) > MOST_UNHUNG:
        yield f"Not hung: {len(outcome.unhung) - MOST_UNHUNG} more, listed in the report."
    yield from (f"Warning: {warning}" for warning in outcome.warnings)
    yield f"Model: {outcome.model.name}. {outcome.model.tested_on}"


def _group_line(group: GroupResult) -> str:
    amount = _AMOUNTS[group.metric].format
    line = (
        f"{group.name or 'All'}: {group.count} with {amount(group.value)} {_MEASURES[group.metric]} "
        f"(likely {amount(group.low)} to {amount(group.high)})."
    )
    if group.target is not None:
        line += f" {group.goal.capitalize()} of {amount(group.target)} {'met' if group.met else 'NOT met'}."
    return f"{line} {group.shortfall}".rstrip()


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
