"""Gather held-out values by scene, and turn them into the figures that are reported."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...arrays import Floats
from ..regions import Regions
from ..scanpaths import Scanpath

CURVE_FIXATIONS = 13
COMPARED_FIXATIONS = 10  # few recorded trials run longer, so the people's curve grows unsure


class Scores:
    """Values for each held-out move or trial, by scene. A figure is named `model.measure`."""

    def __init__(self) -> None:
        self._values: dict[str, dict[int, list[Floats]]] = defaultdict(lambda: defaultdict(list))

    def add(self, figure: str, scene: int, values: Any) -> None:
        """One value, or one row of them, for each move or trial."""
        if len(values):
            self._values[figure][scene].append(np.asarray(values, float))

    def add_curve(self, model: str, scene: int, curve: Floats, trials: int) -> None:
        """A model's found-within curve, to count as much as the trials that it stands for."""
        self.add(f"{model}.found_within", scene, np.tile(curve, (trials, 1)))

    def add_trials(self, scene: int, regions: Regions, scanpaths: Sequence[Scanpath]) -> None:
        """How people's searches ended. Each must stop at its first fixation on the target."""
        found = regions.locate(np.array([path.points[-1] for path in scanpaths])) == regions.target
        self.add("ends", scene, np.column_stack([[len(path.points) for path in scanpaths], found]))

    def scenes(self, figure: str) -> dict[int, Floats]:
        """The figure's values in each scene that has any."""
        return {scene: np.concatenate(parts) for scene, parts in self._values[figure].items()}

    def count(self, figure: str) -> int:
        """How many values the figure rests on."""
        return sum(map(len, self.scenes(figure).values()))

    def summary(self) -> dict[str, Any]:
        """Each model's figures, and the people's curve."""
        people = people_found_within(np.concatenate(list(self.scenes("ends").values())))
        summary: dict[str, Any] = {"people": {"found_within": rounded(people)}}
        for figure in [name for name, values in self._values.items() if "." in name and values]:
            model, measure = figure.split(".")
            figures, scenes = summary.setdefault(model, {}), list(self.scenes(figure).values())
            means = np.array([values.mean(axis=0) for values in scenes])
            mean = (means if measure == "next_object_accuracy" else np.concatenate(scenes)).mean(0)
            figures[measure] = rounded(mean)
            if measure == "found_within":
                figures["largest_gap"] = rounded(np.abs(mean - people)[:COMPARED_FIXATIONS].max())
            elif len(scenes) > 1:
                error = means.std(ddof=1) / np.sqrt(len(scenes))
                figures[f"{measure}_standard_error"] = rounded(error)
        return summary


def people_found_within(ends: Floats, limit: int = CURVE_FIXATIONS) -> Floats:
    """Kaplan and Meier's estimate: a trial that was stopped counts only for as long as it ran.

    Each row of `ends` has a trial's number of fixations, and whether the last found the target.
    """
    (lengths, found), steps = ends.T, np.arange(1, limit + 1)[:, None]
    running = np.maximum((lengths >= steps).sum(axis=1), 1)
    return 1 - np.cumprod(1 - ((lengths == steps) * found).sum(axis=1) / running)


def rounded(values: Any) -> Any:
    """A plain number, or a list of them, to four places."""
    return np.round(values, 4).tolist()
