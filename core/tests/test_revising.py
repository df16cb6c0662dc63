"""Change one thing, and the rest stays."""

import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from benchmarks import revising
from benchmarks.mazes import corridors, lines
from benchmarks.revising import VISITORS, enfilade, moved_panels, moved_works
from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.brief.brief import Box, Rules, Search
from gaze_core.brief.signs import SignSettings
from gaze_core.brief.terms import with_terms
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.result import as_placed

QUICK = Search(steps=60)
SIZE = (1.0, 0.8)


@pytest.fixture(scope="module")
def place():
    pipeline, level = Pipeline(), enfilade(2)

    def placed(brief, hung=(), **more):
        return finish(pipeline.place(level, replace(brief, search=QUICK), hung, **more))

    return placed


@pytest.fixture(scope="module")
def show(place, tmp_path_factory):
    """Twenty works, which leave no wall of the two rooms a free place."""
    rows = revising.some_works(20, random.Random(1))
    return rows, place(revising.exhibition(rows, tmp_path_factory.mktemp("show") / "works.csv"))


@pytest.fixture(scope="module")
def twelve(place):
    return place(asking(count=12))


def asking(seed=0, rules=None, sizes=(SIZE,), **group):
    return Brief(
        seed, groups=(Group(sizes=sizes, **group),), visitors=VISITORS, rules=rules or Rules()
    )


def listing(path, *rows, header="inventory number,title,width,height,unit,series"):
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return Brief(groups=(Group(works=str(path)),), visitors=VISITORS)


def identities(outcome):
    return {(each.id, each.name, each.look, each.center) for each in outcome.panels}


def least_gap(panels):
    """Between two that hang side by side."""
    return min(
        np.linalg.norm(np.subtract(one.center, other.center)[:2]) - (one.width + other.width) / 2
        for one, other in combinations(panels, 2)
        if np.dot(one.normal, other.normal) > 0.99 and abs(one.center[2] - other.center[2]) < 0.4
    )


def test_each_of_a_run_of_random_edits_moves_at_most_three_other_works(place, show, tmp_path):
    whim, (rows, before) = random.Random(0), show
    for edit in whim.sample(revising.EDITS, len(revising.EDITS)):
        rows, about = edit(rows, whim)
        brief = revising.exhibition(rows, tmp_path / "works.csv")
        after = place(brief, as_placed(before))
        listed = [(title, width / 100, height / 100) for title, width, height in rows]
        assert [(p.title, round(p.width, 4), round(p.height, 4)) for p in after.panels] == listed
        assert len(moved_works(before, after) - about) <= 3 * (edit is not revising.dropped)
        assert least_gap(after.panels) > 0.249 and not after.warnings
        was = {each.title: (each.id, each.name, each.look) for each in before.panels}
        assert all(was.get(p.title) in (None, (p.id, p.name, p.look)) for p in after.panels)
        before = after
    assert place(brief, as_placed(after)).panels == after.panels


def test_two_works_of_a_size_trade_their_very_places(place, show, tmp_path):
    rows, before = show
    one, other = next(pair for pair in combinations(rows, 2) if pair[0][1:] == pair[1][1:])
    rows = [{one: other, other: one}.get(row, row) for row in rows]
    after = place(revising.exhibition(rows, tmp_path / "works.csv"), as_placed(before))
    assert [each.center for each in after.panels] == [each.center for each in before.panels]
    assert moved_works(before, after) == {one[0], other[0]}


def test_a_hang_whose_list_and_sizes_were_not_saved_is_revised(place, show, twelve, tmp_path):
    def unsaved(outcome):
        key = with_terms("0123456789abcdef", Brief())
        return [replace(each, brief_key=key) for each in as_placed(outcome)]

    rows, before = show
    after = place(revising.exhibition(rows[1:], tmp_path / "works.csv"), unsaved(before))
    assert identities(after) < identities(before)
    assert identities(twelve) < identities(place(asking(count=13), unsaved(twelve)))
    no_list = place(asking(sizes=(), count=20), unsaved(before))
    assert not any(each.title for each in no_list.panels)


def test_the_list_is_the_truth_also_for_pinned_works(place, tmp_path):
    path = tmp_path / "works.csv"
    rows = "1,Dawn,80,60,cm,", "2,Noon,80,60,cm,", "3,Dusk,80,60,cm,", ",Night,95,70,cm,"
    before = place(listing(path, *rows))
    pins = [replace(each, state="pinned") for each in as_placed(before)]
    after = place(listing(path, "1,Noon,80,60,cm,", "3,Dusk,90,65,cm,", ",Dark,95,70,cm,"), pins)
    dawn, noon, dusk, night = before.panels
    assert [(each.title, each.id, each.center, each.width) for each in after.panels] == [
        ("Noon", dawn.id, dawn.center, 0.8),
        ("Dusk", dusk.id, dusk.center, 0.9),
        ("Dark", night.id, night.center, 0.95),
    ]
    assert after.taken_down == (noon.id, dusk.id)
    assert "'Noon' is taken down" in after.warnings[0]


