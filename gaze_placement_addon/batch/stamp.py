"""A record of what a level's result was made from, so that a later batch can skip it."""

import hashlib
import json
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

import gaze_core
from gaze_core.files import read_text, write_atomically
from gaze_core.ledger import KEPT

from .jobs import Job, Result

FORMAT = 1


def still_holds(job: Job) -> Result | None:
    """The earlier result, if its files are there and nothing that it was made from has changed."""
    # A record that makes no sense only costs a run.
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        stamp = json.loads(read_text(job.record(".json"), limit_mb=50))
        if (
            (stamp["format"], stamp["key"]) == (FORMAT, key(job))
            and all((job.folder / name).is_file() for name in stamp["outputs"])
            and all(_digest(Path(path)) == digest for path, digest in stamp["sources"].items())
        ):
            result = Result(stamp["code"], stamp["message"], skipped=True)
            return result if result.written else None
    return None


def record(job: Job, result: Result, sources: Iterable[str], started: float) -> None:
    """Write the stamp of a finished job.

    Nothing is recorded if a source was saved after `started`: the result may be of its older state.
    """
    digests = {path: _digest(Path(path)) for path in sources}
    if any(_saved_since(file, started) for path in digests for file in _files(Path(path))):
        return
    outputs = [path.relative_to(job.folder).as_posix() for path in _files(job.folder)]
    outputs = [name for name in outputs if KEPT not in name]  # the user may clear those away
    stamp = {"format": FORMAT, "key": key(job), "code": result.code, "message": result.message}
    write_atomically(
        job.record(".json"), json.dumps(stamp | {"sources": digests, "outputs": outputs}, indent=1)
    )


def key(job: Job) -> str:
    """A digest of the job's paths and settings, and of the program that runs it."""
    return hashlib.sha256(
        json.dumps([job.level, str(job.folder), job.overrides, _program()]).encode()
    ).hexdigest()


@cache
def _program() -> list[str | None]:
    """Blender's version, and digests of our code and models.

    An install from git changes those under one version number.
    """
    bpy = sys.modules.get("bpy")
    blender = bpy.app.version_string if bpy and bpy.app.binary_path else metadata.version("bpy")
    return [
        blender,
        _digest(Path(gaze_core.__file__).parent),
        _digest(Path(__file__).parent.parent),
    ]


def _digest(path: Path) -> str | None:
    """Of the content, since a checkout changes every date.

    A folder's covers its files' names too.
    """
    total = hashlib.sha256()
    try:
        for file in _files(path):
            with file.open("rb") as stream:
                total.update(
                    os.fsencode(file.relative_to(path))
                    + hashlib.file_digest(stream, "sha256").digest()
                )
    except OSError:
        return None
    return total.hexdigest()


def _files(path: Path) -> list[Path]:
    found = [path] if os.path.isfile(path) else []  # noqa: PTH113  (unlike Path's, it never raises)
    for root, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        found += filter(
            Path.is_file, (Path(root, name) for name in names if not name.startswith("."))
        )
    return sorted(found)


def _saved_since(path: Path, started: float) -> bool:
    try:
        return started <= path.stat().st_mtime <= time.time()
    except OSError:
        return True
