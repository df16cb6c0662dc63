"""Write results without losing anyone's work: replace only what we wrote and nobody has changed.

Each folder that is written to gets a ledger of our files' checksums.
"""

import json
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from .errors import BadInput
from .files import read_text, staged_folder

LEDGER = ".gaze_written.json"
FORMAT = 1
LIMIT_MB = 10
PICTURE_LEDGERS = (".pictures.json", ".views.json")  # version 1.0 listed its pictures alone
KEPT = ".kept-"  # placed.blend is kept as placed.kept-1.blend

Say = Callable[[str], object]  # tells the user one sentence


@contextmanager
def output_folder(folder: Path, say: Say, clears: Sequence[str] = ()) -> Iterator[Path]:
    """A `staged_folder` that renames any file in its way which is not ours, and says so.

    Our earlier files that match a pattern in `clears` go, unless they are written again.
    Enter it before the work starts, so that a folder which cannot be written is refused at once.
    """
    with staged_folder(folder) as stage:
        yield stage
        new = {name: _checksum(stage / name) for name in _files(stage, ["**/*"])}
        if not new:
            return
        ours = _read_ledgers(folder)
        in_the_way = [name for name in new if os.path.lexists(folder / name)]
        for path in (folder / name for name in in_the_way if (folder / name).is_dir()):
            raise BadInput(f"{path} is a folder, not a file: move it, or write elsewhere.")
        outdated = [name for name in _files(folder, clears) if name not in new]
        outdated = [name for name in outdated if _has_checksum(folder / name, ours.get(name))]
        others = {name: ours[name] for name in ours if os.path.lexists(folder / name)}
        ledger = {"format": FORMAT, "files": others | new}
        (stage / LEDGER).write_text(json.dumps(ledger, indent=1, sort_keys=True), encoding="utf-8")
        for name in in_the_way:
            if not _has_checksum(folder / name, ours.get(name), new[name]):
                why = "was changed since it was written" if name in ours else "may hold your work"
                say(f"{folder / name} {why}, and is kept as {_keep(folder / name).name}.")
    for name in outdated:
        with suppress(OSError):
            (folder / name).unlink()


def write_output(path: Path, content: bytes | str, say: Say) -> None:
    """Write one file through `output_folder`."""
    with output_folder(path.parent, say) as stage:
        (stage / path.name).write_bytes(content.encode() if isinstance(content, str) else content)


def _keep(path: Path) -> Path:
    """It stays in its folder, where its relative paths hold, and keeps the suffix that opens it."""
    names = (path.with_name(f"{path.stem}{KEPT}{number}{path.suffix}") for number in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def _files(folder: Path, patterns: Sequence[str]) -> list[str]:
    paths = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def _checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            total = zlib.crc32(block, total)
    return total


def _has_checksum(path: Path, *checksums: int | None) -> bool:
    with suppress(OSError):
        return _checksum(path) in checksums
    return False


def _read_ledgers(folder: Path) -> dict[str, int]:
    """Without a ledger that can be understood, nothing counts as ours."""
    ours: dict[str, int] = {}
    for name in (*PICTURE_LEDGERS, LEDGER):
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            ledger = json.loads(read_text(folder / name, LIMIT_MB))
            if ledger["format"] == FORMAT:
                ours |= ledger["files" if name == LEDGER else "pictures"]
    return ours
