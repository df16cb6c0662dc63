"""python -m sample_scenes museum OUT.blend"""

import argparse
from pathlib import Path

from gaze_core.errors import BadInput
from gaze_core.ledger import output_folder
from gaze_placement_addon.cli.terminal import own_terminal

from . import SAMPLES, build


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m sample_scenes", description="Build a sample level."
    )
    parser.add_argument("sample", choices=SAMPLES)
    parser.add_argument("out", type=Path, metavar="OUT.blend")
    parser.add_argument("--size", type=float, metavar="METRES", help="the town's width (250)")
    args = parser.parse_args()
    options = {} if args.size is None else {"size_m": args.size}
    if options and args.sample != "town":
        parser.error("only the town takes a --size")
    if args.out.suffix != ".blend":
        parser.error("the name of the file must end in .blend")
    try:
        with own_terminal(mute_blender=True), output_folder(args.out.parent, print) as stage:
            from gaze_placement_addon.scene.files.levels import save_copy

            build(args.sample, **options)
            save_copy(stage, args.out.name)
    except BadInput as error:
        parser.exit(2, f"{error}\n")
    with own_terminal(mute_blender=True):
        print(f"Built {args.out}")


main()
