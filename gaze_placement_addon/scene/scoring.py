"""Forecast attention for objects that hang already: this add-on's panels, or any flat-ish meshes."""

from collections.abc import Collection
from dataclasses import asdict, replace
from fnmatch import fnmatchcase

import bpy

from gaze_core.errors import BadInput
from gaze_core.level.level import HungPanel
from gaze_core.outcome import Outcome
from gaze_core.pipeline import Pipeline
from gaze_core.placement.brief import MOST_PANELS, Brief
from gaze_core.progress import Work

from .meshes import mesh_of
from .panel_properties import read_panel, state_of
from .panels import panel_objects
from .read import read_level
from .rectangles import moved_forward, slab_of
from .roles import is_panel
from .scratch import scratch_scene, with_render_graph
from .units import metres_per_unit


def matching(context: bpy.types.Context, pattern: str | None) -> list[str]:
    """Names of the meshes that match, or that belong to an empty that does. With no pattern, this add-on's panels."""
    if pattern is None:
        names = [obj.name for obj in panel_objects(context.scene)]
        if not names:
            raise BadInput("The level has no placed panels: name the objects to score, as in --panels 'Painting*'.")
        return names

    def matches(obj: bpy.types.Object) -> bool:
        named = obj.name == pattern or fnmatchcase(obj.name, pattern)
        return named or (obj.parent is not None and obj.parent.type == "EMPTY" and matches(obj.parent))

    names = [obj.name for obj in context.view_layer.objects if obj.type == "MESH" and matches(obj)]
    if not names:
        raise BadInput(f"No mesh's name matches {pattern!r}: mind upper and lower case, and end with * to match many.")
    return names


def score_objects(
    context: bpy.types.Context, pipeline: Pipeline, brief: Brief, names: Collection[str]
) -> Work[Outcome]:
    """Objects that cannot be panels are left in the level, each with a warning."""
    if len(names) > MOST_PANELS:
        raise BadInput(f"{len(names):,} objects are over the limit of {MOST_PANELS:,} panels: choose fewer.")
    hung, depths, faults = _read_objects(context, names, metres_per_unit(context.scene, brief.level.scale))
    if not hung:
        raise BadInput(faults[0] if faults else "There is nothing to score: choose panels that are not forbidden.")
    level = yield from read_level(context, brief.level, without=depths)
    outcome = yield from pipeline.score(level, brief, hung)
    # Only now is it known which side of each object faces the room.
    panels = tuple(
        moved_forward(panel, depths[panel.id] / 2) if panel.id in depths else panel for panel in outcome.panels
    )
    return replace(outcome, panels=panels, warnings=(*outcome.warnings, *faults))


def _read_objects(
    context: bpy.types.Context, names: Collection[str], scale: float
) -> tuple[tuple[HungPanel, ...], dict[str, float], list[str]]:
    """The panels; the depth of each that is the user's own; and why the others cannot be panels."""
    context.view_layer.update()
    wanted = set(names)
    objects = sorted((obj for obj in context.scene.objects if obj.name in wanted), key=lambda obj: obj.name)
    hung = [read_panel(obj, scale) for obj in objects if is_panel(obj) and state_of(obj) != "forbidden"]
    theirs = [obj for obj in objects if not is_panel(obj) and obj.type == "MESH"]
    depths: dict[str, float] = {}
    faults: list[str] = []

    def visit(depsgraph: bpy.types.Depsgraph) -> None:
        for name, twin in twins:
            evaluated = twin.evaluated_get(depsgraph)
            try:
                middle, depths[name] = slab_of(name, mesh_of(evaluated), evaluated.matrix_world, scale)
                hung.append(HungPanel(**asdict(middle)))
            except BadInput as fault:
                faults.append(str(fault))

    if theirs:
        with scratch_scene(context) as scratch:
            twins = [(obj.name, scratch.twin(obj)) for obj in theirs]
            with_render_graph(scratch, visit)
    return tuple(hung), depths, faults
