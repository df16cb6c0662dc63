"""Say what training has learnt, and what in a playtest deserves a second look."""

from dataclasses import replace

import numpy as np

from ..features import Features
from ..model import Model, Trees
from ..reasons import reasons
from .data import Playtest, Rows
from .fit import LEAST_PANELS, Correction


def lesson_in_words(start: Model, correction: Correction, rows: Rows) -> str:
    rows = rows.take(rows.expected > 0)
    factor = correction.factor(rows.values)
    overall = f"Gaze is now {rows.expected @ factor / rows.expected.sum():.2f} times the shipped forecast overall."
    if not correction.lessons:
        why = (
            f"that takes {LEAST_PANELS} panels"
            if len(rows) < LEAST_PANELS
            else "no pattern held in other rooms"
        )
        return f"{overall} The ranking of panels is unchanged: {why}."
    change = factor / correction.factor(np.median(rows.values, axis=0, keepdims=True))
    most = int(abs(np.log(change)).argmax())
    only_change = correction.added_to(replace(start, trend=0 * start.trend, trees=Trees.none()))
    # There is no report here for a reason to go against, so the features stand in for its figures.
    features = Features(rows.values)
    figures = dict.fromkeys(("reach", "impressions"), features["noticed"])
    figures |= {"gaze_s": change, "in_view_s": features["in_view_s"]}
    why = reasons(only_change, features, np.zeros(len(rows)), figures)[most][0]
    return f"{overall} The largest change: {why}, {change[most]:.1f} times the gaze."


def notes_on(playtest: Playtest) -> list[str]:
    notes, mean, forecast = (
        [*playtest.notes, *playtest.dwell.warnings],
        playtest.dwell.mean,
        playtest.forecast,
    )
    if missed := np.count_nonzero((forecast.alone == 0) & (mean > 0)):
        notes.append(
            f"{missed} panels were looked at that no simulated visitor sees: check the start and the routes."
        )
    if mean.sum() > forecast.budget_s:
        notes.append(
            f"visitors looked for {mean.sum():.0f} s, but forecasts cannot pass the {forecast.budget_s:.0f} s of a "
            "simulated visit: set the visit length, and check the time unit."
        )
    return notes
