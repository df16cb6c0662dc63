import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import cdist

from gaze_core import BadInput, Level, finish
from gaze_core.brief.vision import SearchSettings
from gaze_core.brief.visitors import Camera
from gaze_core.vision.appearance import Appearance
from gaze_core.vision.approach import along_route
from gaze_core.vision.foveation import Foveator
from gaze_core.vision.photograph import search_photograph
from gaze_core.vision.question import View, ask
from gaze_core.vision.regions import from_labels
from gaze_core.vision.scanpaths import Scanpath
from gaze_core.vision.sighting import Sighting
from gaze_core.vision.viewpoint import Viewpoint
from gaze_core.visitors.trajectories import visits_from_paths


def poster_wall(side=16, contrast=1.0):
    """A grey wall with seven faint posters, a loud one, and a small target far from the middle."""
    random = np.random.default_rng(0)
    picture, labels = np.full((270, 480, 3), 128.0), np.ones((270, 480), int)
    places = [
        (420, 30, side, contrast),
        *((20 + 55 * n, 70 + 110 * (n % 2), 40, 1.0 if n == 2 else 0.3) for n in range(8)),
    ]
    for region, (left, top, size, strength) in zip([0, *range(2, 10)], places, strict=True):
        pattern = random.choice([-127, 127], (20, 20, 1)).repeat(4, 0).repeat(4, 1)[:size, :size]
        picture[top : top + size, left : left + size] += strength * pattern
        labels[top : top + size, left : left + size] = region
    names = ["Sign", "Wall", *("Loud" if n == 2 else f"Faint {n}" for n in range(8))]
    return View("Wall", picture.astype(np.uint8), 90.0, from_labels(labels, names, 0))


def answer(view, recorded=(), **settings):
    return finish(ask(view, SearchSettings(searches=2000, **settings), recorded))


def test_a_smaller_fovea_makes_searches_longer_and_saccades_shorter():
    small, middle, large = (answer(poster_wall(), fovea=fovea) for fovea in (1.0, 3.0, 8.0))
    assert small.found_within[5] < middle.found_within[5] < large.found_within[5]
    assert small.mean_saccade_deg < middle.mean_saccade_deg < large.mean_saccade_deg


def test_size_and_contrast_help_and_the_loud_poster_distracts_most():
    plain, larger, fainter = (
        answer(poster_wall()),
        answer(poster_wall(side=40)),
        answer(poster_wall(contrast=0.05)),
    )
    assert fainter.found_within[9] + 0.05 < plain.found_within[9] < larger.found_within[9] - 0.05
    assert plain.distractors[0].name == "Loud"
    assert plain.basis.startswith("Uncalibrated")
    assert (
        plain.found_within[plain.median_fixations - 2]
        < 0.5
        <= plain.found_within[plain.median_fixations - 1]
    )
    assert len(plain.typical.points) == plain.median_fixations


def test_the_priors_contrast_is_that_of_the_foveated_picture():
    view = poster_wall()
    look = replace(Appearance.of(view.picture, view.regions, view.field_of_view), sigma=12.0)
    spots = look.spots
    loud = np.flatnonzero(spots.region == view.regions.names.index("Loud"))
    foveator, fixations = (
        Foveator(view.picture / 255, 12.0),
        np.array([(150.0 + step, 90) for step in (0, 40, 80, 160)]),
    )
    measured = [
        (foveator.at(*at) - foveator.at(-1e6, 0))[70:110, 130:170].std() for at in fixations
    ]
    distance = cdist(fixations, spots.points[loud])
    fine = look.contrast(distance, loud) ** 2 - look.contrast(distance + 1e6, loud) ** 2
    predicted = np.sqrt(fine @ spots.area[loud] / spots.area[loud].sum())
    assert predicted == pytest.approx(measured, rel=0.3, abs=0.01)


@pytest.mark.parametrize("model", ["combined", "semantic", "spatial"])
def test_recordings_override_the_prior_as_they_come(model):
    view = poster_wall(contrast=0.05)  # people who know where it is go by the last poster
    route = np.array([(240.0, 135), (370, 90), (428, 38)])
    people = [Scanpath(str(n), route + n % 5, seconds=np.array([0.4, 0.4, 2.0])) for n in range(60)]
    none, few, many = (answer(view, people[:count], model=model) for count in (0, 4, 60))
    assert none.found_within[3] <= few.found_within[3] <= many.found_within[3]
    assert many.found_within[3] > 0.75
    assert (none.calibrated, few.calibrated, many.calibrated) == (False, False, True)
    assert many.median_s == pytest.approx((many.median_fixations - 1) * 0.44)


@pytest.mark.parametrize(("side", "contrast", "chance"), [(12, 0.05, 0.5), (40, 1.0, 0.1)])
def test_many_recordings_set_how_often_the_target_is_fixated(side, contrast, chance):
    """Against the prior: a faint speck far away that people find at once, and a loud poster that they overlook."""
    view, random = poster_wall(side, contrast), np.random.default_rng(0)
    centers = view.regions.centers
    lengths = random.geometric(chance, 200)
    people = [
        Scanpath(
            str(n), np.vstack([(240, 135), centers[random.integers(2, 10, length - 1)], centers[0]])
        )
        for n, length in enumerate(lengths)
    ]
    assert answer(view, people).found_within[[3, 6]] == pytest.approx(
        [(lengths <= n).mean() for n in (3, 6)], abs=0.1
    )


