"""No command or button overwrites a file that someone else wrote or changed."""

import json

import bpy
import pytest
from PIL import Image
from props import add, room, save
from sidebar_scene import ask_for, build_rooms, enabled
from studio import QUICK, command, needs_module, summary

from gaze_placement_addon.scene.files.levels import open_level


def kept(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.kept-*")}


@pytest.fixture
def level(scene, tmp_path):
    room()
    return save(tmp_path / "level.blend")


def add_a_bench(placed):
    open_level(placed)
    add("Bench")
    return save(placed).read_bytes()


def test_place_keeps_an_edited_level_and_a_strangers_report(level, tmp_path, capsys):
    out = tmp_path / "out"
    out.mkdir()
    (out / "report.html").write_bytes(b"annual")
    assert command("place", level, "--out", out, *QUICK) == 0
    assert command("place", level, "--out", out, *QUICK, "--count", 2) == 0
    assert kept(out) == {"report.kept-1.html": b"annual"}
    edited = add_a_bench(out / "placed.blend")
    assert command("place", level, "--out", out, *QUICK) == 0
    assert kept(out) == {"report.kept-1.html": b"annual", "placed.kept-1.blend": edited}
    said = capsys.readouterr().out
    assert (said.count("report.kept-1.html"), said.count("placed.kept-1.blend")) == (1, 1)


def test_scoring_into_the_same_folder_leaves_the_level_ours(level, tmp_path):
    out = tmp_path / "out"
    assert command("place", level, "--out", out, *QUICK) == 0
    assert command("score", out / "placed.blend", "--out", out, "--previews", 0) == 0
    assert (out / "placed.blend").exists()
    assert not (out / "cost.svg").exists()
    assert command("place", level, "--out", out, *QUICK, "--count", 1) == 0
    assert not kept(out)


@needs_module
def test_batch_keeps_them_too_and_says_so_once(level, tmp_path):
    out = tmp_path / "out"
    assert command("batch", level, "--out", out, *QUICK) == 0
    edited = add_a_bench(out / "level/placed.blend")
    (out / "summary.html").write_bytes(b"mine")
    assert command("batch", level, "--out", out, *QUICK, "--count", 2) == 0
    assert kept(out) == {"placed.kept-1.blend": edited, "summary.kept-1.html": b"mine"}
    assert "placed.kept-1.blend" in summary(out)["level"]["message"]
    (out / "level/placed.kept-1.blend").unlink()
    assert command("batch", level, "--out", out, *QUICK, "--count", 2) == 0
    assert (summary(out)["level"]["skipped"], summary(out)["level"]["message"]) == (True, "")


def test_a_released_folder_loses_only_its_own_pictures(released):
    out = released / "museum"
    before = {f"{name}.kept-1.{kind}": (out / f"{name}.{kind}").read_bytes() for name, kind in
              (("placed", "blend"), ("report", "json"))}  # fmt: skip
    for count in (3, 2):
        assert (
            command("place", released / "rooms.blend", "--out", out, *QUICK, "--count", count) == 0
        )
        assert kept(out) == before
    assert not list(out.glob("previews/*"))


def test_commands_that_write_one_file_keep_what_is_there(released):
    placed, out = released / "museum/placed.blend", released / "out"
    panels = json.loads((released / "museum/report.json").read_text())["panels"]
    rows = [f"{visitor},{row['id']},{row['gaze_s']}" for visitor in range(9) for row in panels]
    (released / "log.csv").write_text("\n".join(["visitor,panel,dwell_s", *rows]))
    Image.effect_noise((64, 64), 50).save(released / "view.png")
    commands = {
        "panels.csv": ["export", placed],
        "seen.png": ["foveate", released / "view.png"],
        "ours.npz": ["train", placed, "--log", released / "log.csv"],
    }
    for name, words in commands.items():
        assert command(*words, "--out", out / name) == 0
        edited = (out / name).read_bytes() + b"edited"
        (out / name).write_bytes(edited)
        assert command(*words, "--out", out / name) == 0
        assert kept(out)[name.replace(".", ".kept-1.")] == edited


def test_the_sidebars_buttons_keep_what_was_edited(tmp_path):
    build_rooms()
    with enabled():
        ask_for(2)
        buttons = bpy.ops.gaze_placement
        buttons.place()
        names = {
            "save_report": "html",
            "save_json": "json",
            "save_brief": "toml",
            "export_csv": "csv",
        }
        for button, suffix in names.items():
            path = tmp_path / f"ours.{suffix}"
            getattr(buttons, button)(filepath=str(path))
            edited = path.read_bytes() + b"edited"
            path.write_bytes(edited)
            for _ in range(2):
                getattr(buttons, button)(filepath=str(path))
            assert kept(tmp_path)[f"ours.kept-1.{suffix}"] == edited
    assert len(kept(tmp_path)) == len(names)
