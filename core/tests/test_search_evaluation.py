from dataclasses import replace

import numpy as np
import pytest

from gaze_core import BadInput, finish
from gaze_core.vision.evaluation.evaluate import evaluate
from gaze_core.vision.evaluation.figures import people_found_within
from gaze_core.vision.scanpath_files import read_recordings
from gaze_core.vision.scanpaths import Recording, Scanpath

PLACES = np.array([(40 + 80 * (n % 4), 40 + 80 * (n // 4)) for n in range(12)], float)


def recording(walk, people=15):
    random = np.random.default_rng(0)
    walks = [PLACES[walk(random)] for _ in range(people)]
    paths = tuple(
        Scanpath(str(n), points + random.normal(0, 2, points.shape))
        for n, points in enumerate(walks)
    )
    return Recording("grid", (320, 240), (265, 185, 295, 215), paths)


def test_a_habit_that_everyone_shares_is_predicted():
    scores = finish(evaluate([recording(lambda _: [3, 8, 1, 6, 0, 9, 2, 7, 4, 10, 5, 11, 0])]))
    assert scores["moves_between_regions"] == 15 * 11  # none after the target
    assert (
        scores["semantic"]["next_object_accuracy"]
        == scores["semantic_unsmoothed"]["next_object_accuracy"]
        == 1
    )
    assert scores["chance"]["next_object_accuracy"] == pytest.approx(1 / 11, abs=1e-4)
    assert scores["combined"]["bits_over_density"] > 2.5  # log2(11) at best
    assert scores["people"]["found_within"] == [0] * 11 + [1, 1]


def test_the_chain_remembers_which_way_a_search_came():
    """Both ways cross object 5 at the same step, so only what came before tells where each goes on."""
    ways = [[0, 1, 5, 2, 3, 4, 11], [6, 7, 5, 8, 9, 10, 11]]
    scores = finish(evaluate([recording(lambda random: ways[random.integers(2)], people=40)]))
    assert scores["semantic"]["next_object_accuracy"] == 1
    assert scores["semantic_without_memory"]["next_object_accuracy"] < 0.95


def test_held_out_people_do_not_leak_into_their_own_prediction():
    """Random walks cannot be predicted, but with so few people a model that had seen them would seem to."""
    scores = finish(evaluate([recording(lambda random: random.integers(11, size=20))]))
    assert scores["semantic"]["next_object_accuracy"] < 0.14
    assert scores["combined"]["bits_over_density"] < 0.05


def test_stopped_trials_count_only_while_they_ran():
    found = people_found_within(np.array([(1, 0), (2, 1), (2, 0), (3, 1), (4, 0)]), 5)
    assert found == pytest.approx([0, 1 / 4, 5 / 8, 5 / 8, 5 / 8])


def test_what_cannot_be_evaluated_says_why():
    with pytest.raises(BadInput, match="at least 5 people"):
        finish(evaluate([recording(lambda _: [0, 1], people=4)]))
    with pytest.raises(BadInput, match="target box"):
        finish(evaluate([replace(recording(lambda _: [0, 1]), target_box=None)]))
    with pytest.raises(BadInput, match="outside the picture"):
        finish(evaluate([replace(recording(lambda _: [0, 1]), target_box=(400, 10, 420, 30))]))
    with pytest.raises(BadInput, match="field of view"):
        finish(evaluate([recording(lambda _: [0, 1])], None, 180.0))
    with pytest.raises(BadInput, match="No move"):
        finish(evaluate([recording(lambda _: [0])]))


def test_the_interiors_set(shared):
    """Every sixth scene, since the whole set takes a minute."""
    recordings = read_recordings(shared / "search" / "interiors.json")[::6]
    scores = finish(evaluate(recordings))
    assert scores["semantic"]["next_object_accuracy"] >= 0.31
    assert scores["combined"]["bits_over_density"] >= 0.5
    assert scores["combined"]["found_within"] == pytest.approx(
        scores["people"]["found_within"], abs=0.08
    )
    assert scores["combined_unmatched"]["largest_gap"] > scores["combined"]["largest_gap"]
