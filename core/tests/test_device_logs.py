"""One visit, written as headsets and engines write it, always gives the same dwell."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gaze_core import BadInput, finish
from gaze_core.arrays import unit
from gaze_core.brief.level import LevelSettings
from gaze_core.brief.tracks import TrackSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Rectangle
from gaze_core.level.survey import survey_level
from gaze_core.mounts.rectangles import sites_of
from gaze_core.visitors.playtests.logs import is_track
from gaze_core.visitors.playtests.track_gaze import cast_gaze
from gaze_core.visitors.playtests.tracks import read_tracks

PANELS = [
    Rectangle("east", (11.87, 5, 1.6), (-1, 0, 0), 0.5, 0.5),
    Rectangle("north", (5, 8.87, 2.2), (0, -1, 0), 0.5, 0.5),
    Rectangle("south", (7, 1.13, 1.6), (0, 1, 0), 0.5, 0.5),
]
CENTERS = np.array([panel.center for panel in PANELS])
TICK = np.arange(1200)  # at 200 Hz
TIME, AIM = TICK / 200, np.repeat([0, 1, 2], [200, 400, 600])
DWELL = [1, 2, 3]
LOST = TICK % 4 == 3
START = datetime(2027, 1, 31, 23, 59, 57, tzinfo=UTC)


def in_unity(vectors):
    return vectors[:, [0, 2, 1]] * (-1, 1, -1)


class Visit:
    """In Unity's axes: a walker whose eyes hold each panel in turn, while the head sways about it."""

    def __init__(self, height=1.6, seed=0):
        eye = np.column_stack([4 + TIME, np.full(1200, 5), np.full(1200, height)])
        self.eye, self.gaze = in_unity(eye), in_unity(unit(CENTERS[AIM] - eye))
        yaw = np.degrees(np.arctan2(self.gaze[:, 0], self.gaze[:, 2]))
        phase = np.random.default_rng(seed).uniform(0, 6, 3)
        self.euler = np.sin(3 * TIME[:, None] + phase) * (8, 18, 10) + np.outer(yaw, (0, 1, 0))
        self.head = Rotation.from_euler("zxy", self.euler[:, [2, 0, 1]], degrees=True)
        self.local = self.head.inv().apply(self.gaze)


VISIT = Visit()


def parts(stem, vectors, axes="xyzw"):
    return {stem.format(axis): values for axis, values in zip(axes, vectors.T, strict=False)}


def cells(form, vectors):
    return [form.format(*vector) for vector in vectors]


PLACE = parts("pos_{}", VISIT.eye)
WORLD = PLACE | parts("gaze_{}", VISIT.gaze)
TURNS = parts("rot_{}", VISIT.euler)


@pytest.fixture(scope="module")
def dwell(tmp_path_factory):
    blockout = Blockout()
    blockout.room((2, 1), (12, 9), height=4)
    survey = finish(survey_level(blockout.level(), LevelSettings()))
    path = tmp_path_factory.mktemp("log") / "log.csv"

    def of(columns, /, separator=",", axes="unity", **options):
        rows = (separator.join(map(str, row)) for row in zip(*columns.values(), strict=True))
        path.write_text("\n".join([separator.join(name.strip("~") for name in columns), *rows]))
        track = TrackSettings(str(path), axes, **options)
        assert is_track(track)
        tracks = finish(read_tracks(survey, track, 1.6))
        return pytest.approx(
            finish(cast_gaze(survey.sight, tracks, sites_of(survey, PANELS))).mean,
            abs=0.011,
        )

    return of


@pytest.mark.parametrize(
    "gaze",
    [
        parts("gaze_{}", VISIT.gaze),
        parts("gaze_{}", VISIT.local),
        parts("gaze_forward_{}", VISIT.local * (1, 1, -1)),
        parts("gaze_dir_{}", VISIT.local * (-1, 1, 1)),
        parts("gaze_direct_L.{}", VISIT.local - (-0.1, 0, 0))
        | parts("gaze_direct_R.{}", VISIT.local - (0.1, 0, 0)),
    ],
    ids=["world", "relative", "OpenXR", "SRanipal", "each eye"],
)
@pytest.mark.parametrize(
    "head",
    [TURNS, parts("HeadRotation{}", VISIT.head.as_quat())],
    ids=["Euler", "quaternion"],
)
def test_gaze_is_read_in_the_axes_that_it_was_written_in(dwell, gaze, head):
    assert dwell({"time": TIME} | PLACE | head | gaze) == DWELL


