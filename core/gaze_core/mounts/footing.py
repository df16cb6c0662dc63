"""What a post may stand on, and where the carriageway is."""

from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import UP, Bools, Floats, Ints, compass
from ..level.graphs import point_tree
from ..level.outdoors.surfaces import Cover, cover_of
from ..level.survey import Survey

ROAD_ROOM_M = 5.0  # over a carriageway, as under a motorway's bridges
KERBSIDE_M = 0.6  # the least from a carriageway to anything that stands beside it
STEEPEST_COS = 0.9  # 26 degrees; a steeper bank needs a retaining wall
# Ground is even so far round a post, indoors and outdoors: it is no rail, hedge or car's roof.
PAD_M, ROUGHEST_M = (0.3, 0.7), 0.12
OFF_THE_WAY_M, OFF_THE_WAY_SLOPE = 1.0, 0.15  # higher ground is a roof, and lower ground a pit
FARTHEST_DROP_M = 40.0
FLAT_COS = 0.9
SOFT = "water|river|lake|sea|ocean|canal|pond|roof|tree|bush|hedge|foliage|leaves|rail|railway"
# An object that lies beside the carriageway half as often as under it is the terrain itself.
VERGE_M, TERRAIN_SHARE, SAMPLED_CELLS = 5.0, 0.5, 500
# Heights count little, so that distances are nearly those of the plan, but a bridge is apart.
BY_STOREY = np.array([1.0, 1.0, 0.3])


class Footing:
    """Judged from the level and its floor, whichever ways the visitors take."""

    def __init__(self, survey: Survey) -> None:
        self._survey, floor = survey, survey.floor
        self.carriageway = floor.points[floor.driven]
        # A cell stands for all ground up to the next one, where the road may still go on.
        self._kerb_m = KERBSIDE_M + floor.cell_m

    def by_carriageway(self, points: Floats) -> Bools:
        """Whether each point, at about ground level, is on a carriageway or too close beside it."""
        return np.isfinite(self._to_carriageway(points, self._kerb_m))

    def on_carriageway(self, points: Floats) -> Bools:
        """Whether each point, at about ground level, is on one."""
        return np.isfinite(self._to_carriageway(points, self._survey.floor.cell_m))

    def on_a_way(self, points: Floats) -> Bools:
        """Whether each point, at about ground level, is on the visitors' floor or at its edge."""
        away = self._ways.query(points * BY_STOREY, distance_upper_bound=self._kerb_m)[0]
        return np.isfinite(away)

    def over_road(self, points: Floats, reach_m: float) -> Bools:
        """Whether a flat face of a road's own object lies beneath, such as a lay-by."""
        flat, over = points.reshape(-1, 3), np.zeros(points.shape[:-1], bool)
        for ray, hits in self._survey.solid.layers(flat, -UP, reach_m):
            road = self._road[hits.triangle] & (np.abs(hits.normal[:, 2]) > FLAT_COS)
            over.flat[ray[road]] = True
        return over

    def ground_z(self, points: Floats) -> Floats:
        """The height of what lies under each point; -inf over a void."""
        return points[..., 2] - self._survey.solid.first(points, -UP, FARTHEST_DROP_M).distance

    def is_firm(self, points: Floats) -> Bools:
        """Whether a post could go down from each of (n, 3) points to the ground."""
        survey = self._survey
        hits = survey.solid.first(points, -UP, FARTHEST_DROP_M)
        firm = (np.abs(hits.normal[:, 2]) > STEEPEST_COS) & (hits.triangle >= 0)
        firm[firm] = ~(self._soft | self._road)[hits.triangle[firm]]
        foot, triangle = points[firm] - UP * hits.distance[firm, None], hits.triangle[firm]

        cell, away = survey.floor.nearest(foot)
        rise = np.abs(foot[:, 2] - survey.floor.points[cell, 2])
        sound = (rise < OFF_THE_WAY_M + OFF_THE_WAY_SLOPE * away) & ~self.by_carriageway(foot)
        sound &= survey.outdoors | (away < survey.floor.cell_m)  # else it is a track bed or a table
        round_it = self.ground_z(
            foot[:, None] + PAD_M[survey.outdoors] * compass(8, survey.floor.angle) + UP
        )
        # On an even slope, opposite points lie as far above the foot as below it.
        bend = (round_it[:, :4] + round_it[:, 4:]) / 2 - foot[:, 2:]
        sound &= (np.abs(bend) < ROUGHEST_M).all(axis=1)
        if (off_floor := sound & (away > survey.floor.cell_m)).any():
            colour = survey.level.colour_at(triangle[off_floor], foot[off_floor])
            sound[off_floor] = cover_of(colour)[0] != Cover.WATER
        firm[firm] = sound
        return firm

    def is_foliage(self, triangle: Ints) -> Bools:
        """Whether each is named as something that nothing can hang from."""
        return self._foliage[triangle]

    def _to_carriageway(self, points: Floats, most_m: float) -> Floats:
        return self._tree.query(points * BY_STOREY, distance_upper_bound=most_m)[0]

    @cached_property
    def _tree(self) -> cKDTree:
        return point_tree(self.carriageway * BY_STOREY)

    @cached_property
    def _ways(self) -> cKDTree:
        return point_tree(self._survey.floor.points * BY_STOREY)

    @cached_property
    def _soft(self) -> Bools:
        return self._survey.level.named(SOFT) | self._survey.level.glass

    @cached_property
    def _foliage(self) -> Bools:
        return self._survey.level.named("tree|bush|foliage|leaves|lamp|light")

    @cached_property
    def _road(self) -> Bools:
        """(t,) the triangles of the objects that make the carriageway, but not the land too."""
        survey, part = self._survey, self._survey.level.part
        on = self.carriageway[:: len(self.carriageway) // SAMPLED_CELLS + 1]
        beside = (on[:, None] + 2 * VERGE_M * compass(4, survey.floor.angle)).reshape(-1, 3)
        beside = beside[np.isinf(self._to_carriageway(beside, VERGE_M))]

        def shares(points: Floats) -> Floats:
            triangle = survey.solid.first(points, -UP, 2 * VERGE_M).triangle
            found = part[triangle[triangle >= 0]]
            return np.bincount(found, minlength=part.max() + 1) / max(len(found), 1)

        return (shares(beside + UP * VERGE_M) < TERRAIN_SHARE * shares(on + UP))[part]
