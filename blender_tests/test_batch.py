import json
import os
import shutil
import signal
from dataclasses import replace
from pathlib import Path

import bpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from studio import (
    QUICK,
    Trap,
    command,
    has_ended,
    needs_module,
    reports,
    save_room,
    started,
    summary,
    until,
)

from gaze_placement_addon.batch import stamp
from gaze_placement_addon.batch.jobs import Job, Result
from gaze_placement_addon.batch.levels import find_levels, folder_names
from gaze_placement_addon.batch.summary import write_summary


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def save_linking_level(path, library):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(library), link=True) as (_, linked):
        linked.objects = ["Room"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)


def test_a_bad_file_costs_only_itself_and_only_what_changed_is_redone(tmp_path):
    levels, out, brief = tmp_path / "levels", tmp_path / "out", tmp_path / "brief.toml"
    save_room(levels / "east" / "hall.gltf")
    library = save_room(tmp_path / "kit.blend")
    save_linking_level(levels / "hall.blend", library)
    (levels / "cut <b>.blend").write_bytes(library.read_bytes()[:2000])
    brief.write_text('[levels."hall.blend".group]\ntarget = 5000\n')
    words = ("batch", levels, "--out", out, "--brief", brief, "--jobs", 2, *QUICK)

    def states():
        return {name: (row["code"], row["skipped"]) for name, row in summary(out).items()}

    assert command(*words) == 2
    assert states() == {"cut_b_": (2, False), "east-hall": (0, False), "levels-hall": (3, False)}
    assert 'href="../summary.html"' in (out / "east-hall" / "report.html").read_text("utf-8")
    assert (
        not (out / "cut_b_").exists()
        and "cut &lt;b&gt;.blend" in (out / "summary.html").read_text()
    )
    assert command("place", levels / "east" / "hall.gltf", "--out", tmp_path / "alone", *QUICK) == 0
    assert reports(out)["east-hall"] == (tmp_path / "alone" / "report.json").read_bytes()

    os.utime(levels / "hall.blend")
    assert command(*words) == 2
    assert states() == {"cut_b_": (2, False), "east-hall": (0, True), "levels-hall": (3, True)}

    (levels / "cut <b>.blend").unlink()
    save_room(library, width=8)
    shutil.copy(save_room(tmp_path / "hall.gltf", width=7).with_suffix(".bin"), levels / "east")
    before = reports(out)
    assert command(*words) == 3
    assert states() == {"east-hall": (0, False), "levels-hall": (3, False)}
    assert all(report != before[name] for name, report in reports(out).items())


def test_a_level_past_its_time_limit_is_ended(tmp_path):
    level, out = save_room(tmp_path / "room.obj"), tmp_path / "out"
    assert command("batch", level, "--out", out, "--time-limit", 0.01) == 1
    assert "time limit" in summary(out)["room"]["message"] and not (out / "room").exists()


@needs_module
def test_a_crash_costs_one_level_and_a_killed_batch_resumes(tmp_path):
    psutil = pytest.importorskip("psutil")
    levels, out = tmp_path / "levels", tmp_path / "out"
    traps = [Trap(level) for level in [save_room(levels / f"{name}.obj") for name in "abc"][::2]]
    words = ("batch", levels, "--out", out, "--jobs", 1, *QUICK)
    with started("gaze_placement_addon.cli", *words) as batch:
        with traps[0].sprung():
            (child,) = psutil.Process(batch.pid).children()
            child.kill()
        with traps[1].sprung():
            (child,) = psutil.Process(batch.pid).children()
            batch.kill()
            until(lambda: has_ended(child))
    assert list(reports(out)) == ["b"]
    assert command(*words, "--jobs", 2) == 0
    assert {name: row["skipped"] for name, row in summary(out).items()} == {
        "a": False,
        "b": True,
        "c": False,
    }
    assert (
        len(reports(out)) == 3 and len(set(reports(out).values())) == 1
    )  # the three rooms are alike
    assert not list(out.rglob(".gaze-*"))


@needs_module
def test_ctrl_c_ends_the_levels_and_leaves_nothing_half_written(tmp_path):
    trap, out = Trap(save_room(tmp_path / "room.obj")), tmp_path / "out"
    with (
        started("gaze_placement_addon.cli", "batch", tmp_path, "--out", out) as batch,
        trap.sprung(),
    ):
        batch.send_signal(signal.SIGINT)
        assert batch.wait(120) == 130
    assert [path.name for path in out.iterdir()] == [".batch"]


