from dataclasses import replace

import numpy as np
import pytest
from reported import placed, two_rooms

from gaze_core import Brief, HungPanel, Pipeline
from gaze_core.progress import finish
from gaze_core.report import document
from gaze_core.report.check import check
from gaze_core.report.write import report_of

GUARANTEE = {"goal": "guarantee", "target": 15}


def faults(blockout, outcome, **changes):
    outcome = replace(outcome, groups=tuple(replace(group, **changes) for group in outcome.groups))
    report = document.loads(document.dumps(report_of(outcome)), "report.json")
    now = finish(Pipeline().rescore(blockout.level(), outcome.brief, report.outcome))
    return {(finding.panel, finding.fault) for finding in check(report, now)}


def with_pillar(panel, away, side=0.4):
    blockout = two_rooms()
    x, y, _ = np.add(panel.center, np.multiply(panel.normal, away))
    blockout.box((x - side / 2, y - side / 2, 0), (x + side / 2, y + side / 2, 3.2))
    return blockout


@pytest.mark.parametrize("group", [{}, GUARANTEE])
def test_an_unchanged_level_has_no_fault(group):
    assert placed(**group).met
    assert faults(two_rooms(), placed(**group)) == set()


def test_works_scored_in_a_cut_off_room_are_no_fault_but_a_room_sealed_since_is():
    hung = [HungPanel(f"Work {x}", (x, 0.13, 1.5), (0, 1, 0), 0.8, 0.6) for x in (4, 9, 11, 13)]
    for doorway, blocked in (None, []), ((2.03, 3.21), hung[1:]):
        run = finish(Pipeline().score(two_rooms(doorway).level(), Brief(), hung))
        assert faults(two_rooms(doorway=None), run) == {(work.name, "blocked") for work in blocked}


@pytest.mark.parametrize("index", range(8))
def test_a_pillar_names_its_panel_alone(index):
    panel = placed().panels[index]
    away = (0.1, 0.3, 0.7, 1.2)[index % 4]  # from swallowing the face to where visitors stand
    assert faults(with_pillar(panel, away), placed()) == {(panel.id, "blocked")}


def test_a_casing_that_swallows_a_panel_blocks_it():
    panel = placed().panels[0]
    assert {name for name, _ in faults(with_pillar(panel, 0.0, side=1.0), placed())} == {panel.id}


def test_a_pillar_names_its_panel_alone_under_a_guarantee_too():
    panel = placed(**GUARANTEE).panels[0]
    assert {name for name, _ in faults(with_pillar(panel, 0.4, 0.7), placed(**GUARANTEE))} == {
        panel.id
    }


def test_removing_a_wall_names_the_panels_on_it():
    expected = {(panel.id, "off its wall") for panel in placed().panels if panel.center[1] > 5.8}
    assert expected and faults(two_rooms(north_wall=False), placed()) == expected


def test_walling_off_a_room_names_the_panels_in_it():
    expected = {(panel.id, "blocked") for panel in placed().panels if panel.center[0] > 8}
    assert expected and faults(two_rooms(doorway=None), placed()) == expected


@pytest.mark.parametrize(
    ("metric", "target"), [("gaze", 500.0), ("impressions", 500.0), ("reach", 1.0)]
)
def test_a_guarantee_that_is_not_kept_names_its_group(metric, target):
    expected = {(panel.id, "under its guarantee") for panel in placed().panels}
    assert faults(two_rooms(), placed(), goal="guarantee", metric=metric, target=target) == expected
