"""What a killed run leaves is cleared by the next, which spares everything else."""

import stat
import subprocess
import sys
from contextlib import contextmanager

import pytest

from gaze_core.files import staged_folder, write_atomically

WRITER = """
import pathlib, sys
from gaze_core.files import staged_folder
with staged_folder(pathlib.Path(sys.argv[1])) as stage:
    (stage / "slow.txt").write_text("whole")
    beside = [pathlib.Path(f"{stage}{suffix}") for suffix in (".blend", ".blend@")]
    for path in beside:
        path.write_text("as Blender saves")
    print("writing", flush=True)
    sys.stdin.read()
    for path in beside:
        path.unlink()
"""


@contextmanager
def writer(folder):
    words = [sys.executable, "-c", WRITER, folder]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"writing"
        yield process


def names(folder):
    return {path.name for path in folder.iterdir()}


def test_a_killed_run_is_cleared_and_a_live_one_finishes(tmp_path):
    with writer(tmp_path) as live:
        of_the_live = names(tmp_path)
        with writer(tmp_path) as doomed:
            doomed.kill()
        assert names(tmp_path) > of_the_live
        write_atomically(tmp_path / "quick.txt", "")
        assert names(tmp_path) == of_the_live | {"quick.txt"}
    assert live.returncode == 0
    assert names(tmp_path) == {"quick.txt", "slow.txt"}


def test_two_writers_in_one_process_spare_each_other(tmp_path):
    with staged_folder(tmp_path) as stage:
        (stage / "outer.txt").touch()
        write_atomically(tmp_path / "inner.txt", "")
    assert names(tmp_path) == {"outer.txt", "inner.txt"}


def test_a_users_own_files_of_like_names_stay(tmp_path):
    folders = {".gaze-notes", ".gaze-0123456789abcdef"}
    files = {".gaze-notes.lock", ".gaze-notes.blend", ".gaze-0123456789abcdef.blend"}
    for name in folders:
        (tmp_path / name).mkdir()
    for name in files:
        (tmp_path / name).write_text("mine")
    write_atomically(tmp_path / "new.txt", "")
    assert names(tmp_path) == folders | files | {"new.txt"}


def test_a_stage_has_the_permissions_of_any_new_folder(tmp_path):
    """On Windows, files would carry a private stage's permissions out with them."""
    (tmp_path / "plain").mkdir()
    with staged_folder(tmp_path) as stage:
        assert stage.stat().st_mode == (tmp_path / "plain").stat().st_mode


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_scratch_among_the_systems_temporary_files_is_private():
    from gaze_core.scratch import scratch_folder

    with scratch_folder() as folder:
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
