"""The command as a process: its reader may leave, and it may be killed."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from props import room, save

from gaze_placement_addon.cli import COMMANDS

QUICK = ["--count", "2", "--previews", "0"]


@pytest.fixture
def level(scene, tmp_path):
    room()
    return save(tmp_path / "level.blend")


@contextmanager
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        yield pipe


def into_closed(stream, *words):
    """The exit code, and what the other stream says."""
    with closed_pipe() as pipe:
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: pipe}
        done = subprocess.run(words, **streams, timeout=300)
    return done.returncode, done.stdout or done.stderr or b""


@pytest.mark.parametrize("flags", [[], ["--verbose"]])
@pytest.mark.parametrize("name", ["place", "batch"])
def test_the_work_is_done_though_nobody_reads(command, level, tmp_path, name, flags):
    words = [name, level, "--out", tmp_path / "out", *QUICK, *flags]
    code, said = into_closed("stdout", *command, *words)
    assert code == 0 and b"Error" not in said, said
    assert len(list((tmp_path / "out").rglob("placed.blend"))) == 1


@pytest.mark.parametrize("name", COMMANDS)
def test_bad_input_keeps_its_exit_code_though_nobody_reads(command, name):
    assert into_closed("stderr", *command, name) == (2, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize("closing", [">&-", "2>&-", "<&- >&- 2>&-"])
def test_a_stream_may_be_closed_from_the_start(command, closing):
    words = ["sh", "-c", f'"$@" {closing}', "sh", *command, "--help"]
    done = subprocess.run(words, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_is_lost_to_a_full_disk_is_reported(command):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*command, "--help"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("Cannot print") and done.stderr.count("\n") == 1


def test_the_next_run_clears_all_that_a_killed_one_left(command, level, tmp_path):
    temporary, out = tmp_path / "temporary", tmp_path / "out"
    temporary.mkdir()
    environment = os.environ | {"TMPDIR": str(temporary), "TEMP": str(temporary)}
    words = [*command, "place", level, "--out", out]
    with subprocess.Popen(words, env=environment) as process:
        while not any("picture.exr" in files for _, _, files in os.walk(temporary)):
            assert process.poll() is None, "it should be killed while it renders"
            time.sleep(0.01)
        process.kill()
    assert list(out.glob(".gaze-*"))
    subprocess.run([*words, *QUICK], env=environment, check=True)
    assert not list(out.glob(".gaze-*")) and not list(temporary.iterdir())
