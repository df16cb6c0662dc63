import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_core import Pipeline
from gaze_core.brief.brief import Brief
from gaze_core.brief.level import LevelSettings
from gaze_core.brief.tracks import TrackSettings
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.errors import BadInput
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Rectangle
from gaze_core.level.survey import survey_level
from gaze_core.mounts.rectangles import sites_of
from gaze_core.progress import finish
from gaze_core.visitors.playtests.logs import is_track
from gaze_core.visitors.playtests.track_gaze import cast_gaze
from gaze_core.visitors.playtests.tracks import read_tracks, recorded_visits

PANELS = [
    Rectangle("east", (11.87, 5, 1.6), (-1, 0, 0), 1, 1),
    Rectangle("north, high", (5, 8.87, 2.6), (0, -1, 0), 1, 0.6),
    Rectangle("behind the screen", (2.13, 5, 1.6), (1, 0, 0), 1, 1),
    Rectangle("behind glass", (5, 1.13, 1.6), (0, 1, 0), 1, 1),
]
UP_DEG = np.degrees(np.arctan2(1, 3.87))  # from the eye at (5, 5, 1.6) to the high panel
UP_RAD, RIGHT = np.radians(UP_DEG), np.pi / 2
UXF = "time,pos_x,pos_y,pos_z,rot_x,rot_y,rot_z"


@pytest.fixture(scope="module")
def survey():
    blockout = Blockout()
    blockout.room((2, 1), (12, 9))
    blockout.box((3.4, 4, 0), (3.5, 6, 2.5))
    blockout.box((4, 2.4, 0), (6, 2.45, 2.5), material="glass")
    return finish(survey_level(blockout.level(), LevelSettings()))


def logged(folder, header, rows, **options):
    path = folder / "track.csv"
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return TrackSettings(str(path), **options)


def dwell(survey, track):
    tracks = finish(read_tracks(survey, track, 1.6))
    return finish(cast_gaze(survey.sight, tracks, sites_of(survey, PANELS))).seconds.toarray()


def stares(*poses):
    """One second in the first pose, two in the second, and so on, ten samples a second."""
    samples = [pose for number, pose in enumerate(poses, 1) for _ in range(10 * number)]
    return [(tick / 10, *pose) for tick, pose in enumerate(samples)]


def walk():
    """Eight metres eastward and three northward, at 1 m/s."""
    return [(t, 3 + min(t, 8), 3.2 + max(t - 8, 0), 1.6) for t in np.arange(0, 11.01, 0.1)]


# East, then up at the north wall, worked out by hand from each engine's manual. Roll must make no difference.
@pytest.mark.parametrize(
    ("axes", "header", "eye", "east", "north"),
    [
        ("unity", UXF, (-5, 1.6, -5), (0, 270, 20), (360 - UP_DEG, 180, 70)),
        ("unity", "time,x,y,z,yaw,pitch", (-5, 1.6, -5), (270, 0), (180, -UP_DEG)),
        (
            "unity",
            "t,x,y,z,qx,qy,qz,qw",
            (-5, 1.6, -5),
            (0, -1, 0, 1),
            (0, np.cos(UP_RAD / 2), np.sin(UP_RAD / 2), 0),
        ),
        ("unreal", "Time,X,Y,Z,Pitch,Yaw,Roll", (500, -500, 160), (0, 0, 20), (UP_DEG, -90, 70)),
        ("unreal", UXF, (500, -500, 160), (20, 0, 0), (70, UP_DEG, -90)),
        ("gltf", UXF, (5, 1.6, -5), (0, -RIGHT, 0.3), (UP_RAD, 0, 1.2)),
        ("blender", UXF, (5, 5, 1.6), (RIGHT, 0, -RIGHT), (RIGHT + UP_RAD, 0, 0)),
        ("blender", UXF, (5, 5, 1.6), (90, 0, -90), (90 + UP_DEG, 0, 0)),
        ("blender", "seconds,x,y,z,dir_x,dir_y,dir_z", (5, 5, 1.6), (2, 0, 0), (0, 3.87, 1)),
        (
            "gltf",
            "time,x,y,z,gaze_x,gaze_y,gaze_z",
            (5, 1.6, -5),
            (1, 0, 0),
            (0, np.sin(UP_RAD), -np.cos(UP_RAD)),
        ),
        ("blender", "time,x,y,z,hit_x,hit_y,hit_z", (5, 5, 1.6), (11.9, 5, 1.6), (5, 8.9, 2.6)),
        (
            "blender",
            "time,x_mm,y_mm,z_mm,dir_x,dir_y,dir_z",
            (5000, 5000, 0),
            (1, 0, 0),
            (0, 3.87, 1),
        ),
    ],
)
def test_each_engine_gives_the_same_dwell(tmp_path, survey, axes, header, eye, east, north):
    track = logged(tmp_path, header, stares((*eye, *east), (*eye, *north)), axes=axes)
    assert is_track(track)
    assert dwell(survey, track) == pytest.approx(np.array([[1, 2, 0, 0]]))


