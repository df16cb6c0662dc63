"""Two hangs side by side, and one hang beside the same panels evenly spaced."""

import json
import math
import re
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
from reported import brief_with, placed, two_rooms

from gaze_core import BadInput, HungPanel, Pipeline, finish
from gaze_core.attention.shipped import simulated_gaze
from gaze_core.brief.overrides import overlay
from gaze_core.comparison.compare import OTHER_LEVEL, OTHER_MODEL, OTHER_VISITORS, compare
from gaze_core.level.blockout import Blockout
from gaze_core.mounts.mounts import Mounts
from gaze_core.mounts.rectangles import sites_of
from gaze_core.outcome import Basis
from gaze_core.placement.evenly.lines import Lines
from gaze_core.placement.evenly.yardstick import Yardstick
from gaze_core.report import document
from gaze_core.report.change_page import comparison_page
from gaze_core.report.change_wording import one_line, over_even
from gaze_core.report.outline import outline_of
from gaze_core.report.write import report_of
from gaze_core.signage import DIRECT, SIGNS, Wayfinding

LEVEL, BRIEF, PIPELINE = two_rooms().level(), brief_with(), Pipeline()
SOUTH, NORTH = ([(x, y, 1.5) for x in (1.5, 4, 6.5, 9.5, 12.5)] for y in (0.13, 5.87))


def poster(center, name=None):
    return HungPanel(name or f"P{center}", center, (0, 1 if center[1] < 3 else -1, 0), 0.8, 0.6)


def scored(centers, brief=BRIEF, pipeline=PIPELINE, level=LEVEL, even=False):
    return finish(pipeline.score(level, brief, [poster(each) for each in centers], even))


def showing(*panels):
    """An outcome with panels at these x, of which nothing else is known but what is given."""
    blank = replace(placed().panels[0], name="")
    own = (
        replace(blank, **{"id": f"at {x}", "center": (x, 0.1, 1.5)} | more) for x, more in panels
    )
    return replace(placed(), panels=tuple(own))


def changes(before, after):
    return [
        (each.change, each.before and each.before.center[0], each.after and each.after.center[0])
        for each in compare(before, after).panels
    ]


def evenly(result, brief):
    forecaster, furnishing = result.forecaster, brief.visitors.usual.furnishing
    kinds = {panel.mount for panel in result.panels}
    seen = result.survey, forecaster.trajectories
    mounts = finish(Mounts.of(*seen, brief.walls, furnishing, kinds))
    return finish(Yardstick(Lines(forecaster, mounts, None, "gaze")).hang(result, brief)).sites


def test_a_hang_and_its_own_report_differ_by_exactly_nothing():
    stored = document.loads(document.dumps(report_of(placed())), "report.json").outcome
    found = compare(stored, placed())
    assert found.paired
    assert not found.caveats
    assert one_line(found) == "nothing moved, 8 panels kept"
    for each in (*found.groups, *found.panels):
        assert (each.difference.value, each.difference.low, each.difference.high) == (0, 0, 0)
    assert stored.groups[0].over_even.low == pytest.approx(placed().groups[0].over_even.low, 1e-5)


def test_one_moved_panel_is_moved_and_the_row_that_it_passes_is_kept():
    before, after = (showing(*((x, {}) for x in xs)) for xs in ((1, 2, 3), (2.01, 3.01, 4)))
    assert changes(before, after) == [("kept", 2, 2.01), ("kept", 3, 3.01), ("moved", 1, 4)]


@pytest.mark.parametrize("seed", range(5))
def test_panels_with_nothing_in_common_pair_up_as_brute_force_would(seed):
    olds, news = np.split(np.random.default_rng(seed).permutation(40)[:9] * 1.5, [4])
    found = changes(showing(*((x, {}) for x in olds)), showing(*((x, {}) for x in news)))
    least = min(np.sqrt(abs(olds - some)).sum() for some in permutations(news, 4))
    assert sorted(change for change, *_ in found) == ["added"] + ["moved"] * 4
    assert sum(math.sqrt(abs(a - b)) for _, a, b in found if a is not None) == pytest.approx(least)


def test_a_work_is_known_by_its_number_then_its_title_and_never_by_its_place():
    def work(x, title, number=""):
        return x, {"title": title, "inventory_number": number}

    before = showing(work(1, "Dusk", "N1"), work(2, "Harbour"), work(3, "Study", "N3"))
    after = showing(work(2, "Evening", "n1"), work(1, "harbour", "N2"), work(3, "Study", "N4"))
    expected = [("moved", 1, 2), ("moved", 2, 1), ("added", None, 3), ("removed", 3, None)]
    assert changes(before, after) == expected
    assert "retitled" in compare(before, after).panels[0].edits


