"""Say why a panel cannot hang where it was put."""

import numpy as np

from ..arrays import dot, rightward
from ..brief.level import is_named
from ..brief.venues import MOUNT_NAMES
from ..level.level import HungPanel, Role
from ..level.walls.strips import COLUMN_M, ROW_M
from ..level.walls.walls import Walls
from ..mounts.free import FreeMount
from ..mounts.mounting import WALL_GAP_M, face_points
from ..mounts.mounts import MOUNTS
from ..mounts.rectangles import BACKED_M, sites_of
from ..mounts.sites import Sites
from ..placement.rules.zones import inside, touching, volumes_of
from ..result import Result

LEAST_BACKED = 0.85  # of a face; the rest may be joints
NO_WALL, OVERHANGS = "No wall here", "It overhangs its wall"
NOT_BARE, BLOCKED = "This wall is not bare", "Something is in the way"
KEPT_OUT, OUT_OF_ZONE = "It is in a keep-out", "It is outside its zones"
OVERLAPS = "It overlaps another panel"
UNSOUND = {
    "standing": "No room or firm ground here, or it blocks a way or a sign",
    "hanging": "No room or even ceiling here, or it hides a sign",
}


class Inspector:
    """Judges places in one result's level, by the tests of placing but at any height."""

    def __init__(self, result: Result) -> None:
        self._result, self._mounts = result, dict[str, FreeMount]()

    def fault(self, panel: HungPanel) -> str:
        """A few words, or none if the panel can hang there."""
        survey, brief = self._result.survey, self._result.brief
        site = sites_of(survey, [panel])
        if touching(site, volumes_of(survey.level, brief.rules, Role.KEEP_OUT))[0]:
            return KEPT_OUT
        if names := [
            name for each in brief.groups if each.name == panel.group for name in each.zones
        ]:
            zones = volumes_of(survey.level, brief.rules, Role.ZONE)
            own = [zone for zone in zones if is_named(zone.name, *names)]
            if not inside(site, own)[0]:
                return OUT_OF_ZONE
        if site.sized_by_mount[0]:  # a designer's own rectangle is their choice
            return ""
        mount = MOUNT_NAMES[site.kind[0]]
        if mount in UNSOUND:
            return "" if self._free(mount).holds(site)[0] else UNSOUND[mount]
        return self._on_a_wall(panel, site, mount == "wall")

    def _on_a_wall(self, panel: HungPanel, site: Sites, needs_one: bool) -> str:
        survey = self._result.survey
        points, normal = face_points([panel])
        backed = survey.solid.blocked(points, -normal * (BACKED_M if panel.prefab else WALL_GAP_M))
        if needs_one and backed.mean() < LEAST_BACKED:
            return OVERHANGS if backed.any() else NO_WALL
        half = np.append(site.size[0] / 2 - 0.005, BACKED_M / 2)[None]
        if not survey.boxes.empty(site.center + site.normal * half[0, 2], site.normal, half)[0]:
            return BLOCKED
        return NOT_BARE if needs_one and _is_taken(survey.walls, site) else ""

    def _free(self, name: str) -> FreeMount:
        if name not in self._mounts:
            result, brief = self._result, self._result.brief
            visits, furnishing = result.forecaster.trajectories, brief.visitors.usual.furnishing
            mount = MOUNTS[name](result.survey, visits, brief.walls, furnishing)
            assert isinstance(mount, FreeMount)
            self._mounts[name] = mount
        return self._mounts[name]


def _is_taken(walls: Walls, site: Sites) -> bool:
    """Whether the survey found a door, a window, a picture or the like behind one face."""
    strips, center, (width, height) = walls.strips, site.center[0], site.size[0]
    above = center[2] - strips.floor_z
    behind = np.abs(strips.normal @ center - strips.offset) < BACKED_M
    behind &= (strips.normal @ site.normal[0] > 0.99) & (above > 0) & (above < strips.head_room)
    bare = []
    for strip in np.flatnonzero(behind).tolist():
        own = slice(*walls.strip.searchsorted([strip, strip + 1]))
        along = dot(center, rightward(strips.normal[strip]))
        columns = np.abs((walls.number[own] + 0.5) * COLUMN_M - along) < width / 2 - COLUMN_M
        rows = np.abs((np.arange(walls.depth.shape[1]) + 0.5) * ROW_M - above[strip]) < height / 2
        if columns.any():
            bare.append(np.isfinite(walls.depth[own][columns][:, rows]).all())
    return bool(bare) and not any(bare)
