"""No panel hangs on the side of a face that an engine does not draw."""

from dataclasses import replace

import numpy as np
import pytest

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.appearance import Appearance, Coat, Paint
from gaze_core.level.blockout import Blockout

EAST = [(5, 1.5, 0), (5, 5.5, 0), (5, 5.5, 3), (5, 1.5, 3)]  # a partition that faces +X


def hall(*partitions):
    blockout = Blockout()
    blockout.room((0, 0), (10, 7), height=3)
    for corners in partitions:
        blockout.quad(corners)
    return blockout


def culling(blockout, turn=0.6):
    """Its level, turned about Z, with one material that culls backs."""
    level = blockout.level()
    coat = Coat((Paint(one_sided=True),), np.zeros(len(level.triangles), int), np.zeros(1, bool))
    vertices = level.vertices.copy()
    plan = (vertices[:, 0] + 1j * vertices[:, 1]) * np.exp(1j * turn)
    vertices[:, 0], vertices[:, 1] = plan.real, plan.imag
    return replace(level, vertices=vertices, appearance=Appearance((coat,)))


def placed(level):
    few = VisitorSettings(simulated=10)
    brief = Brief(groups=(Group(count=4),), visitors=few)
    return finish(Pipeline().place(level, brief))


def sides_offered(result, turn=0.6):
    """Of the partition: 1 for its east side, and -1 for its west."""
    sites = result.candidates.sites
    x = ((sites.center[:, 0] + 1j * sites.center[:, 1]) * np.exp(-1j * turn)).real
    normal = ((sites.normal[:, 0] + 1j * sites.normal[:, 1]) * np.exp(-1j * turn)).real
    return set(normal[(np.abs(x - 5) < 0.1) & (np.abs(normal) > 0.9)].round().tolist())


@pytest.mark.parametrize(
    ("partitions", "sides"),
    [
        ([EAST], {1}),
        ([EAST[::-1]], {-1}),
        ([EAST, EAST[::-1]], {-1, 1}),
        ([EAST, np.roll(EAST[::-1], 1, axis=0)], {-1, 1}),  # cut along the other diagonal
        ([EAST, EAST], {1}),
    ],
)
def test_a_partition_takes_panels_only_where_it_is_drawn(partitions, sides):
    result = placed(culling(hall(*partitions)))
    assert sides_offered(result) == sides
    assert not any("face away" in warning for warning in result.warnings)


def test_a_level_that_is_inside_out_is_hung_with_a_doubt():
    level = culling(hall())
    result = placed(replace(level, triangles=level.triangles[:, ::-1]))
    assert len(result.panels) == 4
    assert any("inside out" in warning for warning in result.warnings)


def test_flipped_walls_take_no_panel_and_are_named_in_a_doubt():
    level = culling(hall(), turn=0)
    corners = level.vertices[level.triangles]
    north_or_west = (corners[..., 1].min(axis=1) > 6.8) | (corners[..., 0].max(axis=1) < 0.2)
    flipped = np.where(north_or_west[:, None], level.triangles[:, ::-1], level.triangles)
    result = placed(replace(level, triangles=flipped))
    assert set(map(tuple, result.candidates.sites.normal.round())) == {(0, 1, 0), (-1, 0, 0)}
    assert any("they take no panel" in warning for warning in result.warnings)
