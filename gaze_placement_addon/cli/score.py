"""`score`: forecast attention for panels that hang already, moving nothing."""

import argparse
from pathlib import Path

from gaze_core.brief.overrides import Overrides
from gaze_core.ledger import Say, output_folder
from gaze_core.outcome import Outcome
from gaze_core.progress import Progress, Work

from ..scene.files.formats import check_level_file
from . import options
from .results import PICTURES, write_results
from .summary import conclude
from .terminal import run_with_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_level(parser)
    options.add_out(parser)
    parser.add_argument(
        "--panels",
        metavar="GLOB",
        help="names of the objects to score, such as 'Painting*' (default: those of place)",
    )
    options.add_brief_flags(parser, placing=False)


def run(args: argparse.Namespace) -> int:
    overrides = options.overrides_from(args, args.level)
    notes: list[str] = []
    outcome = run_with_bar(score_file(args.level, args.out, overrides, args.panels, notes.append))
    return conclude(outcome, args.out, notes)


def score_file(
    level_file: Path,
    out: Path,
    overrides: Overrides,
    pattern: str | None,
    say: Say,
) -> Work[Outcome]:
    """All of the command but the terminal. It replaces whatever Blender has open."""
    check_level_file(level_file)
    with output_folder(out, say, PICTURES) as stage:
        yield Progress("Opening the level")
        import bpy

        from gaze_core.pipeline import Pipeline

        from ..scene.scoring import score as scoring
        from .level_brief import open_with_brief

        brief = open_with_brief(level_file, overrides, say)
        outcome = yield from scoring.score_objects(
            bpy.context, Pipeline(), brief, scoring.matching(bpy.context, pattern)
        )
        yield from write_results(stage, outcome, level_file.stem)
    return outcome