def test_walls_stop_gaze_and_glass_does_not(tmp_path, survey):
    rows = stares((5, 5, 1.6, -1, 0, 0), (5, 5, 1.6, 0, -1, 0), (5, 5, 1.6, "", "", ""))
    assert dwell(survey, logged(tmp_path, "time,x,y,z,dir_x,dir_y,dir_z", rows))[
        0
    ] == pytest.approx([0, 0, 0, 2])


def test_a_pause_in_the_recording_is_not_a_look(tmp_path, survey):
    rows = [
        (who, 100 * tick + 600_000 * (tick > 19), 5, 5, 1.6, 1, 0, 0)
        for tick in range(40)
        for who in "ab"
    ]
    track = logged(
        tmp_path,
        "Who,Clock,x,y,z,dir_x,dir_y,dir_z",
        rows,
        columns="visitor=Who,time=Clock",
        time_unit="ms",
    )
    assert dwell(survey, track)[:, 0] == pytest.approx([4, 4])


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(0, 2**31))
def test_dwell_matches_the_geometry_of_one_wall(tmp_path_factory, survey, seed):
    random = np.random.default_rng(seed)
    eyes, aims = (
        random.uniform((7, 3, 1.3), (11, 7, 1.9), (50, 3)),
        random.uniform((4, 0.6), (6, 2.6), (50, 2)),
    )
    aims[0] = 5, 1.6
    rows = [
        (tick / 50, *eye, 11.87, *aim)
        for tick, (eye, aim) in enumerate(zip(eyes, aims, strict=True))
    ]
    track = logged(tmp_path_factory.mktemp("track"), "time,x,y,z,hit_x,hit_y,hit_z", rows)
    assert dwell(survey, track)[0, 0] == pytest.approx(
        (abs(aims - (5, 1.6)) < 0.5).all(axis=1).mean()
    )


@pytest.mark.parametrize(
    ("axes", "convert", "advice"),
    [
        ("blender", lambda x, y, z: (-x, z, -y), "unity axes in m"),
        ("unity", lambda x, y, z: (x, z, -y), "gltf axes in m"),
        ("blender", lambda x, y, z: (100 * x, -100 * y, 100 * z), "unreal axes in cm"),
        ("unreal", lambda x, y, z: (x, -y, z), "unreal axes in m"),
        ("blender", lambda x, y, z: (x + 900, y + 900, z + 900), "recorded in this level"),
    ],
)
def test_wrong_axes_are_refused_with_those_that_fit(tmp_path, survey, axes, convert, advice):
    track = logged(tmp_path, "time,x,y,z", [(t, *convert(*eye)) for t, *eye in walk()], axes=axes)
    with pytest.raises(BadInput, match=f"Only 0% of track.csv lands on the floor .*{advice}"):
        finish(read_tracks(survey, track, 1.6))


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        ("time,x,y,z", walk() + walk(), "line 113: the time starts again"),
        ("time,x,y,z", sorted(walk() * 3), "repeat a time"),
        ("time,x,y,z", [(1e6 * t, *eye) for t, *eye in walk()], "set the time unit"),
        ("time,x,y,z", walk(), "no gaze or rotation"),
        (UXF, [(*row, 0, 0, 1) for row in walk()], "points at the floor"),
        (
            "time,x,y,z,dir_x,dir_y,dir_z",
            [(*row, 0, 1, -1) for row in walk()],
            "No gaze .* meets a panel",
        ),
    ],
)
def test_a_track_that_would_mislead_is_refused(tmp_path, survey, header, rows, message):
    with pytest.raises(BadInput, match=message):
        dwell(survey, logged(tmp_path, header, rows))


