"""The output folder of `place` and `score`: filled whole or not at all, and cleared of an earlier run's pictures."""

import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from gaze_core.files import read_text, staged_folder
from gaze_core.outcome import Outcome
from gaze_core.placement.brief import Brief
from gaze_core.progress import Work

if TYPE_CHECKING:
    from gaze_core.study import Study

PICTURES = ("previews/*.png", "plans/*.png")
LEDGER = ".pictures.json"  # what the last run drew, so that the next can tell it from the user's own files
LEDGER_FORMAT = 1


@contextmanager
def results_folder(out: Path, patterns: Sequence[str] = PICTURES, ledger: str = LEDGER) -> Iterator[Path]:
    """Enter it before the work starts, so that a folder which cannot be written is refused at once."""
    with staged_folder(out) as stage:
        yield stage
        earlier = _read_ledger(out / ledger)
        pictures = _pictures(stage, patterns)
        drawn = {"format": LEDGER_FORMAT, "pictures": {name: _checksum(path) for name, path in pictures.items()}}
        (stage / ledger).write_text(json.dumps(drawn), encoding="utf-8")
    for name, path in _pictures(out, patterns).items():
        with suppress(OSError):
            if name in earlier and name not in pictures and earlier[name] == _checksum(path):
                path.unlink()


def write_results(stage: Path, outcome: Outcome, study: "Study", brief: Brief, title: str) -> Work[None]:
    """Previews of the open scene, plans and reports."""
    import bpy

    from gaze_core.report.write import write_report

    from ..scene.previews import render_previews

    previews = yield from render_previews(bpy.context, outcome, brief.output, stage / "previews")
    yield from write_report(stage, outcome, study, brief, previews, title)


def _pictures(folder: Path, patterns: Sequence[str]) -> dict[str, Path]:
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return {path.relative_to(folder).as_posix(): path for path in paths}


def _checksum(path: Path) -> int:
    return zlib.crc32(path.read_bytes())


def _read_ledger(path: Path) -> dict[str, int]:
    """Without a ledger that can be understood, nothing counts as ours."""
    with suppress(ValueError, KeyError, TypeError):
        ledger = json.loads(read_text(path, limit_mb=1))
        if ledger["format"] == LEDGER_FORMAT:
            return dict(ledger["pictures"])
    return {}
