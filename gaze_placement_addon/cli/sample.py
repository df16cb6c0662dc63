"""`sample`: write a level to try the other commands on, or a curator's list for the museum."""

import argparse
from pathlib import Path

from gaze_core.errors import BadInput
from gaze_core.ledger import output_folder

from .. import samples
from ..exit_codes import DONE

WORKS = "works"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Which sample, and where it goes."""
    parser.add_argument(
        "name", choices=[*samples.SAMPLES, WORKS], help=f"a level, or {WORKS} for a list of forty"
    )
    parser.add_argument("out", type=Path, metavar="OUT", help=f"a .blend, or a folder for {WORKS}")
    parser.add_argument("--size", type=float, metavar="METRES", help="the town's width (250)")


def run(args: argparse.Namespace) -> int:
    """Write the sample. No file of the user's is replaced."""
    options = {} if args.size is None else {"size_m": args.size}
    if options and args.name != "town":
        raise BadInput("Only the town takes a --size: leave it out.")
    if args.name == WORKS:
        from ..samples.exhibition import save_exhibition

        print(f"Wrote {save_exhibition(args.out)}, with its pictures and a brief")
        return DONE
    if args.out.suffix != ".blend":
        raise BadInput(f"A sample level is a Blender file: end the name {args.out} in .blend.")
    with output_folder(args.out.parent, print) as stage:
        from ..scene.files.levels import save_copy

        samples.build(args.name, **options)
        save_copy(stage, args.out.name)
    print(f"Built {args.out}, for --venue {samples.SAMPLES[args.name]}")
    return DONE
