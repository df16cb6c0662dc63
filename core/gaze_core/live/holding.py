"""Keep a dragged panel on its mount: on the nearest wall, or at its height over the ground."""

from dataclasses import replace

import numpy as np

from ..arrays import UP, Bools, Floats, compass, dot, length, unit
from ..level.faces import LIFT_OFF_M, PANEL_DEPTH_M, Faces, face_targets
from ..level.level import HungPanel
from ..level.survey import Survey
from ..mounts.footing import Footing
from ..mounts.free import lower_edge
from ..mounts.rectangles import BACKED_M, has_floor
from ..mounts.sites import faces_at, floor_before
from ..mounts.wall import MOST_UNEVEN_M

REACH_M, BEARINGS, LAYERS = 6.0, 24, 3  # of the search for walls; two layers pass through one
UPRIGHT = 0.3  # the most of a wall's unit normal that points up or down
# Another wall must be so much nearer, or the panel would flicker between two in a corner.
LOYALTY_M = 0.3
DOORWAY_M = 1.0  # with no wall behind it a panel keeps its plane, unless another is about as near
LEAST_BACKED = 0.4  # of a face; the side of a doorway or of a pillar is no wall for it
STEP_UP_M = 1.0  # the most that the ground may rise over the nearest way
STILL_M, SKY_M = 1e-3, 500.0
_TRIED = 0.96 * face_targets(16).T


class Grip:
    """One drag of one panel, from where it was at the `start`."""

    def __init__(self, survey: Survey, start: HungPanel) -> None:
        self._survey, self._footing, self._start = survey, Footing(survey), start
        face = face_of(start)
        gap = self._behind(face, BACKED_M).min()
        stands_off = np.isfinite(gap) and (start.prefab or start.mount == "barrier")
        self._gap = gap if stands_off else PANEL_DEPTH_M
        self.on_wall = start.mount == "wall" or (start.mount == "barrier" and np.isfinite(gap))
        self._wall = face.center[0], face.normal[0]  # where it last had one
        self._level_z = self._ground_z(face, floor_before(survey, face.center, face.normal)[0][0])
        self._lift = start.center[2] - start.height / 2 - self._level_z

    def held(self, dragged: HungPanel, eye: Floats | None = None) -> HungPanel:
        """The panel on its mount, as near as can be to where it is dragged.

        If it is dragged across the view from `eye`, it goes to the wall that is seen there.
        """
        face = face_of(dragged)
        center, normal = self._on_a_wall(face, eye) if self.on_wall else self._over_ground(face)
        return replace(dragged, center=tuple(center.tolist()), normal=tuple(normal.tolist()))

    def _on_a_wall(self, face: Faces, eye: Floats | None) -> tuple[Floats, Floats]:
        point, (last, facing) = face.center[0], self._wall
        aimed = None if eye is None else self._aimed_at(point, eye)
        point = point if aimed is None else aimed
        on_walls, normals = self._walls_around(point)
        on_walls = np.vstack([last, on_walls + self._gap * normals])
        normals = np.vstack([facing, normals])
        off = dot(point - on_walls, normals)
        places = faces_at(point - off[:, None] * normals, normals, face.size[0])

        behind = self._behind(places, self._gap + MOST_UNEVEN_M)
        sound = np.isfinite(behind).mean(axis=1) >= LEAST_BACKED
        sound[sound] = self._faces_visitors(places.take(sound))
        cost = np.where(sound, np.abs(off), np.inf)
        cost[0] = abs(off[0]) + (-LOYALTY_M if sound[0] else DOORWAY_M)
        best = cost.argmin()
        center, normal = places.center[best], normals[best]
        if sound[best]:
            center = center + normal * (self._gap - behind[best].min())
            self._wall = center, normal
        return center, normal

    def _faces_visitors(self, faces: Faces) -> Bools:
        """Outdoors a way may be far off, so it is enough that the face is in the open air."""
        if not self._survey.outdoors:
            return has_floor(self._survey, faces.center, faces.normal)
        front, solid = faces.center + LIFT_OFF_M * faces.normal, self._survey.solid
        open_air = ~solid.blocked(front + BACKED_M * faces.normal, SKY_M * UP)
        return open_air | has_floor(self._survey, faces.center, faces.normal)

    def _aimed_at(self, point: Floats, eye: Floats) -> Floats | None:
        """A view that passes through a roof or a wall to the panel tells nothing."""
        start, sight = face_of(self._start), self._survey.sight
        if not sight.clear(start.center + LIFT_OFF_M * start.normal, eye[None])[0]:
            return None
        way = unit(point - eye)
        hit = self._survey.solid.first(eye[None], way)
        if hit.triangle[0] < 0 or abs(hit.normal[0, 2]) > UPRIGHT:
            return None
        return eye + way * (hit.distance[0] - self._gap / max(abs(hit.normal[0] @ way), 0.2))

    def _walls_around(self, point: Floats) -> tuple[Floats, Floats]:
        """A point and a normal for each side of each upright surface that is near."""
        ways, found = compass(BEARINGS, self._survey.floor.angle), [np.zeros((0, 6))]
        layers = self._survey.solid.layers(np.tile(point, (BEARINGS, 1)), ways, REACH_M)
        for _, (ray, hits) in zip(range(LAYERS), layers, strict=False):
            rows = np.hstack([point + ways[ray] * hits.distance[:, None], hits.normal])
            found.append(rows[np.abs(rows[:, 5]) <= UPRIGHT])
        met, normal = np.hsplit(np.vstack(found), 2)
        normal = unit(normal * (1, 1, 0))
        met, normal = np.vstack([met, met]), np.vstack([normal, -normal])
        planes = np.column_stack([normal, dot(met - point, normal)]).round(2)
        first = np.unique(planes, axis=0, return_index=True)[1]
        return met[first], normal[first]

    def _behind(self, faces: Faces, reach: float) -> Floats:
        """(faces, k) how far behind points of each face a surface is; below 0 if just in front."""
        ahead = MOST_UNEVEN_M * faces.normal[:, None]
        hits = self._survey.solid.first(
            faces.points(*_TRIED) + ahead, -faces.normal[:, None], MOST_UNEVEN_M + reach
        )
        return hits.distance - MOST_UNEVEN_M

    def _over_ground(self, face: Faces) -> tuple[Floats, Floats]:
        """Only a move straight up or down changes the height of its lower edge."""
        center, moved = face.center[0].copy(), face.center[0] - self._start.center
        ground = self._ground_z(face, self._level_z)
        if np.isfinite(ground):
            raised = moved[2] * (length(moved[:2]) < STILL_M)
            center[2] = ground + max(self._lift + raised, 0.0) + face.size[0, 1] / 2
        return center, face.normal[0]

    def _ground_z(self, face: Faces, about_z: float) -> float:
        """The height of the ground under a face, on the storey of `about_z`; -inf over a void."""
        if not np.isfinite(about_z):
            return about_z
        floor, foot = self._survey.floor, np.append(face.center[0, :2], about_z)
        way_z = floor.points[floor.nearest(foot[None])[0][0], 2]
        if self._start.mount == "hanging":  # it does not jump over a bench
            return float(way_z)
        foot[2] = max(way_z, about_z)
        edge = faces_at((foot + UP * STEP_UP_M)[None], face.normal, (face.size[0, 0], 0))
        return float(self._footing.ground_z(lower_edge(edge, 0.5)).max())


def face_of(panel: HungPanel) -> Faces:
    """One upright face."""
    normal = unit(np.array([panel.normal], float) * (1, 1, 0))
    return faces_at(np.array([panel.center], float), normal, (panel.width, panel.height))
