"""The plot of how soon simulated searches find the target, against the held-out people."""

from typing import Any

import numpy as np

from ..drawing import canvas

_CURVES = {  # in the colours of Okabe and Ito
    "spatial": ("Spatial", (230, 159, 0)),
    "semantic_unsmoothed": ("Semantic", (204, 121, 167)),
    "semantic": ("Semantic, smoothed", (0, 158, 115)),
    "people": ("People, held out", canvas.INK),
    "combined": ("Combined", (0, 114, 178)),
}
_ORIGIN, _SPAN = np.array([70, 440]), np.array([600, -380])


def found_plot(scores: dict[str, Any]) -> bytes:
    """A PNG, from the result of `evaluate`."""
    image = np.full((510, 880, 3), 255, np.uint8)
    steps = np.linspace(0, 1, len(scores["people"]["found_within"]))
    title = f"Searches that have found the target: {scores['scenes']} scenes, {scores['participants']} people"
    canvas.text(image, title, (_ORIGIN[0], 26), 18)
    for share in np.linspace(0, 1, 6):
        ends = _ORIGIN + _SPAN * [(0, share), (1, share)]
        canvas.lines(image, ends[None], (225, 228, 233))
        canvas.text(image, f"{share:.0%}", ends[0] - (10, 0), 14, canvas.GREY, 1.0)
    for count, step in enumerate(steps, 1):
        canvas.text(image, str(count), _ORIGIN + _SPAN * (step, -0.05), 14, canvas.GREY, 0.5)
    canvas.text(
        image,
        "Fixations, counting the start",
        _ORIGIN + _SPAN * (0.5, -0.125),
        15,
        canvas.GREY,
        0.5,
    )
    for row, (model, (name, colour)) in enumerate(_CURVES.items()):
        points = _ORIGIN + _SPAN * np.column_stack([steps, scores[model]["found_within"]])
        key = _ORIGIN + _SPAN * [(1.04, 1 - 0.08 * row), (1.08, 1 - 0.08 * row)]
        for line in (points, key):
            canvas.lines(image, line[None], colour, 2)
        for point in (*points, key.mean(axis=0)) if model == "people" else ():
            canvas.disc(image, point, 5, colour)
        canvas.text(image, name, key[1] + (8, 0), 15)
    return canvas.png(image)
