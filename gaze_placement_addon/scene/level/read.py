"""Read the open scene as it renders, leaving it exactly as it was."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

from gaze_core.arrays import Point
from gaze_core.brief.level import LevelSettings, is_named
from gaze_core.drawing.fonts import lend_fonts
from gaze_core.errors import BadInput
from gaze_core.level.clear import with_clear_surfaces
from gaze_core.level.level import Level, Role
from gaze_core.progress import Progress, Work

from ..data.rectangles import as_point
from ..data.roles import role_of
from ..data.temp_scene import temp_scene, with_render_graph
from ..data.units import metres_per_unit
from ..data.viewport_graph import shows_what_renders
from ..prefabs.source import find, measured, objects_of
from .assemble import STAGE, assemble
from .capture import Capture
from .holders import holders_of
from .markers import markers_of
from .own_signs import signs_in
from .visiting_cameras import follow_cameras

_WithRole = tuple[bpy.types.Object, Role | None]
_AS_RENDERED = (Role.IGNORE, Role.GLASS, Role.SIGN)  # other markup counts when it is hidden too


def read_level(
    context: bpy.types.Context,
    settings: LevelSettings,
    without: Collection[str] = (),
    as_seen: bool = False,
    prefabs: Collection[str] = (),
) -> Work[Level]:
    """The current scene and view layer, less the objects named in `without`.

    `as_seen` is for questions about a view: the panels are in it, and an instance goes by its
    instancer's name. The `prefabs`, and those of the panels, are measured and left out.
    Blender's data is read within one slice, so it may change freely between slices.
    """
    yield Progress(STAGE)
    _check_libraries()
    _lend_fonts()
    scale = metres_per_unit(context.scene, settings.scale)
    measures = measured(context, prefabs, scale)
    parked = {obj.name for name in measures for obj in objects_of(find(name))}
    capture = Capture(scale, frozenset(without), as_seen, () if as_seen else parked)
    roles = list(_roles(context, settings.ground))
    _fill(context, capture, roles)
    empties = [obj for obj, role in roles if role is None and obj.type == "EMPTY"]
    markers = markers_of(context.view_layer.objects, empties, scale)
    holders = holders_of(context)
    markup, cameras = capture.markup, follow_cameras(context, settings.cameras, scale)
    yield Progress(STAGE, 0.4)
    level = yield from assemble(list(capture.batches.values()), capture.matrices, scale)
    level = yield from with_clear_surfaces(level)
    level = replace(
        level,
        warnings=(*level.warnings, *capture.warnings),
        prefabs=measures,
        lights=tuple(sorted(capture.lights, key=lambda light: (light.position, light.watts))),
        places=tuple(sorted(markup.places, key=lambda place: place.name)),
        routes=tuple(markup.routes),
        ground=np.concatenate([level.ground, *markup.ground.values()]),
        ground_names=tuple(markup.ground),
        candidates=tuple(sorted(markup.candidates, key=lambda candidate: candidate.name)),
        cameras=cameras,
        still_cameras=_still_cameras(context, scale),
        volumes=tuple(sorted(markup.volumes, key=lambda volume: volume.name)),
        markers=markers,
        holders=holders,
    )
    return replace(level, signs=signs_in(level, capture.signs))


def _fill(context: bpy.types.Context, capture: Capture, roles: Iterable[_WithRole]) -> None:
    left_out = {*capture.without, *capture.parked}
    marked = [
        (obj, role)
        for obj, role in roles
        if role and role not in _AS_RENDERED and obj.name not in left_out
    ]

    def visit(depsgraph: bpy.types.Depsgraph, shown: Iterable[bpy.types.Object]) -> None:
        capture.take(depsgraph)
        for (obj, role), each in zip(marked, shown, strict=True):
            evaluated = each.evaluated_get(depsgraph)
            capture.markup.add(obj.name, role, evaluated, evaluated.matrix_world)

    if shows_what_renders(context):
        visit(context.evaluated_depsgraph_get(), [obj for obj, _ in marked])
        return  # it has no curves to trace
    with temp_scene(context) as temp:
        # Markup is often hidden from the render, and what is hidden is not evaluated: visible twins
        # stand in.
        twins = [temp.twin(obj) for obj, _ in marked]
        with_render_graph(temp, lambda depsgraph: visit(depsgraph, twins))
        capture.markup.trace_routes()


def _still_cameras(context: bpy.types.Context, scale: float) -> tuple[Point, ...]:
    cameras = (obj for obj in context.view_layer.objects if obj.type == "CAMERA")
    points = (as_point(obj.matrix_world.translation * scale) for obj in cameras)
    return tuple(sorted(point for point in points if np.isfinite(point).all()))


def _roles(context: bpy.types.Context, ground: tuple[str, ...]) -> Iterator[_WithRole]:
    context.view_layer.update()
    for obj in context.view_layer.objects[:]:
        role = role_of(obj)
        # Ground that renders is found by its name among the level's own triangles.
        if obj.type == "MESH" and is_named(obj.name, *ground):
            hidden = any(each.hide_render for each in (obj, *obj.users_collection))
            role = Role.GROUND if hidden or role is Role.IGNORE else role
        yield obj, role


def _lend_fonts() -> None:
    """Plans show the level's names in any script that Blender's own interface can."""
    folder = Path(bpy.utils.system_resource("DATAFILES", path="fonts"))
    lend_fonts([*folder.glob("Inter.woff2"), *folder.glob("Noto*.woff2")])


def _check_libraries() -> None:
    """Blender opens a file with missing linked data, and shows nothing where the walls were."""
    for data in (
        *bpy.data.collections,
        *bpy.data.objects,
        *bpy.data.meshes,
        *bpy.data.node_groups,
        *bpy.data.materials,
    ):
        if data.is_missing and data.library:
            raise BadInput(
                f"{data.name} cannot be loaded from the linked library {data.library.filepath}: "
                "restore that file, or relocate it in Blender's Outliner."
            )
