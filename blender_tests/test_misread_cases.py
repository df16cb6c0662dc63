"""Small outside scenes that are easy to misread, each with a known right result."""

import json

import numpy as np
import pytest

from gaze_placement_addon.cli import main


@pytest.fixture
def place(shared, tmp_path):
    """Place in a case, and give all the panels that were asked for."""

    def run(case, count, *flags):
        level = shared / "cases" / f"{case}.glb"
        words = ["place", level, "--out", tmp_path, "--previews", 0, "--count", count, *flags]
        assert main([str(word) for word in words]) == 0
        report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
        assert (len(report["panels"]), report["metres_per_unit"]) == (count, 1)
        return report["panels"]

    return run


def test_blocks_take_panels_on_their_outsides(place):
    for panel in place("blocks", 6, "--venue", "transit"):
        # Four blocks of 12 m stand 20 m apart.
        from_middle = np.abs((np.array(panel["center"][:2]) + 4) % 20 - 10)
        assert 6 < from_middle.max() < 6.15
        assert panel["center"][2] < 8


def test_porch_takes_fewer_panels_than_its_closed_room(place):
    centers = np.array([panel["center"] for panel in place("porch", 6)])
    assert ((centers > 0) & (centers < (7, 7, 3))).all(axis=1).sum() > 3


def test_storeys_that_are_alike_all_take_panels(place):
    panels = place("storeys", 12)
    assert {panel["center"][2] // 3.6 for panel in panels} == {0, 1, 2}
    assert all(0 < panel["center"][0] < 14 and 0 < panel["center"][1] < 8 for panel in panels)


def test_clear_partition_takes_no_panel(place):
    for panel in place("clear_partition", 16):
        assert abs(panel["normal"][0]) < 0.5 or abs(panel["center"][0] - 6) > 5


def test_painted_door_and_window_stay_uncovered(place):
    door, window = ((2.21, 0), (3.2, 2.09)), ((5.21, 0.95), (6.8, 2.14))  # x and z, at y = 0
    panels = place("painted_door", 12, "--size", "0.8x0.6")
    beside = [np.array(each["center"])[::2] for each in panels if each["center"][1] < 0.15]
    assert beside, "the bricks of that wall are bare"
    half = np.array([0.4, 0.3])
    for center in beside:
        for low, high in (door, window):
            assert ((center + half <= low) | (center - half >= high)).any()


def test_seams_do_not_split_a_wall(place):
    panels = place("seams", 4, "--venue", "transit", "--format", "6-sheet")
    assert {(panel["width"], panel["height"]) for panel in panels} == {(1.2, 1.8)}


def test_one_sided_partition_takes_no_panel_on_its_back(place):
    for panel in place("one_sided", 16):
        assert not (abs(panel["center"][1] - 5) < 0.15 and panel["normal"][1] < -0.5)
