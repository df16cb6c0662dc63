"""Say what training has learnt, and what in a playtest deserves a second look."""

import numpy as np

from ...arrays import Floats
from ..features import NAMES
from .data import Playtest, Rows
from .fit import LEAST_PANELS, Correction

# Features that go together, and a panel's words where the first is higher than usual, and lower.
_TRAITS = {
    ("area", "width", "height", "size_deg"): ("larger than most", "smaller than most"),
    ("off_eye_level", "above_floor", "elevation_deg"): ("away from eye level", "nearer eye level"),
    ("light", "to_light", "lights_near"): ("well lit", "dimly lit"),
    ("noticed", "to_route"): ("on a busier route", "on a quieter route"),
    ("in_view_s", "pull_s", "interest_s"): ("long in view", "only briefly in view"),
    ("approach",): ("faces the flow of visitors", "visitors pass it side-on"),
    ("facing",): ("seen squarely", "seen at a slant"),
    ("minutes_in",): ("met late in the visit", "met early in the visit"),
    ("occlusion", "to_room_centre", "standing_room"): ("in a tight spot", "open space in front"),
    ("clutter",): ("amid clutter", "in plain surroundings"),
    ("to_entrance",): ("far from the way in", "near the way in"),
    ("to_stairs",): ("far from the stairs", "near the stairs"),
    ("to_escalator",): ("far from the escalators", "near the escalators"),
    ("to_lift",): ("far from the lift", "near the lift"),
}


def lesson_in_words(correction: Correction, rows: Rows) -> str:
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
    why = _what_sets_apart(rows.values[most], np.median(rows.values, axis=0), correction)
    return f"{overall} The largest change: {why}, {change[most]:.1f} times the gaze."


def _what_sets_apart(panel: Floats, usual: Floats, correction: Correction) -> str:
    """The trait of a panel without which the correction would treat it most differently."""
    without = np.where([np.isin(NAMES, names) for names in _TRAITS], usual, panel)
    effect = np.log(correction.factor(without) / correction.factor(panel[None]))
    names, (higher, lower) = list(_TRAITS.items())[abs(effect).argmax()]
    return higher if (panel > usual)[NAMES.index(names[0])] else lower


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
