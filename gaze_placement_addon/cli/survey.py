"""`survey`: say which scale and spaces are found in a level file, and place nothing."""

import argparse

from gaze_core.errors import BadInput

from ..background.survey import survey_file
from ..exit_codes import DONE
from . import options
from .terminal import run_with_bar

_KEPT = {*options.COMMON_FLAGS["level"], "--venue"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The level, the output folder, and the flags that bear on how a level is read."""
    options.add_level(parser)
    options.add_out(parser)
    others = {flag for flags in options.COMMON_FLAGS.values() for flag in flags} - _KEPT
    options.add_brief_flags(parser, placing=False, without=others)


def run(args: argparse.Namespace) -> int:
    """Write the findings and print them. A refused scale is still bad input."""
    overrides = options.overrides_from(args, args.level)
    notes: list[str] = []
    findings = run_with_bar(survey_file(args.level, args.out, overrides, notes.append))
    from gaze_core.report.survey import PAGE

    print(
        findings.scale_text,
        *(
            f"{number:3}. {space.verdict.capitalize()}: {space.label}, point {space.flag}"
            f"\n     {'; '.join(space.reasons)}"
            for number, space in enumerate(findings.spaces, 1)
        ),
        *(f"Warning: {doubt}" for doubt in findings.doubts),
        *notes,
        f"Open {args.out / PAGE}",
        sep="\n",
    )
    if findings.refusal:
        raise BadInput(findings.refusal)
    return DONE
