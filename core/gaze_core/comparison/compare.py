"""Compare two outcomes. It needs nothing but the two: no level, no visitors."""

import math
from collections.abc import Sequence
from pathlib import PureWindowsPath

from ..outcome import Basis, Difference, GroupResult, Outcome, Panel
from ..signage import DIRECT
from .changes import ADDED, KEPT, MOVED, REMOVED, Comparison, GroupChange, PanelChange
from .matching import is_in_place, matches
from .ranges import LEAST_CHANGE, figure, members_of, paired, unpaired

SAME_SIZE_M, SAME_VISIT_S = 2e-3, 1e-3
OTHER_LEVEL = "The level is not the same in both."
OTHER_VISITORS = "The visitors are not the same in both."
OTHER_MODEL = "The gaze model is not the same in both."
UNPAIRED = "So not all of a difference comes from the hang, and its range is wider than either's."
UNKNOWN = "A report of release 1.0 does not record its level: this takes it to be the same."
OTHER_RULES = "{} counts impressions by other rules than it did."


def compare(before: Outcome, after: Outcome) -> Comparison:
    """What moved, and what each panel and group gained or lost."""
    caveats = _not_shared(before, after)
    basis = None if caveats else after.basis or before.basis or Basis()
    if caveats:
        caveats.append(UNPAIRED)
    elif not (before.basis and after.basis):
        caveats.append(UNKNOWN)

    renamed = _renamed(before.groups, after.groups)
    earlier = {renamed.get(group.name, group.name): group for group in before.groups}
    later = {group.name: group for group in after.groups}
    found = matches(before.panels, after.panels, renamed)
    groups = []
    for name in later | earlier:
        old, new = earlier.get(name), later.get(name)
        groups.append(_group_change(name, old, new, before, after, found, basis))
        if old and new and old.rules != new.rules and new.metric not in ("gaze", DIRECT):
            caveats.append(OTHER_RULES.format(name))

    gone = sorted(set(range(len(before.panels))) - set(found.values()))
    pairs: list[tuple[Panel | None, Panel | None]] = [
        (before.panels[found[row]] if row in found else None, panel)
        for row, panel in enumerate(after.panels)
    ]
    pairs += [(before.panels[row], None) for row in gone]
    metrics = {group.name: group.metric for group in groups if group.metric != DIRECT}
    metrics |= {old: metrics[new] for old, new in renamed.items()}
    worths = _sign_worths(before), _sign_worths(after)
    panels = tuple(_panel_change(*pair, metrics, worths, basis) for pair in pairs)
    return Comparison(panels, tuple(groups), tuple(caveats), paired=basis is not None)


def _not_shared(before: Outcome, after: Outcome) -> list[str]:
    """A seed is no such thing: it gives another hang for the same visitors."""
    old, new = before.basis, after.basis
    counts = {before.visitors, after.visitors} - {0}
    differs = {
        OTHER_LEVEL: not math.isclose(before.metres_per_unit, after.metres_per_unit, rel_tol=1e-5),
        OTHER_VISITORS: abs(before.visit_s - after.visit_s) > SAME_VISIT_S or len(counts) > 1,
        OTHER_MODEL: before.model != after.model,
    }
    if old and new:
        differs[OTHER_LEVEL] |= old.level != new.level
        differs[OTHER_VISITORS] |= old.visitors != new.visitors
        differs[OTHER_MODEL] |= old.model != new.model
    return [sentence for sentence, given in differs.items() if given]


def _renamed(before: Sequence[GroupResult], after: Sequence[GroupResult]) -> dict[str, str]:
    """Where each hang has one group and no other, it is the same group by any name."""
    olds, news = ([each.name for each in side if each.metric != DIRECT] for side in (before, after))
    return {olds[0]: news[0]} if len(olds) == len(news) == 1 and olds != news else {}


