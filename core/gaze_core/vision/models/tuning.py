"""Choose the combined model's constants by cross-validation over the recorded people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...progress import Progress, Work
from ..scanpaths import Saccades, Scanpath
from .combined import CombinedModel, Tuning, with_floor
from .logit import Choices, best_weights
from .spots import Spots
from .transitions import ObjectMoves, SoftCounts

FOLDS = 5
BANDWIDTHS = (2.0, 6.0, 12.0, 18.0, 24.0, 30.0, 37.0, 48.0, 68.0, 100.0)
FLOORS = (0.003, 0.01, 0.02, 0.035, 0.05, 0.08, 0.12, 0.2, 0.35)
SMOOTHINGS = (2.0, 4.0, 8.0, 12.0, 16.0, 24.0, 40.0, 100.0)
REVISITS = (0.2, 0.4, 0.6, 0.8, 1.0)
_FEWEST_MOVES = 100  # with fewer, the stated constants are the better guess
_MOST_PAIRS = 2_500_000  # of a saccade and a spot, in the fit of the weights
_STIFFNESS = 2.0  # of the weights' pull towards their stated values


@dataclass(frozen=True, eq=False)
class Example:
    """One picture's scanpaths, each ending where its search did."""

    spots: Spots
    scanpaths: Sequence[Scanpath]


def folds(subjects: set[str], count: int = FOLDS) -> list[set[str]]:
    """People dealt into folds by name, so that the order of a file does not matter."""
    ordered = sorted(subjects, key=lambda name: (len(name), name))
    return [set(ordered[start::count]) for start in range(min(count, len(ordered)))]


def split(
    scanpaths: Sequence[Scanpath], held_out: set[str]
) -> tuple[list[Scanpath], list[Scanpath]]:
    """The scanpaths of the other subjects, and those of the `held_out` ones."""
    return [p for p in scanpaths if p.subject not in held_out], [
        p for p in scanpaths if p.subject in held_out
    ]


def tune(examples: Sequence[Example]) -> Work[Tuning]:
    """One tuning for all the pictures."""
    trials = list(_trials(examples))
    move_count = sum(len(path.points) - 1 for _, _, test in trials for path in test)
    if move_count < _FEWEST_MOVES:
        return Tuning()
    densities, chains = (
        np.zeros((len(BANDWIDTHS), len(FLOORS))),
        np.zeros((len(SMOOTHINGS), len(REVISITS))),
    )
    for done, (example, train, test) in enumerate(trials):
        densities += _density_scores(example.spots, Saccades.of(train), Saccades.of(test))
        chains += _chain_scores(example.spots, train, test)
        yield Progress("Tuning", done / len(trials) / 2)
    bandwidth, floor = np.unravel_index(densities.argmax(), densities.shape)
    smoothing, revisit = np.unravel_index(chains.argmax(), chains.shape)
    tuning = Tuning(BANDWIDTHS[bandwidth], FLOORS[floor], SMOOTHINGS[smoothing], REVISITS[revisit])
    widest = max(len(example.spots) for example in examples)
    kept_share, random, choices = _MOST_PAIRS / (widest * move_count), np.random.default_rng(0), []
    for done, (example, train, test) in enumerate(trials):
        moves = Saccades.of(test)
        if (kept := random.random(len(moves.start)) < kept_share).any():
            model = CombinedModel.fit(example.spots, train, tuning)
            choices.append(_choices(model, moves.start[kept], moves.end[kept]))
        yield Progress("Tuning", 0.5 + done / len(trials) / 2)
    return replace(
        tuning, weights=tuple(best_weights(choices, np.array(tuning.weights), _STIFFNESS).tolist())
    )


def _trials(
    examples: Sequence[Example],
) -> Iterator[tuple[Example, list[Scanpath], list[Scanpath]]]:
    for held_out in folds({path.subject for example in examples for path in example.scanpaths}):
        for example in examples:
            train, test = split(example.scanpaths, held_out)
            if train and test:
                yield example, train, test


def _density_scores(spots: Spots, train: Saccades, test: Saccades) -> Floats:
    cells = spots.grid.cells(test.end)
    sums = [spots.grid.kernel_sum(train.end, train.weight, bandwidth) for bandwidth in BANDWIDTHS]
    return np.log(with_floor(np.array(sums)[:, None], np.array(FLOORS)[:, None])[..., cells]).sum(
        axis=-1
    )


def _chain_scores(spots: Spots, train: Sequence[Scanpath], test: Sequence[Scanpath]) -> Floats:
    counts, revisits = SoftCounts.of(spots.regions, train), np.array(REVISITS)[:, None]
    left, reached, visited = ObjectMoves.of(spots.regions, test).changes()
    factors, scores = np.where(visited[np.arange(len(left)), reached], revisits, 1.0), []
    for smoothing in SMOOTHINGS:
        chain = counts.smoothed(smoothing)
        total = 1 - (1 - revisits) * (chain[left] * visited).sum(axis=1)
        scores.append(np.log(chain[left, reached] * factors / total).sum(axis=1))
    return np.array(scores)


def _choices(model: CombinedModel, starts: Floats, ends: Floats) -> Choices:
    cues = np.broadcast_arrays(*model.cues(starts, model.spots.regions.locate(starts)))
    return Choices(
        np.stack(cues, axis=1).astype(np.float32), np.log(model.spots.area), model.spots.under(ends)
    )
