"""The few lines that end a run of `place` or `score`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gaze_core.outcome import GroupResult, ModelCard, Outcome
from gaze_core.report.wording import METRICS, amount, counted, span, verdict, whereabouts

from ..exit_codes import DONE, GOAL_NOT_MET

MOST_UNHUNG = 5


def conclude(outcome: Outcome, out: Path, notes: Sequence[str]) -> int:
    """Print the summary and give the exit code."""
    print(*_lines(outcome), *notes, f"Open {out / 'report.html'}", sep="\n")
    return DONE if outcome.met else GOAL_NOT_MET


def _lines(outcome: Outcome) -> Iterator[str]:
    yield f"{whereabouts(outcome)}; a visit lasts {outcome.visit_s / 60:.1f} min."
    yield from (f"  {_group_line(group, outcome.model)}" for group in outcome.groups)
    if outcome.range_advice:
        yield outcome.range_advice
    yield from (f"Not hung: {title}. {reason}" for title, reason in outcome.unhung[:MOST_UNHUNG])
    if len(outcome.unhung) > MOST_UNHUNG:
        yield f"Not hung: {len(outcome.unhung) - MOST_UNHUNG} more, listed in the report."
    yield from (f"Warning: {warning}" for warning in outcome.warnings)
    yield f"Model: {outcome.model.name}. {outcome.model.tested_on}"


def _group_line(group: GroupResult, card: ModelCard) -> str:
    total = f"{amount(group.value, group.metric)} {METRICS[group.metric]}"
    line = (
        f"{group.name or 'All'}: {counted(group.count, 'panel')}, {total} "
        f"(likely {span(group.low, group.high, group.metric)})."
    )
    return " ".join(filter(None, (line, verdict(group, card), group.shortfall)))
