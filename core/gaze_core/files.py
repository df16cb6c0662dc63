"""Read text, and write files and folders whole or not at all."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import BadInput
from .scratch import scratch_folder


def read_text(path: Path, limit_mb: float) -> str:
    """A file in UTF-8 or UTF-16, or `BadInput`."""
    try:
        if path.stat().st_size > limit_mb * 1e6:
            raise BadInput(
                f"{path.name} is over the limit of {limit_mb:g} MB: split it, or leave out what is unused."
            )
        with path.open("rb") as file:
            encoding = json.detect_encoding(file.read(4))  # Windows programs often write UTF-16
        return path.read_text(encoding)
    except UnicodeDecodeError as error:
        raise BadInput(
            f"{path.name} is not UTF-8 text: save it as UTF-8 (in a spreadsheet, 'CSV UTF-8')."
        ) from error
    except OSError as error:
        raise BadInput(f"Cannot read {path} ({error.strerror}): check the path.") from error


def safe_name(text: str) -> str:
    """A user's text as one harmless file name, on any system."""
    name = (
        re.sub(r"[^\w.+-]+", "_", text)
        .lstrip(".-")
        .encode()[:150]
        .decode(errors="ignore")
        .rstrip(".")
    )
    return (
        f"_{name}" if re.fullmatch(r"(?i)((con|prn|aux|nul|com\d|lpt\d)(\..*)?)?", name) else name
    )


def write_atomically(path: Path, content: bytes | str) -> None:
    with staged_folder(path.parent) as stage:
        if path.is_dir():
            raise BadInput(f"{path} is a folder: give the name of a file.")
        (stage / path.name).write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def staged_folder(folder: Path) -> Iterator[Path]:
    """An empty folder to write into. When the block ends well its files move into `folder`; otherwise nothing changes.

    Other files in `folder` are left alone, in its subfolders too: they may be the user's.
    """
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder) as stage:
            yield stage
            _move_files(stage, folder)
    except OSError as error:
        raise BadInput(
            f"Cannot write to {folder} ({error.strerror}): choose a writable folder with room."
        ) from error
    finally:
        for path in missing:
            with suppress(OSError):  # it stays if anything was written
                path.rmdir()


def _move_files(stage: Path, folder: Path) -> None:
    # Top-level files go last, and JSON last of all, so a report never names a file that is not there yet.
    files = [path.relative_to(stage) for path in stage.rglob("*") if path.is_file()]
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name in sorted(files, key=lambda name: (-len(name.parts), name.suffix == ".json")):
        (stage / name).replace(folder / name)
