"""How strongly, how long and from where a face pulls at the visitors' eyes, were it the only one.

The visits are gathered at viewpoints, ever more coarsely with distance. So there is no limit of
sight, and a billboard costs little more than a poster.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from scipy.sparse import csr_matrix, vstack
from scipy.spatial import cKDTree

from ..arrays import UP, Floats, Ints, azimuth, distinct_rows, dot, elevation_deg, length, rightward
from ..brief.visitors import VisitorSettings
from ..cores import in_parallel
from ..level.faces import LIFT_OFF_M, Faces, face_targets
from ..level.floor.ground import CELL_M
from ..level.graphs import pairs_within, point_tree
from ..level.rays import Rays
from ..level.survey import Survey
from ..progress import slices
from ..vision.conspicuity import heed
from .clutter import clutter_at
from .trajectories import Trajectories

FINEST_TILE_M = 10 * CELL_M
TILES_AWAY = 5.0  # viewpoints of one tile size serve up to this many tiles from a face
COARSE_SAMPLES = 4  # one line of sight would make a whole far tile see a face, or miss it
BEARINGS = 24
SMALLEST_DEG = (
    1.0  # a face is left out where it looks smaller: it then has a 200th of a near one's pull
)
FARTHEST_M = 1200.0  # where a 20 m billboard looks that small
LARGE_M = 2.0  # from this side on, a face can be half hidden for long
GRAZING_COS = 0.05
MARGIN_M = 100.0  # beyond the routes, within which faces may stand
FADE = 3.0  # one tile size hands over to the next within the last third of its reach
STOREYS_APART_M = 1e4  # on a fourth axis, so that a search keeps to one storey
PROBING_TIER = 1  # whose viewpoints look for those of the next tier on other storeys
ABOVE_EYES_M = 1.5  # a face that hangs higher may be seen from where no eye in its room can see
DENSE_FROM = 0.05  # of a table's entries: with more, a dense product is the quicker
TARGETS = face_targets(16)  # that viewpoints take turns to test


@dataclass(frozen=True, eq=False)
class Viewpoints:
    """The visits, gathered in tiles of one size. Times are per visitor."""

    eye: Floats  # (p, 3)
    tree: cKDTree
    samples: Floats  # (p, k, 3) eyes within each tile, from which sight is tested
    heeded_s: Floats  # (p, BEARINGS) time there, weighted by how readily each bearing is looked in
    toward_s: Floats  # (p, BEARINGS) the same, times the cosine from the heading to that bearing
    elapsed_s: Floats  # since the visit began
    clutter: Floats  # from 0 to 1
    tilt_deg: Floats  # of the heading, above the horizon
    zoom: Floats  # how many times the lens there magnifies
    speed: Floats  # m/s
    reach_m: float
    room: Ints
    storey: Ints

    @cached_property
    def _storey_tree(self) -> cKDTree:
        return point_tree(np.column_stack([self.eye, STOREYS_APART_M * self.storey]))

    def near(self, center: Floats, storey: Ints) -> tuple[Ints, Ints]:
        """Each point and viewpoint in reach of it: on its `storey`, or on any if that is -1."""
        free, kept = np.flatnonzero(storey < 0), np.flatnonzero(storey >= 0)
        point, viewpoint = pairs_within(center[free], self.tree, self.reach_m)
        if not len(kept):
            return point, viewpoint
        raised = np.column_stack([center[kept], STOREYS_APART_M * storey[kept]])
        own, seen = pairs_within(raised, self._storey_tree, self.reach_m)
        return np.append(free[point], kept[own]), np.append(viewpoint, seen)


@dataclass(frozen=True, eq=False)
class Traffic:
    """Viewpoints from the finest to the coarsest, numbered through."""

    tiers: tuple[Viewpoints, ...]
    whose: Floats | csr_matrix  # (viewpoints, visitors) each visitor's time there, over the mean
    route: cKDTree  # of every pose, in plan and by storey
    angle: float
    enclosed: Ints  # the rooms that have no view of another storey
    node: Ints  # of the network, under each pose
    farther: float = 1.0  # how many times farther than usual a face still counts

    @classmethod
    def of(
        cls,
        visits: Trajectories,
        survey: Survey,
        settings: VisitorSettings,
        node: Ints | None = None,
        enclosed: Ints | None = None,
    ) -> "Traffic":
        """Gather the visits. `node` and `enclosed` are found unless they are given."""
        poses, floor, step_pose = visits.poses, survey.floor, visits.poses.of_step
        if node is None:
            node = floor.node[floor.nearest(poses.eye - UP * settings.eye_m)[0]]
        tile = floor.frame.local(poses.eye - UP * floor.storey_z[0]) // FINEST_TILE_M
        tilt, octave = elevation_deg(poses.heading), np.rint(np.log2(poses.zoom))
        key = np.column_stack([survey.network.room[node], tile, octave]).astype(np.int64)
        first, at = distinct_rows(key)
        seconds = np.bincount(step_pose, visits.seconds) / visits.count + 1e-12
        gather = csr_matrix((seconds, (at, np.arange(len(at)))))
        eye = gather @ poses.eye / np.bincount(at, seconds)[:, None]
        # Sums over each finest viewpoint, which coarser ones add up again.
        elapsed = np.bincount(at[step_pose], visits.seconds * visits.elapsed) / visits.count
        clutter = np.bincount(at, seconds) * clutter_at(eye, floor.angle, survey.sight)
        lens = gather @ tilt, gather @ poses.zoom
        metres = np.bincount(at[step_pose], visits.metres) / visits.count
        sums = np.column_stack(
            [gather @ poses.eye, elapsed, clutter, *lens, metres, np.bincount(at, seconds)]
        )
        by_heading = _by_heading(at, azimuth(poses.heading) - floor.angle, seconds)
        own = csr_matrix((visits.seconds, (at[step_pose], visits.visitor)))

        tiers, whose, span = [], [], np.ptp(eye, axis=0).max() + MARGIN_M
        for tier in count():
            # Tiles grow in plan alone, so eyes on a deck never merge with those under it.
            one, coarse = distinct_rows(key[first] >> np.array([0, tier, tier, 0, 0]))
            merge = csr_matrix((np.ones(len(coarse)), (coarse, np.arange(len(coarse)))))
            total, headings = merge @ sums, merge @ by_heading
            mean, reach_m = total / total[:, -1:], TILES_AWAY * FINEST_TILE_M * 2**tier
            times = _heeded(headings, mean[:, 6], settings)
            samples = (
                eye[_by_time(coarse, sums[:, -1], COARSE_SAMPLES)] if tier else mean[:, None, :3]
            )
            places = mean[:, :3], point_tree(mean[:, :3]), samples
            room, storey = key[first[one], 0], survey.network.storey[node[first[one]]]
            means = mean[:, 3], mean[:, 4], mean[:, 5], mean[:, 6], mean[:, 7]
            tiers.append(Viewpoints(*places, *times, *means, reach_m, room, storey))
            whose.append((merge @ own).multiply(1 / total[:, -1:]))
            if not reach_m < min(2 * span, FARTHEST_M):
                break
        route = point_tree(poses.eye * (1, 1, 0) + UP * _storey_gap(survey, node))
        farther = max(float(poses.zoom.max()), settings.usual.habits.far_sight)
        table = vstack(whose, "csr", np.float32)
        table = table.toarray() if table.nnz > DENSE_FROM * np.prod(table.shape) else table
        if enclosed is None:
            enclosed = _enclosed_rooms(tiers[PROBING_TIER], tiers[PROBING_TIER + 1], survey.sight)
        return cls(tuple(tiers), table, route, floor.angle, enclosed, node, farther)

    def by_visitor(self, weights: Floats, face: Ints, viewpoint: Ints, faces: int) -> Floats:
        """(faces, visitors) weights of faces' viewpoints, shared by who spends the time there."""
        shape = faces, self.whose.shape[0]
        shared = csr_matrix((weights.astype(np.float32), (face, viewpoint)), shape) @ self.whose
        return shared if isinstance(shared, np.ndarray) else shared.toarray()

    def seen_only_from(self, faces: Faces, survey: Survey, eye_height: float) -> Ints:
        """The one storey from which each face can be seen, or else -1."""
        low = faces.center[:, 2] - faces.floor_z < eye_height + ABOVE_EYES_M
        enclosed = np.isin(survey.network.room[faces.node], self.enclosed)
        return np.where(low & enclosed, survey.network.storey[faces.node], -1)

    def to_route(self, center: Floats, survey: Survey, node: Ints) -> Floats:
        """The distance in plan to the nearest route on the same storey."""
        return self.route.query(center * (1, 1, 0) + UP * _storey_gap(survey, node))[0]


