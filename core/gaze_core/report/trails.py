"""The way from a report to the model and tracks that it was made with, naming no folder.

A report is handed over, and folders are called after people and clients. So a trail is a path in
which each folder stands as a checksum of its name: only someone who has the folders can follow it.
"""

import glob
import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..errors import BadInput


def trails_to(path: Path, home: Path) -> tuple[str, ...]:
    """From the report's folder, if the project moves; and from the root, if the report does."""
    folder = path.parent.resolve()
    ways = [folder]
    with suppress(ValueError):  # on another drive
        ways.insert(0, Path(os.path.relpath(folder, home.resolve())))
    return tuple(Path(*map(_hashed, way.parts), path.name).as_posix() for way in ways)


def follow(trails: Sequence[str], home: Path, flag: str) -> Path | None:
    """Where the first good trail ends, or else its file in `home`. None if there are no trails."""
    if not trails:
        return None
    name = Path(trails[0]).name
    for trail in (*trails, name):
        path = home.resolve()
        for step in Path(trail).parent.parts:
            path = _entered(path, step)
        with suppress(OSError, ValueError):
            matches = glob.iglob(str(path / name), recursive=True)  # noqa: PTH207
            if (path / name).exists() or any(matches):
                return path / name
    raise BadInput(f"The report was made with {name}, which has moved: give its path after {flag}.")


def _hashed(step: str) -> str:
    """Roots, steps upward and the wildcards of a pattern of logs stay as they are."""
    if step == ".." or Path(step).anchor or {"*", "?"} & set(step):
        return step
    return hashlib.sha256(os.fsencode(step)).hexdigest()[:10]


def _entered(folder: Path, step: str) -> Path:
    with suppress(OSError, ValueError, StopIteration):
        return next(child for child in folder.iterdir() if _hashed(child.name) == step)
    return folder / step
