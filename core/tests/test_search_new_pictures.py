"""The evaluation on new pictures, tried on people whose habits are known."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.stats import spearmanr

from gaze_core import finish
from gaze_core.vision.evaluation.baselines import SaccadeHabits
from gaze_core.vision.evaluation.difficulty import difficulty, ranking, reliability
from gaze_core.vision.evaluation.evaluate import evaluate
from gaze_core.vision.evaluation.figures import people_found_within
from gaze_core.vision.evaluation.new_pictures import crossed_folds, on_new_pictures
from gaze_core.vision.evaluation.provenance import was_fitted_to
from gaze_core.vision.evaluation.scenes import read_scenes
from gaze_core.vision.models.spots import Grid
from gaze_core.vision.scanpath_files import read_recordings
from gaze_core.vision.scanpaths import Recording, Saccades, Scanpath

SIZE = (960, 96)  # a strip has few cells, which keeps these tests quick
CELLS = np.array([(x, y) for y in range(16, 96, 32) for x in range(16, 960, 32)], float)
PICTURES = 15  # with fewer, chance likenesses between pictures are worth tenths of a bit


@pytest.fixture(scope="module", autouse=True)
def few_searches():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gaze_core.vision.evaluation.new_pictures._SEARCHES", 30)
        yield


def box(middle):
    return (*(middle - 15), *(middle + 15))


def recording(name, target, walk, people=6):
    paths = tuple(Scanpath(str(n), np.vstack([(480, 48), walk()])) for n in range(people))
    return Recording(name, SIZE, box(target), paths)


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    """A folder of pictures, and where each has its five discs."""
    folder = tmp_path_factory.mktemp("pictures")
    random = np.random.default_rng(0)
    discs = np.array([random.choice(CELLS, 5, replace=False) for _ in range(PICTURES)])
    for n, middles in enumerate(discs):
        picture = np.full(SIZE[::-1], 60, np.uint8)
        for middle in middles.astype(int).tolist():
            cv2.circle(picture, middle, 11, 240, -1)
        cv2.imwrite(str(folder / f"{n}.png"), picture)
    return folder, discs


def scenes_of(recordings, folder):
    return finish(read_scenes(recordings, folder, 30.0))[0]


def figures(recordings, folder):
    return finish(on_new_pictures(scenes_of(recordings, folder)))


@pytest.fixture(scope="module")
def browsing(gallery):
    """People who look at four of the discs, and never at the fifth, which is the target."""
    random = np.random.default_rng(1)
    recordings = [
        recording(f"{n}.png", discs[0], lambda discs=discs: random.permutation(discs[1:]))
        for n, discs in enumerate(gallery[1])
    ]
    return recordings, figures(recordings, gallery[0])


def test_shuffled_pictures_score_no_better_than_the_baseline(gallery, browsing):
    recordings, right = browsing
    shuffled = [replace(each, image=recordings[n - 1].image) for n, each in enumerate(recordings)]
    assert right["refitted"]["bits_over_saccades"] > 1
    assert figures(shuffled, gallery[0])["refitted"]["bits_over_saccades"] < 0.1


def test_the_curve_is_not_built_in(browsing):
    """Nobody found anything, which constants that were fitted elsewhere cannot know."""
    scores = browsing[1]
    assert scores["people"]["found_within"] == [0] * 13
    assert scores["shipped"]["largest_gap"] == scores["shipped"]["found_within"][9] > 0.3


def test_wrong_targets_score_no_better_than_the_baseline(tmp_path):
    """The pictures are even noise, so only the target says where people go."""
    random = np.random.default_rng(2)
    for n in range(PICTURES):
        cv2.imwrite(str(tmp_path / f"{n}.png"), random.integers(256, size=SIZE[::-1], dtype="u1"))
    targets, others = random.permutation(CELLS)[: 2 * PICTURES].reshape(2, PICTURES, 2)

    def bits(boxes):
        recordings = [
            recording(str(n), boxes[n], lambda n=n: [*random.choice(CELLS, 2), targets[n]])
            for n in range(PICTURES)
        ]
        return figures(recordings, tmp_path)["refitted"]["bits_over_saccades"]

    assert bits(targets) > 0.5
    assert bits(others) < 0.1


def test_a_picture_s_own_searches_do_not_reach_its_forecast(gallery, browsing):
    first, *others = browsing[0][:5]
    before = figures([first, *others], gallery[0])["difficulty"]
    target = gallery[1][0, 0]
    after = figures([recording(first.image, target, lambda: target), *others], gallery[0])
    assert after["difficulty"]["people"][0] == 1 != before["people"][0]
    assert after["difficulty"]["refitted"][0] == before["refitted"][0]
    assert after["difficulty"]["refitted"][1:] != before["refitted"][1:]


def test_folds_share_no_picture_and_no_person_and_test_each_trial_once(gallery, browsing, tmp_path):
    for n in range(PICTURES + 1):  # the last is the first again, under another name
        (tmp_path / f"{n}.png").write_bytes((gallery[0] / f"{n % PICTURES}.png").read_bytes())
    again = recording(str(PICTURES), CELLS[0], lambda: CELLS[1:3], people=5)
    scenes, tested = scenes_of([*browsing[0], again], tmp_path), []
    for train, test in crossed_folds(scenes):
        assert not {n % PICTURES for n in train} & {n % PICTURES for n in test}
        fitted = {path.subject for paths in train.values() for path in paths}
        assert not fitted & {path.subject for paths in test.values() for path in paths}
        tested += [(n, path.subject) for n, paths in test.items() for path in paths]
    assert tested and sorted(tested) == [
        (n, path.subject) for n, scene in enumerate(scenes) for path in scene.scanpaths
    ]


def test_the_baseline_learns_all_there_is_to_know_of_blind_people():
    random, grid = np.random.default_rng(3), Grid(SIZE)

    def truth(starts):
        across, down = np.moveaxis(CELLS - starts[:, None], -1, 0)
        central = np.square((CELLS[:, 0] - 480) / 250)
        odds = np.exp(-np.abs(across) / 90 - np.abs(down) / 30 + across / 300 - central)
        return odds / odds.sum(axis=1, keepdims=True)

    def searches(count):
        starts = random.normal((480, 48), (150, 15), (count, 2))
        ends = (truth(starts).cumsum(axis=1) > random.random((count, 1))).argmax(axis=1)
        return [Scanpath("", points) for points in np.stack([starts, CELLS[ends]], axis=1)]

    habits, paths = SaccadeHabits.fit([(grid, searches(300)) for _ in range(4)]), searches(3000)
    test = Saccades.of(paths)
    made = np.arange(3000), grid.cells(test.end)
    best = np.log2(truth(test.start)[made]).mean()
    assert best - 0.05 < np.log2(habits.chances(grid, paths)[made]).mean() < best + 0.01
    alone = -np.log2(np.bincount(made[1])[made[1]] / 3000).mean()  # the ends' own entropy
    assert -np.log2(habits.bias.density(grid)[made[1]]).mean() == pytest.approx(alone, abs=0.15)


def test_the_baseline_knows_people_who_look_back():
    random, grid = np.random.default_rng(6), Grid(SIZE)
    paths = [Scanpath("", random.choice(CELLS, 2, replace=False)[[0, 1, 0]]) for _ in range(150)]
    habits = SaccadeHabits.fit([(grid, paths[:60]), (grid, paths[60:120])])
    guessed = habits.chances(grid, paths[120:]).argmax(axis=1)
    right = guessed == grid.cells(Saccades.of(paths[120:]).end)
    assert right[1::2].mean() > 0.8 and right[::2].mean() < 0.2


def test_the_ranking_and_its_interval():
    random = np.random.default_rng(4)
    observed, noise, rival = random.normal(size=(3, 100))
    good = ranking(np.round(observed + noise), observed, rival)  # rounding makes ties
    assert good["spearman"] == pytest.approx(
        spearmanr(np.round(observed + noise), observed).statistic, abs=1e-4
    )
    assert good["lead_over_nearness_interval"][0] > 0
    low, high = ranking(noise, observed)["spearman_interval"]
    assert low < 0 < high and high - low == pytest.approx(2 * 1.96 / np.sqrt(99), rel=0.2)
    assert ranking(np.ones(100), observed)["spearman"] == 0


def test_reliability_is_how_well_other_people_would_agree():
    random = np.random.default_rng(5)

    def trials(chances):
        return [np.column_stack([random.geometric(p, 24), np.ones(24)]) for p in chances]

    chances = random.uniform(0.15, 0.35, 120)
    ours, *others = (trials(chances) for _ in range(6))
    rank = [[difficulty(people_found_within(ends)) for ends in each] for each in (ours, *others)]
    agreement = spearmanr(rank, axis=1).statistic[0, 1:].mean()
    assert reliability(ours) == pytest.approx(agreement, abs=0.08)
    assert reliability(trials([0.25] * 120)) < 0.25


def test_pictures_are_found_by_name_and_the_rest_is_named(gallery, browsing, tmp_path):
    for name, n in {"Hall.PNG": 0, "day/yard.png": 1, "night/yard.png": 2, "wide.png": 3}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes((gallery[0] / f"{n}.png").read_bytes())
    (tmp_path / "torn.png").write_bytes(b"torn")

    def read(name, size=SIZE):
        named = replace(browsing[0][0], image=name, size=size)
        return finish(read_scenes([named], tmp_path, 30.0))

    known = [scene.checksum for scene in scenes_of(browsing[0], gallery[0])]
    for name, n in {"hall": 0, "C:\\study\\hall.jpg": 0, "night/yard.png": 2}.items():
        (scene,), notes = read(name)
        assert scene.checksum == known[n] and not notes
    for name, why in {"yard": "could be", "attic": "no picture named", "torn": "be read"}.items():
        scenes, (note,) = read(name)
        assert not scenes and "1 of 1 scenes" in note and why in note
    assert "not the shape" in read("wide", (960, 720))[1][0]


def test_with_too_few_pictures_it_says_what_it_left_out(gallery, browsing):
    scores = finish(evaluate(browsing[0][:1], gallery[0]))
    assert scores["new_pictures"] is None and "was not tested" in scores["notes"][0]


def test_the_pictures_that_the_shipped_constants_were_fitted_to_are_known(shared):
    names = [each.image for each in read_recordings(shared / "search" / "interiors.json")]
    assert all(map(was_fitted_to, names)) and not was_fitted_to("hall.jpg")


def test_on_real_photographs_the_prior_beats_the_baseline(shared):
    """Every fifth scene, and a third of its people."""
    recordings = read_recordings(shared / "search" / "interiors.json")[::5]
    few = [replace(each, scanpaths=each.scanpaths[::3]) for each in recordings]
    scores = figures(few, shared / "search" / "pictures")
    assert scores["saccades"]["bits_over_centre_bias"] > 0.7
    assert scores["refitted"]["bits_over_saccades"] > 0.25