def test_a_panel_never_moves_to_another_group():
    groups = tuple(replace(placed().groups[0], name=name) for name in "AB")
    before, after = (
        replace(showing((x, {"group": name})), groups=groups) for x, name in ((1, "A"), (2, "B"))
    )
    assert changes(before, after) == [("added", None, 2), ("removed", 1, None)]


def test_the_range_of_a_difference_is_narrow_and_holds_the_full_simulation():
    def looked_at(centers):
        result = scored(centers)
        sites = sites_of(result.survey, [poster(each) for each in centers])
        gaze = simulated_gaze(result.forecaster, sites, np.random.default_rng(0), 600)[0]
        return result, gaze.sum()

    before, early = looked_at(SOUTH + NORTH[:3])
    total = before.groups[0].high - before.groups[0].low
    edits = SOUTH + NORTH[:2], SOUTH + NORTH[:4], SOUTH[1:] + NORTH[:4], SOUTH[:3] + NORTH
    for after, late in map(looked_at, edits):
        found, back = (
            compare(*pair).groups[0].difference for pair in permutations([before, after])
        )
        assert found.low < late - early < found.high
        assert found.high - found.low < 0.45 * total
        assert (back.low, back.high) == pytest.approx((-found.high, -found.low))


def test_the_range_grows_with_the_move():
    widths = [
        np.ptp(
            [
                (found := compare(showing((1, {})), showing((x, {}))).panels[0].difference).low,
                found.high,
            ]
        )
        for x in (1, 1.1, 2, 10)
    ]
    assert widths[0] == 0
    assert (np.diff(widths) > 0).all()


def test_an_error_that_the_level_shares_is_a_share_of_the_difference():
    def with_gaze(x, gaze_s):
        shown = showing((x, {"gaze_s": gaze_s, "gaze_high_s": 2 * gaze_s}))
        group = replace(shown.groups[0], value=gaze_s)
        return replace(shown, groups=(group,), basis=Basis(model_spread=2, shared_spread=2))

    found = compare(with_gaze(1, 10.0), with_gaze(9, 13.0)).groups[0].difference
    assert (found.low, found.high) == pytest.approx((3 / 2, 3 * 2), rel=1e-3)


def test_one_more_panel_gains_what_its_own_range_says_and_one_less_loses_that():
    def with_panels(*xs):
        shown = showing(*((x, {"gaze_s": 10.0, "gaze_high_s": 30.0}) for x in xs))
        group = replace(shown.groups[0], value=10.0 * len(xs))
        return replace(shown, groups=(group,), basis=Basis(model_spread=3, shared_spread=1.5))

    pairs = permutations([with_panels(1, 4), with_panels(1, 4, 9)])
    added, removed = (compare(*pair).groups[0].difference for pair in pairs)
    assert (added.low, added.high) == pytest.approx((10 / 3, 30), rel=1e-3)
    assert (removed.low, removed.high) == pytest.approx((-30, -10 / 3), rel=1e-3)


def test_other_visitors_models_and_levels_are_named_and_widen_the_range():
    before, moved_door = scored(SOUTH), two_rooms(doorway=(3.03, 4.21)).level()
    busy = overlay(BRIEF, {"visitors": {"attention": "busy"}})
    others = {
        OTHER_VISITORS: scored(SOUTH, busy, Pipeline()),
        OTHER_LEVEL: scored(SOUTH, BRIEF, Pipeline(), moved_door),
        OTHER_MODEL: replace(before, model=replace(before.model, revision=1)),
    }
    for caveat, after in others.items():
        found = compare(before, after)
        assert caveat in found.caveats
        assert not found.paired
        width = found.groups[0].difference.high - found.groups[0].difference.low
        assert width > before.groups[0].high - before.groups[0].low
    assert not compare(before, scored(SOUTH, replace(BRIEF, seed=7))).caveats


def test_the_signs_share_is_compared_end_for_end():
    def signed(direct, ends):
        group = replace(placed().groups[0], name=SIGNS, metric=DIRECT, value=direct)
        return replace(
            placed(), panels=(), groups=(group,), wayfinding=Wayfinding(direct, 0.2, ends)
        )

    found = compare(signed(0.6, (0.4, 0.8)), signed(0.8, (0.7, 0.9)))
    assert one_line(found).endswith("+20.0 points (likely +10.0 to +30.0 points)")