@settings(derandomize=True, max_examples=10, deadline=None)
@given(
    seed=st.integers(0, 2**31),
    relative=st.booleans(),
    axes=st.sampled_from(["blender", "gltf", "unreal"]),
)
def test_relative_gaze_in_other_engines(dwell, seed, relative, axes):
    # Unity's world axes, then its camera's, in those of each engine.
    world, camera = {
        "blender": ([[-1, 0, 0], [0, 0, -1], [0, 1, 0]], np.diag([1, 1, -1])),
        "gltf": (np.diag([-1, 1, 1]), np.diag([1, 1, -1])),
        "unreal": ([[-1, 0, 0], [0, 0, 1], [0, 1, 0]], [[0, 0, 1], [1, 0, 0], [0, 1, 0]]),
    }[axes]
    visit, world, camera = Visit(seed=seed), np.array(world), np.array(camera)
    head = Rotation.from_matrix(world @ visit.head.as_matrix() @ camera.T).as_quat()
    gaze = visit.local @ camera.T if relative else visit.gaze @ world.T
    columns = (
        {"time": TIME}
        | parts("{} (m)", visit.eye @ world.T)
        | parts("q{}", head)
        | parts("dir_{}", gaze)
    )
    assert dwell(columns, axes=axes) == DWELL


def test_eyes_far_to_the_side_are_still_relative(dwell):
    euler = VISIT.euler - (0, -40, 0)
    local = Rotation.from_euler("zxy", euler[:, [2, 0, 1]], degrees=True).inv().apply(VISIT.gaze)
    gaze = parts("gaze_{}", local * (1, 1, -1))
    assert dwell({"time": TIME} | PLACE | parts("rot_{}", euler) | gaze) == DWELL


def test_a_forward_vector_stands_for_an_upright_head(dwell):
    head = Rotation.from_euler("xy", VISIT.euler[:, :2], degrees=True)
    columns = parts("forward.{}", head.apply((0, 0, 1))) | parts(
        "gaze_dir_L.{}",
        head.inv().apply(VISIT.gaze),
    )
    assert dwell({"time": TIME} | PLACE | columns) == DWELL


def test_gaze_that_could_be_either_is_refused_until_its_header_says(dwell):
    ahead = (
        {"time": TIME} | parts("{}", np.tile((-7, 1.6, -5), (1200, 1))) | {"yaw": np.full(1200, 10)}
    )
    gaze = np.column_stack(
        [np.sin(np.radians(np.repeat([0, -10, 15], [200, 400, 600]))), 0 * TIME, 1 + 0 * TIME],
    )
    with pytest.raises(BadInput, match="turns too little"):
        dwell(ahead | parts("gaze_{}", gaze))
    assert dwell(ahead | parts("world_gaze_{}", gaze)) == [0, 0, 1]
    assert dwell(ahead | parts("local_gaze_{}", gaze)) == [0, 0, 2]


def test_relative_gaze_without_a_head_is_refused(dwell):
    northward = in_unity(np.column_stack([7 + 0 * TIME, 2 + TIME, 1.6 + 0 * TIME]))
    with pytest.raises(BadInput, match="rotation is missing"):
        dwell({"time": TIME} | parts("{}", northward) | parts("gaze_{}", VISIT.local))


def written(form):
    return [form(START + timedelta(milliseconds=5 * int(tick))) for tick in TICK]


TIMES = {
    "epoch s": {"timestamp": 1_800_000_000 + TIME},
    "epoch ms": {"timestamp": 1_800_000_000_000 + 5 * TICK},
    "epoch us": {"UnixTime": 1_800_000_000_000_000 + 5000 * TICK},
    "epoch ns": {"timestamp": 1_800_000_000_000_000_000 + 5_000_000 * TICK},
    "ms from 0": {"time": 5 * TICK},
    "us from 0": {"time": 5000 * TICK},
    "ticks from 0": {"time": 50_000 * TICK},
    "ns of uptime": {"time": 1_800_000_000_000 + 5_000_000 * TICK},
    ".NET ticks": {"time": 639_000_000_000_000_000 + 50_000 * TICK},
    "Windows ticks": {"time": 134_000_000_000_000_000 + 50_000 * TICK},
    "named ticks": {"time(100ns)": 50_000 * TICK},
    "ISO": {"time": written(lambda at: at.isoformat())},
    ".NET ISO": {"Timestamp (UTC)": written(lambda at: f"{at:%Y-%m-%dT%H:%M:%S.%f}0Z")},
    "SQL": {"DateTime": written(lambda at: f"{at:%Y-%m-%d %H:%M:%S.%f}")},
    "clock": {"time": written(lambda at: f"{at:%H:%M:%S.%f}"[:-3])},
    "clock with colons": {"time": written(lambda at: f"{at:%H:%M:%S:%f}"[:-3])},
    "US": {"time": written(lambda at: f"{at:%m/%d/%Y %I:%M:%S.%f} {'PM' if at.hour else 'AM'}")},
    "Unreal": {"time": written(lambda at: f"{at:%Y.%m.%d-%H.%M.%S:%f}"[:-3])},
    "stopwatch": {"time": [f"{(57 + t) // 60:02.0f}:{(57 + t) % 60:06.3f}" for t in TIME]},
}


@pytest.mark.parametrize("clock", TIMES)
def test_every_clock_gives_the_same_dwell(dwell, clock):
    assert dwell(TIMES[clock] | WORLD) == DWELL


def test_times_as_excel_saves_them_run_on_past_the_hour(dwell):
    places = {name: values[[0, 300, 900]] for name, values in WORLD.items()}
    assert dwell({"time": ["59:57.5", "00:02.5", "00:07.5"]} | places) == [5, 5, 5]


