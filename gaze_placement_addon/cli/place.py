"""`place`: hang panels in a level file, and write the results to a folder."""

import argparse
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from gaze_core.brief.brief import Brief
from gaze_core.brief.overrides import Overrides
from gaze_core.errors import BadInput
from gaze_core.ledger import Say, output_folder
from gaze_core.outcome import Outcome
from gaze_core.progress import Progress, Work

from ..scene.files.formats import check_level_file
from . import options
from .results import PICTURES, write_results
from .summary import conclude
from .terminal import run_with_bar

PLACED = "placed.blend"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_level(parser)
    options.add_out(parser)
    options.add_brief_flags(parser)


def run(args: argparse.Namespace) -> int:
    overrides = options.overrides_from(args, args.level)
    notes: list[str] = []
    outcome, _ = run_with_bar(place_file(args.level, args.out, overrides, notes.append))
    return conclude(outcome, args.out, notes)


def place_file(
    level_file: Path,
    out: Path,
    overrides: Overrides,
    say: Say,
) -> Work[tuple[Outcome, Brief]]:
    """All of the command but the terminal. It replaces whatever Blender has open."""
    check_level_file(level_file)
    _protect([level_file], out)
    with output_folder(out, say, PICTURES) as stage:
        yield Progress("Opening the level")
        import bpy

        from gaze_core.pipeline import Pipeline

        from ..scene.data import units
        from ..scene.files import levels as files
        from ..scene.level import read
        from ..scene.panels import hang as panels
        from .level_brief import open_with_brief, save_with_brief

        brief = open_with_brief(level_file, overrides, say)
        _protect(files.library_paths(), out)
        context = bpy.context
        level = yield from read.read_level(context, brief.level)
        outcome = yield from Pipeline().place(
            level, brief, panels.read_panels(context, level.metres_per_unit)
        )
        yield Progress("Hanging the panels")
        outcome = panels.write_panels(context, outcome, brief)
        units.set_metres_per_unit(context.scene, level.metres_per_unit)
        save_with_brief(stage, PLACED, brief)
        yield from write_results(stage, outcome, level_file.stem)
    return outcome, brief


def _protect(sources: Iterable[Path], out: Path) -> None:
    target = out / PLACED
    for source in sources:
        with suppress(OSError):  # one of the two is not there
            if source.samefile(target):
                raise BadInput(
                    f"The result would overwrite {target}, which is read from: choose another --out."
                )