def test_even_spacing_goes_round_a_room_in_equal_steps_and_scores_as_it_is_said_to():
    room = Blockout()
    for z in (-0.2, 3.2):
        room.box((0, 0, z), (30, 4, z + 0.2))
    corners = [(0, 0), (30, 0), (30, 4), (0, 4)]
    for ends in zip(corners, corners[1:] + corners[:1], strict=True):
        room.wall(*ends)
    level, pipeline = room.level(), Pipeline()
    bunch = scored([(x, 0.13, 1.5) for x in range(1, 9)], BRIEF, pipeline, level, even=True)
    sites = evenly(bunch, BRIEF)
    for side in sites.center[:, 1] < 0.5, sites.center[:, 1] > 3.5:
        assert np.diff(np.sort(sites.center[side, 0])) == pytest.approx([8] * 3, abs=0.6)

    hung = [poster(tuple(center)) for center in sites.center.tolist()]
    hung = [replace(each, normal=tuple(n)) for each, n in zip(hung, sites.normal, strict=True)]
    even = finish(pipeline.score(level, BRIEF, hung)).groups[0]
    assert bunch.groups[0].over_even.before == pytest.approx(even.value)
    assert bunch.groups[0].over_even.value < 0
    assert re.search(r"\), -\d", over_even(bunch.groups[0]))
    assert (even.over_even.low, even.over_even.high) == (0, 0)


def test_evenly_spaced_panels_keep_their_sizes_and_the_rules():
    brief = overlay(BRIEF, {"rules": {"min_gap": 1.0}})
    sizes = np.random.default_rng(0).uniform(0.4, 1.6, (10, 2)).round(2)
    hung = [
        replace(poster(center), width=width, height=height)
        for center, (width, height) in zip(SOUTH + NORTH, sizes.tolist(), strict=True)
    ]
    sites = evenly(finish(PIPELINE.score(LEVEL, brief, hung, False)), brief)
    assert sorted(sites.size.tolist()) == sorted(sizes.tolist())
    corners = sites.points(*np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]]) * 0.49)
    assert placed().survey.solid.blocked(corners, -0.1 * sites.normal[:, None]).all()
    for pair in map(list, combinations(range(10), 2)):
        if np.dot(*sites.normal[pair]) > 0.9:
            assert math.dist(*sites.center[pair]) - sites.size[pair, 0].sum() / 2 > 0.99


def test_placing_and_scoring_find_the_same_gain_over_even_spacing():
    hung = [HungPanel(p.id, p.center, p.normal, p.width, p.height) for p in placed().panels]
    again = finish(PIPELINE.score(LEVEL, BRIEF, hung)).groups[0].over_even
    assert again.value == pytest.approx(placed().groups[0].over_even.value, abs=1e-3)


def test_the_outline_has_the_rooms_area_and_a_broken_one_is_refused():
    outline = outline_of(placed())
    (ring,) = outline.floors[0]
    x, y = np.reshape(ring, (-1, 2)).T / 10
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(13.6 * 5.8, rel=0.08)
    stored = json.loads(document.dumps(replace(report_of(placed()), outline=outline)))
    stored["outline"]["floors"][0][0].pop()
    with pytest.raises(BadInput, match="outline"):
        document.loads(json.dumps(stored), "report.json")


@pytest.mark.parametrize("outlined", [True, False])
def test_the_page_has_an_arrow_from_the_old_place_to_the_new_and_text_stays_text(outlined):
    work = {"title": "<b>Dusk", "normal": (0, 1, 0)}
    before, after = showing((2, work), (5, {})), showing((11, work), (5, {}))
    page = comparison_page(before, after, ("<i>", "b"), outline_of(placed()) if outlined else None)

    def xs(kind):
        (path,) = re.findall(rf'class="{kind}" d="([^"]*)"', page.split("moves kinds")[0])
        return np.array(re.findall(r"-?[\d.]+", path), float)[::2]

    assert xs("arrows")[0] == pytest.approx(xs("mark left").mean(), abs=1)
    assert xs("heads")[0] == pytest.approx(xs("mark moved").mean(), abs=1)
    assert xs("mark left").mean() < xs("mark kept").mean() < xs("mark moved").mean()
    assert "Moved 9.0 m" in page
    assert "<b>Dusk" not in page
    assert "<i>" not in page


@pytest.mark.parametrize(("more_s", "coloured"), [(0.002, False), (0.2, True)])
def test_a_gain_that_reads_as_nothing_is_not_coloured(more_s, coloured):
    hangs = (showing((2, {"gaze_s": s, "gaze_high_s": 2 * s})) for s in (1.0, 1.0 + more_s))
    assert ('<b class="good">' in comparison_page(*hangs, ("a", "b"), None)) == coloured
