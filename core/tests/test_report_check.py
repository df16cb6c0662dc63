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


def of_another_model(outcome, factor):
    """As a model that gave `factor` times the gaze would have reported it."""
    panels = tuple(replace(panel, gaze_s=factor * panel.gaze_s) for panel in outcome.panels)
    groups = tuple(
        replace(group, **{key: factor * getattr(group, key) for key in ("target", "value", "sure")})
        for group in outcome.groups
    )
    return replace(outcome, panels=panels, groups=groups, model=replace(outcome.model, revision=1))


def test_another_models_figures_blame_no_panel_though_the_same_models_would():
    run = placed(**GUARANTEE)
    generous = of_another_model(run, 20)
    assert faults(two_rooms(), generous) == set()
    assert len(faults(two_rooms(), replace(generous, model=run.model))) == 2 * len(run.panels)


def test_across_models_what_changed_in_the_level_is_still_found():
    run = of_another_model(placed(**GUARANTEE), 20)
    first, beyond = run.panels[0], [panel for panel in run.panels if panel.center[0] > 8]
    assert faults(with_pillar(first, 0.3), run) == {(first.id, "blocked")}
    assert beyond and faults(two_rooms(doorway=None), run) == {(p.id, "blocked") for p in beyond}
    fell_short = {(panel.id, "under its guarantee") for panel in run.panels}
    assert faults(two_rooms(), run, target=1e4) == fell_short


def test_across_models_a_panel_behind_another_is_not_news():
    hung = [HungPanel(f"At {y}", (4, y, 1.5), (0, 1, 0), y * 5, y * 5) for y in (0.13, 0.3)]
    run = finish(Pipeline().score(two_rooms().level(), Brief(), hung))
    assert run.panels[0].gaze_s < 0.05
    seen = tuple(replace(panel, gaze_s=5.0, looked=0.5) for panel in run.panels)
    assert (
        faults(two_rooms(), replace(run, panels=seen, model=replace(run.model, revision=1)))
        == set()
    )
