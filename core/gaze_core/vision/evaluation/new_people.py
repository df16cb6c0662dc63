"""Score the search models on people whom they have not seen.

All that is fitted or tuned uses the other folds only.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...errors import BadInput
from ...progress import Progress, Work, finish
from ..regions import from_clusters
from ..scanpaths import Recording, Saccades, Scanpath
from .combined import WEIGHTS, CombinedModel, Tuning
from .searches import Searcher
from .semantic import SemanticModel
from .spatial import SpatialModel
from .spots import CELL_PX, Spots
from .transitions import ObjectMoves
from .tuning import FOLDS, Example, folds, split, tune

FORMAT = 1
CURVE_FIXATIONS = 13
MOST_CELLS = 8_200  # a 4K picture
_SEARCHES_A_TRIAL = 10


class _Scores:
    """Values for each held-out move, by the figure that they make up and by scene."""

    def __init__(self) -> None:
        self.values: dict[str, dict[int, list[Floats]]] = defaultdict(lambda: defaultdict(list))

    def add(self, figure: str, scene: int, values: Any) -> None:
        if len(values):
            self.values[figure][scene].append(np.asarray(values, float))

    def by_scene(self, figure: str) -> Floats:
        return np.array(
            [np.concatenate(parts).mean(axis=0) for parts in self.values[figure].values()]
        )

    def pooled(self, figure: str) -> Floats:
        return np.concatenate([part for parts in self.values[figure].values() for part in parts])


def evaluate(recordings: Sequence[Recording]) -> Work[dict[str, Any]]:
    """The figures of docs/search-models.md, as nested plain values."""
    subjects = {path.subject for recording in recordings for path in recording.scanpaths}
    _check(recordings, subjects)
    scores, tunings = _Scores(), []
    for fold, held_out in enumerate(folds(subjects)):
        cases = {}
        for scene, recording in enumerate(recordings):
            train, test = split(recording.scanpaths, held_out)
            if train and test:
                cases[scene] = _case(recording, train, test)
            yield Progress("Evaluating", (fold + scene / len(recordings) / 2) / FOLDS)
        tunings.append(tuning := finish(tune([example for example, _ in cases.values()])))
        for scene, (example, test) in cases.items():
            _score(scores, scene, example, test, tuning)
            yield Progress("Evaluating", (fold + 0.5 + scene / len(recordings) / 2) / FOLDS)
    if not scores.values.get("chance.next_object_accuracy"):
        raise BadInput(
            "No move between regions can be predicted from other people: "
            "record more people on each picture."
        )
    return _summary(scores, tunings, len(subjects))


def _check(recordings: Sequence[Recording], subjects: set[str]) -> None:
    if len(subjects) < FOLDS:
        raise BadInput(
            f"{FOLDS} folds need at least {FOLDS} people, and there are {len(subjects)}: "
            "record more."
        )
    for recording in recordings:
        name = recording.image or "The picture"
        if recording.size is None or recording.target_box is None:
            raise BadInput(
                f"{name} lacks its width, height or target box: add them to the scanpaths' file."
            )
        if (np.array(recording.target_box[:2]) >= recording.size).any() or min(
            recording.target_box[2:]
        ) <= 0:
            raise BadInput(
                f"{name} has its target box outside the picture: give both in the same pixels."
            )
        if recording.size[0] * recording.size[1] > MOST_CELLS * CELL_PX**2:
            raise BadInput(
                f"{name} is over the limit of 3840 x 2160 pixels: "
                "scale its size and fixations down."
            )


def _case(
    recording: Recording, train: list[Scanpath], test: list[Scanpath]
) -> tuple[Example, list[Scanpath]]:
    assert recording.size and recording.target_box
    regions = from_clusters(train, recording.target_box, recording.size)
    return Example(Spots.of(regions), list(map(regions.until_found, train))), list(
        map(regions.until_found, test)
    )


def _score(
    scores: _Scores, scene: int, example: Example, test: list[Scanpath], tuning: Tuning
) -> None:
    regions, train = example.spots.regions, example.scanpaths
    combined = CombinedModel.fit(example.spots, train, tuning).matched(train)
    spatial = SpatialModel.fit(regions, [path for path in train if path.correct])
    chains = {
        "semantic": SemanticModel.smoothed(regions, train, tuning.smoothing, tuning.revisit),
        "semantic_unsmoothed": SemanticModel.fit(regions, train),
    }
    left, reached, visited = ObjectMoves.of(regions, test).changes()
    guesses = {
        "chance": np.zeros(visited.shape),
        "popularity": np.tile(ObjectMoves.of(regions, train).counts().sum(axis=0), (len(left), 1)),
        "nearest": -regions.distances[left],
        "spatial": -spatial.preference()[left] - visited * len(regions),
        "semantic_without_memory": chains["semantic"].transitions[left],
        **{name: chain.odds(left, visited) for name, chain in chains.items()},
    }
    for name, merit in guesses.items():
        scores.add(f"{name}.next_object_accuracy", scene, _hits(merit, left, reached))
    for name, chain in chains.items():
        scores.add(f"{name}.zero_probability_share", scene, chain.transitions[left, reached] == 0)
    _score_fixations(scores, scene, combined, Saccades.of(test))
    starts = np.repeat([path.points[0] for path in test], _SEARCHES_A_TRIAL, axis=0)
    models: dict[str, Searcher] = {"spatial": spatial, **chains, "combined": combined}
    for name, model in models.items():
        curve = model.simulate(starts, CURVE_FIXATIONS, np.random.default_rng(scene)).found_within()
        scores.add(f"{name}.found_within", scene, np.tile(curve, (len(test), 1)))
    ends = [(len(path.points), regions.locate(path.points)[-1] == regions.target) for path in test]
    scores.add("ends", scene, ends)


def _hits(merit: Floats, left: Ints, reached: Ints) -> Floats:
    """Whether the first guess among the other regions is right. Tied guesses share the credit."""
    merit = np.where(np.arange(merit.shape[1]) == left[:, None], -np.inf, merit)
    best = merit == merit.max(axis=1, keepdims=True)
    return best[np.arange(len(left)), reached] / best.sum(axis=1)


def _score_fixations(scores: _Scores, scene: int, model: CombinedModel, moves: Saccades) -> None:
    spots, cells = model.spots, model.spots.grid.cells(moves.end)
    left, reached = spots.regions.locate(moves.start), spots.regions.locate(moves.end)
    chances = model.chances(moves.start, left)
    in_cell = (chances * (spots.cell == cells[:, None])).sum(axis=1)
    scores.add("combined.bits_over_density", scene, np.log2(in_cell / model.density[cells]))
    scores.add("chance.bits_over_density", scene, -np.log2(len(spots.grid) * model.density[cells]))
    by_region, moved = model.object_chances(moves.start)[:, :-1], left != reached
    scores.add(
        "combined.next_object_accuracy", scene, _hits(by_region[moved], left[moved], reached[moved])
    )


def people_found_within(lengths: Floats, found: Floats, limit: int) -> Floats:
    """Kaplan and Meier's estimate: a trial that was stopped counts only for as long as it ran."""
    steps = np.arange(1, limit + 1)[:, None]
    hazard = ((lengths == steps) * found).sum(axis=1) / np.maximum(
        (lengths >= steps).sum(axis=1), 1
    )
    return 1 - np.cumprod(1 - hazard)


