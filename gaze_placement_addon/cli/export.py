"""`export`: write the placed panels, without the level, for a game engine."""

import argparse
from pathlib import Path

from gaze_core.brief.overrides import Overrides
from gaze_core.errors import BadInput
from gaze_core.ledger import output_folder
from gaze_core.report import inventory
from gaze_core.report.engines import ENGINES
from gaze_core.report.godot import write_import_settings
from gaze_core.report.wording import counted

from ..background.runs import PLACED
from ..exit_codes import DONE
from ..scene.files.formats import check_level_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The placed level, the target, and the engine's conventions."""
    parser.add_argument(
        "placed", type=Path, metavar="PLACED", help="a .blend with placed panels, or place's folder"
    )
    out = "a .glb or .csv file, or a folder for panels.glb, panels.csv and any inventory.csv"
    parser.add_argument("--out", type=Path, required=True, metavar="PATH", help=out)
    engine = "whose axes, units and angles the CSV uses (default: blender)"
    parser.add_argument("--engine", type=str.lower, choices=ENGINES, default="blender", help=engine)
    units = "give lengths in the level's own units, for an engine that took those for metres"
    parser.add_argument("--level-units", action="store_true", help=units)


def run(args: argparse.Namespace) -> int:
    """Write a GLB, a CSV or both. Only earlier exports are replaced."""
    source = args.placed / PLACED if args.placed.is_dir() else args.placed
    if source.suffix.lower() != ".blend":
        raise BadInput(
            f"{source.name} is not a .blend file: give the {PLACED} of a placement, or its folder."
        )
    check_level_file(source)
    is_folder = args.out.is_dir() or not args.out.suffix
    targets = [args.out / "panels.glb", args.out / "panels.csv"] if is_folder else [args.out]

    import bpy

    from ..background.saved_brief import open_with_brief
    from ..scene.files import export
    from ..scene.files.inventory import export_inventory

    for target in targets:
        export.check_target(target)
    brief = open_with_brief(source, Overrides(), lambda _: None)
    scale = brief.level.scale
    with output_folder(targets[0].parent, print) as stage:
        for path in (stage / target.name for target in targets):
            count = export.export_panels(bpy.context, path, args.engine, scale, args.level_units)
        if is_folder and brief.sells_ads:
            targets.append(args.out / inventory.FILE)
            export_inventory(bpy.context, stage / inventory.FILE, scale)
    write_import_settings(targets, args.engine)
    for target in targets:
        print(f"Wrote {counted(count, 'panel')} to {target}")
    return DONE
