"""`search`: will a visitor find this object? In a level, or in a photograph."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from gaze_core.brief.brief import Brief
from gaze_core.brief.overrides import Overrides
from gaze_core.brief.settings import declared
from gaze_core.brief.venues import VENUES
from gaze_core.brief.vision import SearchSettings
from gaze_core.brief.visitors import Journey
from gaze_core.errors import BadInput
from gaze_core.ledger import Say, output_folder
from gaze_core.progress import Progress, Work
from gaze_core.vision.findings import FOLDER, Findings
from gaze_core.vision.photograph import search_photograph
from gaze_core.vision.picture_files import SUFFIXES
from gaze_core.vision.viewpoint import Viewpoint

from ..exit_codes import DONE
from ..scene.files.formats import check_level_file
from . import options
from .foveate import add_field_of_view
from .terminal import run_with_bar

# `--model` is taken: it names the gaze model in every command.
_FLAGS: dict[str, Callable[[str], object]] = {
    "within": int,
    "points": int,
    "fovea": options.number,
    "searches": int,
    "model": str,
    "recordings": str,
}
_WITH_JOURNEYS = " or ".join(name for name, venue in VENUES.items() if venue.takes_journeys)
_SHOWN = {"fovea": "DEGREES", "model": "NAME", "recordings": "FILE"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The target, where to look from, and the search's settings."""
    parser.add_argument("level", type=Path, metavar="LEVEL", help="a level file, or a photograph")
    parser.add_argument(
        "--target", default="", metavar="NAME", help="the object to find; * matches any letters"
    )
    options.add_out(parser)
    where = parser.add_argument_group("where to look from (default: points along the route)")
    where.add_argument(
        "--camera",
        action="append",
        default=[],
        metavar="NAME",
        help="a camera in the level (repeatable)",
    )
    where.add_argument(
        "--eye",
        type=options.point,
        metavar="X,Y,Z",
        help="a point in the file's units, with --toward",
    )
    where.add_argument(
        "--toward", type=options.point, metavar="X,Y,Z", help="the point in the middle of that view"
    )
    where.add_argument(
        "--journey",
        nargs=2,
        metavar=("FROM", "TO"),
        help=f"the route between two places, in {_WITH_JOURNEYS}",
    )
    add_field_of_view(parser)
    parser.add_argument(
        "--labels", type=Path, metavar="FILE", help="a photograph's objects, from LabelMe"
    )
    search = parser.add_argument_group("the search")
    for name, about in declared(SearchSettings).items():
        default = getattr(SearchSettings, name)
        search.add_argument(
            "--search-model" if name == "model" else f"--{name}",
            dest=f"search_{name}",
            type=_FLAGS[name],
            default=default,
            choices=about.choices or None,
            metavar="|".join(about.choices) or _SHOWN.get(name, "N"),
            help=f"{about.help} (default: {default})" if default else about.help,
        )
    options.add_brief_flags(
        parser, placing=False, without=("--camera", "--previews", "--preview-height")
    )


def run(args: argparse.Namespace) -> int:
    """Search a level or a photograph, and print the finding for each view."""
    settings = SearchSettings(**{name: getattr(args, f"search_{name}") for name in _FLAGS})
    overrides, notes = options.overrides_from(args, args.level), list[str]()
    with output_folder(args.out, notes.append, clears=[f"{FOLDER}/*"]) as stage:
        if args.level.suffix.lower() in SUFFIXES:
            work = _in_photograph(args, settings, _with_view(args, overrides.over(Brief())), stage)
        else:
            work = _in_level(args, settings, overrides, stage, notes.append)
        findings = run_with_bar(work)
    print(f"Looking for {findings.target}")
    for finding in findings.views:
        print(f"{finding.heading}: {' '.join(finding.sentences(settings.within))}")
    print(*findings.notes, *notes, f"Wrote search.json and the pictures in {args.out}", sep="\n")
    return DONE


def _with_view(args: argparse.Namespace, brief: Brief) -> Brief:
    if args.fov is not None:
        brief = replace(brief, camera=replace(brief.camera, field_of_view=args.fov))
    if args.journey:
        if not VENUES[brief.visitors.venue].takes_journeys:
            raise BadInput(
                f"Only {_WITH_JOURNEYS} visitors make journeys: add --venue {_WITH_JOURNEYS}."
            )
        brief = replace(brief, visitors=replace(brief.visitors, journeys=(Journey(*args.journey),)))
    return brief


def _in_photograph(
    args: argparse.Namespace, settings: SearchSettings, brief: Brief, stage: Path
) -> Work[Findings]:
    if args.camera or args.eye or args.toward:
        raise BadInput("A photograph has one view: leave out --camera, --eye and --toward.")
    if (args.out / FOLDER).resolve() == args.level.resolve().parent:
        raise BadInput(
            f"The results could replace {args.level.name}: give another folder after --out."
        )
    return search_photograph(
        args.level,
        args.labels,
        args.target,
        brief.game_camera.field_of_view,
        settings,
        brief.seed,
        stage,
    )


def _in_level(
    args: argparse.Namespace, settings: SearchSettings, overrides: Overrides, stage: Path, say: Say
) -> Work[Findings]:
    check_level_file(args.level)
    if not args.target or args.labels:
        raise BadInput(
            "A level's objects go by their own names: give --target NAME, and no --labels."
        )
    if (args.eye is None) != (args.toward is None):
        raise BadInput("A view needs a place and a direction: give both --eye and --toward.")
    yield Progress("Opening the level")
    import bpy

    from gaze_core.pipeline import Pipeline

    from ..background.saved_brief import open_with_brief
    from ..scene.data import units
    from ..scene.render import cameras, visual_search

    brief = _with_view(args, open_with_brief(args.level, overrides, say))
    context, game = bpy.context, brief.game_camera
    scale = units.metres_per_unit(context.scene, brief.level.scale)
    chosen = [cameras.camera_named(context.scene, name) for name in dict.fromkeys(args.camera)]
    viewpoints = [cameras.camera_viewpoint(context, camera, scale) for camera in chosen]
    if args.eye is not None:
        eye, toward = np.array([args.eye, args.toward]) * scale
        viewpoints.append(
            Viewpoint.facing("Eye", eye, toward - eye, game.field_of_view, game.aspect)
        )
    return (
        yield from visual_search.search_scene(
            context, args.target, viewpoints, settings, brief, Pipeline(), stage
        )
    )
