"""Lists that only just fit their walls, or do not."""

import random
from itertools import combinations

import numpy as np
import pytest

from benchmarks.revising import VISITORS, enfilade, exhibition
from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.brief.brief import Rules
from gaze_core.level.blockout import Blockout
from gaze_core.result import as_placed

# Two rooms have six long walls, each 6.6 m between its margins. A work takes its width and a label's.
WALLS, WALL_CM, LABEL_CM = 6, 660, 25


@pytest.fixture(scope="module")
def place():
    pipeline, level = Pipeline(), enfilade(2)
    return lambda brief, hung=(): finish(pipeline.place(level, brief, hung))


def listed(sizes, folder):
    return exhibition([(f"W{n}", *size) for n, size in enumerate(sizes)], folder / "works.csv")


def least_apart(panels):
    """From edge to edge, in metres, round corners too. Works on the two faces of a wall do not count."""

    def outline(panel):
        right = np.cross((0, 0, 1), panel.normal)
        return panel.center + np.linspace(-0.5, 0.5, 41)[:, None] * panel.width * right

    return min(
        np.linalg.norm(outline(one)[:, None] - outline(other), axis=2).min()
        for one, other in combinations(panels, 2)
        if np.dot(one.normal, other.normal) > -0.5
    )


@pytest.mark.parametrize("width, count", [(300, 12), (305, 13), (306, 7)])
def test_each_wall_takes_as_many_wide_works_as_its_length_allows(place, tmp_path, width, count):
    brief = listed([(width, 220)] * count, tmp_path)
    outcome = place(brief)
    assert len(outcome.panels) >= min(count, WALLS * (WALL_CM // (width + LABEL_CM)))
    assert len(outcome.panels) + len(outcome.unhung) == count
    assert least_apart(outcome.panels) > 0.249
    assert width > 305 or not outcome.warnings
    assert place(brief, as_placed(outcome)).panels == outcome.panels


def test_a_designers_wide_gap_holds_round_corners_on_full_walls(place, tmp_path):
    groups = listed([(280, 220)] * 12, tmp_path).groups
    outcome = place(Brief(groups=groups, visitors=VISITORS, rules=Rules(min_gap=0.6)))
    assert len(outcome.panels) >= WALLS and least_apart(outcome.panels) > 0.599


def test_works_change_walls_so_that_all_hang_and_the_broken_order_is_reported(place, tmp_path):
    """In their order, the wide ones take a wall each, and the narrow ones need two more."""
    outcome = place(listed([(370, 220)] * WALLS + [(235, 220)] * WALLS, tmp_path))
    assert outcome.met and least_apart(outcome.panels) > 0.249
    assert any("out of order" in warning for warning in outcome.warnings)


def test_a_first_hang_leaves_out_no_work_that_fits_as_an_addition(tmp_path):
    """Screens leave room to stand back from only parts of the walls, and not their middles."""
    blockout = Blockout()
    blockout.room((0, 0), (12, 7))
    blockout.wall((4.5, 2.0), (7.5, 2.0))
    blockout.wall((5, 5.2), (7, 5.2))
    pipeline, level, whim = Pipeline(), blockout.level(), random.Random(2)
    lines = [f"W{n},{whim.randint(60, 250)},{whim.randint(95, 150)},cm" for n in range(20)]

    def hung(rows, earlier=()):
        path = tmp_path / "works.csv"
        path.write_text("\n".join(["title,width,height,unit", *rows]), encoding="utf-8")
        brief = Brief(groups=(Group(works=str(path), rows="one"),), visitors=VISITORS)
        return finish(pipeline.place(level, brief, earlier))

    first = hung(lines)
    assert first.unhung and least_apart(first.panels) > 0.249
    assert len(hung([*lines, "Huge,2000,100,cm"], as_placed(first)).panels) == len(first.panels)
