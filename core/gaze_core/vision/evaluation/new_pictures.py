"""Score the prior on pictures, and people, that it was not fitted to: the case of a new render."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...arrays import Floats
from ...progress import Progress, Work
from ..models.tuning import FOLDS, folds, split
from ..prior import SHIPPED, PriorModel
from ..prior_fit import fit_prior
from ..question import starting_points
from ..scanpaths import Saccades, Scanpath
from .baselines import SaccadeHabits
from .difficulty import difficulty, ranking, reliability
from .figures import CURVE_FIXATIONS, Scores, people_found_within, rounded
from .scenes import Scene

# Each fold of pictures is crossed with each group of people, so every trial is tested once.
GROUPS = 2
_SEARCHES = 400  # of a scene, for each group
_LEAST_CHANCE = 1e-12  # keeps the mean finite where a model calls a fixation impossible
_MODELS = ("refitted", "shipped")

Trials = dict[int, list[Scanpath]]  # by scene


def on_new_pictures(scenes: Sequence[Scene]) -> Work[dict[str, Any] | None]:
    """The figures, or None if too few pictures have saccades to hold any out."""
    scores, dealt = Scores(), list(crossed_folds(scenes))
    for fold, (train, test) in enumerate(dealt):
        yield Progress("Holding out pictures", fold / len(dealt))
        habits = SaccadeHabits.fit(
            [(scenes[n].appearance.spots.grid, paths) for n, paths in train.items()]
        )
        refitted = fit_prior([(scenes[n].appearance, paths) for n, paths in train.items()])
        for n, paths in test.items():
            models = [PriorModel(scenes[n].appearance, each) for each in (refitted, SHIPPED)]
            _score(scores, n, paths, habits, dict(zip(_MODELS, models, strict=True)), fold)
    if len({scenes[n].checksum for n in scores.scenes("refitted.bits_over_saccades")}) < FOLDS:
        return None
    return _summary(scores, scenes)


def crossed_folds(scenes: Sequence[Scene]) -> Iterator[tuple[Trials, Trials]]:
    """Trials to fit to and trials to test on, which share neither a picture nor a person."""
    subjects = {path.subject for scene in scenes for path in scene.scanpaths}
    for pictures in folds({str(scene.checksum) for scene in scenes}):
        for people in folds(subjects, GROUPS):
            train, test = {}, {}
            for n, scene in enumerate(scenes):
                others, held_out = split(scene.scanpaths, people)
                if str(scene.checksum) in pictures:
                    if held_out:
                        test[n] = held_out
                elif any(len(path.points) > 1 for path in others):
                    train[n] = others
            if test and len(train) > 1:
                yield train, test


def _score(
    scores: Scores,
    scene: int,
    paths: list[Scanpath],
    habits: SaccadeHabits,
    models: dict[str, PriorModel],
    seed: int,
) -> None:
    spots, moves = models["shipped"].spots, Saccades.of(paths)
    cells = spots.grid.cells(moves.end)

    def bits(chances: Floats) -> Floats:
        return np.log2(np.maximum(chances[np.arange(len(cells)), cells], _LEAST_CHANCE))

    centre = np.log2(habits.bias.density(spots.grid)[cells])
    saccades = bits(habits.chances(spots.grid, paths))
    scores.add("saccades.bits_over_centre_bias", scene, saccades - centre)
    scores.add_trials(scene, spots.regions, paths)
    for name, model in models.items():
        own = bits(np.concatenate([model.next_fixations(path.points)[:-1] for path in paths]))
        scores.add(f"{name}.bits_over_centre_bias", scene, own - centre)
        scores.add(f"{name}.bits_over_saccades", scene, own - saccades)
        random = np.random.default_rng([seed, scene])
        starts = starting_points(spots.regions, [], _SEARCHES, random)
        curve = model.simulate(starts, CURVE_FIXATIONS, random).found_within()
        scores.add_curve(name, scene, curve, len(paths))


def _summary(scores: Scores, scenes: Sequence[Scene]) -> dict[str, Any]:
    summary, ends = scores.summary(), scores.scenes("ends")
    tested = sorted(ends)
    observed = np.array([difficulty(people_found_within(ends[n])) for n in tested])
    off_centre = np.array([_off_centre(scenes[n]) for n in tested])
    summary["people"]["reliability"] = rounded(reliability([ends[n] for n in tested]))
    summary["nearness"] = ranking(off_centre, observed)
    by_scene = {"image": [scenes[n].name for n in tested], "people": rounded(observed)}
    for name in _MODELS:
        curves = scores.scenes(f"{name}.found_within")
        forecast = np.array([difficulty(curves[n].mean(axis=0)) for n in tested])
        summary[name] |= ranking(forecast, observed, off_centre)
        by_scene[name] = rounded(forecast)
    return {
        "scenes": len(tested),
        "next_fixations": scores.count("refitted.bits_over_saccades"),
        **summary,
        "difficulty": by_scene,
    }


def _off_centre(scene: Scene) -> float:
    """The target's distance from the middle, in widths of the picture."""
    regions = scene.appearance.spots.regions
    offset = regions.centers[regions.target] - np.divide(regions.size, 2)
    return float(np.hypot(*offset)) / regions.size[0]
