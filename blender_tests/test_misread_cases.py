"""Small outside scenes that are easy to misread, each with a known right result."""

import json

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


def test_one_sided_partition_takes_no_panel_on_its_back(place):
    for panel in place("one_sided", 16):
        assert not (abs(panel["center"][1] - 5) < 0.15 and panel["normal"][1] < -0.5)