def test_the_share_on_the_floor_is_reported(tmp_path, survey):
    rows = [(tick, 8 if tick < 75 else 40, 5, 1.6) for tick in range(100)]
    visits, notes = finish(
        recorded_visits(survey, logged(tmp_path, "time,x,y,z", rows), VisitorSettings())
    )
    assert notes[0].startswith("75% of track.csv lands on the floor: check")
    assert visits.visit_s == pytest.approx(75)
    assert visits.eye == pytest.approx(np.tile((8, 5, 1.6), (len(visits.eye), 1)))


def test_waypoints_on_a_plan_become_even_steps(tmp_path, survey):
    rows = [(who, t, x, 7) for who in "ab" for t, x in ((0, 4), (6, 10), (12, 10), (18, 10))]
    visits, _ = finish(
        recorded_visits(survey, logged(tmp_path, "visitor,time_s,x,y", rows), VisitorSettings())
    )
    assert (visits.count, visits.visit_s) == (2, pytest.approx(24))
    assert visits.eye[:12, 0] == pytest.approx(np.arange(4.25, 10, 0.5))
    assert visits.eye[:, 2] == pytest.approx(1.6, abs=0.01)
    assert visits.heading == pytest.approx(np.tile((1, 0, 0), (len(visits.eye), 1)))


def test_tracks_stand_in_for_generated_routes(tmp_path, survey):
    def forecast(x, facing):
        rows = [(tick, x, 5, 1.6, facing, 0, 0) for tick in range(120 + x)]
        study = finish(
            Pipeline().forecaster(
                survey.level, Brief(tracks=logged(tmp_path, "time,x,y,z,dir_x,dir_y,dir_z", rows))
            )
        )
        return finish(study.forecast(sites_of(study.survey, PANELS))).alone

    near_east, behind_screen = forecast(10, 1), forecast(3, -1)
    assert near_east[0] > 0 == behind_screen[0]
    assert behind_screen[2] > 0 == near_east[2]


def visits_of(survey, track):
    return finish(recorded_visits(survey, track, VisitorSettings()))[0]


def test_standing_takes_steps_in_time_and_a_teleport_is_not_walked(tmp_path, survey):
    rows = [(t / 10, 5 if t < 100 else 10, 5, 1.6) for t in range(200)]
    visits = visits_of(survey, logged(tmp_path, "time,x,y,z", rows))
    assert set(visits.eye[:, 0].round(6)) == {5, 10}
    assert visits.visit_s == pytest.approx(20) and visits.seconds.max() == pytest.approx(2, rel=0.1)
    assert np.linalg.norm(visits.heading, axis=1) == pytest.approx(1)


def test_visitors_head_where_they_gaze_or_else_where_they_go(tmp_path, survey):
    rows = [(*row, 0, -int(row[0] < 4), 0) for row in walk()]
    visits = visits_of(survey, logged(tmp_path, "time,x,y,z,gaze_x,gaze_y,gaze_z", rows))
    for time_s, heading in (2, (0, -1, 0)), (6, (1, 0, 0)), (9.5, (0, 1, 0)), (99, (0, 1, 0)):
        step = np.abs(visits.elapsed - time_s).argmin()
        assert visits.heading[step] == pytest.approx(heading, abs=1e-6)
    middle = visits.elapsed + visits.seconds / 2
    assert visits.eye[:15, 0] == pytest.approx(3 + middle[:15])


@pytest.mark.parametrize(
    ("z", "positions", "eye"),
    [
        (0.0, "auto", 1.6),
        (0.9, "auto", 1.6),
        (1.2, "auto", 1.2),
        (0.9, "eyes", 0.9),
        (1.2, "feet", 1.6),
    ],
)
def test_low_positions_are_raised_to_the_eyes(tmp_path, survey, z, positions, eye):
    track = logged(tmp_path, "time,x,y,z", [(*row[:3], z) for row in walk()], positions=positions)
    assert visits_of(survey, track).eye[:, 2] == pytest.approx(eye, abs=0.01)


