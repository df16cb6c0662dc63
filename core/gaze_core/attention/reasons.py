"""Say in plain words why a panel gets more or less gaze than others, and when a level is new to the model."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .features import FEATURES, NAMES, Features
from .model import Model
from .surroundings import NO_PLACE_M, PLACE_FEATURES


@dataclass(frozen=True)
class Reason:
    features: tuple[str, ...]
    higher: str  # its words when the first of those features is higher than usual
    lower: str
    figures: tuple[str, ...] = ()  # of the report, which a reader takes these words to be about


_REASONS = (
    Reason(("area", "width", "height"), "larger than most", "smaller than most"),
    Reason(("off_eye_level", "above_floor"), "away from eye level", "nearer eye level"),
    Reason(("light", "to_light", "lights_near"), "well lit", "dimly lit"),
    Reason(
        ("noticed", "to_route"),
        "on a busier route",
        "on a quieter route",
        ("reach", "impressions"),
    ),
    Reason(
        ("in_view_s", "pull_s", "interest_s"),
        "long in view",
        "only briefly in view",
        ("in_view_s",),
    ),
    Reason(("approach",), "faces the flow of visitors", "visitors pass it side-on"),
    Reason(("facing",), "seen squarely", "seen at a slant"),
    Reason(("minutes_in",), "met late in the visit", "met early in the visit"),
    Reason(("occlusion", "to_room_centre"), "in a tight spot", "open space in front"),
    Reason(("to_entrance",), "far from the way in", "near the way in"),
    Reason(("to_stairs",), "far from the stairs", "near the stairs"),
    Reason(("to_escalator",), "far from the escalators", "near the escalators"),
    Reason(("to_lift",), "far from the lift", "near the lift"),
)
MOST_REASONS = 3
LEAST_EFFECT = 0.01  # of a panel's gaze: less does not show in its rounded figure
NO_REASON, UNSEEN = "no one thing sets it apart", "no visitor can see it"
TOO_FAR = "too far from the routes to draw a look"
_STRANGE = {
    "area": "panel size",
    "above_floor": "height above the floor",
    "in_view_s": "time in view",
    "minutes_in": "length of visit",
}


def reasons(
    model: Model,
    features: Features,
    crowding: Floats,
    figures: Mapping[str, Floats],
) -> list[tuple[str, ...]]:
    """Why each panel gets more gaze than the median panel, or less, the strongest reason first.

    A reason's effect is found by putting usual values in place of the panel's own. `figures` holds
    the reported gaze and viewability by their names in `Panel`; no reason goes against them.
    """
    values, seen = features.values, features["noticed"] > 0
    actual = model.log_alone(values)

    def above_median(column: Floats) -> Floats:
        return column - (np.median(column[seen]) if seen.any() else 0)

    if seen.sum() > 1:
        usual, standing = np.median(values[seen], axis=0), above_median(figures["gaze_s"])
    else:  # a lone panel is compared with those that the model was trained on
        usual = model.known[1]
        standing = actual - model.log_alone(usual[None])
    room = -above_median(np.log1p(crowding))
    effects = [room]
    words = [np.where(room > 0, "less crowded than most", "shares gaze with neighbours")]
    for reason in _REASONS:
        name, columns = reason.features[0], [NAMES.index(name) for name in reason.features]
        ordinary = values.copy()
        ordinary[:, columns] = usual[columns]
        effect = actual - model.log_alone(ordinary)
        side = np.sign(features[name] - usual[columns[0]])
        sense = FEATURES[name].sense or -1  # being near a place reads as praise
        true = side * sense * effect > 0
        if name in PLACE_FEATURES:
            true &= (features[name] < NO_PLACE_M).any()
        for figure in reason.figures:
            true &= np.sign(above_median(figures[figure])) == side
        effects.append(effect * true)
        words.append(np.where(side > 0, reason.higher, reason.lower))
    effect, said = np.stack(effects, axis=1), np.stack(words, axis=1)
    strength = np.abs(effect).round(3) * (effect * standing[:, None] >= 0)
    strongest = np.argsort(-strength, axis=1, kind="stable")[:, :MOST_REASONS]

    def of(panel: int, order: Ints) -> tuple[str, ...]:
        if not seen[panel]:
            return (TOO_FAR if figures["reach"][panel] else UNSEEN,)
        strong = order[strength[panel, order] >= LEAST_EFFECT]
        return tuple(said[panel, strong].tolist()) or (NO_REASON,)

    return [of(panel, order) for panel, order in enumerate(strongest)]


def unfamiliar(model: Model, features: Features) -> list[str]:
    """A warning if a good part of the panels lie outside what the model was trained on."""
    values = features.values[features["noticed"] > 0]
    outside = (values < 0.8 * model.known[0]) | (values > 1.1 * model.known[2])
    strange = [
        words
        for name, words in _STRANGE.items()
        if outside[:, NAMES.index(name)].sum() > 0.2 * len(values)
    ]
    if not strange:
        return []
    how = ", ".join(strange)
    return [
        f"This level lies outside what the {model.card.name} model was trained on ({how}): trust its numbers less."
    ]
