"""`replay`: one simulated visit as foveated frames, with a plan and a timeline."""

import argparse

from gaze_core.errors import BadInput

from ..background.runs import Excerpt, replay_file
from ..exit_codes import DONE
from . import options
from .terminal import run_with_bar

FRAMES, MOST_FRAMES = 12, 300  # the page holds them all
WIDTH, LEAST_WIDTH, MOST_WIDTH = 640, 32, 960  # most of a frame is blurred, so it needs few pixels
_OF_PREVIEWS = ("--previews", "--preview-width", "--preview-height")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """As for `score`, and whose visit to show, in how many frames."""
    options.add_level(parser)
    options.add_out(parser)
    options.add_panels(parser)
    parser.add_argument(
        "--visitor",
        type=options.whole,
        default=1,
        metavar="N",
        help="whose visit to play (default: %(default)s)",
    )
    parser.add_argument(
        "--frames",
        type=options.whole,
        default=FRAMES,
        metavar="N",
        help=f"how many fixations to render, from 0 to {MOST_FRAMES} (default: %(default)s)",
    )
    parser.add_argument(
        "--width",
        type=options.whole,
        default=WIDTH,
        metavar="PIXELS",
        help=f"how finely to render, from {LEAST_WIDTH} to {MOST_WIDTH} (default: %(default)s)",
    )
    for flag, default, end in (("from", 0.0, "start"), ("to", float("inf"), "end")):
        parser.add_argument(
            f"--{flag}",
            dest=f"{flag}_s",
            type=options.number,
            default=default,
            metavar="SECONDS",
            help=f"take frames {flag} this time of the visit (default: its {end})",
        )
    options.add_brief_flags(parser, placing=False, without=_OF_PREVIEWS)


def run(args: argparse.Namespace) -> int:
    """Write the replay, and print a summary."""
    if not 0 <= args.frames <= MOST_FRAMES:
        raise BadInput(f"--frames cannot be {args.frames}: give from 0 to {MOST_FRAMES}.")
    if not LEAST_WIDTH <= args.width <= MOST_WIDTH:
        raise BadInput(f"--width cannot be {args.width}: give from {LEAST_WIDTH} to {MOST_WIDTH}.")
    if not 0 <= args.from_s < args.to_s:
        raise BadInput("These times hold no frame: give --from as 0 or more, and --to after it.")
    overrides = options.overrides_from(args, args.level)
    excerpt = Excerpt(args.visitor, args.frames, args.width, args.from_s, args.to_s)
    notes: list[str] = []
    replay = run_with_bar(
        replay_file(args.level, args.out, overrides, args.panels, excerpt, notes.append)
    )
    from gaze_core.replay import CAVEAT
    from gaze_core.report.replay.write import PAGE, figures_of

    print(
        f"Visitor {replay.visitor} of {replay.result.visitors}. {CAVEAT}.",
        *(f"  {name}: {value}" for name, value in figures_of(replay).items()),
        *(f"Warning: {warning}" for warning in replay.result.warnings),
        *notes,
        f"Open {args.out / PAGE}",
        sep="\n",
    )
    return DONE