def upright_quads(glass=(), **quads):
    """Each is (x0, x1, y, z0, z1)."""
    corners = np.array(
        [
            [(a, y, low), (b, y, low), (b, y, high), (a, y, high)]
            for a, b, y, low, high in quads.values()
        ],
        float,
    )
    triangles = (4 * np.arange(len(quads))[:, None, None] + [(0, 1, 2), (0, 2, 3)]).reshape(-1, 3)
    part = np.arange(len(quads)).repeat(2)
    return Level(
        corners.reshape(-1, 3),
        triangles,
        part,
        0 * part,
        np.isin(list(quads), glass)[part],
        tuple(quads),
        ("",),
    )


def looking(eye, direction=(0, 1, 0)):
    return Viewpoint.facing("Eye", np.array(eye, float), np.array(direction, float), 90, 2.0)


def test_outlines_are_what_is_visible_through_glass_and_round_pillars():
    level = upright_quads(
        ["Pane"], Sign=(2, 4, 10, 1, 2), Pillar=(1.5, 3, 5, -9, 9), Pane=(-9, 9, 2, -9, 9)
    )
    regions = Sighting(level, ["Sign"], "Sign").objects(looking((0, 0, 0)))
    rows, columns = np.nonzero(regions.labels() == regions.target)
    assert regions.names == ("Sign", "Pillar")
    assert (columns.min(), columns.max() + 1, rows.min(), rows.max() + 1) == (
        480 + 96,
        480 + 144,
        240 - 96,
        240 - 48,
    )
    assert Sighting(level, ["Pane"], "Pane").objects(looking((0, 0, 0))).names == ("Pane",)


@pytest.mark.parametrize(
    ("viewpoint", "reason"),
    [
        (looking((0, 0, 0)), "hidden behind Wall"),
        (looking((0, 6, 0), (0, -1, 0)), "outside the picture"),
        (looking((0, 5000, 0), (0, -1, 0)), "smaller than a pixel"),
    ],
)
def test_a_target_out_of_view_says_why(viewpoint, reason):
    sighting = Sighting(
        upright_quads(Sign=(-1, 1, 10, -1, 1), Wall=(-9, 9, 5, -9, 9)), ["Sign"], "Sign"
    )
    assert sighting.objects(viewpoint) is None
    assert sighting.why_unseen(viewpoint) == reason


def test_route_points_run_from_first_sight_to_nearest_sight():
    sighting = Sighting(
        upright_quads(Sign=(-0.5, 0.5, 20, 2.5, 2.6), Wall=(-9, 9, 5, 0, 9)), ["Sign"], "Sign"
    )
    towards = np.array([(0.0, 0, 0), (0, 25, 0)])
    visits = visits_from_paths([towards, towards[::-1] - (0, 10, 0)], [0, 1], 1.0, 1.6)
    views, share = finish(
        along_route(sighting, visits.visitor, visits.eye, visits.heading, Camera(), 3)
    )
    assert share == 0.5
    assert [view.eye[1] for view in views] == pytest.approx([5.25, 11.5, 18], abs=0.5)
    assert all(sighting.objects(view) for view in views[::2])


def test_a_photograph_with_labelme_outlines_or_with_recordings_alone(tmp_path):
    Image.fromarray(poster_wall().picture).save(photo := tmp_path / "wall.png")
    shapes = [
        {"label": "Sign", "shape_type": "rectangle", "points": [[420, 30], [436, 46]]},
        {"label": "Loud", "shape_type": "circle", "points": [[150, 90], [170, 90]]},
    ]
    (labels := tmp_path / "wall.json").write_text(json.dumps({"shapes": shapes}))
    finish(search_photograph(photo, labels, "sign", 90, SearchSettings(searches=200), 0, tmp_path))
    (view,) = json.loads((tmp_path / "search.json").read_text())["views"]
    assert (view["in_view"], view["calibrated"], view["distractors"][0]["name"]) == (
        True,
        False,
        "Loud",
    )
    assert Image.open(tmp_path / view["pictures"]["foveated"]).n_frames > 1

    trials = [{"subject": n, "x": [240, 150 + n, 428], "y": [135, 90, 38]} for n in range(20)]
    (recorded := tmp_path / "people.json").write_text(
        json.dumps([{"target_box": [420, 30, 436, 46], "trials": trials}])
    )
    settings = SearchSettings(searches=200, recordings=str(recorded))
    assert (
        finish(search_photograph(photo, None, "", 90, settings, 0, tmp_path)).views[0].answer.people
        == 20
    )
    with pytest.raises(BadInput, match="choose from Sign, Loud"):
        finish(search_photograph(photo, labels, "Door", 90, settings, 0, tmp_path))


def test_one_sign_of_several_is_a_sight_of_the_target():
    signs = {f"Sign {n}": (100 * n - 0.5, 100 * n + 0.5, 20, 2, 2.5) for n in range(3)}
    visits = visits_from_paths([np.array([(0.0, 0, 0), (0, 15, 0)])], [0], 1.0, 1.6)
    _, share = finish(
        along_route(
            Sighting(upright_quads(**signs), signs, "Sign*"),
            visits.visitor,
            visits.eye,
            visits.heading,
            Camera(),
            2,
        )
    )
    assert share == 1
