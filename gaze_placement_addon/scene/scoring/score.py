"""Forecast attention for objects that hang already: this add-on's panels, or any flat meshes."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, replace
from fnmatch import fnmatchcase
from functools import cache

import bpy

from gaze_core.brief.brief import MOST_PANELS, Brief
from gaze_core.errors import BadInput
from gaze_core.level.level import HungPanel, Role
from gaze_core.level.rays import Rays
from gaze_core.outcome import Panel
from gaze_core.pipeline import Pipeline
from gaze_core.progress import Work
from gaze_core.report.wording import counted
from gaze_core.result import Result

from ..data.meshes import mesh_of
from ..data.rectangles import NOT_UPRIGHT, corners_of, moved_forward
from ..data.roles import role_of
from ..data.sign_lines import has_lines
from ..data.tags import is_panel, is_placed
from ..data.temp_scene import temp_scene, with_render_graph
from ..data.units import metres_per_unit
from ..level.read import read_level
from ..panels.custom_properties import read_panel, state_of
from ..panels.hang import panel_objects
from ..prefabs.source import present
from .boards import WIDEST_TRIM_M, Board, joined, loose_parts

MOST_DEPTH = 1.5  # of the longer side, so that a cube still counts
NOT_FLAT = "{} is far from flat, so it cannot be a panel: separate its boards or leave it out."


def matching(context: bpy.types.Context, pattern: str | None) -> list[str]:
    """Names of the meshes that match, or that belong to an empty that does.

    With no pattern, this add-on's panels.
    """
    if pattern is None:
        names = [obj.name for obj in panel_objects(context.scene)]
        if not names:
            raise BadInput(
                "The level has no placed panels: "
                "name the objects to score, as in --panels 'Painting*'."
            )
        return names

    def matches(obj: bpy.types.Object) -> bool:
        named = obj.name == pattern or fnmatchcase(obj.name, pattern)
        return named or (
            obj.parent is not None and obj.parent.type == "EMPTY" and matches(obj.parent)
        )

    names = [obj.name for obj in context.view_layer.objects if obj.type == "MESH" and matches(obj)]
    if not names:
        raise BadInput(
            f"No mesh's name matches {pattern!r}: "
            "mind upper and lower case, and end with * to match many."
        )
    return names


def to_score(context: bpy.types.Context, brief: Brief, pattern: str | None) -> list[str]:
    """Those that match, and the placed signs. With a way to find, there need be no panels."""
    placed = panel_objects(context.scene)
    if pattern is None and not placed and (brief.signs.to or _own_signs(context)):
        return []
    return sorted({*matching(context, pattern), *(obj.name for obj in placed if has_lines(obj))})


def _own_signs(context: bpy.types.Context) -> set[str]:
    return {obj.name for obj in context.view_layer.objects if role_of(obj) is Role.SIGN}


def score_objects(
    context: bpy.types.Context,
    pipeline: Pipeline,
    brief: Brief,
    names: Collection[str],
    beside: Iterable[HungPanel] = (),
) -> Work[Result]:
    """Objects that cannot be panels are left in the level, each with a warning.

    The panels `beside` are scored with them.
    """
    if len(names) > MOST_PANELS:
        raise BadInput(
            f"{len(names):,} objects are over the limit of {MOST_PANELS:,} panels: choose fewer."
        )
    scale = metres_per_unit(context.scene, brief.level.scale)
    prefabs = present(brief.prefabs)  # they are only to be left out of the level
    if names and not _own_signs(context).isdisjoint(names):  # these are scored as part of the level
        level = yield from read_level(context, brief.level, prefabs=prefabs)
        names = set(names) - {sign.name for sign in level.signs}
    hung, parts, faults = _read_objects(context, names, scale)
    hung += beside
    level = yield from read_level(context, brief.level, _objects_of(parts), prefabs=prefabs)
    rays = cache(lambda: Rays.solid_and_sight(level)[0])  # plain pictures need none
    boards = _panels_among(joined(parts, lambda *span: rays().blocked(*span)), faults)
    rays.cache_clear()
    if not (hung or boards or level.signs or (brief.signs.to and not faults)):
        raise BadInput(
            faults[0]
            if faults
            else "There is nothing to score: choose panels that are not forbidden."
        )
    if len(boards) > MOST_PANELS:
        raise BadInput(f"These boards are over the limit of {MOST_PANELS:,} panels: choose fewer.")
    if (used := _objects_of(boards.values())) != _objects_of(parts):
        level = yield from read_level(context, brief.level, used, prefabs=prefabs)
    hung += [HungPanel(**asdict(board.middle(name))) for name, board in boards.items()]
    outcome = yield from pipeline.score(level, brief, hung)
    panels = tuple(_at_its_face(panel, boards.get(panel.id)) for panel in outcome.panels)
    return replace(outcome, panels=panels, warnings=(*outcome.warnings, *faults))


def _at_its_face(panel: Panel, board: Board | None) -> Panel:
    """Only scoring tells which side of a board faces the room."""
    if board is None:
        return panel
    return replace(moved_forward(panel, float(board.size[2]) / 2), objects=_names(board))


def _objects_of(boards: Iterable[Board]) -> set[str]:
    return {name for board in boards for name in board.objects}


def _names(board: Board) -> tuple[str, ...]:
    """Its objects, led by the one that a person would call the picture."""
    return tuple(sorted(board.objects, key=lambda name: ("frame" in name.lower(), len(name), name)))


def _panels_among(boards: list[Board], faults: list[str]) -> dict[str, Board]:
    """The boards that can be panels, by id. What is left out is added to `faults`."""
    by_name: dict[str, list[Board]] = defaultdict(list)
    for board in boards:
        by_name[_names(board)[0]].append(board)
    panels: dict[str, Board] = {}
    for name, own in sorted(by_name.items()):
        upright = [board for board in own if board.upright]
        flat = [board for board in upright if board.size[2] <= MOST_DEPTH * board.size[:2].max()]
        kept = [board for board in flat if board.size[:2].min() > WIDEST_TRIM_M] or flat[:1]
        if not kept:
            faults.append((NOT_FLAT if upright else NOT_UPRIGHT).format(name))
        elif len(kept) < len(own):
            left_out = counted(len(own) - len(kept), "loose part")
            faults.append(f"{name} is scored without {left_out}: too small, or not upright.")
        kept.sort(key=lambda board: board.points.mean(axis=0).round(3).tolist())
        panels |= {name + f"#{n}" * (len(kept) > 1): board for n, board in enumerate(kept, 1)}
    return panels


def _read_objects(
    context: bpy.types.Context, names: Collection[str], scale: float
) -> tuple[list[HungPanel], list[Board], list[str]]:
    """Our panels; the loose parts of the user's objects; and why others cannot be panels."""
    context.view_layer.update()
    wanted = set(names)
    objects = sorted(
        (obj for obj in context.scene.objects if obj.name in wanted), key=lambda obj: obj.name
    )
    hung = [
        read_panel(obj, scale) for obj in objects if is_panel(obj) and state_of(obj) != "forbidden"
    ]
    theirs = [obj for obj in objects if not is_placed(obj) and obj.type == "MESH"]
    parts: list[Board] = []
    faults: list[str] = []

    def visit(depsgraph: bpy.types.Depsgraph) -> None:
        for name, twin in twins:
            evaluated = twin.evaluated_get(depsgraph)
            try:
                corners = corners_of(name, mesh_of(evaluated), evaluated.matrix_world, scale)
                parts.extend(loose_parts(name, corners))
            except BadInput as fault:
                faults.append(str(fault))

    if theirs:
        with temp_scene(context) as temp:
            twins = [(obj.name, temp.twin(obj)) for obj in theirs]
            with_render_graph(temp, visit)
    return hung, parts, faults
