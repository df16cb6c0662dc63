"""A priority work gets a vista, also when it hangs already, or a warning says that it did not."""

from dataclasses import replace

import pytest

from benchmarks.revising import SIDE_M, VISITORS, enfilade, moved_works
from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.result import as_placed

THROUGH_THE_DOOR = pytest.approx((2 * SIDE_M - 0.13, SIDE_M / 2), abs=0.05)


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    pipeline, level = Pipeline(), enfilade(2)
    path = tmp_path_factory.mktemp("list") / "works.csv"

    def placed(priority=(), hung=(), ordered=False, series=(), count=14):
        lines = (
            f"W{n},100,80,cm,{n if ordered else ''},{'1' * (n in priority)},{'S' * (n in series)}"
            for n in range(count)
        )
        header = "title,width,height,unit,order,priority,series"
        path.write_text("\n".join([header, *lines]), encoding="utf-8")
        brief = Brief(groups=(Group(works=str(path)),), visitors=VISITORS)
        return finish(pipeline.place(level, brief, hung))

    return placed


def missed(outcome):
    return [warning for warning in outcome.warnings if "no vista" in warning]


def test_a_hung_work_that_gets_priority_moves_to_the_vista_and_then_stays(place):
    before = place()
    after = place({0}, as_placed(before))
    assert after.met and not after.warnings and after.panels[0].center[:2] == THROUGH_THE_DOOR
    assert len(moved_works(before, after) - {"W0"}) <= 3
    assert [each.id for each in after.panels] == [each.id for each in before.panels]
    assert not moved_works(after, place({0}, as_placed(after), count=13))


def test_a_new_work_with_priority_takes_the_vista(place):
    before = place()
    after = place({14}, as_placed(before), count=15)
    assert after.met and after.panels[14].center[:2] == THROUGH_THE_DOOR
    assert len(moved_works(before, after)) <= 3


@pytest.mark.parametrize("work", [0, 3, 10, 13])
def test_priority_keeps_a_set_order_and_is_never_silently_ignored(place, work):
    before = place(ordered=True)
    after = place({work}, as_placed(before), ordered=True)
    assert after.met and after.warnings == tuple(missed(after))
    assert len(moved_works(before, after) - {f"W{work}"}) <= 3
    on_the_axis = after.panels[work].center[1] == pytest.approx(SIDE_M / 2, abs=0.05)
    assert on_the_axis != bool(missed(after))


def test_a_first_hang_names_the_priority_works_that_get_no_vista(place):
    assert not missed(place({7}, ordered=True))
    (warning,) = missed(place(range(14)))
    assert "have priority" in warning and "afresh" not in warning


def test_a_pin_and_a_panel_that_does_not_say_whether_it_had_priority_stay(place):
    before = place()
    first, *others = as_placed(before)
    pinned = place({0}, [replace(first, state="pinned"), *others])
    assert not moved_works(before, pinned) and not missed(pinned)
    unknown = place({0}, [replace(first, priority=None), *others])
    assert not moved_works(before, unknown) and "start afresh" in missed(unknown)[0]


def test_a_series_takes_a_vista_as_a_whole(place):
    outcome = place({4}, series={4, 5})
    one, other = outcome.panels[4:6]
    assert (one.center[0], (one.center[1] + other.center[1]) / 2) == THROUGH_THE_DOOR
    assert not missed(outcome)
