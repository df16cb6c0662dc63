"""Score the models that learn from recordings of a picture, on other people who searched it.

All that is fitted or tuned uses the other folds only.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...errors import BadInput
from ...progress import Progress, Work, finish
from ..models.combined import WEIGHTS, CombinedModel, Tuning
from ..models.searches import Searcher
from ..models.semantic import SemanticModel
from ..models.spatial import SpatialModel
from ..models.spots import Spots
from ..models.transitions import ObjectMoves
from ..models.tuning import FOLDS, Example, folds, split, tune
from ..regions import from_clusters
from ..scanpaths import Recording, Saccades, Scanpath
from .figures import CURVE_FIXATIONS, Scores

_SEARCHES_A_TRIAL = 20


def on_new_people(recordings: Sequence[Recording]) -> Work[dict[str, Any]]:
    """The figures, from recordings that have a size and a target box."""
    subjects = {path.subject for recording in recordings for path in recording.scanpaths}
    scores, tunings = Scores(), []
    for fold, held_out in enumerate(folds(subjects)):
        cases = {}
        for scene, recording in enumerate(recordings):
            train, test = split(recording.scanpaths, held_out)
            if train and test:
                cases[scene] = _case(recording, train, test)
            yield Progress("Holding out people", (fold + scene / len(recordings) / 2) / FOLDS)
        tunings.append(tuning := finish(tune([example for example, _ in cases.values()])))
        for scene, (example, test) in cases.items():
            _score(scores, scene, example, test, tuning, fold)
            yield Progress("Holding out people", (fold + 0.5 + scene / len(recordings) / 2) / FOLDS)
    if not scores.count("chance.next_object_accuracy"):
        raise BadInput(
            "No move between regions can be predicted from other people: "
            "record more people on each picture."
        )
    return _summary(scores, tunings, len(subjects))


def _case(
    recording: Recording, train: list[Scanpath], test: list[Scanpath]
) -> tuple[Example, list[Scanpath]]:
    assert recording.size and recording.target_box
    regions = from_clusters(train, recording.target_box, recording.size)
    return Example(Spots.of(regions), list(map(regions.until_found, train))), list(
        map(regions.until_found, test)
    )


def _score(
    scores: Scores, scene: int, example: Example, test: list[Scanpath], tuning: Tuning, fold: int
) -> None:
    regions, train = example.spots.regions, example.scanpaths
    unmatched = CombinedModel.fit(example.spots, train, tuning)
    # Matching hands the target the training people's share, and with it much of their curve.
    combined = {"combined": unmatched.matched(train), "combined_unmatched": unmatched}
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
    moves = Saccades.of(test)
    for name, fitted in combined.items():
        _score_fixations(scores, scene, name, fitted, moves)
    density = unmatched.density[example.spots.grid.cells(moves.end)]
    scores.add("chance.bits_over_density", scene, -np.log2(len(example.spots.grid) * density))
    starts = np.repeat([path.points[0] for path in test], _SEARCHES_A_TRIAL, axis=0)
    models: dict[str, Searcher] = {"spatial": spatial, **chains, **combined}
    for name, model in models.items():
        random = np.random.default_rng([fold, scene])
        curve = model.simulate(starts, CURVE_FIXATIONS, random).found_within()
        scores.add_curve(name, scene, curve, len(test))
    scores.add_trials(scene, regions, test)


def _hits(merit: Floats, left: Ints, reached: Ints) -> Floats:
    """Whether the first guess among the other regions is right. Tied guesses share the credit."""
    merit = np.where(np.arange(merit.shape[1]) == left[:, None], -np.inf, merit)
    best = merit == merit.max(axis=1, keepdims=True)
    return best[np.arange(len(left)), reached] / best.sum(axis=1)


def _score_fixations(
    scores: Scores, scene: int, name: str, model: CombinedModel, moves: Saccades
) -> None:
    spots, cells = model.spots, model.spots.grid.cells(moves.end)
    left, reached = spots.regions.locate(moves.start), spots.regions.locate(moves.end)
    chances = model.chances(moves.start, left)
    in_cell = (chances * (spots.cell == cells[:, None])).sum(axis=1)
    scores.add(f"{name}.bits_over_density", scene, np.log2(in_cell / model.density[cells]))
    by_region, moved = model.object_chances(moves.start)[:, :-1], left != reached
    scores.add(
        f"{name}.next_object_accuracy", scene, _hits(by_region[moved], left[moved], reached[moved])
    )


def _summary(scores: Scores, tunings: list[Tuning], people: int) -> dict[str, Any]:
    return {
        "scenes": len(scores.scenes("ends")),
        "participants": people,
        "folds": FOLDS,
        "moves_between_regions": scores.count("chance.next_object_accuracy"),
        "next_fixations": scores.count("combined.bits_over_density"),
        **scores.summary(),
        "tuning": [
            vars(tuning)
            | {"weights": dict(zip(WEIGHTS, np.round(tuning.weights, 3).tolist(), strict=True))}
            for tuning in tunings
        ],
    }
