"""A real scheduler and two workers, on the loopback interface alone."""

import json
import socket
from contextlib import ExitStack, suppress
from importlib.util import find_spec

import pytest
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

pytestmark = pytest.mark.skipif(not find_spec("distributed"), reason="needs the extra [cluster]")
psutil = pytest.importorskip("psutil")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def address_in(file):
    with suppress(OSError, ValueError):
        return json.loads(file.read_text())["address"]


def holder_of(level, workers):
    """The worker and its child that are running this level."""
    for worker in workers:
        for child in psutil.Process(worker.pid).children():
            with suppress(psutil.Error):
                if str(level) in child.environ().get("GAZE_BATCH_ORDER", ""):
                    return worker, child
    return None


@needs_module
def test_a_batch_outlives_a_killed_worker(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path / "dask"))
    levels, out, file = tmp_path / "levels", tmp_path / "out", tmp_path / "scheduler.json"
    first, _ = (save_room(levels / f"{name}.obj") for name in "ab")
    trap = Trap(first)
    with ExitStack() as stack:
        stack.enter_context(
            started(
                "distributed.cli.dask_scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file
            )
        )
        address = until(lambda: address_in(file))
        worker_words = (
            "distributed.cli.dask_worker",
            address,
            *LOOPBACK,
            "--no-nanny",
            "--nthreads",
            1,
        )
        workers = [stack.enter_context(started(*worker_words)) for _ in range(2)]
        words = ("batch", levels, "--out", out, *QUICK)
        batch = stack.enter_context(
            started("gaze_placement_addon.cli", *words, "--scheduler", address)
        )
        with trap.sprung():
            worker, child = holder_of(first, workers)
            worker.kill()
            until(lambda: has_ended(child))
        assert batch.wait(180) == 0
    assert command("place", first, "--out", tmp_path / "alone", *QUICK) == 0
    assert reports(out) == dict.fromkeys("ab", (tmp_path / "alone" / "report.json").read_bytes())
    assert not list(out.rglob(".gaze-*"))
    assert command(*words) == 0
    assert all(row["skipped"] for row in summary(out).values())


@needs_module
def test_a_scheduler_that_does_not_answer_is_bad_input(tmp_path, capfd, monkeypatch):
    # In a process of its own: Dask leaves a thread behind, and then the bpy module hangs at exit.
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "0.2s")
    words = (
        "gaze_placement_addon.cli",
        "batch",
        save_room(tmp_path / "a.obj"),
        "--out",
        tmp_path / "out",
    )
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with started(*words, "--scheduler", f"tcp://127.0.0.1:{silent.getsockname()[1]}") as batch:
            assert batch.wait(120) == 2
    assert "No Dask scheduler answers" in capfd.readouterr().err and not (tmp_path / "out").exists()