def test_on_full_walls_a_new_work_stays_down_unless_it_has_priority(place, tmp_path):
    def hung(*more, before=None):
        rows = [f"Work {n},500,220,cm," for n in range(6)]
        header = "title,width,height,unit,priority"
        brief = listing(tmp_path / "works.csv", *rows, *more, header=header)
        return place(brief, as_placed(before) if before else ())

    full = hung()
    assert identities(hung("New,500,220,cm,", before=full)) == identities(full)
    assert "New" in [each.title for each in hung("New,500,220,cm,1", before=full).panels]


def test_a_work_that_joins_a_series_hangs_beside_it(place, tmp_path):
    path, rows = tmp_path / "works.csv", [f"{n},Work {n},80,60,cm," for n in range(9)]
    rows[2:4] = [f"{row}Hours" for row in rows[2:4]]
    before = place(listing(path, *rows))
    rows[7] += "Hours"
    after = place(listing(path, *rows, "9,Work 9,80,60,cm,Hours"), as_placed(before))
    series = np.array([each.center for each in after.panels if each.series])
    assert np.linalg.norm(np.diff(series, axis=0), axis=1) == pytest.approx([1.05] * 3, abs=0.06)
    assert len(moved_works(before, after) - {"Work 7"}) <= 3 and not after.warnings


def test_another_count_moves_no_panel(place, twelve):
    more, fewer = (place(asking(count=count), as_placed(twelve)) for count in (13, 9))
    assert identities(fewer) < identities(twelve) < identities(more)
    assert [len(more.panels), len({each.look for each in more.panels})] == [13, 13]
    assert len(fewer.panels) == 9


def test_one_more_on_full_walls_shifts_a_few_and_keeps_the_gap(place):
    before = place(asking(count=24))
    after = place(asking(count=25), as_placed(before))
    assert len(after.panels) == 25 and 0 < moved_panels(before, after) <= 3
    assert least_gap(after.panels) > 0.499


def test_a_lower_guarantee_takes_panels_down_and_moves_none(place, twelve):
    brief = asking(goal="guarantee", target=twelve.groups[0].value / 5)
    after = place(brief, as_placed(twelve))
    assert after.met and len(after.panels) < 9 and identities(after) < identities(twelve)


def test_a_keep_out_moves_only_what_it_covers(place, twelve):
    center = np.array(twelve.panels[0].center)
    box = Box("Door", True, tuple(center - 0.1), tuple(center + 0.1))
    after = place(asking(count=12, rules=Rules(boxes=(box,))), as_placed(twelve))
    assert [each[0] for each in identities(twelve) - identities(after)] == [twelve.panels[0].id]


@pytest.mark.parametrize(
    ("change", "afresh"), [({"seed": 1}, False), ({"sizes": (SIZE, (0.5, 0.5))}, False), ({}, True)]
)
def test_other_terms_or_starting_afresh_give_a_first_hang(place, twelve, change, afresh):
    brief = asking(count=6, **change)
    after = place(brief, as_placed(twelve), afresh=afresh)
    assert [each.id for each in after.panels] == [each.id for each in place(brief).panels]


def test_panels_that_are_kept_on_poor_walls_are_named_with_what_is_lost(place, twelve):
    corner = Box("Corner", False, (12.0, -1.0, 0.0), (15.0, 2.5, 3.0))
    rules = Rules(boxes=(corner,))
    before = place(asking(count=2, zones=("Corner",), rules=rules))
    after = place(asking(count=2, rules=rules), as_placed(before))
    assert identities(after) == identities(before)
    assert "Starting afresh would give about" in after.warnings[0]


def test_signs_stay_when_more_or_fewer_are_asked_for():
    cells = lines([(0, 0), (0, 3)], [(-4, 0), (-4, 3), (4, 3)], [(4, 0), (4, 6)])
    cells |= lines([(4, 0), (6, 0)], [(4, 6), (6, 6)])
    level, pipeline = corridors(cells, (0, 0), {"Exit": (6, 6)}), Pipeline()

    def signs(count, hung=()):
        visitors, wanted = VisitorSettings(venue="transit", simulated=10), SignSettings(("Exit",))
        brief = Brief(visitors=visitors, signs=replace(wanted, count=count), search=QUICK)
        return finish(pipeline.signs(level, brief, hung))

    one = signs(1)
    more = signs(None, as_placed(one))
    assert identities(signs(1, as_placed(more))) < identities(more) > identities(one)
