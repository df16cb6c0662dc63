"""Follow the panels of the last forecast as they are moved: their figures, and their mounts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import bpy
import numpy as np
from mathutils import Matrix, Vector

from gaze_core.arrays import Floats
from gaze_core.errors import BadInput
from gaze_core.level.level import HungPanel
from gaze_core.live.faults import OVERLAPS, Inspector
from gaze_core.live.forecast import Figures, LiveForecast
from gaze_core.live.holding import Grip
from gaze_core.mounts.mounts import supports_of
from gaze_core.mounts.rectangles import sites_of
from gaze_core.result import Result, as_rectangles

from ...scene.data.meshes import world_matrix
from ...scene.data.tags import STATE
from ...scene.panels.carrying import Carrier, can_be_carried, is_same
from ...scene.panels.custom_properties import read_panel
from ...scene.panels.hang import hanging_among, panel_objects
from ...scene.panels.supports import Supported
from ..properties.results import renamed_outcome

LARGEST_M = 60.0  # of a side: three times that of the largest billboards
ACROSS_COS = 1e-3  # between the line of sight and a move that lies in the plane of the view
NO_PANEL = "It is too large, too small or not upright"


@dataclass(frozen=True)
class Reading:
    """What the viewport shows of the last move. Panels are known by their objects' names."""

    faults: dict[str, str]  # of each moved panel; empty text if it can hang there
    figures: Figures
    centers: dict[str, Vector]  # in the scene's units


