"""Plot how soon each model finds the target, against the people."""

from typing import Any

import numpy as np

from ...drawing import canvas
from ..pyramid import Pixels

_Curves = dict[str, tuple[str, canvas.Colour]]

# In the colours of Okabe and Ito.
_NEW_PICTURES: _Curves = {
    "people": ("People, held out", canvas.INK),
    "refitted": ("Prior, refitted on other pictures and people", (213, 94, 0)),
    "shipped": ("Prior, as shipped", (86, 180, 233)),
}
_NEW_PEOPLE: _Curves = {
    "people": ("People, held out", canvas.INK),
    "combined": ("Combined, target's share built in", (0, 114, 178)),
    "combined_unmatched": ("Combined, not built in", (86, 180, 233)),
    "spatial": ("Spatial", (230, 159, 0)),
    "semantic_unsmoothed": ("Semantic", (204, 121, 167)),
    "semantic": ("Semantic, smoothed", (0, 158, 115)),
}
_ORIGIN, _SPAN = np.array([64, 400]), np.array([480, -320])
_KEY_ROWS = 3


def found_plot(scores: dict[str, Any]) -> bytes:
    """A PNG, from the result of `evaluate`."""
    panels = [_panel("Recorded pictures, new people", scores, _NEW_PEOPLE)]
    if scores["new_pictures"]:
        panels.insert(0, _panel("New pictures", scores["new_pictures"], _NEW_PICTURES))
    return canvas.png(np.hstack(panels))


def _panel(title: str, scores: dict[str, Any], curves: _Curves) -> Pixels:
    image = np.full((556, 580, 3), 255, np.uint8)
    steps = np.linspace(0, 1, len(scores["people"]["found_within"]))
    canvas.text(image, title, (_ORIGIN[0], 26), 18)
    about = f"Searches that have found the target, in {scores['scenes']} scenes"
    canvas.text(image, about, (_ORIGIN[0], 52), 15, canvas.GREY)
    _axes(image, steps.tolist())
    for index, (model, (name, colour)) in reversed(list(enumerate(curves.items()))):
        points = _ORIGIN + _SPAN * np.column_stack([steps, scores[model]["found_within"]])
        column, row = divmod(index, _KEY_ROWS)
        key = _ORIGIN + np.array([(0, 82), (24, 82)]) + (300 * column, 24 * row)
        for line in (points, key):
            canvas.lines(image, line[None], colour, 2)
        for point in (*points, key.mean(axis=0)) if model == "people" else ():
            canvas.disc(image, point, 5, colour)
        canvas.text(image, name, key[1] + (8, 0), 15)
    return image


def _axes(image: Pixels, steps: list[float]) -> None:
    for share in np.linspace(0, 1, 6):
        ends = _ORIGIN + _SPAN * [(0, share), (1, share)]
        canvas.lines(image, ends[None], (225, 228, 233))
        canvas.text(image, f"{share:.0%}", ends[0] - (10, 0), 14, canvas.GREY, 1.0)
    for count, step in enumerate(steps, 1):
        canvas.text(image, str(count), _ORIGIN + _SPAN * (step, -0.06), 14, canvas.GREY, 0.5)
    below = _ORIGIN + _SPAN * (0.5, -0.14)
    canvas.text(image, "Fixations, counting the start", below, 15, canvas.GREY, 0.5)
