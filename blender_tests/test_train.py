"""Training from the command line and from the sidebar, on a level whose panels were placed."""

import json

import bpy
import pytest
from sidebar_scene import ask_for, build_rooms, enabled, panels

from gaze_core.attention.model_file import load_model
from gaze_placement_addon.cli import main

VISITORS = 200


@pytest.fixture
def forecast(tmp_path):
    """Each placed panel's gaze, in a level saved as rooms.blend."""
    build_rooms()
    with enabled():
        ask_for(8)
        bpy.ops.gaze_placement.place()
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "rooms.blend"))
        yield {obj.name: obj["gaze_s"] for obj in panels()}


def write_halved_dwell(path, forecast):
    rows = [
        f"v{visitor},{name},{500 * gaze:.1f}"
        for visitor in range(VISITORS)
        for name, gaze in forecast.items()
    ]
    path.write_text("\n".join(["visitor,panel,dwell_ms", *rows]))


def run(*words):
    return main([str(word) for word in words])


def test_a_model_trained_by_the_command_is_used_by_score(forecast, tmp_path, capfd):
    level, log, model = (tmp_path / name for name in ("rooms.blend", "dwell.csv", "ours.npz"))
    write_halved_dwell(log, forecast)
    assert run("train", level, "--log", log, "--out", model) == 0
    assert "Area alone" in capfd.readouterr().out
    assert run("score", level, "--model", model, "--previews", 0, "--out", tmp_path / "out") == 0
    report = (tmp_path / "out" / "report.json").read_text()
    total = sum(panel["gaze_s"] for panel in json.loads(report)["panels"])
    assert total == pytest.approx(sum(forecast.values()) / 2, rel=0.08)
    assert f"Playtests of rooms ({VISITORS} visits, 8 panels)" in report


def test_a_unity_track_trains_and_wrong_axes_write_nothing(forecast, tmp_path, capfd):
    rows = []
    for obj in panels():
        normal = -obj.matrix_world.col[1].xyz
        eye = obj.matrix_world.translation + normal
        rows += 20 * [(-eye.x, eye.z, -eye.y, normal.x, 0, normal.y)]
    lines = [
        ",".join(f"{value:.4f}" for value in (tick / 10, *row)) for tick, row in enumerate(rows)
    ]
    (tmp_path / "head.csv").write_text(
        "\n".join(["time,pos_x,pos_y,pos_z,dir_x,dir_y,dir_z", *lines])
    )
    command = (
        "train",
        tmp_path / "rooms.blend",
        "--log",
        tmp_path / "head.csv",
        "--out",
        tmp_path / "new" / "ours.npz",
    )
    assert run(*command) == 2
    assert "100% with unity axes" in capfd.readouterr().err
    assert not (tmp_path / "new").exists()
    assert run(*command, "--axes", "unity") == 0
    assert "100% of head.csv lands on the floor" in capfd.readouterr().out


def test_the_sidebar_trains_and_a_second_press_does_not_learn_the_log_twice(forecast, tmp_path):
    scene = bpy.context.scene
    assert not bpy.ops.gaze_placement.train.poll()
    write_halved_dwell(tmp_path / "dwell.csv", forecast)
    scene.gaze_training.log = str(tmp_path / "dwell.csv")
    for name in ("first", "second"):
        assert bpy.ops.gaze_placement.train(filepath=str(tmp_path / name)) == {"FINISHED"}
    assert scene.gaze_placement.brief.visitors.model == str(tmp_path / "second.npz")
    assert load_model(tmp_path / "first.npz").offset == load_model(tmp_path / "second.npz").offset
    bpy.ops.gaze_placement.score()
    assert sum(obj["gaze_s"] for obj in panels()) == pytest.approx(
        sum(forecast.values()) / 2, rel=0.05
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a.blend b.blend --log a.csv --out ours.npz", "one --log for each level"),
        ("a.blend --log a.csv --out a.blend", "ends in .npz"),
        ("a.blend a.blend --log a.csv b.csv --out ours.npz", "given twice"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(words, message, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    assert run("train", *words.split()) == 2
    assert message in capfd.readouterr().err
    assert not list(tmp_path.iterdir())
