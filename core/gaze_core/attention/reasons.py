"""Say in plain words why a panel gets more or less gaze than others, and when a level is new to the model."""

import numpy as np

from ..arrays import Floats
from .features import NAMES, Features
from .model import Model

# The features behind each reason, and its words when they are higher, and lower, than usual.
_REASONS = (
    (("area", "width", "height"), "larger than most", "smaller than most"),
    (("off_eye_level", "above_floor"), "away from eye level", "at eye level"),
    (("light", "to_light", "lights_near"), "well lit", "dimly lit"),
    (("noticed", "to_route"), "on a busier route", "on a quieter route"),
    (("in_view_s", "apparent_size"), "long in view", "only briefly in view"),
    (("approach",), "faces the flow of visitors", "visitors pass it side-on"),
    (("facing",), "seen squarely", "seen at a slant"),
    (("minutes_in",), "met late in the visit", "met early in the visit"),
    (("occlusion", "to_room_centre"), "in a tight spot", "open space in front"),
    (("to_entrance",), "far from the way in", "near the way in"),
    (("to_stairs",), "far from the stairs", "near the stairs"),
    (("to_escalator",), "far from the escalators", "near the escalators"),
    (("to_lift",), "far from the lift", "near the lift"),
)
_FEW_PANELS = 4  # fewer are compared with the panels that the model was trained on, not with each other
_STRANGE = {
    "area": "panel size",
    "above_floor": "height above the floor",
    "in_view_s": "time in view",
    "minutes_in": "length of visit",
}


def reasons(model: Model, features: Features, crowding: Floats) -> list[tuple[str, ...]]:
    """Each panel's two or three strongest reasons, found by putting usual values in place of its own."""
    values, seen = features.values, features["noticed"] > 0
    many = seen.sum() >= _FEW_PANELS
    usual = np.median(values[seen], axis=0) if many else model.known[1]
    shared = np.log1p(crowding) - (np.median(np.log1p(crowding[seen])) if many else 0.3)
    effects, words = [shared], [np.where(shared > 0, "shares gaze with neighbours", "has space to itself")]
    actual = model.log_alone(values)
    for names, higher, lower in _REASONS:
        columns = [NAMES.index(name) for name in names]
        ordinary = values.copy()
        ordinary[:, columns] = usual[columns]
        effects.append(actual - model.log_alone(ordinary))
        words.append(np.where(values[:, columns[0]] > usual[columns[0]], higher, lower))
    strength, said = np.abs(np.stack(effects, axis=1)).round(3), np.stack(words, axis=1)
    strongest = np.argsort(-strength, axis=1, kind="stable")[:, :3]
    return [
        tuple(said[panel, order[: 2 + (strength[panel, order[2]] > 0.03)]].tolist())
        if seen[panel]
        else ("no visitor can see it",)
        for panel, order in enumerate(strongest)
    ]


def unfamiliar(model: Model, features: Features) -> list[str]:
    """A warning if a good part of the panels lie outside what the model was trained on."""
    values = features.values[features["noticed"] > 0]
    outside = (values < 0.8 * model.known[0]) | (values > 1.1 * model.known[2])
    strange = [words for name, words in _STRANGE.items() if outside[:, NAMES.index(name)].sum() > 0.2 * len(values)]
    if not strange:
        return []
    how = ", ".join(strange)
    return [f"This level lies outside what the {model.card.name} model was trained on ({how}): trust its numbers less."]