def _summary(scores: _Scores, tunings: list[Tuning], people: int) -> dict[str, Any]:
    lengths, found = scores.pooled("ends").T
    summary: dict[str, Any] = {
        "format": FORMAT,
        "scenes": len(scores.values["ends"]),
        "participants": people,
        "folds": FOLDS,
        "moves_between_regions": len(scores.pooled("chance.next_object_accuracy")),
        "next_fixations": len(scores.pooled("combined.bits_over_density")),
        "people": {
            "found_within": people_found_within(lengths, found, CURVE_FIXATIONS).round(4).tolist()
        },
    }
    for figure in [figure for figure in scores.values if "." in figure]:
        model, name = figure.split(".")
        scenes = scores.by_scene(figure)
        mean = (
            scenes.mean(axis=0)
            if name == "next_object_accuracy"
            else scores.pooled(figure).mean(axis=0)
        )
        summary.setdefault(model, {})[name] = mean.round(4).tolist()
        if scenes.ndim == 1 and len(scenes) > 1:
            summary[model][f"{name}_standard_error"] = round(
                float(scenes.std(ddof=1) / np.sqrt(len(scenes))), 4
            )
    summary["tuning"] = [
        vars(tuning)
        | {"weights": dict(zip(WEIGHTS, np.round(tuning.weights, 3).tolist(), strict=True))}
        for tuning in tunings
    ]
    return summary
