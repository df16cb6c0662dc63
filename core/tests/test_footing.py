"""Floor that is found by cutting triangles is the floor that rays find."""

import numpy as np
import pytest
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from gaze_core.arrays import UP
from gaze_core.brief.level import LevelSettings
from gaze_core.level.blockout import Blockout
from gaze_core.level.floor import sections
from gaze_core.level.floor.columns import FLUSH_M, Grid, neighbours, standing_cells
from gaze_core.level.floor.footing import find_footing
from gaze_core.level.floor.frame import Frame
from gaze_core.level.floor.ground import CELL_M, Ground
from gaze_core.level.graphs import components
from gaze_core.level.level import Level
from gaze_core.level.rays import Rays
from gaze_core.progress import finish

SIDE, SETTINGS = 10, LevelSettings()


def clutter(random: np.random.Generator) -> Level:
    """Two cracked storeys with boxes of all sizes, a ramp, and steep sheets that lean every way."""
    blockout = Blockout()
    for z in (0, 3.1):
        blockout.box((-7, -7, z - 0.2), (0.1, 5, z))
        blockout.box((0.4, -7, z - 0.2), (900, 7, z))
    for low in random.uniform((-6, -6, -0.5), (6, 6, 5), (60, 3)):
        blockout.box(low, low + random.uniform(0.02, 1.2, 3))
    blockout.add(np.array([[(-6, 0, 0), (-6, 3, 0), (2, 1, 3.1)]], float))
    sheets = random.uniform((-6, -6, 0), (6, 6, 5), (60, 1, 3)) + random.normal(0, 0.7, (60, 3, 3))
    normal = np.cross(sheets[:, 1] - sheets[:, 0], sheets[:, 2] - sheets[:, 0])
    blockout.add(sheets[np.abs(normal[:, 2]) < 0.6 * np.linalg.norm(normal, axis=1)])
    return blockout.level()


@pytest.mark.parametrize("seed", range(4))
def test_cuts_find_the_cells_and_the_steps_that_rays_find(seed, monkeypatch):
    monkeypatch.setattr(sections, "BATCH", 3000)
    random = np.random.default_rng(seed)
    level = clutter(random)
    solid = Rays.solid_and_sight(level)[0]
    grid = Grid.over(level, Frame(seed * 0.4, np.array([0.03, 0.02, 0])), CELL_M)
    blocks = np.argwhere(random.random((8, 8)) < 0.8) - 4
    blocks = np.vstack([blocks[blocks[:, 0] != 2], [(300, 0), (0, -300)]])
    found = finish(find_footing(level, blocks, SIDE, grid, solid, SETTINGS))

    cells = finish(standing_cells(blocks, SIDE, grid, solid, SETTINGS.head_room))
    points, rises = cells.points, (SETTINGS.step_height, SETTINGS.step_height, FLUSH_M)
    pairs = np.vstack([neighbours(points[:, 2], cells.column, axis, rises) for axis in (0, 1)])
    here, there = points[pairs.T]
    here[:, 2] = there[:, 2] = np.maximum(here[:, 2], there[:, 2])
    body = np.array([SETTINGS.step_height + 0.05, 0.95, SETTINGS.head_room - 0.2])
    clear = ~solid.blocked(here + body[:, None, None] * UP, there - here).any(axis=0)
    assert (~clear).sum() > 30

    own = grid.points(found.column, found.z)
    mine, theirs = (np.lexsort(each.round(2).T) for each in (own, points))
    assert own[mine] == pytest.approx(points[theirs], abs=1e-3)
    assert found.head_room[mine] == pytest.approx(cells.head_room[theirs], abs=0.011)
    steps = mine.argsort()[found.steps], theirs.argsort()[pairs[clear]]
    assert sorted(steps[0].tolist()) == sorted(steps[1].tolist())


def test_the_nearest_cells_are_those_of_a_tree_of_all():
    random = np.random.default_rng(0)
    points, asked = random.uniform(-9, 9, (3000, 3)), random.uniform(-10, 10, (200, 3))
    ground = Ground(points, *np.zeros((3, 0)), Frame(0.0, np.zeros(3)), CELL_M)
    (distance, cell), (true, nearest) = ground.nearest(asked, 3), ground.tree.query(asked, 3)
    assert (cell == nearest)[true < 1].all()
    assert np.isinf(distance[true > 1.1]).all()


@pytest.mark.parametrize("count", [1, 7, 300])
def test_pieces_of_a_graph_are_numbered_by_their_first_nodes(count, monkeypatch):
    monkeypatch.setattr("gaze_core.level.graphs.BATCH", 50)
    random = np.random.default_rng(count)
    here = np.sort(random.integers(count, size=count))
    there = (here + random.choice([-1, 0, 1, 1, 5], count)) % count
    links = coo_matrix((np.ones(count), (here, there)), shape=(count, count))
    expected = connected_components(links, directed=False)[1]
    assert components(count, np.column_stack([here, there])).tolist() == expected.tolist()
