"""Run one job in a process of its own, within its time limit."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event

from gaze_core.cores import cores
from gaze_core.errors import BadInput
from gaze_core.scratch import clear_abandoned, scratch_folder

from ..exit_codes import BAD_INPUT, OUR_FAULT
from . import child, stamp
from .jobs import Job, Result

THREAD_VARIABLES = (
    "GAZE_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
)
POLL_S = 0.02
ORDER = "GAZE_BATCH_ORDER"  # paths reach the child as data, never as code or flags
# The child finds what the parent does: inside Blender, that includes the extension's wheels.
START = (
    f"import importlib, json, os, sys; order = json.loads(os.environ['{ORDER}']); "
    "sys.path += [path for path in order['path'] if path not in sys.path]; "
    "importlib.import_module(order['module']).main(*order['arguments'])"
)


def run_job(job: Job, at_once: int, stop: Event) -> Result:
    """Skip the job or run it, on its share of a machine that runs `at_once`.

    What goes wrong costs only this job.
    """
    try:
        return (None if job.force else stamp.still_holds(job)) or _run(
            job, max(cores() // at_once, 1), stop
        )
    except BadInput as error:
        return Result(BAD_INPUT, str(error))
    except OSError as error:
        return Result(
            BAD_INPUT,
            f"Cannot use {error.filename or job.folder} ({error.strerror}): check the folder.",
        )


def _run(job: Job, threads: int, stop: Event) -> Result:
    job.record(".json").unlink(missing_ok=True)
    started = time.time()
    with scratch_folder() as scratch:
        Path(scratch, child.OVERRIDES).write_text(job.overrides, encoding="utf-8")
        status = _wait_for_child(job, str(scratch), threads, stop)
        if status != 0 or not Path(scratch, child.RESULT).exists():
            _clear_stages(job.folder)
            return Result(OUR_FAULT, _why_not(job, status))
        said = json.loads(Path(scratch, child.RESULT).read_text(encoding="utf-8"))
    result = Result(said["code"], said["message"])
    if result.written:
        stamp.record(job, result, said["sources"], started)
    # The notes are not recorded: they would not be true of a run that is skipped.
    return Result(result.code, " ".join([result.message, *said.get("notes", ())]).strip())


def _wait_for_child(job: Job, scratch: str, threads: int, stop: Event) -> int | None:
    """Its exit status, or None if it had to be ended."""
    order = {
        "path": sys.path,
        "module": child.__name__,
        "arguments": [job.level, str(job.folder), scratch],
    }
    environment = os.environ | dict.fromkeys(THREAD_VARIABLES, str(threads))
    environment |= {ORDER: json.dumps(order), **dict.fromkeys(("TMPDIR", "TEMP"), scratch)}
    deadline = time.monotonic() + job.time_limit_s
    job.record(".log").parent.mkdir(parents=True, exist_ok=True)
    with (
        job.record(".log").open("wb") as log,
        subprocess.Popen(
            _command(threads), stdin=subprocess.PIPE, stdout=log, stderr=log, env=environment
        ) as process,
    ):
        while (
            (status := process.poll()) is None
            and time.monotonic() < deadline
            and not stop.wait(POLL_S)
        ):
            pass
        process.kill()
    return status


def _command(threads: int) -> list[str]:
    bpy = sys.modules.get("bpy")
    if bpy and bpy.app.binary_path:
        flags = [
            "--background",
            "--disable-autoexec",
            "--threads",
            str(threads),
            "--python-exit-code",
            "1",
        ]
        return [bpy.app.binary_path, *flags, "--python-expr", START]
    # -P: a script among the levels must not pass for a library.
    return [sys.executable, "-P", "-c", START]


def _why_not(job: Job, status: int | None) -> str:
    if status is None:
        return (
            f"It ran past the time limit of {job.time_limit_s:g} s: "
            "raise --time-limit, or split the level."
        )
    return (
        f"Its process ended with status {status}, as after a crash or with too little memory: "
        f"see {job.record('.log')}."
    )


def _clear_stages(folder: Path) -> None:
    """Remove what a killed process left half written."""
    clear_abandoned(folder)
    with suppress(OSError):  # it stays if it holds anything
        folder.rmdir()
