"""Write all that a placement hands over."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..outcome import Outcome
from . import document
from .mounting import Mounting

FORECAST_SETTINGS = ("seed", "level", "walls", "visitors", "camera", "tracks")


def write_report(folder: Path, outcome: Outcome, study: Any, brief: Any, previews: Sequence[Path] = ()) -> None:
    """Write the report's files into `folder`, the stage of a `staged_folder`. `previews` are PNG files."""
    settings = {name: value for name, value in asdict(brief).items() if name in FORECAST_SETTINGS}
    report = document.Report(outcome, settings, (Mounting(),) * len(outcome.panels))
    (folder / "report.json").write_bytes(document.dumps(report).encode())
