"""The few lines that end a run of `place`, `signs` or `score`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gaze_core.outcome import GroupResult, ModelCard
from gaze_core.report.change_wording import one_line, over_even, panel_line
from gaze_core.report.wording import METRICS, amount, counted, span, verdict, whereabouts
from gaze_core.signage import DIRECT, Wayfinding

from ..exit_codes import DONE, GOAL_NOT_MET

if TYPE_CHECKING:
    from gaze_core.result import Result

MOST_UNHUNG, MOST_DECISIONS, MOST_CHANGES = 5, 3, 5


def conclude(outcome: "Result", out: Path, notes: Sequence[str]) -> int:
    """Print the summary and give the exit code."""
    print(*_lines(outcome), *notes, f"Open {out / 'report.html'}", sep="\n")
    return DONE if outcome.met else GOAL_NOT_MET


def _lines(outcome: "Result") -> Iterator[str]:
    if not outcome.signs_only:
        yield f"{whereabouts(outcome)}; a visit lasts {outcome.visit_s / 60:.1f} min."
    elif outcome.panels:
        yield f"{whereabouts(outcome).replace('panel', 'sign', 1)}."
    for group in outcome.groups:
        yield f"  {_group_line(group, outcome.model)}"
        if group.over_even:
            yield f"    {over_even(group)}"
    if outcome.since:
        yield f"Since the last run: {one_line(outcome.since)}."
        yield from (f"  {panel_line(each)}" for each in outcome.since.changed[:MOST_CHANGES])
        if (more := len(outcome.since.changed) - MOST_CHANGES) > 0:
            yield f"  {more:,} more, listed in the report."
        if outcome.since.caveats:
            yield f"  {' '.join(outcome.since.caveats)}"
    if outcome.wayfinding:
        yield from _way_lines(outcome.wayfinding)
    if outcome.range_advice and not outcome.signs_only:
        yield outcome.range_advice
    yield from (f"Not hung: {title}. {reason}" for title, reason in outcome.unhung[:MOST_UNHUNG])
    if len(outcome.unhung) > MOST_UNHUNG:
        yield f"Not hung: {len(outcome.unhung) - MOST_UNHUNG} more, listed in the report."
    yield from (f"Warning: {warning}" for warning in outcome.warnings)
    if not outcome.signs_only:
        yield f"Model: {outcome.model.name}. {outcome.model.tested_on}"
    if outcome.wayfinding:
        yield outcome.wayfinding.basis


def _way_lines(found: Wayfinding) -> Iterator[str]:
    yield (
        f"Of first-time visitors, {found.direct:.0%} arrive directly with "
        f"{counted(len(found.signs), 'sign')}, and {found.direct_unsigned:.0%} with none."
    )
    worst = sorted(found.decisions, key=lambda point: -point.passing * (1 - point.right))
    for point in worst[:MOST_DECISIONS]:
        where = ", ".join(f"{round(along, 1) + 0.0:.1f}" for along in point.point)
        yield (
            f"  Decision point {point.number} ({where} m): {point.right:.0%} choose rightly, "
            f"and {point.right_unsigned:.0%} with no signs."
        )


def _group_line(group: GroupResult, card: ModelCard) -> str:
    total = f"{amount(group.value, group.metric)} {METRICS[group.metric]}"
    noun = "sign" if group.metric == DIRECT else "panel"
    line = (
        f"{group.name or 'All'}: {counted(group.count, noun)}, {total} "
        f"(likely {span(group.low, group.high, group.metric)})."
    )
    return " ".join(filter(None, (line, verdict(group, card), group.shortfall)))
