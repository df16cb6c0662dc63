"""`score`: forecast attention for panels that hang already, moving nothing."""

import argparse

from ..background.runs import score_file
from . import options
from .summary import conclude
from .terminal import run_with_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The level, the objects to score, and the brief's flags but those for hanging."""
    options.add_level(parser)
    options.add_out(parser)
    options.add_panels(parser)
    options.add_flags(parser, options.WAY_FLAGS)
    options.add_brief_flags(parser, placing=False)


def run(args: argparse.Namespace) -> int:
    """Score, and print a summary. The exit code says whether the goals are met."""
    overrides = options.overrides_from(args, args.level)
    notes: list[str] = []
    outcome = run_with_bar(score_file(args.level, args.out, overrides, args.panels, notes.append))
    return conclude(outcome, args.out, notes)
