"""What version 1.0 wrote opens whole."""

import csv
import json
from dataclasses import asdict

import bpy
import pytest
from sidebar_scene import enabled, panels

from gaze_core.brief import brief_toml
from gaze_core.report import document
from gaze_placement_addon.cli import main
from gaze_placement_addon.scene.files.levels import open_level

PLACEMENTS = ["museum", "transit", "exhibition"]


def run(*words):
    return main([str(word) for word in words])


def rows(report):
    return {row["id"]: row for row in json.loads(report.read_text(encoding="utf-8"))["panels"]}


def assert_is_the_sidebars_brief(brief, project):
    tea, coffee = brief.groups
    assert (brief.seed, brief.level.start, brief.level.open_doors) == (7, (2, 2.5, 0), False)
    assert (brief.visitors.venue, brief.visitors.eye_height) == ("transit", 1.7)
    assert (brief.visitors.simulated, brief.walls.centre_line) == (40, 1.45)
    assert (tea.name, tea.count, tea.sizes, tea.competitors) == (
        "Tea",
        2,
        ((0.8, 0.6),),
        ("Coffee",),
    )
    assert (project / "art").samefile(tea.images)
    assert (coffee.goal, coffee.metric, coffee.target) == ("guarantee", "impressions", 0.1)
    assert (coffee.formats, brief.tracks.axes, brief.output.previews) == (("4-sheet",), "unity", 0)
    assert [(box.name, box.keep_out, box.high) for box in brief.rules.boxes] == [
        ("Kiosk", True, (12.5, 1, 3))
    ]


def test_the_brief_opens(released):
    assert_is_the_sidebars_brief(brief_toml.load(released / "brief.toml"), released)


@pytest.mark.parametrize("name", [*(f"{name}/report.json" for name in PLACEMENTS), "sidebar.json"])
def test_a_report_opens_with_every_figure_and_its_panels_still_hang(released, name, capsys):
    written = rows(released / name)
    read = {panel.id: asdict(panel) for panel in document.load(released / name).outcome.panels}
    assert read.keys() == written.keys()
    for key, row in written.items():
        kept = row.keys() - {"mounting", "image"}
        assert json.loads(json.dumps({field: read[key][field] for field in kept})) == {
            f: row[f] for f in kept
        }
    run("check", released / "rooms.blend", released / name, "--json")
    found = json.loads(capsys.readouterr().out)
    assert found["panels"] == len(written)
    assert not {fault["fault"] for fault in found["faults"]} & {"blocked", "off its wall"}


def test_the_trained_model_still_forecasts_the_gaze_of_its_log(released):
    flags = "--out", released / "scored", "--previews", 0, "--model", released / "model.npz"
    assert run("score", released / "museum/placed.blend", *flags) == 0
    then, now = (
        sum(row["gaze_s"] for row in rows(released / name / "report.json").values())
        for name in ("museum", "scored")
    )
    assert now == pytest.approx(then / 2, rel=0.25)


@pytest.mark.parametrize("name", PLACEMENTS)
def test_a_placed_level_exports_the_panels_of_its_report(released, name):
    assert run("export", released / name, "--out", released / "panels.csv") == 0
    with (released / "panels.csv").open(encoding="utf-8-sig") as file:
        exported = {row["id"]: row for row in csv.DictReader(file)}
    written = rows(released / name / "report.json")
    assert exported.keys() == written.keys()
    for key, row in written.items():
        numbers = [float(exported[key][column]) for column in ("x", "y", "z", "gaze_s")]
        assert numbers == pytest.approx([*row["center"], row["gaze_s"]], abs=1e-3)
        assert exported[key]["title"] == row["title"]


def test_the_sidebars_settings_results_and_pin_open(released):
    written = rows(released / "sidebar.json")
    with enabled():
        open_level(released / "sidebar.blend")
        bpy.ops.gaze_placement.save_brief(filepath=str(released / "again.toml"))
        listed = {
            row.object.name: row.gaze_s for row in bpy.context.scene.gaze_placement.results.rows
        }
        pins = {obj.name: obj["gaze_state"] == "pinned" for obj in panels()}
    assert_is_the_sidebars_brief(brief_toml.load(released / "again.toml"), released)
    assert listed == pytest.approx({key: row["gaze_s"] for key, row in written.items()}, abs=1e-5)
    assert pins == {key: row["pinned"] for key, row in written.items()}