def test_waypoints_five_seconds_apart_stay_seconds(dwell):
    assert dwell(
        {"time": [0, 5, 10]} | {name: values[[0, 300, 900]] for name, values in WORLD.items()},
    ) == [5, 5, 5]


@pytest.mark.parametrize(
    "flags",
    [
        {"valid": (1, 0)},
        {"IsValid": ("True", "False")},
        {"GazeStatus": ("VALID", "INVALID")},
        {"status": (2, 1)},
        {"eye_valid_L": (31, 8), "eye_valid_R": (31, 0)},
        {"Validity left": ("Invalid", "Invalid"), "Validity right": ("Valid", "Invalid")},
        {"ValidityLeft": (0, 4), "ValidityRight": (0, 4)},
        {"confidence": (0.93, 0.2)},
        {"blink": (0, 1), "status": ("walking", "standing")},
    ],
    ids=str,
)
def test_flagged_samples_count_for_no_panel(dwell, flags):
    columns = {name: np.where(LOST, bad, good) for name, (good, bad) in flags.items()}
    assert dwell({"time": TIME} | WORLD | columns) == [0.75, 1.5, 2.25]


def test_a_flag_that_is_not_understood_is_named(dwell):
    with pytest.raises(BadInput, match="line 5: valid 'maybe' is neither"):
        dwell({"time": TIME} | WORLD | {"valid": np.where(LOST, "maybe", "yes")})


@pytest.mark.parametrize(
    ("separator", "mark", "quote"),
    [(";", ".", ""), (";", ",", ""), (",", ".", '"'), (",", ".", "")],
)
def test_a_varjo_log_from_unity(dwell, separator, mark, quote):
    def vectors(values):
        numbers = ((f"{part:.3f}".replace(".", mark) for part in vector) for vector in values)
        return [f"{quote}({', '.join(each)}){quote}" for each in numbers]

    columns = {
        "CaptureTime": 1_000_003_000_000_000_000 + 5_000_000 * TICK,
        "LogTime": 63_900_000_000_000 + 11 * (TICK // 3),
        "HMDPosition": vectors(VISIT.eye),
        "HMDRotation": vectors(VISIT.head.as_quat()),
        "GazeStatus": np.where(LOST, "INVALID", "VALID"),
        "CombinedGazeForward": np.where(LOST, "", vectors(VISIT.local)),
        "CombinedGazePosition": vectors(0 * VISIT.eye),
    }
    assert dwell(columns, separator) == [0.75, 1.5, 2.25]


@pytest.mark.parametrize(
    ("vector", "rotator"),
    [
        ("X={:.3f} Y={:.3f} Z={:.3f}", "P={:f} Y={:f} R={:f}"),
        ('"(X={:f},Y={:f},Z={:f})"', '"(Pitch={:f},Yaw={:f},Roll={:f})"'),
    ],
)
def test_vectors_as_unreal_prints_them(dwell, vector, rotator):
    columns = {
        "Time": TIME,
        "Location": cells(vector, VISIT.eye[:, [0, 2, 1]] * (-100, 100, 100)),
        "Rotation": cells(rotator, VISIT.euler * (-1, 1, -1) + (0, 90, 0)),
        "Gaze": cells(vector, VISIT.local[:, [2, 0, 1]]),
    }
    assert dwell(columns, axes="unreal") == DWELL
    columns["Location"][7] = "X=1 Y=2"
    with pytest.raises(BadInput, match="line 9: Location 'X=1 Y=2' is no vector"):
        dwell(columns, axes="unreal")


@pytest.mark.parametrize(
    ("columns", "mapping"),
    [
        ({"Time": 7 * TIME, "time": TIME} | WORLD, "time=time"),
        ({"time": TIME, "time~": 7 * TIME} | WORLD, "time=time"),
        ({"time": 7 * TIME, "time~": TIME} | WORLD, "time=time#2"),
        ({"time": TIME, "time~": TIME} | WORLD, ""),
        (
            {"time": TIME, "yaw": TIME, "Yaw": TICK} | parts("world gaze {}", VISIT.gaze) | PLACE,
            "yaw=Yaw",
        ),
        (
            {"t": TIME} | parts("{}", VISIT.eye) | parts("{}", VISIT.gaze, "XYZ"),
            "gaze_x=X, gaze_y=Y, gaze_z=Z",
        ),
        (
            {"t": TIME} | parts("{}", VISIT.eye) | parts("{}~", VISIT.gaze),
            "gaze_x=x#2, gaze_y=y#2, gaze_z=z#2",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mapping_chooses_between_columns_of_one_name(dwell, columns, mapping):
    assert dwell(columns, columns=mapping) == DWELL


def test_an_eye_as_high_as_a_lorry_drivers(dwell):
    driver = Visit(height=2.8)
    assert dwell({"time": TIME} | parts("{}", driver.eye) | parts("gaze_{}", driver.gaze)) == DWELL
