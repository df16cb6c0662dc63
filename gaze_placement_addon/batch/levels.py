"""Find the levels that a user means, and give each a folder name of its own."""

import glob
import hashlib
import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from gaze_core.errors import BadInput
from gaze_core.files import safe_name
from gaze_core.ledger import KEPT

from ..background.runs import PLACED
from ..scene.files.formats import LEVEL_SUFFIXES

MOST_LEVELS = 10_000
RESERVED = ("summary.json", "summary.html")


def find_levels(sources: Sequence[str], out: Path) -> list[Path]:
    """The level files in these folders, globs and files, each once.

    A file that is missing fails later, by itself.
    """
    found: dict[str, Path] = {}
    for source in sources:
        paths = _expand(source, os.path.realpath(out))
        if not paths:
            raise BadInput(
                f"There is no level in {source}: "
                f"name a folder, glob or file of {', '.join(LEVEL_SUFFIXES)}."
            )
        for path in paths:
            whole = Path(os.path.abspath(path))  # noqa: PTH100  (keeps links' names)
            found.setdefault(os.path.realpath(path), whole)
    if len(found) > MOST_LEVELS:
        raise BadInput(f"These are over {MOST_LEVELS:,} levels: split them into several batches.")
    return sorted(found.values())


def folder_names(levels: Sequence[Path]) -> list[str]:
    """Each level's stem, or a longer name where two would be alike on some file system."""
    choices = [_names(level) for level in levels]
    uses = Counter([*RESERVED, *(name for names in choices for name in set(map(_folded, names)))])
    return [
        next((name for name in names if uses[_folded(name)] == 1), names[-1]) for names in choices
    ]


def _names(level: Path) -> list[str]:
    stem, kind, parent = level.stem, level.suffix.lstrip("."), level.parent.name
    names = [
        safe_name(name)
        for name in (stem, f"{parent}-{stem}", f"{stem}-{kind}", f"{parent}-{stem}-{kind}")
    ]
    return [*names, f"{names[0]}-{hashlib.sha256(os.fsencode(level)).hexdigest()[:10]}"]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _expand(source: str, out: str) -> list[Path]:
    path = Path(source)
    if os.path.isdir(source):  # noqa: PTH112  (unlike Path's, it never raises)
        return list(_inside(path, out))
    if os.path.lexists(source) or glob.escape(source) == source:
        return [path] if os.path.lexists(source) or _is_level(path) else []
    # Path's own glob takes no absolute pattern.
    matches = map(Path, glob.glob(source, recursive=True))  # noqa: PTH207
    return [
        level
        for match in matches
        for level in (_inside(match, out) if match.is_dir() else [match])
        if _is_level(level)
    ]


def _inside(folder: Path, out: str) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = [
            name for name in folders if name[0] != "." and os.path.realpath(Path(root, name)) != out
        ]
        yield from filter(_is_level, (Path(root, name) for name in files))


def _is_level(path: Path) -> bool:
    is_placed = path.name == PLACED or path.name.startswith(Path(PLACED).stem + KEPT)
    is_result = is_placed and path.with_name("report.json").exists()
    return path.suffix.lower() in LEVEL_SUFFIXES and not path.name.startswith(".") and not is_result
