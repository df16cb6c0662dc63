"""Folders for work in progress. Those of a run that was killed are cleared by a later run.

Beside each lies a lock file that its run holds. The system lets go of a lock however a process
ends, so a lock that can be taken marks a folder that nobody will come back to.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_ID_BYTES = 8
_LOCKS = f".gaze-{'[0-9a-f]' * 2 * _ID_BYTES}.lock"


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """An empty folder that goes when the block ends, as does any `FOLDER.*` file beside it.

    In `parent` it inherits permissions, which on Windows its files keep when they move out.
    Without one it is a private folder among the system's temporary files.
    """
    mode = 0o777 if parent else 0o700
    parent = parent or Path(tempfile.gettempdir())
    clear_abandoned(parent)
    folder = parent / f".gaze-{os.urandom(_ID_BYTES).hex()}"
    lock = folder.with_suffix(".lock")
    try:
        with lock.open("xb", buffering=0) as file:
            with suppress(OSError):  # on a drive without locks, no later run can take it either
                _take(file)
            file.write(b"Gaze Placement is working in the folder of this name.\n")
            folder.mkdir(mode)
            yield folder
    finally:
        _remove(lock)


def clear_abandoned(parent: Path) -> None:
    """Remove the scratch folders that killed runs left in `parent`, and nothing else."""
    for lock in parent.glob(_LOCKS):
        with suppress(OSError):  # its run is alive, or it is another user's
            if lock.stat().st_size:  # it is empty until its run has taken it
                with lock.open("r+b") as file:
                    _take(file)
                _remove(lock)


def _take(file: BinaryIO) -> None:
    """Hold the lock until the file is closed, or raise OSError if it is held."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove(lock: Path) -> None:
    """The lock goes last, so that what cannot be removed yet is tried again by a later run."""
    folder = lock.with_suffix("")
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        for beside in set(lock.parent.glob(f"{folder.name}.*")) - {lock}:
            beside.unlink()
        if not folder.exists():
            lock.unlink()
