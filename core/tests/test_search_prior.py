import cv2
import numpy as np
import pytest

from gaze_core import BadInput, finish
from gaze_core.brief.vision import SearchSettings
from gaze_core.vision.appearance import Appearance
from gaze_core.vision.prior import SHIPPED, PriorModel
from gaze_core.vision.prior_fit import fit_prior
from gaze_core.vision.question import View, ask
from gaze_core.vision.regions import NOTHING, from_labels

RED, GREEN, BLUE, YELLOW = (220, 30, 30), (30, 170, 30), (40, 60, 230), (230, 220, 40)
GREY, BLACK, WHITE = (128, 128, 128), (0, 0, 0), (255, 255, 255)


def display(items, background=GREY, seed=0, all_labelled=False, fov=30.0):
    """Ellipses of (colour, half axes) at random places of a grid. The first is the target."""
    picture = np.full((720, 960, 3), background, np.uint8)
    labels, random = np.full((720, 960), NOTHING, np.int32), np.random.default_rng(seed)
    places = [(x, y) for x in range(80, 900, 100) for y in range(60, 700, 100)]
    places.remove((480, 360))
    for index, ((colour, axes), place) in enumerate(
        zip(items, random.permutation(places), strict=False)
    ):
        centre = place + random.integers(-12, 13, 2)
        cv2.ellipse(picture, centre.tolist(), axes, 0, 0, 360, colour, -1, cv2.LINE_AA)
        if all_labelled or not index:
            cv2.rectangle(labels, (centre - axes).tolist(), (centre + axes).tolist(), index, -1)
    names = [f"Item {index}" for index in range(labels.max() + 1)]
    return View("Display", picture, fov, from_labels(labels, names, 0))


def answer(view):
    return finish(ask(view, SearchSettings(searches=300)))


@pytest.mark.parametrize("count", [8, 48])
@pytest.mark.parametrize(
    ("target", "others", "radius", "options"),
    [
        (GREEN, RED, 20, {}),
        (BLUE, YELLOW, 12, {"background": BLACK, "fov": 90.0, "all_labelled": True, "seed": 1}),
    ],
)
def test_a_unique_colour_pops_out_whatever_the_count(target, others, radius, options, count):
    items = [(target, (radius, radius))] + count * [(others, (radius, radius))]
    assert answer(display(items, **options)).median_fixations <= 3


def test_a_conjunction_of_colour_and_orientation_slows_with_the_count():
    upright, level = (9, 28), (28, 9)
    few, many = (
        answer(display([(GREEN, upright)] + pairs * [(GREEN, level), (RED, upright)], seed=1))
        for pairs in (4, 24)
    )
    assert many.median_fixations >= few.median_fixations + 2


@pytest.fixture(scope="module")
def room():
    """A small grey picture with things of all sizes in it."""
    random = np.random.default_rng(0)
    picture, labels = np.full((240, 320, 3), 120, np.uint8), np.full((240, 320), NOTHING)
    for x, y, side, grey in random.integers((0, 0, 4, 0), (320, 240, 40, 256), (30, 4)):
        picture[y : y + side, x : x + side] = grey
    labels[40:60, 270:290] = 0
    return Appearance.of(picture, from_labels(labels, ["Cup"], 0), 30.0)


def test_simulated_fixations_follow_the_chances_that_the_model_states(room):
    model, spots, random = PriorModel(room), room.spots, np.random.default_rng(0)
    visited = spots.owning(np.array([(170.0, 110), (50, 50), (80, 180), (150, 200)]))
    stated = model.next_fixations(spots.points[visited])
    for count, chances in enumerate(stated, 1):
        drawn = model.step(np.tile(visited[:count], (40_000, 1)), random)
        shares = np.bincount(spots.cell[drawn], minlength=len(spots.grid)) / len(drawn)
        assert np.abs(shares - chances).sum() < 0.05


def test_the_fit_recovers_the_constants_that_made_the_searches(room):
    planted, random = {**SHIPPED, "steepness": 1.0, "onward": -0.6}, np.random.default_rng(0)
    searches = PriorModel(room, planted).simulate(random.uniform(0, 240, (500, 2)), 10, random)
    fitted = fit_prior([(room, [searches.scanpath(index) for index in range(500)])])
    for name in ("steepness", "onward", "corners"):
        assert fitted[name] == pytest.approx(planted[name], abs=0.3)


def test_the_density_is_in_the_pictures_own_pixels_and_peaks_on_a_lone_target():
    picture = np.full((300, 400), 100, np.uint8)
    picture[60:80, 300:320] = 255
    model = PriorModel(Appearance.of_box(picture, (300, 60, 320, 80), 30))
    density = model.density([(200, 150), (230, 140)], (400, 300))
    assert density.shape == picture.shape
    assert density.sum() == pytest.approx(1)
    assert density[50:90, 290:330].sum() > 0.5
    with pytest.raises(BadInput, match="outside the picture"):
        Appearance.of_box(picture, (500, 60, 520, 80), 30)
