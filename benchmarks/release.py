"""Release 1.0 beside today's product, so that the two are timed in one run."""

import io
import json
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from .measure import TOP, Usage, process, shared_folder

COMMIT = "eb11bab"
GOAL_MISSED = 3  # a run that ends so has still done all its work


@cache
def checkout() -> Path:
    """The release's files, taken from git on first use."""
    folder = TOP / ".cache" / COMMIT
    if not folder.is_dir():
        archive = subprocess.check_output(["git", "archive", COMMIT], cwd=TOP)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    for top in folder, TOP:  # as when installed, also where Python is told to write no bytecode
        packages = top / "core" / "gaze_core", top / "gaze_placement_addon"
        process([sys.executable, "-m", "compileall", "-q", *packages])
    return folder


def place_with_both(
    level: Path,
    flags: Sequence[object] = (),
    repeats: int = 1,
    then: Sequence[object] | None = None,
) -> tuple[Usage, Usage]:
    """The quickest `place` of today and of the release. `then` are its flags, if they differ."""

    def place(top: Path, flags: Sequence[object]) -> Usage:
        with tempfile.TemporaryDirectory() as out:  # a new folder, so that nothing is revised
            command = [sys.executable, "-m", "gaze_placement_addon.cli", "place", level]
            return process([*command, "--out", out, "--previews", 0, *flags], (0, GOAL_MISSED), top)

    release, then = checkout(), flags if then is None else then
    runs = [(place(TOP, flags), place(release, then)) for _ in range(repeats)]
    today, released = zip(*runs, strict=True)
    return min(today), min(released)


def script_with_both(script: Path, *arguments: object) -> tuple[Usage, Usage]:
    """A script on today's product and on the release's. It prints its figures as its last line."""
    command = [sys.executable, "-P", script, *arguments]  # -P keeps its folder out of the path
    return process(command), process(command, top=checkout())


def shared_level(name: str) -> tuple[Path, dict] | None:
    """An outside level's file and its entry in the index, or None if it is absent."""
    for index in sorted(shared_folder().glob("*levels/index.json")):
        for entry in json.loads(index.read_text(encoding="utf-8")):
            if entry["name"] == name:
                return index.parent / entry["file"], entry
    return None