@pytest.mark.parametrize("floor_z", [-12, 7])
@pytest.mark.parametrize(("z", "eye"), [(0.0, 1.6), (1.2, 1.2)])
def test_feet_are_told_from_eyes_by_their_height_over_their_own_floor(tmp_path, floor_z, z, eye):
    blockout = Blockout()
    blockout.room((2, 1), (12, 9), z=floor_z)
    raised = finish(survey_level(blockout.level(), LevelSettings()))
    track = logged(tmp_path, "time,x,y,z", [(*row[:3], floor_z + z) for row in walk()])
    assert visits_of(raised, track).eye[:, 2] == pytest.approx(floor_z + eye, abs=0.01)


def test_each_file_of_a_folder_is_another_visitor(tmp_path, survey):
    for name, samples in ("a.csv", 111), ("b.csv", 41), ("c.csv", 21):
        logged(tmp_path, "time,x,y,z", walk()[:samples])
        (tmp_path / "track.csv").rename(tmp_path / name)
    visits = visits_of(survey, TrackSettings(str(tmp_path)))
    assert np.bincount(visits.visitor, visits.seconds) == pytest.approx([11.1, 4.1, 2.1])


@pytest.mark.parametrize(("lost", "notes"), [(3, 0), (15, 1)])
def test_much_lost_gaze_is_pointed_out(tmp_path, survey, lost, notes):
    rows = [(n / 10, 5, 5, 1.6, int(n >= lost), 0, 0) for n in range(30)]
    track = logged(tmp_path, "time,x,y,z,gaze_x,gaze_y,gaze_z", rows)
    tracks = finish(read_tracks(survey, track, 1.6))
    found = finish(cast_gaze(survey.sight, tracks, sites_of(survey, PANELS)))
    assert found.mean[0] == pytest.approx(3 - lost / 10)
    assert [warning[:3] for warning in found.warnings] == ["50%"] * notes


def laps(step_s, speed, samples):
    """Times in seconds and places, to and fro along six metres."""
    times = step_s * np.arange(samples)
    return times, 4 + np.abs((speed * times) % 12 - 6)


@pytest.mark.parametrize(
    ("step_s", "speed", "samples", "per_second", "start_s"),
    [
        (0.1, 1.0, 200, 1000, 0),  # the pace tells
        (0.011, 0.0, 200, 1000, 0),  # the rate of a headset tells
        (0.011, 0.0, 200, 1e6, 0),
        (0.5, 0.0, 200, 1000, 1.8e9),  # the date tells
        (0.5, 0.0, 200, 1e7, 1.8e9 + 11_644_473_600),
        (0.5, 0.0, 200, 1e7, 1.8e9 + 62_135_596_800),
        (0.001, 1.0, 3000, 1e6, 1.8e9),
        (1.5, 0.0, 5, 1, 0),
    ],
)
def test_times_without_a_unit_are_known_by_what_makes_sense(
    tmp_path, survey, step_s, speed, samples, per_second, start_s
):
    times, x = laps(step_s, speed, samples)
    rows = [((start_s + t) * per_second, at, 3.2, 1.6) for t, at in zip(times, x, strict=True)]
    tracks = finish(read_tracks(survey, logged(tmp_path, "time,x,y,z", rows), 1.6))
    assert tracks.seconds.sum() == pytest.approx(step_s * samples, rel=0.01)


def test_a_time_unit_that_gives_impossible_steps_is_refused(tmp_path, survey):
    with pytest.raises(BadInput, match="check the time unit"):
        visits_of(survey, logged(tmp_path, "time,x,y,z", walk(), time_unit="us"))


@pytest.mark.parametrize(("z", "on_floor"), [(-0.3, 1), (3.9, 1), (-0.6, 0), (4.3, 0)])
def test_samples_far_above_or_below_the_floor_are_left_out(tmp_path, survey, z, on_floor):
    rows = [(*row[:3], z if n == 50 else 1.6) for n, row in enumerate(walk())]
    track = logged(tmp_path, "time,x,y,z", rows)
    assert visits_of(survey, track).visit_s == pytest.approx(11 + 0.1 * on_floor)


@pytest.mark.parametrize(
    ("header", "track"),
    [
        ("time,x,y,z,panel", True),
        ("time,position", True),
        ("visitor,panel,dwell,x,y", False),
        ("visitor,panel,dwell,time", False),
    ],
)
def test_a_track_is_told_from_a_dwell_table_by_its_columns(tmp_path, header, track):
    assert is_track(logged(tmp_path, header, [[1] * len(header.split(","))])) == track
