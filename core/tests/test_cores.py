"""Work that is shared among cores gives what one core gives."""

import threading

import numpy as np
import pytest

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.attention import features
from gaze_core.cores import cores, in_parallel, parallel_work
from gaze_core.level import graphs
from gaze_core.level.blockout import Blockout
from gaze_core.level.floor import footing, sections
from gaze_core.level.walls import walls
from gaze_core.report.plans.plan import Plans


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setenv("GAZE_THREADS", "4")


def test_parts_run_together_share_the_cores_and_leave_no_thread():
    both, before = threading.Barrier(2, timeout=60), threading.active_count()

    def part(name):
        both.wait()
        return name, cores()

    assert in_parallel(part, "ab") == [("a", 2), ("b", 2)]
    assert (cores(), threading.active_count()) == (4, before)


def test_a_fault_in_one_part_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_parallel(lambda number: 1 / number, [2, 1, 0, 3])


def test_work_reports_its_progress_in_order_and_stops_between_slices():
    seen, done = [], []
    assert finish(parallel_work(abs, range(-20, 0), "Stage", (0.5, 1)), seen.append) == [
        *range(20, 0, -1)
    ]
    assert [each.fraction for each in seen] == pytest.approx([0.5, 0.7, 0.9])
    work = parallel_work(done.append, range(20), "Stage")
    next(work), next(work), work.close()
    assert sorted(done) == [*range(8)]


def test_a_placement_and_its_plans_are_the_same_on_any_number_of_cores(monkeypatch):
    for module, name, small in (
        (graphs, "BATCH", 500),
        (sections, "BATCH", 500),
        (footing, "BATCH", 500),
        (walls, "BATCH_COLUMNS", 100),
        (features, "BATCH_SPOTS", 20),
    ):
        monkeypatch.setattr(module, name, small)
    blockout = Blockout()
    blockout.room((0, 0), (16, 8), height=7)
    top = blockout.stairs((1.5, 0.1, 0), 3.5)
    blockout.box((top - 0.1, 0, 3.3), (16, 8, 3.5))
    blockout.wall((12, 0), (12, 8), doorway=(3, 4.5))
    level = blockout.level()

    def placed():
        result = finish(Pipeline().place(level, Brief(groups=(Group(count=8),))))
        return result, [plan.png for plan in Plans(result)]

    shared, plans = placed()
    monkeypatch.setenv("GAZE_THREADS", "1")
    alone, plans_alone = placed()
    assert len(plans) == 2 and plans == plans_alone
    assert shared.panels == alone.panels
    assert np.array_equal(shared.candidates.alone, alone.candidates.alone)