@dataclass(frozen=True, eq=False)
class Sightlines:
    """One row for each face and viewpoint that see each other."""

    face: Ints
    viewpoint: Ints  # numbered through the tiers
    distance: Floats  # as it seems through the lens
    facing: Floats  # the cosine between the face's normal and the way to the eye
    elevation_deg: Floats  # above the heading, as it seems through the lens
    heeded_s: Floats
    toward_s: Floats
    elapsed_s: Floats
    clutter: Floats
    passing_s: Floats  # until it would be passed, if it lay straight ahead


def sightlines(
    center: Floats,
    normal: Floats,
    size: Floats,
    traffic: Traffic,
    sight: Rays,
    storey: Ints | None = None,
) -> Sightlines:
    """For faces of about one (2,) size. Of a small face only the middle is tested.

    `storey` saves rays: see `Traffic.seen_only_from`.
    """
    storey = np.full(len(center), -1) if storey is None else storey
    large = size.min() >= LARGE_M
    farthest_m = traffic.farther * np.sqrt(size.prod()) / np.radians(SMALLEST_DEG)
    axes = np.stack([rightward(normal), np.broadcast_to(UP, normal.shape)], axis=1)
    targets = (center + LIFT_OFF_M * normal)[:, None] + (TARGETS * size * large) @ axes
    parts, numbered, faces = [], 0, np.arange(len(center))
    for number, tier in enumerate(traffic.tiers):
        face, viewpoint = tier.near(center[faces], storey[faces])
        face = faces[face]
        to_eye = tier.eye.take(viewpoint, 0) - center.take(face, 0)
        distance = np.maximum(length(to_eye), 1e-6)
        facing = dot(to_eye, normal.take(face, 0)) / distance
        share: Floats = _faded(distance / tier.reach_m) - _faded(
            2 * distance / tier.reach_m
        ) * bool(number)
        tested = np.flatnonzero((facing > GRAZING_COS) & (share > 0))
        target = targets[face[tested], viewpoint[tested] % len(TARGETS)]
        clear = sight.clear(target[:, None], tier.samples.take(viewpoint[tested], 0))
        share[tested] *= clear @ np.full(clear.shape[1], 1 / clear.shape[1])
        seen = tested[share[tested] > 0]

        turn = (azimuth(-to_eye[seen]) - traffic.angle) / (2 * np.pi) * BEARINGS
        at = viewpoint[seen] * BEARINGS + np.rint(turn).astype(int) % BEARINGS
        zoom, rise = tier.zoom[viewpoint[seen]], elevation_deg(-to_eye[seen] / distance[seen, None])
        parts.append(
            (
                *(face[seen], numbered + viewpoint[seen], distance[seen] / zoom, facing[seen]),
                (rise - tier.tilt_deg[viewpoint[seen]]) * zoom,
                *(times.ravel()[at] * share[seen] for times in (tier.heeded_s, tier.toward_s)),
                *(values[viewpoint[seen]] for values in (tier.elapsed_s, tier.clutter)),
                distance[seen] / (tier.speed[viewpoint[seen]] + 1e-6),
            )
        )
        numbered += len(tier.eye)
        if not large:  # walls that hide a small face from all of one tier's rim hide it beyond too
            rim = distance > tier.reach_m / 2
            walled_in = np.zeros(len(center), bool)
            walled_in[face[tested[rim[tested]]]] = True
            walled_in[face[seen[rim[seen]]]] = False
            faces = faces[~walled_in[faces]]
        if tier.reach_m > farthest_m or not len(faces):
            break
    return Sightlines(*map(np.concatenate, zip(*parts, strict=True)))


