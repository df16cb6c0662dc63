"""Walls as a player sees them: paint, lights, props, stairs and seams."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
import pytest
from buildings import moved, room, sites, study, survey, walls_of

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.brief.level import WallSettings
from gaze_core.brief.venues import VENUES
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.appearance import Appearance, Coat, Paint
from gaze_core.level.blockout import Blockout
from gaze_core.level.textures import Texture
from gaze_core.mounts.facade import FacadeMount

PER_M, LENGTH_M, HEIGHT_M = 50, 10, 3.2
UP, ALONG = np.indices((round(HEIGHT_M * PER_M), LENGTH_M * PER_M)) / PER_M
WHITE = (1.0, 1.0, 1.0)


def courses(width, height, colour, joint, bond=0.0, shade=0.12):
    row = (UP / height + 1e-6).astype(int)
    column = ((ALONG + row * bond) / width + 1e-6).astype(int)
    tone = np.random.default_rng(0).normal(1, shade, (row.max() + 1, column.max() + 1))
    joints = np.diff(row, axis=0, prepend=0) + np.diff(column, axis=1, prepend=column[:, :1]) > 0
    return np.where(joints[..., None], joint, tone[row, column, None] * colour)


def blotches(size_m, seed=0):
    noise = np.random.default_rng(seed).normal(size=(*UP.shape, 3))
    smooth = cv2.GaussianBlur(noise, (0, 0), size_m * PER_M)
    return smooth / smooth.std()


PATTERNS = {
    "bold brick": courses(0.24, 0.08, (0.5, 0.2, 0.15), 0.95, bond=0.12),
    "stone blocks": courses(0.6, 0.3, (0.5, 0.5, 0.45), 0.15, bond=0.3),
    "planks": courses(0.16, 4, (0.55, 0.4, 0.25), 0.1),
    "tiles": courses(0.4, 0.4, (0.85, 0.85, 0.9), 0.3, shade=0.02),
    "wallpaper": np.where(ALONG[..., None] % 0.3 < 0.12, (0.2, 0.35, 0.3), (0.9, 0.85, 0.7)),
    "light and dirt": (0.65 + 0.25 * np.sin(ALONG) * UP / 3)[..., None] + 0.05 * blotches(0.25),
}


def texture(picture):
    texels = (picture[::-1, :, ::-1].clip(0, 1) * 255).astype(np.uint8)
    return Texture(cv2.imencode(".png", texels)[1].tobytes())


def papered(blockout, picture, glow=None, span=(LENGTH_M, HEIGHT_M)):
    """The level with this picture on all its surfaces, laid from the origin along X or Y."""
    level = blockout.level()
    corners = level.vertices[level.triangles]
    axis = np.ptp(corners[..., :2], axis=1).argmax(axis=1)
    uv = np.stack([corners[np.arange(len(axis)), :, axis], corners[..., 2]], axis=2) / span
    paint = Paint(WHITE, texture=texture(picture), uv_map="")
    if glow is not None:
        paint = replace(paint, glow=replace(paint, texture=texture(glow)))
    slot, maps = np.zeros(len(axis), int), {"": uv.reshape(-1, 2)}
    coat = Coat((paint,), slot, np.zeros(1, bool), level.triangles, maps)
    return replace(level, appearance=Appearance((coat,)))


def drawn(picture, left, right, bottom, top, fill=None, frame=None):
    """The picture with a rectangle on it."""
    inside = np.minimum(np.minimum(ALONG - left, right - ALONG), np.minimum(UP - bottom, top - UP))
    for colour, where in ((fill, inside >= 0), (frame, (inside >= 0) & (inside < 0.06))):
        picture = picture if colour is None else np.where(where[..., None], colour, picture)
    return picture


def along_south_wall(found):
    return found.center[(found.normal[:, 1] > 0.99) & (found.center[:, 1] < 0.5), 0]


def assert_only_off(found, left, right):
    """Sites come within 0.8 m of both ends of this stretch, and none overlaps it."""
    x = along_south_wall(found)
    assert not ((x + 0.4 > left) & (x - 0.4 < right)).any()
    assert x[x < left].max() > left - 1.2 and x[x > right].min() < right + 1.2


@pytest.fixture(scope="module")
def plain():
    return along_south_wall(sites(room(10, 4)))


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_pattern_is_bare_wall(pattern, plain):
    surveyed = survey(papered(room(10, 4), PATTERNS[pattern]))
    assert len(along_south_wall(walls_of(surveyed).sites([(0.8, 0.6)]))) == len(plain)
    assert not surveyed.walls.doubts


@pytest.mark.parametrize(
    ("pattern", "box", "fill", "frame"),
    [
        pytest.param("bold brick", (4, 5, -1, 2.1), (0.2, 0.3, 0.2), None, id="door"),
        pytest.param("planks", (3, 7, -1, 2.6), (0.4, 0.45, 0.55), 0.2, id="gate"),
        pytest.param("wallpaper", (4, 6, 0.9, 2.2), (0.3, 0.5, 0.9), 1.0, id="window"),
        pytest.param("light and dirt", (3, 6, 0.7, 2.4), None, 0.1, id="empty frame"),
        pytest.param("tiles", (4, 4.2, -1, 4), (0.8, 0.1, 0.1), None, id="stripe"),
    ],
)
def test_a_painted_feature_is_not(pattern, box, fill, frame):
    picture = drawn(PATTERNS[pattern], *box, fill, frame)
    assert_only_off(sites(papered(room(10, 4), picture)), *box[:2])


def test_a_door_on_every_module_leaves_a_shortfall_and_no_panel_on_a_door():
    picture = PATTERNS["bold brick"]
    for left in np.arange(0.3, 10, 2):
        picture = drawn(picture, left, left + 1.4, -1, 2.2, (0.3, 0.35, 0.4), 0.9)
    assert not len(sites(papered(room(10, 4), picture)))


def test_walls_that_are_busy_all_over_take_panels_on_the_calmest_with_a_doubt():
    loudness = np.where(ALONG < 5, 0.2, 0.45)[..., None]
    level = papered(room(10, 4), 0.5 + loudness * np.sign(blotches(0.22)))
    brief = Brief(groups=(Group(count=3),), visitors=VisitorSettings(simulated=10))
    result = finish(Pipeline().place(level, brief))
    along = [panel.center[int(abs(panel.normal[0]) > 0.5)] for panel in result.panels]
    assert len(along) == 3 and max(along) < 5
    assert any("calmest wall" in warning for warning in result.warnings)


def test_a_light_strip_is_no_wall_but_baked_light_is(plain):
    grey = np.full((*UP.shape, 3), 0.7)
    strip = drawn(0 * grey, 4, 6, 1.5, 1.54, WHITE)
    assert_only_off(sites(papered(room(10, 4), grey, glow=strip)), 4, 6)
    assert len(along_south_wall(sites(papered(room(10, 4), grey, glow=grey)))) == len(plain)


def facades(level):
    studied = study(level, visitors=VisitorSettings(venue="street", simulated=10))
    furnishing = VENUES["street"].furnishing
    return FacadeMount(studied.survey, studied.trajectories, WallSettings(), furnishing)


def test_facades_take_posters_on_bold_brick_and_not_on_its_painted_doors():
    blockout = Blockout()
    blockout.box((-15, -15, -1), (35, 35, 0))
    blockout.box((0, 0, 0), (20, 20, 6.4))
    picture = drawn(PATTERNS["bold brick"], 4, 7, -1, 2.7, (0.2, 0.3, 0.2), 0.9)
    mount = facades(papered(blockout, picture))
    found = mount.sites([(1.2, 1.8)])
    along = np.where(np.abs(found.normal[:, 0]) > 0.5, *found.center[:, 1::-1].T) % LENGTH_M
    assert len(along) > 40 and not mount.doubts
    assert not ((along + 0.6 > 4) & (along - 0.6 < 7)).any()


@pytest.mark.parametrize(("top", "is_wall"), [("grey", False), ("brown", True)])
def test_a_plumb_cliff_is_no_retaining_wall(top, is_wall):
    blockout = Blockout()
    blockout.box((-30, -30, -1), (30, 30, 0))
    blockout.box((-20, -20, 0), (-8, -8, 9))
    blockout.quad([(0, 10, 0), (20, 10, 0), (20, 10, 8), (0, 10, 6)], material="grey")
    blockout.quad([(0, 10, 6), (20, 10, 8), (20, 20, 11), (0, 20, 9.5)], material=top)
    found = facades(blockout.level()).sites([(1.2, 1.8)])
    assert (np.abs(found.center[:, 1] - 9.97) < 0.01).any() == is_wall


@pytest.mark.parametrize(
    ("low", "high"),
    [
        pytest.param((4, 4, 0), (10, 6.4, 2.6), id="container"),
        pytest.param((4, 4, 0.4), (11, 6.4, 3.6), id="lorry"),
        pytest.param((4, 0.1, 0), (7, 1.3, 3), id="crates by a wall"),
        pytest.param((4, 0.1, 0), (12, 0.6, 2.1), id="lockers"),
    ],
)
def test_an_unnamed_prop_takes_no_panel_but_a_partition_does(low, high):
    blockout = room(16, 12, height=5)
    blockout.box(low, high)
    blockout.box((4, 9, 0), (10, 9.3, 2.8))
    level, move = moved(blockout.level(), 25)
    center = sites(level).center @ move(np.eye(3)).T
    assert not ((center > np.subtract(low, 0.05)) & (center < np.add(high, 0.05))).all(axis=1).any()
    assert (np.abs(center[:, 1] - 9.15) < 0.2).sum() > 30


def kit(gap, courses=(0, 3.2), opening=None):
    """A room whose south wall is of 1 m modules, each an object of its own."""
    blockout = Blockout()
    blockout.box((0, -0.1, -0.2), (10, 4, 0))
    for x in range(10):
        for bottom, top in pairwise(courses):
            if opening and opening[0] <= x < opening[1]:
                bottom = max(bottom, opening[2])
            blockout.box((x + gap / 2, -0.1, bottom), (x + 1 - gap / 2, 0.1, top - gap))
    return blockout


@pytest.mark.parametrize(("gap", "courses"), [(0.005, (0, 3.2)), (0.02, (0, 2, 3.2))])
def test_panels_span_the_seams_of_a_kit(gap, courses):
    assert len(sites(kit(gap, courses), sizes=[(2.5, 1.8)])) > 10


def test_a_flush_door_shows_by_its_gap_alone():
    blockout = kit(0.005, opening=(4, 5, 2.1))
    blockout.box((4.003, 0.05, 0), (4.997, 0.1, 2.097))
    level = blockout.level()
    assert_only_off(sites(replace(level, part=0 * level.part)), 4, 5)


@pytest.mark.parametrize(("back", "material"), [(0, "steel"), (0.05, ""), (0.15, "steel")])
def test_a_gate_is_no_wall(back, material):
    blockout = kit(0, opening=(3, 7, 2.8))
    blockout.box((3, -0.1, 0), (7, 0.1 - back, 2.8), material=material)
    assert_only_off(sites(blockout), 3, 7)


def test_a_wall_between_trim_is_not_set_into_the_rooms_beside_it():
    blockout = room(16, 4)
    blockout.box((5, 0.1, 0), (10, 0.12, 3.2), material="blue")
    blockout.box((5, 0.1, 2.6), (10, 0.14, 2.65), material="wood")
    for x in (5, 10):
        blockout.wall((x, 0), (x, 4), doorway=(2, 3))
    assert (np.abs(along_south_wall(sites(blockout)) - 7.5) < 2).sum() > 12


def test_nothing_hangs_over_stairs():
    blockout = room(12, 4, height=5)
    end = blockout.stairs((4, 0.1, 0), 0.9)
    blockout.box((end, 0.1, 0), (12, 4, 0.9))
    assert_only_off(sites(blockout), 4, end - 0.28)


def test_panels_rise_over_a_high_wainscot_with_a_doubt():
    blockout = room(6, 4)
    for low, high in (
        ((0, 0), (6, 0.13)),
        ((0, 3.87), (6, 4)),
        ((0, 0), (0.13, 4)),
        ((5.87, 0), (6, 4)),
    ):
        blockout.box((*low, 0), (*high, 1.45), material="wood")
    mount = walls_of(survey(blockout))
    found = mount.sites([(0.8, 0.6)])
    assert len(found) > 40 and found.center[:, 2] - 0.3 == pytest.approx(1.6, abs=0.11)
    assert "wainscot" in mount.doubts[0]


def test_a_survey_states_the_doubts_about_walls():
    blockout = room(6, 4)
    for side in (0, 1):
        blockout.box((0, 3.87 * side, 0), (6, 0.13 + 3.87 * side, 1.45), material="wood")
        blockout.box((5.87 * side, 0, 0), (0.13 + 5.87 * side, 4, 1.45), material="wood")
    assert "wainscot" in finish(Pipeline().survey(blockout.level(), Brief())).doubts[-1]


@pytest.mark.parametrize("left", [4.0, 4.03])
def test_a_pale_tube_in_a_dark_frame_is_not_averaged_away(left):
    picture = drawn(np.full((*UP.shape, 3), 0.72), left, left + 0.22, 0.3, 2.4, 0.35)
    picture = drawn(picture, left + 0.04, left + 0.18, 0.34, 2.36, 0.9)
    assert_only_off(sites(papered(room(10, 4), picture)), left, left + 0.22)


def test_nothing_hangs_on_the_back_of_a_solid_staircase():
    blockout = room(14, 8, height=6)
    for step in range(14):
        blockout.box((5.12 + 0.2 * step, 2, 0), (5.32 + 0.2 * step, 6, 0.18 * (step + 1)))
    x = sites(blockout).center[:, 0]
    assert len(x) > 40 and not (np.abs(x - 7.95) < 0.02).any()


@pytest.mark.parametrize("corners", [8, 24])
def test_nothing_hangs_on_the_end_of_a_tank(corners):
    blockout = room(14, 8, height=3.5)
    turn = 2 * np.pi * (np.arange(corners + 1) + 0.5) / corners
    for (y, z), (y2, z2) in pairwise(
        np.column_stack([np.cos(turn), np.sin(turn)]) * 1.7 + (4, 1.75)
    ):
        blockout.quad([(0, y, z), (6, y, z), (6, y2, z2), (0, y2, z2)])
        blockout.add([[(6, 4, 1.75), (6, y, z), (6, y2, z2)]])
    found = sites(blockout)
    assert len(found) > 40 and not ((found.normal[:, 0] > 0.9) & (found.center[:, 0] > 5)).any()
