"""Room to stand back, vistas, series, clusters, double hangs, labels and a broken order."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from placement_levels import as_hung, gaps_on_walls, place

from gaze_core import Group, Pipeline
from gaze_core.brief.brief import Box, Rules
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Place, Role

HEADER = "title,width,height,unit,order,priority,series,section\n"
AXIS = 2.2  # of the passage: the far wall is seen down it, well off that wall's middle
PASSAGE = Box("Passage", low=(6.3, 0, 0), high=(13.7, 6, 3))


@pytest.fixture(scope="module")
def gallery():
    """Two rooms of 6 x 6 m, and between them 8 m of passage that is 1.1 m wide."""
    blockout = Blockout()
    blockout.room((0, 0), (20, 6))
    for x in 6, 14:
        blockout.wall((x, 0), (x, 6), doorway=(AXIS - 0.55, AXIS + 0.55))
    for y in AXIS - 0.65, AXIS + 0.65:
        blockout.wall((6, y), (14, y))
    entrance = Place("Entrance", Role.ENTRANCE, (3.0, 5.0, 0.0), (3.0, 5.0, 0.0))
    pipeline, level = Pipeline(), blockout.level(places=(entrance,))
    return lambda group, **more: place(pipeline, level, group, **more)


@pytest.fixture
def listed(tmp_path):
    def group(lines, **settings):
        text = HEADER + "".join(f"W{n},{row}\n" for n, row in enumerate(lines))
        (tmp_path / "works.csv").write_text(text, encoding="utf-8")
        return Group(works=str(tmp_path / "works.csv"), **settings)

    return group


def in_passage(outcome):
    return [panel for panel in outcome.panels if 6.2 < panel.center[0] < 13.8]


def said(outcome, words):
    return [warning for warning in outcome.warnings if words in warning]


def bare_between(one, other):
    """Rightward along their wall."""
    assert one.wall == other.wall
    return other.wall_left - one.wall_left - (one.width + other.width) / 2


def test_paintings_go_into_a_passage_only_where_nothing_else_is_left(gallery):
    group = Group(count=20, sizes=((0.8, 0.6),))
    outcome = gallery(group)
    assert outcome.met and not in_passage(outcome) and not said(outcome, "stand back")
    outcome = gallery(replace(group, count=48))
    assert outcome.met and in_passage(outcome) and said(outcome, "cannot stand back")
    outcome = gallery(replace(group, count=2, zones=("Passage",)), rules=Rules(boxes=(PASSAGE,)))
    assert len(in_passage(outcome)) == 2 and said(outcome, "cannot stand back")


def test_works_are_stacked_before_they_are_left_out_and_never_go_into_a_passage(gallery, listed):
    rows = [f"100,70,cm,{n},{'1' * (n == 9)}," for n in range(36)]
    single = gallery(listed(rows, rows="one"))
    assert single.unhung and all("to stand back" in reason for _, reason in single.unhung)
    assert {panel.center[2] for panel in single.panels} == {1.5} and not in_passage(single)
    assert all(min(gaps[1:]) > 0.249 for gaps in gaps_on_walls(single.panels))

    double = gallery(listed(rows))
    heights = [round(panel.center[2], 3) for panel in double.panels]
    assert double.met and said(double, "one above another") and not in_passage(double)
    assert set(heights) == {1.1, 1.5, 1.9} and heights[9] == 1.5
    assert not said(double, "out of order")
    for one, other in combinations(double.panels, 2):
        if one.wall == other.wall and abs(one.center[2] - other.center[2]) < 0.79:
            assert abs(one.wall_left - other.wall_left) > 1.249


@pytest.mark.parametrize("ordered", [False, True])
def test_a_large_priority_work_takes_the_spot_that_is_seen_down_the_passage(
    gallery, listed, ordered
):
    def hung(priority):
        rows = [f"80,60,cm,{n if ordered else ''},," for n in range(12)]
        rows[6 if ordered else 1] = f"220,150,cm,{6 if ordered else ''},{priority},"
        outcome = gallery(listed(rows))
        assert outcome.met and not said(outcome, "order")
        return max(outcome.panels, key=lambda panel: panel.width), outcome.panels

    masterpiece, panels = hung("1")
    assert masterpiece.center[:2] == pytest.approx((19.87, AXIS), abs=0.05)
    assert hung("")[0].center[0] < 19
    beside = [each for each in panels if each.wall == masterpiece.wall and each != masterpiece]
    assert all(abs(each.center[1] - AXIS) > 1.1 + 0.4 + 0.8 for each in beside)


def test_a_series_and_small_works_hang_close_together(gallery, listed):
    rows = ["60,80,cm,,,Seasons", "30,24,cm,,,", "100,80,cm,,,"] * 3 + ["90,70,cm,,,"] * 3
    outcome = gallery(listed(rows, label_room=0.2))
    assert outcome.met and not said(outcome, "series")
    for first, second, third in outcome.panels[0:9:3], outcome.panels[1:9:3]:
        assert [bare_between(first, second), bare_between(second, third)] == pytest.approx(
            [0.2, 0.2], abs=1e-3
        )


def test_no_remedy_enlarges_a_work_or_parts_a_pair(gallery, listed):
    rows = ["60,80,cm,,,Pair"] * 2 + ["30,24,cm,,,"] * 3 + ["180,140,cm,,,"] * 6
    panels = gallery(listed(rows)).panels
    assert not any("enlarge" in reason for panel in panels for reason in panel.reasons)
    assert all(any("too small" in reason for reason in panel.reasons) for panel in panels[2:5])
    for one, other in panels[:2], panels[1::-1]:
        (reason,) = [reason for reason in one.reasons if other.id in reason]
        assert reason.endswith("seen together")


def test_a_series_that_no_wall_takes_is_parted_and_reported(gallery, listed):
    outcome = gallery(listed(["150,100,cm,,,Frieze"] * 5))
    assert len(outcome.panels) == 5 and said(outcome, "The series 'Frieze'")


def test_a_pin_that_breaks_the_order_is_reported(gallery, listed):
    group = listed([f"80,60,cm,{n},," for n in range(8)])
    hung = as_hung(first := gallery(group))
    assert not said(first, "order") and not said(gallery(group, hung=hung), "order")
    hung[1] = replace(hung[1], center=(14.13, 5.3, 1.5), normal=(1.0, 0, 0), state="pinned")
    (warning,) = said(gallery(group, hung=hung), "out of order")
    assert warning.startswith("'W1' hangs")


def test_a_work_among_other_sections_is_reported_though_the_list_has_no_order(gallery, listed):
    group = listed([f"80,60,cm,,,,{section}" for section in ["Early"] * 4 + ["Late"] * 4])
    hung = as_hung(first := gallery(group))
    assert not said(first, "sections")
    hung[1] = replace(hung[1], center=(14.13, 0.8, 1.5), normal=(1.0, 0, 0), state="pinned")
    (warning,) = said(gallery(group, hung=hung), "among other sections")
    assert warning.startswith("'W1' hangs")


def test_an_order_that_parts_a_series_is_reported(gallery, listed):
    rows = [f"80,60,cm,{n},,{'Pair' * (n in (0, 4))}" for n in range(6)]
    outcome = gallery(listed(rows))
    assert np.isclose(bare_between(outcome.panels[0], outcome.panels[4]), 0.25, atol=1e-3)
    assert said(outcome, "'W4' hangs out of order")