class Follower:
    """Nothing is worked out until a panel moves."""

    def __init__(self, result: Result, scene: bpy.types.Scene) -> None:
        self._result, self._scale = result, result.metres_per_unit
        self._made_for = _made_for(scene)
        # A panel's matrix before a drag, that which the undo step holds, and where it belongs.
        self._late: list[tuple[Matrix, Matrix, HungPanel]] = []
        self.start_over(scene)

    def holds_for(self, scene: bpy.types.Scene) -> bool:
        """Whether the scene's stored forecast is of the same level and visitors."""
        return self._made_for == _made_for(scene)

    def start_over(self, scene: bpy.types.Scene) -> None:
        """Take the panels as they are."""
        self.reading: Reading | None = None
        self._forecast: tuple[object, LiveForecast] | None = None
        self._drag: dict[str, tuple[Carrier, Grip] | None] = {}
        self._neighbours: set[str] = set()
        self._faces: dict[str, HungPanel] = {}
        self._known = {obj.session_uid: world_matrix(obj) for obj in panel_objects(scene)}

    def moved_among(self, objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
        """Those that are part of the hang and have moved.

        Blender also reports a panel when it is only selected, or when this has put it right.
        """
        return [
            obj
            for obj in hanging_among(objects, bpy.context.view_layer)
            if (known := self._known.get(obj.session_uid)) is None
            or not is_same(known, obj.matrix_world)
        ]

    def lose(self, objects: Sequence[bpy.types.Object]) -> None:
        """These have changed in a way that is not followed."""
        self.reading = self._forecast = None
        self._known |= {obj.session_uid: obj.matrix_world.copy() for obj in objects}

    def follow(
        self,
        scene: bpy.types.Scene,
        objects: Sequence[bpy.types.Object],
        views: Sequence[Matrix] | None,
        is_late: bool = False,
    ) -> None:
        """One step. With the `views` that they may be dragged in, panels keep to their mounts.

        A step `is_late` if it comes after the drag's undo step was made.
        """
        panels, faults = [], {}
        forecast = self._forecast_of(scene)
        for obj in objects:
            if panel := self._read(obj):
                raw = obj.matrix_world.copy()
                if views is not None:
                    panel = self._held(obj, panel, views if len(objects) == 1 else ())
                if is_late and (hold := self._drag.get(obj.name)) and raw != obj.matrix_world:
                    self._late.append((hold[0].rest, raw, panel))
                panels.append(panel)
            else:
                faults[obj.name] = NO_PANEL
            self._drag.setdefault(obj.name, None)
            self._known[obj.session_uid] = obj.matrix_world.copy()
        self._faces |= {panel.name: panel for panel in panels}
        figures = Figures((), ())
        if forecast and panels and scene.gaze_placement.overlay.live:
            self._neighbours |= {each.name for each in forecast.move(*panels).panels}
            figures = forecast.figures(sorted(self._neighbours - set(faults)))
        for panel in panels:
            overlaps = figures.panels and forecast and forecast.overlaps(panel.name)
            faults[panel.name] = self._inspector.fault(panel) or OVERLAPS * bool(overlaps)
        names = {*faults, *(each.name for each in figures.panels)} & set(self._faces)
        centers = {name: Vector(self._faces[name].center) / self._scale for name in names}
        self.reading = Reading(faults, figures, centers)

    def drop(self) -> None:
        """End the drag, with what there was no time for."""
        if self._forecast and self.reading:
            forecast, names = self._forecast[1], [each.name for each in self.reading.figures.panels]
            forecast.settle()
            self.reading = replace(self.reading, figures=forecast.figures(names))
        self._drag, self._neighbours = {}, set()

    def mend_undo(self, scene: bpy.types.Scene) -> None:
        """Blender makes a drag's undo step before it reports the last of the pointer's way."""
        for rest, raw, held in self._late:
            obj = scene.objects.get(held.name)
            if obj and is_same(obj.matrix_basis, raw) and (panel := self._read(obj)):
                self._put(Carrier(obj, rest, self._scale), panel, held)
        self.start_over(scene)

    @cached_property
    def _inspector(self) -> Inspector:
        return Inspector(self._result)

    def _read(self, obj: bpy.types.Object) -> HungPanel | None:
        try:
            panel = read_panel(obj, self._scale)
        except BadInput:
            return None
        return panel if max(panel.width, panel.height) <= LARGEST_M else None

    def _forecast_of(self, scene: bpy.types.Scene) -> LiveForecast | None:
        """It is made again if panels were added, renamed or taken down since the last drag."""
        if not scene.gaze_placement.overlay.live:
            self._forecast = None
            return None
        if self._forecast and self._drag:
            return self._forecast[1]
        objects = [obj for obj in panel_objects(scene) if obj.get(STATE) != "forbidden"]
        key = scene.gaze_placement.results.key, [(obj.name, obj.session_uid) for obj in objects]
        if not self._forecast or self._forecast[0] != key:
            stored = renamed_outcome(scene)
            boards = replace(stored, panels=tuple(each for each in stored.panels if each.objects))
            hung = [*map(self._read, objects), *as_rectangles(boards)]
            self._faces, self._forecast = {each.name: each for each in hung if each}, None
            if not all(hung):
                return None
            result = replace(self._result, panels=stored.panels, groups=stored.groups)
            self._forecast = key, LiveForecast(result, list(self._faces.values()))
        return self._forecast[1]

    def _held(self, obj: bpy.types.Object, panel: HungPanel, views: Sequence[Matrix]) -> HungPanel:
        if obj.name not in self._drag and can_be_carried(obj):
            rest = self._known.get(obj.session_uid, obj.matrix_world.copy())
            start = _carried(panel, rest @ obj.matrix_world.inverted_safe(), self._scale)
            self._drag[obj.name] = Carrier(obj, rest, self._scale), Grip(self._result.survey, start)
        if not (hold := self._drag.get(obj.name)):
            return panel
        carrier, grip = hold
        if is_same(obj.matrix_world, carrier.rest):  # as after Esc
            carrier.restore()
            return panel
        held = grip.held(panel, self._eye(obj.location - carrier.rest.translation, views))
        self._put(carrier, panel, held)
        return held

    def _put(self, carrier: Carrier, dragged: HungPanel, held: HungPanel) -> None:
        carrier.put(dragged, held)
        if held.mount != "wall":
            survey, face = self._result.survey, (held.center, held.normal, held.width, held.height)
            supports = supports_of(survey, sites_of(survey, [held]))[0]
            carrier.support(Supported(held.name, *face, supports))

    def _eye(self, move: Vector, views: Sequence[Matrix]) -> Floats | None:
        """Of the view in whose plane the move lies, as a free drag's does."""
        for view in views:
            if abs(move.dot(view.col[2].xyz)) < ACROSS_COS * move.length:
                return np.array(view.translation) * self._scale
        return None


def _made_for(scene: bpy.types.Scene) -> object:
    results = scene.gaze_placement.results
    return scene.session_uid, results.level_key, results.brief_key


def _carried(panel: HungPanel, matrix: Matrix, scale: float) -> HungPanel:
    """Where a panel's face would be, if its object were moved by this matrix."""
    center, turn = matrix @ (Vector(panel.center) / scale) * scale, matrix.to_3x3()
    normal, up = Vector(panel.normal), Vector((0, 0, 1))
    width, height = (turn @ up.cross(normal)).length, (turn @ up).length
    return replace(
        panel,
        center=center[:],
        normal=(turn @ normal).normalized()[:],
        width=panel.width * width,
        height=panel.height * height,
    )
