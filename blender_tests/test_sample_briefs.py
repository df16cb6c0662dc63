from functools import cache
from pathlib import Path

import bpy
import pytest

import sample_scenes
from gaze_core import Pipeline, finish
from gaze_core.brief import brief_toml
from gaze_core.brief.level import LevelSettings
from gaze_placement_addon.scene.read import read_level
from sample_scenes.exhibition import write_exhibition

BRIEFS = sorted((Path(sample_scenes.__file__).parent / "briefs").glob("*.toml"))


@cache
def sample(name):
    sample_scenes.build(name)
    return Pipeline(), finish(read_level(bpy.context, LevelSettings()))


def placed(path):
    brief = brief_toml.load(path)
    pipeline, level = sample("station" if brief.visitors.venue == "transit" else "museum")
    return brief, finish(pipeline.place(level, brief))


@pytest.mark.parametrize("path", BRIEFS, ids=lambda path: path.stem)
def test_a_sample_brief_is_met(path):
    brief, outcome = placed(path)
    for group, result in zip(brief.groups, outcome.groups, strict=True):
        assert result.met, result.shortfall
        assert result.count == (group.prior_count or result.count)
        if group.aim == "target" and result.count >= 10:
            assert result.value == pytest.approx(group.target, rel=0.001)


def test_forty_works_hang_in_order_on_both_floors(tmp_path):
    write_exhibition(tmp_path)
    _, outcome = placed(tmp_path / "brief.toml")
    assert [panel.title for panel in outcome.panels] == [f"Study {n}" for n in range(1, 41)]
    storeys = [panel.storey for panel in outcome.panels]
    assert storeys == sorted(storeys) and 12 <= sum(storeys) <= 28
    assert min(panel.gaze_s for panel in outcome.panels) > 1
