"""Each engine's angles are turned back into directions here by that engine's own stated rules."""

import csv
import io
from math import cos, radians, sin

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from gaze_core.report.engines import ENGINES, Pose, transforms_csv
from gaze_core.report.pictures import texture

FROM_BLENDER = {
    "blender": lambda x, y, z: (x, y, z),
    "godot": lambda x, y, z: (x, z, -y),
    "unity": lambda x, y, z: (-x, z, -y),
    "unreal": lambda x, y, z: (x, -y, z),
}


def row_of(engine, center=(1, 2, 3), normal=(0, -1, 0), name="A", unit=1.0, **facts):
    text = transforms_csv(
        [Pose(name, np.array(center, float), np.array(normal, float), 0.8, 0.6, facts)],
        engine,
        unit,
    )
    (row,) = csv.DictReader(io.StringIO(text.decode(), newline=""))
    return row


def numbers(row, *names):
    return np.array([float(row[name]) for name in names])


def front_from_angles(engine, row):
    if engine == "unreal":  # yaw turns +X to +Y; roll is clockwise looking along +X, so +Y dips
        roll, _, yaw = map(radians, numbers(row, "roll", "pitch", "yaw"))
        return -sin(yaw) * cos(roll), cos(yaw) * cos(roll), -sin(roll)
    x, y, z = map(radians, numbers(row, "rot_x", "rot_y", "rot_z"))
    if engine == "blender":  # -Y, turned about X and then Z
        return sin(z) * cos(x), -cos(z) * cos(x), -sin(x)
    return sin(y) * cos(x), -sin(x), cos(y) * cos(x)  # +Z, turned about X and then Y


@pytest.mark.parametrize("engine", ENGINES)
@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.floats(-3.15, 3.15), st.floats(-0.4, 0.4), st.tuples(*[st.floats(-1e4, 1e4)] * 3))
def test_positions_angles_and_quaternions_agree_with_the_engine(engine, heading, lean, center):
    normal, convert = (
        (cos(heading) * cos(lean), sin(heading) * cos(lean), sin(lean)),
        FROM_BLENDER[engine],
    )
    row, scale = row_of(engine, center, normal), 100 if engine == "unreal" else 1
    assert numbers(row, "x", "y", "z", "width") == pytest.approx(
        np.array([*convert(*center), 0.8]) * scale, abs=1e-5
    )
    assert numbers(row, "normal_x", "normal_y", "normal_z") == pytest.approx(
        convert(*normal), abs=1e-5
    )
    assert front_from_angles(engine, row) == pytest.approx(convert(*normal), abs=1e-5)
    axis, front = numbers(row, "qx", "qy", "qz"), np.array(convert(0, -1, 0))
    turned = front + 2 * np.cross(axis, np.cross(axis, front) + float(row["qw"]) * front)
    assert turned == pytest.approx(convert(*normal), abs=1e-5)


def test_lengths_can_be_in_the_levels_units():
    assert numbers(row_of("godot", unit=0.001), "x", "y", "z", "height").tolist() == [
        1000,
        3000,
        -2000,
        600,
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-A1", "@SUM(A1)", "\t=1", "\r=1", " =1"])
def test_a_name_never_becomes_a_formula(text):
    row = row_of("unity", name=text, group=text, title=text, image=text)
    assert [row[key] for key in ("id", "group", "title", "image")] == [f"'{text}"] * 4
    assert row["x"] == "-1"


def test_commas_quotes_and_lines_stay_in_their_cell():
    title = 'Café, "night"\n夜'
    assert row_of("unity", title=title)["title"] == title


@pytest.mark.parametrize(("mode", "kind", "grey"), [("I;16", "PNG", 32896), ("CMYK", "JPEG", (0, 0, 0, 127)),
                                                    ("RGB", "WEBP", (128,) * 3), ("L", "TIFF", 128)])  # fmt: skip
def test_any_picture_becomes_a_texture_of_the_same_tone(mode, kind, grey):
    Image.new(mode, (8, 4), grey).save(file := io.BytesIO(), kind)
    image = Image.open(io.BytesIO(texture(file.getvalue())))
    assert (image.format in ("PNG", "JPEG"), image.mode, image.size) == (True, "RGB", (8, 4))
    assert image.getpixel((2, 2)) == pytest.approx((128,) * 3, abs=3)
