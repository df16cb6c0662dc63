"""Ask of the open scene whether visitors will find an object.

The sidebar and the command line both call this.
"""

from collections.abc import Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path

import bpy

from gaze_core.brief.brief import Brief
from gaze_core.brief.vision import SearchSettings
from gaze_core.errors import BadInput
from gaze_core.pipeline import Pipeline
from gaze_core.progress import Progress, Work
from gaze_core.vision.approach import along_route
from gaze_core.vision.findings import Findings, find, recordings_for, write_findings
from gaze_core.vision.question import View
from gaze_core.vision.sighting import Sighting
from gaze_core.vision.viewpoint import Viewpoint

from ..level.read import read_level
from ..prefabs.source import present
from .cameras import photograph


def search_scene(
    context: bpy.types.Context,
    target: str,
    viewpoints: Sequence[Viewpoint],
    settings: SearchSettings,
    brief: Brief,
    pipeline: Pipeline,
    folder: Path,
) -> Work[Findings]:
    """Search for `target` from each viewpoint, and write the results into `folder`.

    Without `viewpoints`, they are taken along the visitors' route.
    """
    parts = target_parts(context, target)
    level = yield from read_level(context, brief.level, as_seen=True)
    sighting, route_share = Sighting(level, parts, target), None
    if not viewpoints:
        forecaster = yield from pipeline.forecaster(
            (yield from read_level(context, brief.level, prefabs=present(brief.prefabs))),
            brief,
        )
        visits = forecaster.trajectories
        viewpoints, route_share = yield from along_route(
            sighting, visits.visitor, visits.eye, visits.heading, brief.game_camera, settings.points
        )
    recordings = recordings_for(
        settings, {viewpoint.name: viewpoint.size for viewpoint in viewpoints}, target
    )
    pictures = yield from photograph(context, viewpoints, brief.output, level.metres_per_unit)
    found = []
    for number, (viewpoint, picture, recording) in enumerate(
        zip(viewpoints, pictures, recordings, strict=True), 1
    ):
        yield Progress("Outlining objects")
        regions = sighting.objects(viewpoint)
        unseen = "" if regions else sighting.why_unseen(viewpoint)
        view = View(
            viewpoint.name,
            picture,
            viewpoint.field_of_view,
            regions,
            unseen,
            sighting.distance(viewpoint.eye),
        )
        found.append((yield from find(view, recording, settings, brief.seed, folder, number)))
    findings = Findings(target, settings, tuple(found), route_share)
    write_findings(folder, findings)
    return findings


def target_parts(context: bpy.types.Context, pattern: str) -> set[str]:
    """The object of this name, or else all that match it, with their children.

    A sign's lettering is the sign too.
    """
    objects = {obj.name: obj for obj in context.view_layer.objects}
    chosen = (
        [objects[pattern]]
        if pattern in objects
        else [objects[n] for n in objects if fnmatchcase(n, pattern)]
    )
    if not chosen:
        close = get_close_matches(
            pattern.casefold(), lowered := {name.casefold(): name for name in objects}, 1, 0.5
        )
        remedy = (
            f"did you mean '{lowered[close[0]]}'?"
            if close
            else "give an object's name, with * for any letters."
        )
        raise BadInput(f"No object is named '{pattern}': {remedy}")
    return {part.name for obj in chosen for part in (obj, *obj.children_recursive)}
