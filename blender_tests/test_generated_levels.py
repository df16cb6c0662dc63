"""The benchmark of generated levels: its truth is true, its judge can fail, and easy ones pass."""

from dataclasses import replace

import bpy  # noqa: F401 (it brings mathutils)
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree

from benchmarks.strangers.judge import RIGHT, SILENT, STATED, Hung, Run, faults, verdict
from benchmarks.strangers.levels import generate
from benchmarks.strangers.model import BEFORE_M, BEHIND_M
from benchmarks.strangers.trial import try_level


def on(region, truth, size=0.3):
    """A panel in the middle of a surface, as a run at the true scale would give it."""
    middle = (region.low + region.high) / 2 + region.facing * (0.03 - (BEFORE_M - BEHIND_M) / 2)
    center = truth.to_file(middle) * truth.metres_per_unit
    return Hung(center, truth.turn @ region.facing, size, size)


@pytest.fixture(scope="module")
def truth():
    """That of one turned storey with a void, in eighths of a metre."""
    level = generate(17)
    assert {"1 storeys", "turned", "void"} <= set(level.traits)
    return replace(level.truth, metres_per_unit=0.125)


@pytest.fixture(scope="module")
def good(truth):
    """A run with one panel beside the first corner, where no feature ever is."""
    wall = truth.walls[0]
    corner = replace(wall, low=wall.low + np.array([0.3, 0, 1]), high=np.array([1, BEFORE_M, 2]))
    return Run(truth.metres_per_unit, [on(corner, truth)])


def judged(truth, run):
    found = faults(truth, run, len(run.panels))
    return verdict(found), [fault.kind for fault in found]


def test_the_judge_passes_bare_wall_and_catches_a_door_a_void_and_thin_air(truth, good):
    def with_panel(panel, **more):
        return judged(truth, replace(good, panels=[*good.panels, panel], **more))

    assert judged(truth, good) == (RIGHT, [])
    doors = [each for each in truth.features if each.kind == "door"]
    door = on(next(each for each in doors if each.facing[0] > 0.9), truth)
    assert with_panel(door) == (SILENT, ["on: door"])
    in_void = on(replace(truth.closed[0], facing=np.eye(3)[0]), truth)
    bare = good.panels[0]
    in_air = replace(bare, center=bare.center + 0.5 * bare.normal)
    assert with_panel(in_void) == (SILENT, ["in a void"])
    assert with_panel(in_air) == (SILENT, ["on: no wall"])
    doubts = ["Another space may be meant: give --start."]
    assert with_panel(in_void, doubts=doubts)[0] == STATED
    assert with_panel(door, doubts=doubts)[0] == SILENT


def test_the_judge_wants_a_panel_on_every_storey(truth, good):
    upstairs = replace(truth.meant[0], low=truth.meant[0].low + 50, high=truth.meant[0].high + 50)
    taller = replace(truth, meant=(*truth.meant, upstairs))
    assert judged(taller, good) == (SILENT, ["storey left out"])


def test_the_judge_allows_a_factor_of_two_in_scale_and_in_advice(truth, good):
    assert judged(truth, replace(good, metres_per_unit=0.3)) == (SILENT, ["wrong scale"])
    assert judged(truth, Run(refusal="Too large: use --scale 0.2."))[0] == STATED
    assert judged(truth, Run(refusal="Use --scale 0.01.")) == (SILENT, ["wrong advice"])
    assert judged(truth, Run(refusal="There is no floor.")) == (SILENT, ["refused"])


@pytest.mark.parametrize("seed", range(5))
def test_what_the_truth_calls_bare_wall_is_there_and_has_nothing_on_it(seed):
    level, random = generate(seed), np.random.default_rng(seed)
    faces = [face for _, part in level.parts for face in part]
    ends = np.cumsum([len(face.corners) for face in faces])
    tree = BVHTree.FromPolygons(
        np.concatenate([face.corners for face in faces]).tolist(),
        [each.tolist() for each in np.split(np.arange(ends[-1]), ends[:-1])],
    )
    truth, met = level.truth, []
    for wall in truth.walls:
        points = random.uniform(wall.low, wall.high, (20, 3))
        plane = (wall.low + wall.high) / 2 @ wall.facing - (BEFORE_M - BEHIND_M) / 2
        points += np.outer(plane + 0.1 - points @ wall.facing, wall.facing)
        seen = np.any([each.holds(points, wall.facing) for each in truth.meant], axis=0)
        for other in (*truth.features, *truth.closed):
            seen &= ~other.holds(points, wall.facing)
        met += [tree.ray_cast(point, -wall.facing, 1)[3] or 1 for point in points[seen]]
    # The rest are casings, skirting and the seams of a kit.
    assert len(met) > 100
    assert np.mean(np.isclose(met, 0.1, atol=0.02)) > 0.97


@pytest.mark.parametrize("seed", [8, 10])
def test_easy_levels_come_out_right(seed, tmp_path):
    trial = try_level(generate(seed), tmp_path / "level.glb")
    assert (trial.verdict, trial.faults) == (RIGHT, [])


def test_the_door_of_a_small_house_leads_no_panel_out_into_its_grounds(tmp_path):
    assert try_level(generate(223), tmp_path / "level.glb").faults == []