def _group_change(
    name: str,
    old: GroupResult | None,
    new: GroupResult | None,
    before: Outcome,
    after: Outcome,
    found: dict[int, int],
    basis: Basis | None,
) -> GroupChange:
    metric = next(group.metric for group in (new, old) if group)
    if metric == DIRECT:
        totals = _direct(before, after), _direct(after, before)
    else:
        totals = _total(old, metric), _total(new, metric)
    if basis is None or not (metric == DIRECT or (old and new)):
        difference = unpaired(*totals)
    elif metric == DIRECT:
        # The ends of both ranges are for the same doubt: how readily any sign is noticed.
        ends = [round(late - early, 5) + 0.0 for early, late in zip(*totals, strict=True)]
        change = totals[1][0] - totals[0][0] if any(ends) else 0.0
        ends[0] = change
        difference = Difference(totals[1][0] - change, totals[1][0], min(ends), max(ends))
    else:
        assert old and new
        olds = {row: each for row, each in enumerate(before.panels) if each.group == old.name}
        news = {
            found.get(row, len(before.panels) + row): each
            for row, each in enumerate(after.panels)
            if each.group == new.name
        }
        difference = paired(
            members_of(totals[0][0], list(olds.values()), list(olds), metric),
            members_of(totals[1][0], list(news.values()), list(news), metric),
            metric,
            basis,
        )
    return GroupChange(name, metric, old, new, difference)


def _total(group: GroupResult | None, metric: str) -> tuple[float, float, float]:
    if group is None:
        return 0.0, 0.0, 0.0
    if group.metric == metric:
        return group.value, group.low, group.high
    value = group.gaze_s if metric == "gaze" else getattr(group, metric)
    ends = group.gaze_range_s if metric == "gaze" else getattr(group, f"{metric}_range")
    low, high = ends or (value, value)
    return value, low, high


def _direct(outcome: Outcome, other: Outcome) -> tuple[float, float, float]:
    """A hang that has no signs gets the share that the other found for none."""
    if outcome.wayfinding:
        return outcome.wayfinding.direct, *outcome.wayfinding.direct_range
    unsigned = other.wayfinding.direct_unsigned if other.wayfinding else 0.0
    return unsigned, unsigned, unsigned


def _sign_worths(outcome: Outcome) -> dict[str, float]:
    return {sign.id: sign.worth for sign in outcome.wayfinding.signs} if outcome.wayfinding else {}


def _panel_change(
    old: Panel | None,
    new: Panel | None,
    metrics: dict[str, str],
    worths: tuple[dict[str, float], dict[str, float]],
    basis: Basis | None,
) -> PanelChange:
    panel = next(each for each in (new, old) if each)
    metric = DIRECT if panel.lines else metrics.get(panel.group, "gaze")
    if metric == DIRECT:
        early, late = (
            own.get(each.id, 0.0) if each else 0.0
            for each, own in zip((old, new), worths, strict=True)
        )
        early = late if abs(late - early) < LEAST_CHANGE else early
        difference = Difference(early, late, late - early, late - early)
    elif old and new and basis:
        olds, news = (
            members_of(figure(each, metric)[0], [each], [0], metric) for each in (old, new)
        )
        difference = paired(olds, news, metric, basis)
    else:
        difference = unpaired(_own(old, metric), _own(new, metric))
    if not (old and new):
        return PanelChange(ADDED if new else REMOVED, old, new, metric, difference)
    if is_in_place(old, new):
        return PanelChange(KEPT, old, new, metric, difference, 0.0, _edits(old, new))
    moved_m = math.dist(old.center, new.center)
    return PanelChange(MOVED, old, new, metric, difference, moved_m, _edits(old, new))


def _own(panel: Panel | None, metric: str) -> tuple[float, float, float]:
    if panel is None:
        return 0.0, 0.0, 0.0
    value, high = figure(panel, metric)
    if metric == "gaze":
        return value, panel.gaze_low_s, high
    return value, (getattr(panel, f"{metric}_range") or (value,))[0], high


def _edits(old: Panel, new: Panel) -> tuple[str, ...]:
    pictures = [PureWindowsPath(each.image).name for each in (old, new)]  # as a report has them
    edits = {
        "resized": max(abs(old.width - new.width), abs(old.height - new.height)) > SAME_SIZE_M,
        "retitled": bool(old.title and new.title) and old.title != new.title,
        "reworded": old.lines != new.lines,
        "another picture": all(pictures) and pictures[0] != pictures[1],
    }
    return tuple(edit for edit, made in edits.items() if made)
