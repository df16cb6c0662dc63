"""`place`: hang panels in a level file, and write the results to a folder."""

import argparse

from ..background.runs import place_file
from . import options
from .summary import conclude
from .terminal import run_with_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The level, the output folder and every flag of the brief."""
    options.add_level(parser)
    options.add_out(parser)
    options.add_brief_flags(parser)
    options.add_revising_flags(parser)


def run(args: argparse.Namespace) -> int:
    """Place, and print a summary. The exit code says whether the goals are met."""
    overrides = options.overrides_from(args, args.level)
    notes: list[str] = []
    outcome = run_with_bar(place_file(args.level, args.out, overrides, notes.append))
    return conclude(outcome, args.out, notes)
