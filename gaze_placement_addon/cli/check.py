"""`check`: say which panels of an earlier placement no longer work. It changes nothing."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from gaze_core.brief.brief import Brief
from gaze_core.brief.overrides import overlay
from gaze_core.errors import BadInput
from gaze_core.progress import Progress, Work
from gaze_core.report import document
from gaze_core.report.trails import follow
from gaze_core.report.wording import counted

from ..exit_codes import DONE, GOAL_NOT_MET
from ..scene.files.formats import check_level_file
from . import options
from .terminal import run_with_bar

if TYPE_CHECKING:
    from gaze_core.report.check import Finding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The level, the earlier report, and the new places of files that it names."""
    options.add_level(parser)
    parser.add_argument(
        "report", type=Path, metavar="REPORT", help="the report.json of place or score"
    )
    parser.add_argument("--json", action="store_true", help="print the faults as JSON")
    parser.add_argument(
        "--model", type=Path, metavar="FILE", help="the placement's own model, if it has moved"
    )
    parser.add_argument(
        "--tracks", type=Path, metavar="FILE", help="the placement's own tracks, if they have moved"
    )


def run(args: argparse.Namespace) -> int:
    """Print each fault. The exit code says whether there are any."""
    report = document.load(args.report)
    findings, caveat = run_with_bar(_check_file(args.level, report, _brief(args, report)))
    panels = [panel.id for panel in report.outcome.panels]
    count, faulty = len(panels), len({finding.panel for finding in findings}.intersection(panels))
    if args.json:
        faults = [asdict(finding) for finding in findings]
        print(json.dumps({"format": 1, "panels": count, "faults": faults, "caveat": caveat}))
    else:
        for finding in findings:
            print(f"{finding.panel} is {finding.fault}: {finding.detail}.")
        print(f"{counted(count, 'panel')} checked, {faulty or 'none'} at fault. {caveat}".rstrip())
    return GOAL_NOT_MET if findings else DONE


def _brief(args: argparse.Namespace, report: document.Report) -> Brief:
    try:
        brief = overlay(Brief(), report.settings)
    except BadInput as error:
        raise BadInput(f"{args.report.name}: {error}") from error
    model, tracks = (
        getattr(args, key) or follow(report.trails.get(key, ()), args.report.parent, f"--{key}")
        for key in ("model", "tracks")
    )
    moved = {"visitors": {"model": model}, "tracks": {"file": tracks}}
    return overlay(
        brief, {part: paths for part, paths in moved.items() if any(paths.values())}, Path.cwd()
    )


def _check_file(
    level_file: Path, report: document.Report, brief: Brief
) -> Work[tuple[list["Finding"], str]]:
    check_level_file(level_file)
    yield Progress("Opening the level")
    import bpy

    from gaze_core.pipeline import Pipeline
    from gaze_core.report.check import caveat, check

    from ..scene.files import levels
    from ..scene.level import read
    from ..scene.prefabs.source import present

    levels.open_level(level_file)
    # Panels that were scored are the designer's own objects, and would stand in their own way.
    own = [name for panel in report.outcome.panels for name in panel.objects or [panel.id]]
    prefabs = present({panel.prefab for panel in report.outcome.panels})
    level = yield from read.read_level(bpy.context, brief.level, own, prefabs=prefabs)
    now = yield from Pipeline().rescore(level, brief, report.outcome)
    return check(report, now), caveat(report, now)
