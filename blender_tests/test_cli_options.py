"""Flags as people type them."""

import argparse
from pathlib import Path

import pytest

from gaze_core.brief.brief import Brief
from gaze_placement_addon.cli import options


@pytest.mark.parametrize(
    "text", ["-1.5,2,0", "(-1.5, 2, 0)", "-1,5;2;0", "-1,5 2 0", "[-1.5,2.0,0]", "-1.5,2, 0"]
)
def test_a_point_is_read_however_it_is_spelt(text):
    assert options.point(text) == (-1.5, 2, 0)


def test_flags_override_the_brief_and_paths_become_absolute(tmp_path):
    (tmp_path / "brief.toml").write_text("seed = 5\n[[groups]]\ncount = 3\ntarget = 20\n")
    parser = argparse.ArgumentParser()
    options.add_brief_flags(parser)
    words = [
        "--brief",
        str(tmp_path / "brief.toml"),
        "--count",
        "7",
        "--size",
        "1x2",
        "--size",
        "0,5x1",
        "--images",
        "art",
    ]
    brief = options.overrides_from(parser.parse_args(words)).over(Brief())
    (group,) = brief.groups
    assert (brief.seed, group.count, group.target, group.sizes) == (5, 7, 20, ((1, 2), (0.5, 1)))
    assert Path(group.images) == Path.cwd() / "art"
