"""`signs`: place direction signs in a level file, and write the results to a folder."""

import argparse

from ..background.runs import place_file
from . import options
from .summary import conclude
from .terminal import run_with_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The level, the output folder, the signs' flags and those that `score` has too."""
    options.add_level(parser)
    options.add_out(parser)
    options.add_flags(parser, options.SIGN_FLAGS)
    options.add_brief_flags(parser, placing=False)
    options.add_revising_flags(parser)


def run(args: argparse.Namespace) -> int:
    """Place, and print a summary. The exit code says whether enough visitors arrive directly."""
    overrides = options.overrides_from(args, args.level)
    notes: list[str] = []
    outcome = run_with_bar(place_file(args.level, args.out, overrides, notes.append, "signs"))
    return conclude(outcome, args.out, notes)