@pytest.mark.parametrize(
    "change", ["none", "date", "source", "new file", "appears", "brief", "output", "record"]
)
def test_a_result_holds_until_something_that_it_was_made_from_changes(tmp_path, change):
    touch(tmp_path, "room.obj", "images/a.png", "out/room/report.json")
    job = Job("room", str(tmp_path / "room.obj"), str(tmp_path / "out"), "seed = 1", 60)
    stamp.record(
        job,
        Result(3, "Short."),
        [job.level, str(tmp_path / "images"), str(tmp_path / "room.mtl")],
        1e18,
    )
    {
        "date": lambda: os.utime(job.level, (1, 1)),
        "source": lambda: Path(job.level).write_text("room.OBJ"),
        "new file": lambda: touch(tmp_path, "images/b.png"),
        "appears": lambda: touch(tmp_path, "room.mtl"),
        "output": (job.folder / "report.json").unlink,
        "record": lambda: job.record(".json").write_text("[1"),
    }.get(change, lambda: None)()
    found = stamp.still_holds(replace(job, overrides="seed = 2") if change == "brief" else job)
    assert found == (Result(3, "Short.", skipped=True) if change in ("none", "date") else None)


def test_a_level_that_was_saved_during_its_run_is_not_skipped(tmp_path):
    touch(tmp_path, "room.obj")
    job = Job("room", str(tmp_path / "room.obj"), str(tmp_path / "out"), "", 60)
    stamp.record(job, Result(0), [job.level], started=Path(job.level).stat().st_mtime - 1)
    assert stamp.still_holds(job) is None


@pytest.mark.parametrize(
    ("codes", "worst"), [((0, 0), 0), ((0, 3), 3), ((3, 2, 0), 2), ((2, 3, 1), 1)]
)
def test_the_worst_code_wins(tmp_path, codes, worst):
    results = {
        Job(str(number), "", str(tmp_path), "", 1): Result(code)
        for number, code in enumerate(codes)
    }
    for job in results:
        job.folder.mkdir()
        (job.folder / "report.json").write_text('{"panels": [], "groups": [], "warnings": []}')
    assert write_summary(tmp_path, results) == worst


def test_every_level_without_a_result_counts_as_failed(tmp_path, capsys):
    crashed, unread, lost = (Job(name, "", str(tmp_path), "", 1) for name in "abc")
    write_summary(tmp_path, {crashed: Result(1), unread: Result(2), lost: Result(0)})
    assert "3 levels: 3 failed." in capsys.readouterr().out
    assert json.loads((tmp_path / "summary.json").read_text())["counts"]["failed"] == 3
    assert {row["status"] for row in summary(tmp_path).values()} == {"failed"}
    assert "<small>Failed</small><b>3</b>" in (tmp_path / "summary.html").read_text("utf-8")


def test_levels_are_found_once_and_results_are_not_levels(tmp_path):
    wanted = ["a [1].glb", "deep/B.FBX"]
    touch(
        tmp_path,
        *wanted,
        "notes.txt",
        "._a.glb",
        ".git/c.obj",
        "out/x.glb",
        "old/placed.blend",
        "old/report.json",
    )
    sources = [
        tmp_path,
        tmp_path / "a [1].glb",
        tmp_path / "**" / "*.FBX",
        tmp_path / "deep" / ".." / "deep",
    ]
    assert find_levels(list(map(str, sources)), tmp_path / "out") == [
        tmp_path / name for name in wanted
    ]


WORDS = st.sampled_from(
    ["a", "A", "a-a", "a b", "a_b", "..a", "con", "summary.json", "é", "e\u0301", "a-glb"]
)


@settings(derandomize=True, max_examples=80)
@given(
    st.sets(
        st.builds("/{}/{}/{}{}".format, WORDS, WORDS, WORDS, st.sampled_from([".glb", ".obj"])),
        max_size=8,
    )
)
def test_no_two_levels_share_a_folder(paths):
    names = [name.casefold() for name in folder_names([Path(path) for path in paths])]
    assert len({*names, "summary.json"}) == len(paths) + 1
    assert all(Path(name).name == name and not name.startswith(".") for name in names)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--jobs", "0"], "--jobs"),
        (["--time-limit", "nan"], "--time-limit"),
        (["nothing*"], "no level in nothing*"),
    ],
)
def test_a_slip_is_refused_before_anything_is_written(tmp_path, capsys, words, cause):
    touch(tmp_path, "room.obj")
    assert command("batch", tmp_path, *words, "--out", tmp_path / "out") == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "out").exists()
