import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_core import finish
from gaze_core.vision.models.combined import WEIGHTS, CombinedModel, Tuning
from gaze_core.vision.models.semantic import SemanticModel
from gaze_core.vision.models.spatial import SpatialModel
from gaze_core.vision.models.spots import Grid, Spots
from gaze_core.vision.models.transitions import SoftCounts, shares
from gaze_core.vision.models.tuning import Example, tune
from gaze_core.vision.regions import NOTHING, from_clusters, from_labels, from_polygons
from gaze_core.vision.scanpaths import Scanpath

# The thesis's table V. The third object is the target.
TABLE_V = np.array(
    [
        [0, 0.3, 0.2, 0.15, 0.35, 0, 0, 0, 0, 0, 0],
        [0, 0, 0.75, 0, 0.125, 0, 0.125, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        [0.2286, 0.0286, 0.0286, 0, 0.4571, 0.0571, 0.1429, 0, 0, 0.0571, 0],
        [0.0933, 0.04, 0.0267, 0.3467, 0, 0.16, 0.0667, 0.0133, 0.08, 0.1733, 0],
        [0.1667, 0, 0, 0, 0.5556, 0, 0.2222, 0, 0, 0.0556, 0],
        [0, 0, 0.05, 0.15, 0.2, 0.2, 0, 0, 0, 0.35, 0.05],
        [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0],
        [0, 0, 0, 0, 0.4762, 0, 0.0952, 0.1429, 0, 0.2857, 0],
        [0, 0, 0, 0.0645, 0.4194, 0, 0.0645, 0, 0.3548, 0, 0.0968],
        [0, 0, 0, 0.25, 0, 0, 0.25, 0, 0, 0.5, 0],
    ]
)
SCATTERED = np.array(
    [(60 + 83 * (n % 4) + n * n % 17, 50 + 101 * (n // 4) + n**3 % 23) for n in range(11)], float
)


def squares(centers, target, half=10, size=(400, 400)):
    corners = half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    polygons = [np.add(center, corners, dtype=float) for center in centers]
    shapes = [[polygon] for polygon in polygons]
    return from_polygons(
        shapes, np.arange(len(centers)), list(map(str, range(len(centers)))), target, size
    )


def path(*points, **more):
    return Scanpath("someone", np.array(points, float), **more)


def order(searches, index=0):
    return searches.objects[index, : searches.lengths[index]].tolist()


def test_eq_8_and_9_worked_by_hand():
    regions = squares([(100, 100), (130, 140), (300, 100)], target=2)
    model = SpatialModel.fit(regions, [path((100, 100), (130, 140), (300, 100))], sigma=50)
    peak = 1 / (2 * math.pi * 50**2)
    off = peak * math.exp(-0.5)  # the first two objects are one sigma apart
    assert model.importance == pytest.approx([peak / 2 + off, off / 2 + peak, 0])
    assert model.flow[0] == pytest.approx([(peak * 30 + off * 200) / 3, peak * 40 / 3])
    assert model.flow[1] == pytest.approx([peak * 170 / 3, peak * -40 / 3])
    assert model.saccade == pytest.approx((50 + math.hypot(170, 40)) / 2)


def test_eq_10_takes_the_vertices_about_the_centroid():
    # The extra vertex on an edge moves the vertices' mean, but not the centroid.
    polygon = np.array([(0, 0), (30, 0), (60, 0), (0, 30)], float)
    regions = from_polygons([[polygon]], np.array([0]), ["triangle"], 0, (100, 100))
    assert regions.centers[0] == pytest.approx([20, 10])
    assert regions.spreads[0] == pytest.approx(np.array([[2500, -700], [-700, 700]]) / 4)


def test_eq_11_samples_have_that_mean_and_covariance():
    polygon = np.array([(0, 0), (30, 0), (60, 0), (0, 30)]) + 200.0
    regions = from_polygons([[polygon]], np.array([0]), ["triangle"], 0, (400, 400))
    points = regions.sample(np.zeros(40_000, int), np.random.default_rng(0))
    assert points.mean(axis=0) == pytest.approx([220, 210], abs=0.4)
    assert np.cov(points.T) == pytest.approx(np.array([[625, -175], [-175, 175]]), rel=0.04)


def test_eq_12_worked_by_hand():
    a, b, c, goal, nowhere = (50, 50), (150, 50), (50, 150), (150, 150), (300, 300)
    scanpaths = [
        path(
            a, a, b, nowhere, goal, a
        ),  # a repeat, a fixation on nothing, and one after the target
        path(a, c, a, b, c, goal),
        path(a, c, b, correct=False),
    ]
    expected = [[0, 2 / 3, 1 / 3, 0], [0, 0, 0.5, 0.5], [0.5, 0, 0, 0.5], [0, 0, 0, 0]]
    assert SemanticModel.fit(squares([a, b, c, goal], 3), scanpaths).transitions == pytest.approx(
        np.array(expected)
    )


def test_table_v_is_recovered_from_walks_with_repeats():
    random, ladder, walks = np.random.default_rng(0), shares(TABLE_V).cumsum(axis=1), []
    for _ in range(2500):
        walk = [random.integers(11)]
        while walk[-1] != 2:
            walk.append(np.searchsorted(ladder[walk[-1]], random.random()))
        walks.append(path(*SCATTERED[walk]))
    fitted = SemanticModel.fit(squares(SCATTERED, 2), walks).transitions
    assert fitted == pytest.approx(TABLE_V, abs=0.025)
    assert np.array_equal(fitted > 0, TABLE_V > 0)


def test_the_chain_leaves_out_what_was_visited():
    model = SemanticModel(squares(SCATTERED, 2), TABLE_V)
    searches = model.simulate(np.tile(SCATTERED[7], (20_000, 1)), 11, np.random.default_rng(0))
    third = (
        np.bincount(searches.objects[:, 2], minlength=11) / 20_000
    )  # 7 leads to 8, which cannot lead back
    assert third == pytest.approx(
        np.where(np.arange(11) == 7, 0, TABLE_V[8]) / (1 - 0.1429), abs=0.01
    )


def test_a_dead_end_goes_to_the_nearest_object_left():
    regions = squares([(30, 30), (100, 30), (380, 30), (160, 30)], 2)
    there_and_back = np.array([[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]], float)
    searches = SemanticModel(regions, there_and_back).simulate(
        np.array([[30.0, 30]]), 9, np.random.default_rng(0)
    )
    assert order(searches) == [0, 1, 3, 2]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 999), st.integers(0, 6), st.sampled_from([SemanticModel, SpatialModel]))
def test_the_thesis_models_always_arrive_and_never_repeat(seed, people, kind):
    random = np.random.default_rng(seed)
    regions = squares(SCATTERED, int(random.integers(11)))
    model = kind.fit(
        regions,
        [path(*SCATTERED[random.integers(11, size=random.integers(1, 9))]) for _ in range(people)],
    )
    searches = model.simulate(random.uniform(0, 400, (40, 2)), 12, random)
    assert searches.found.all()
    assert all(len(set(order(searches, n))) == searches.lengths[n] for n in range(40))


def test_the_semantic_model_is_unchanged_by_rotating_the_view():
    def turned(points):
        return np.column_stack([points[:, 1], 500 - points[:, 0]])

    random = np.random.default_rng(1)
    walks = [
        SCATTERED[random.integers(11, size=6)] + random.uniform(-8, 8, (6, 2)) for _ in range(12)
    ]
    starts, results = random.uniform(0, 400, (300, 2)), []
    for turn, size in ((np.asarray, (500, 400)), (turned, (400, 500))):
        regions, scanpaths = (
            squares(turn(SCATTERED), 2, size=size),
            [path(*turn(walk)) for walk in walks],
        )
        model = SemanticModel.fit(regions, scanpaths)
        searches = model.simulate(turn(starts), 12, np.random.default_rng(0))
        results.append(
            (
                model.transitions,
                searches.objects[:, 1:],
                SoftCounts.of(regions, scanpaths).smoothed(8),
            )
        )
    assert np.array_equal(results[0][0], results[1][0])
    assert np.array_equal(results[0][1], results[1][1])
    assert results[0][2] == pytest.approx(results[1][2], abs=0.01)


def test_the_search_widens_from_cone_to_half_disc_to_disc_and_then_doubles():
    offsets = [(0, 0), (60, 10), (50, 40), (10, -70), (-60, 0), (150, 30), (-150, 0), (-190, 190)]
    regions = squares(np.add(offsets, 200), target=7, half=4)
    importance = np.array([0, 1, 2, 3, 4, 5, 6, 0.0])
    model = SpatialModel(regions, importance, np.tile([3e-200, 1e-200], (8, 1)), saccade=100)
    assert np.argsort(model.preference()[0][1:]).tolist() == [1, 0, 2, 3, 4, 5, 6]
    assert (
        replace(model, saccade=300).preference()[0].argmin() == 7
    )  # in range, the target wins against the flow


def test_a_start_beside_the_target_has_not_found_it_yet():
    model = SemanticModel(squares(SCATTERED, 2), TABLE_V)
    searches = model.simulate(SCATTERED[[2, 2]] + [(0, 0), (15, 0)], 5, np.random.default_rng(0))
    assert (order(searches, 0), order(searches, 1)) == ([2], [NOTHING, 2])


def test_outlines_from_labels_give_the_moments_of_a_ring():
    rows, columns = np.mgrid[:200, :300] + 0.5
    regions = from_labels(
        np.where(np.hypot(columns - 180, rows - 90) < 50.5, 0, NOTHING), ["disc"], 0
    )
    assert regions.centers[0] == pytest.approx([180, 90])
    assert regions.spreads[0] == pytest.approx(np.eye(2) * 50**2 / 2, abs=25)


def test_clusters_find_the_places_that_people_fixate():
    random = np.random.default_rng(0)
    scanpaths = [path(*SCATTERED + random.normal(0, 3, (11, 2)), (380, 380)) for _ in range(20)]
    regions = from_clusters(scanpaths, (370, 370, 390, 390), (400, 400))
    assert sorted(regions.locate(SCATTERED)) == list(range(1, 12))
    assert regions.centers[regions.locate(SCATTERED)] == pytest.approx(SCATTERED, abs=3)
    assert regions.locate(np.array([[371.0, 389]])) == regions.target


def test_a_kernel_keeps_its_weight_inside_the_picture():
    sums = Grid((320, 320)).kernel_sum(np.array([[176.0, 176], [-50, 0]]), np.array([1.0, 2]), 16)
    assert sums.sum() == pytest.approx(3)
    assert sums[55] == pytest.approx(math.erf(1 / math.sqrt(2)) ** 2)


def test_simulated_searches_match_the_chains_exact_absorption():
    spots = Spots.of(squares(SCATTERED, 2, half=25))
    model = CombinedModel.fit(
        spots, [path(*SCATTERED[[0, 4, 5, 2]]), path(*SCATTERED[[9, 4, 1]])], Tuning()
    )
    chances, state = (
        model.chances(spots.points, spots.region),
        np.eye(len(spots))[spots.under(SCATTERED[:1])[0]],
    )
    exact = [0.0]
    for _ in range(7):
        state = (state @ chances) * (spots.region != 2)
        exact.append(1 - state.sum())
    searches = model.simulate(np.tile(SCATTERED[0], (20_000, 1)), 8, np.random.default_rng(0))
    assert searches.found_within() == pytest.approx(exact, abs=0.012)


def test_tuning_recovers_a_planted_habit():
    """People who like steep saccades, the opposite of the stated weight."""
    spots, random = Spots.of(squares(SCATTERED, 2, half=25)), np.random.default_rng(0)
    planted = Tuning(weights=tuple((WEIGHTS | {"steepness": 1.5}).values()))
    searches = CombinedModel.fit(spots, [], planted).simulate(
        random.uniform(0, 400, (300, 2)), 10, random
    )
    tuning = finish(tune([Example(spots, [searches.scanpath(n) for n in range(300)])]))
    assert dict(zip(WEIGHTS, tuning.weights, strict=True))["steepness"] == pytest.approx(
        1.5, abs=0.35
    )
