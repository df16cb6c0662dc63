"""How long, how large and from which side a wall is in view of the visitors, before anyone chooses to look."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial import cKDTree

from ..arrays import UP, Floats, Ints, azimuth, compass, distinct_rows, dot, length
from ..brief.venues import Habits
from ..brief.visitors import VisitorSettings
from ..level.faces import LIFT_OFF_M
from ..level.floor.floor import CELL_M
from ..level.graphs import pairs_within, point_tree
from ..level.survey import Survey
from .habits import heed, prominence
from .trajectories import Trajectories

VIEWPOINT_SPACING_M = 10 * CELL_M
BEARINGS = 24
GRAZING_COS = 0.1  # a panel seen more obliquely than this is not seen
STOREYS_APART = np.array([1.0, 1.0, 2.0])  # people look up and down less far than across


@dataclass(frozen=True, eq=False)
class Traffic:
    """The visits, gathered at viewpoints. Times are per visitor."""

    eye: Floats  # (p, 3)
    tree: cKDTree
    heeded_s: Floats  # (p, BEARINGS) time there, weighted by how readily each bearing is noticed
    toward_s: (
        Floats  # (p, BEARINGS) the same, times the cosine between the heading and that bearing
    )
    whose: Floats  # (p, visitors) each visitor's time there, over the mean
    elapsed_s: Floats  # (p,) since the visit began
    route: cKDTree  # of every pose, in plan and by storey
    angle: float
    habits: Habits

    @classmethod
    def of(cls, visits: Trajectories, survey: Survey, settings: VisitorSettings) -> "Traffic":
        first, pose = visits.poses
        eye, heading, angle = visits.eye[first], visits.heading[first], survey.floor.angle
        node = survey.floor.node[survey.floor.nearest(eye - UP * settings.eye_height)[0]]
        tile = survey.floor.frame.local(eye - UP * survey.floor.storey_z[0]) // VIEWPOINT_SPACING_M
        at = distinct_rows(np.column_stack([survey.network.room[node], tile]).astype(np.int64))[1]
        weight = np.bincount(pose, visits.seconds) / visits.count + 1e-12
        gather = csr_matrix((weight, (at, np.arange(len(at)))))
        seconds = np.bincount(at, weight)

        habits, bearings = settings.usual.habits, compass(BEARINGS, angle)
        # Headings are shared out between bearings first, so that heed is worked out once for each pair of bearings.
        turn = (azimuth(heading) - angle) / (2 * np.pi) * BEARINGS
        by_heading = np.zeros((len(seconds), BEARINGS))
        for bearing, share in ((turn // 1, 1 - turn % 1), (turn // 1 + 1, turn % 1)):
            np.add.at(by_heading, (at, bearing.astype(int) % BEARINGS), weight * share)
        cosine = bearings @ bearings.T
        heeded = heed(cosine, settings)

        step_at, shape = at[pose], (len(seconds), visits.count)
        whose = np.bincount(
            step_at * visits.count + visits.visitor, visits.seconds, shape[0] * shape[1]
        ).reshape(shape)
        elapsed = np.bincount(step_at, visits.seconds * visits.elapsed) / visits.count / seconds
        middle = gather @ eye / seconds[:, None]
        tree, route = (
            point_tree(middle * STOREYS_APART),
            point_tree(eye * (1, 1, 0) + UP * _storey_gap(survey, node)),
        )
        whose = (whose / seconds[:, None]).astype(np.float32)
        return cls(
            middle,
            tree,
            by_heading @ heeded,
            by_heading @ (heeded * cosine),
            whose,
            elapsed,
            route,
            angle,
            habits,
        )

    def to_route(self, center: Floats, survey: Survey, node: Ints) -> Floats:
        """The distance in plan to the nearest route on the same storey."""
        return self.route.query(center * (1, 1, 0) + UP * _storey_gap(survey, node))[0]


def _storey_gap(survey: Survey, node: Ints) -> Floats:
    return 30.0 * survey.network.storey[node, None]


@dataclass(frozen=True, eq=False)
class Exposure:
    """For each of n points on a wall."""

    in_view_s: Floats
    prominent_s: Floats  # time in view, weighted by prominence
    facing: Floats  # the mean cosine between the normal and the way to the visitor
    approach: Floats  # the mean cosine between the visitor's heading and the way to the wall
    elapsed_s: Floats  # how far into the visit it is seen
    by_visitor: Floats  # (n, visitors) each one's prominent_s


def exposure_at(
    center: Floats, normal: Floats, sight_m: float, traffic: Traffic, survey: Survey
) -> Exposure:
    spot, viewpoint = pairs_within(center * STOREYS_APART, traffic.tree, sight_m)
    to_eye = traffic.eye[viewpoint] - center[spot]
    distance = np.maximum(length(to_eye), 1e-6)
    facing = dot(to_eye, normal[spot]) / distance
    seen = np.flatnonzero(facing > GRAZING_COS)
    seen = seen[~survey.sight.blocked((center + LIFT_OFF_M * normal)[spot[seen]], to_eye[seen])]
    spot, viewpoint, to_eye, distance, facing = (
        values[seen] for values in (spot, viewpoint, to_eye, distance, facing)
    )

    bearing = np.rint((azimuth(-to_eye) - traffic.angle) / (2 * np.pi) * BEARINGS).astype(int)
    at = viewpoint * BEARINGS + bearing % BEARINGS
    fading = np.minimum(3 * (1 - length(to_eye * STOREYS_APART) / sight_m), 1).clip(
        0
    )  # no jump at the limit of sight
    heeded = traffic.heeded_s.ravel()[at] * fading
    weight = prominence(facing, distance)
    prominent = heeded * weight

    def total(values: Floats) -> Floats:
        return np.bincount(spot, values, len(center))

    prominent_s = total(prominent)
    whole = np.maximum(prominent_s, 1e-12)
    table = csr_matrix(
        (prominent.astype(np.float32), (spot, viewpoint)), shape=(len(center), len(traffic.eye))
    )
    return Exposure(
        in_view_s=total(heeded),
        prominent_s=prominent_s,
        facing=total(prominent * facing) / whole,
        approach=total(traffic.toward_s.ravel()[at] * fading * weight) / whole,
        elapsed_s=total(prominent * traffic.elapsed_s[viewpoint]) / whole,
        by_visitor=table @ traffic.whose,
    )