def _enclosed_rooms(probes: Viewpoints, others: Viewpoints, sight: Rays) -> Ints:
    """The visited rooms from which no visitor sees one on another storey."""
    if not np.ptp(others.storey):
        return np.zeros(0, int)
    is_open = np.zeros(len(probes.eye), bool)

    def look(batch: slice) -> None:
        probe, other = pairs_within(probes.eye[batch], others.tree, others.reach_m)
        across = probes.storey[batch][probe] != others.storey[other]
        probe, other = batch.start + probe[across], other[across]
        start = probes.samples[probe, other % COARSE_SAMPLES]
        is_open[probe[sight.clear(start, others.samples[other, probe % COARSE_SAMPLES])]] = True

    in_parallel(look, slices(len(is_open), 256))
    return np.setdiff1d(probes.room, probes.room[is_open])


def _heeded(headings: Floats, zoom: Floats, settings: VisitorSettings) -> tuple[Floats, Floats]:
    """`heeded_s` and `toward_s`, from the time at each heading. A zoom narrows what is heeded."""
    bearings = np.arange(BEARINGS) * 360 / BEARINGS
    off = (bearings[:, None] - bearings + 180) % 360 - 180
    heeded_s, toward_s = np.empty_like(headings), np.empty_like(headings)
    octaves = np.rint(np.log2(zoom))
    for octave in np.unique(octaves):
        heeded = heed(off * 2**octave, settings.field_of_view, settings.usual.habits.looks_around)
        rows = octaves == octave
        heeded_s[rows] = headings[rows] @ heeded
        toward_s[rows] = headings[rows] @ (heeded * np.cos(np.radians(off)))
    return heeded_s, toward_s


def _by_time(group: Ints, seconds: Floats, count: int) -> Ints:
    """(groups, count) members of each group, at even steps through its time."""
    order, totals = np.argsort(group, kind="stable"), np.bincount(group, seconds)
    marks = (np.cumsum(totals) - totals)[:, None] + totals[:, None] * (
        np.arange(count) + 0.5
    ) / count
    return order[np.minimum(np.cumsum(seconds[order]).searchsorted(marks), len(order) - 1)]


def _faded(share_of_reach: Floats) -> Floats:
    return np.clip(FADE * (1 - share_of_reach), 0, 1)


def _by_heading(viewpoint: Ints, turn: Floats, seconds: Floats) -> Floats:
    """(viewpoints, BEARINGS) time, with each heading shared between its two nearest bearings."""
    bearing, times = turn / (2 * np.pi) * BEARINGS, np.zeros((viewpoint.max() + 1) * BEARINGS)
    for whole, share in (bearing // 1, 1 - bearing % 1), (bearing // 1 + 1, bearing % 1):
        at = viewpoint * BEARINGS + whole.astype(int) % BEARINGS
        times += np.bincount(at, seconds * share, len(times))
    return times.reshape(-1, BEARINGS)


def _storey_gap(survey: Survey, node: Ints) -> Floats:
    return 30.0 * survey.network.storey[node, None]
