"""The wall mount outdoors and high up: posters by the pavement, and billboards on gables."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, best_of_each, distinct_rows, length, ragged, steady
from ..brief.level import WallSettings
from ..brief.venues import Furnishing, Size
from ..level.facades.bays import Bays, find_bays
from ..level.facades.buildings import ground_below
from ..level.facades.planes import IN_PLANE_M
from ..level.faces import PANEL_DEPTH_M, Faces
from ..level.survey import Survey
from ..level.walls.props import over_stairs
from ..level.walls.relief import DEEPEST_JOINT_M
from ..level.walls.strips import COLUMN_M
from ..visitors.trajectories import Trajectories
from .mounting import CLEARANCE_M, backing_grid
from .sites import SPACING_M, WALL, Sites, on_runs
from .views import is_seen_whole
from .wall import LOWEST_EDGE_M, WallMount, corner_cost, is_too_tall

EYES_APART_M = 4.0
MOST_SITES = 12_000  # past this the least prominent are left out
# Each bay is three runs: at the usual height over the ground, in its middle, and at its top.
USUAL, MIDDLE, TOP = TIERS = range(3)
BILLBOARD_M = 2.5  # a narrower panel is a poster, which is read from close by at eye level
POSTER_SLACK_M = 0.6  # how far a plinth or a sill may move a poster from the centre line
OVER_HEADS_M = 2.4  # a billboard's lower edge, clear of people and parked cars
HIGHEST_WIDTHS = 4.0  # higher over the ground than so many of its widths, a billboard looks lost
BORDER_SHARE = 0.2  # of a panel's height: the bare wall above and below it, where there is room
LEAST_BORDER_M = 0.02
JOINT_SHARE = 0.1  # of the wall behind a panel
FIRST_HIGH_RUN = 1 << 30  # among rooms, the runs of facades follow those at eye level


def wall_mount(
    survey: Survey, trajectories: Trajectories, settings: WallSettings, furnishing: Furnishing
) -> "FacadeMount | WallMount | TallRoomMount":
    """The wall mount that suits this kind of level."""
    if survey.outdoors:
        return FacadeMount(survey, trajectories, settings, furnishing)
    kind = TallRoomMount if furnishing.high_walls else WallMount
    return kind(survey, trajectories, settings, furnishing)


class FacadeMount:
    """Each run is one height on a bay of bare wall. Nothing is mapped until a site is asked for."""

    def __init__(
        self, survey: Survey, trajectories: Trajectories, settings: WallSettings, _: Furnishing
    ) -> None:
        self._survey, self._trajectories = survey, trajectories
        self._centre_line, self._margin = settings.centre_line, max(settings.margin, COLUMN_M)

    @cached_property
    def _eyes(self) -> tuple[Floats, Floats]:
        """Thinned, and the seconds that each stands for."""
        eyes, seconds = self._trajectories.eye, self._trajectories.seconds
        cubes = (self._survey.floor.frame.local(eyes) + 0.013) // EYES_APART_M
        cube = distinct_rows(cubes.astype(np.int64))[1]
        # The most central eye of each cube, as the outermost may graze a corner.
        mean = np.column_stack([np.bincount(cube, axis) / np.bincount(cube) for axis in eyes.T])
        central = best_of_each(cube, length(eyes - mean[cube]).round(3))
        return eyes[central], np.bincount(cube, seconds)

    @cached_property
    def _bays(self) -> Bays:
        eyes, seconds = self._eyes
        return find_bays(self._survey, eyes, np.sqrt(seconds))

    @property
    def doubts(self) -> tuple[str, ...]:
        """What was guessed about the facades."""
        return self._bays.doubts

    def sites(self, sizes: Sequence[Size]) -> Sites:
        """Sites of every size, a third of their width apart from the middle of each run outward."""
        found = [(np.zeros(0, int), np.zeros(0), np.zeros((0, 2)))]
        found += [self._places(size, MOST_SITES // len(sizes)) for size in sizes]
        sites, fits = self.fit(*map(np.concatenate, zip(*found, strict=True)))
        fits[fits] = is_seen_whole(sites.take(fits), self._eyes[0], self._survey.sight)
        return sites.take(fits)

    def fit(self, run: Ints, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """Sites at any place on their runs, and whether each is wholly backed and clear."""
        bays, floor = self._bays, self._survey.floor
        plane, span = bays.plane[run // len(TIERS)], bays.span[run // len(TIERS)]
        z, ground, fits = self._heights(run, along, size)
        to_corner = np.minimum(along - span[:, 0], span[:, 1] - along) - size[:, 0] / 2
        fits &= to_corner >= self._margin - 1e-6
        fits[fits] = self._backed(plane[fits], along[fits], z[fits], size[fits])

        normal = bays.probe.planes.normal[plane]
        center = bays.probe.planes.point(plane, along, z, PANEL_DEPTH_M).round(4)
        low = np.flatnonzero(fits & (z - size[:, 1] / 2 - ground < OVER_HEADS_M))
        for share in (-0.5, 0.0, 0.5):
            on_wall = along[low] + share * size[low, 0]
            points = bays.probe.planes.point(plane[low], on_wall, z[low], 0.0)
            fits[low] &= ~over_stairs(self._survey.solid, points, normal[low])
        # From just off the wall to the end of the space that is kept clear.
        back, front = IN_PLANE_M - PANEL_DEPTH_M, CLEARANCE_M + 0.01
        half = np.column_stack([size / 2, np.full(len(run), (front - back) / 2)])
        middle = center + normal * (front + back) / 2
        fits[fits] = self._survey.boxes.empty(middle[fits], normal[fits], half[fits])

        cell = floor.nearest(np.column_stack([(center + normal)[:, :2], ground]))[0]
        faces = Faces(center, normal, size, floor.points[cell, 2], floor.node[cell])
        return on_runs(WALL, faces, run, along, span, self._margin, corner_cost(to_corner)), fits

    def _places(self, size: Size, most: int) -> tuple[Ints, Floats, Floats]:
        """The runs, places along them and sizes to try, for one size."""
        bays, (width, height) = self._bays, size
        room = np.diff(bays.span)[:, 0] - width - 2 * self._margin
        step, tiers = max(width / 3, SPACING_M), len(TIERS) if width >= BILLBOARD_M else 1
        roomy = (room >= 0) & (np.diff(bays.heights)[:, 0] >= height + 2 * LEAST_BORDER_M)
        steps = np.where(roomy, 2 * (room // (2 * step)) + 1, 0).astype(int)
        bay, rank = ragged(steps * tiers)
        run, from_middle = bay * len(TIERS) + rank % tiers, rank // tiers - steps[bay] // 2
        along = bays.span[bay].mean(axis=1) + from_middle * step
        z, _, fits = self._heights(run, along, np.tile(size, (len(run), 1)))

        # Bays overlap and tiers meet: of sites much alike, the one on the largest bay stays.
        row = np.flatnonzero(fits)
        plane, area = bays.plane[bay[row]], (np.diff(bays.span) * np.diff(bays.heights))[:, 0]
        corner = np.array([bays.span[:, 0], bays.heights[:, 0]]).T
        origin = corner[np.searchsorted(bays.plane, plane)]
        place = (np.column_stack([along[row], z[row]]) - origin) // (step, height / 2)
        alike = distinct_rows(np.column_stack([plane, place]).astype(np.int64))[1]
        row = row[best_of_each(alike, -area[bay[row]] - 1e-6 * (run[row] % len(TIERS) == MIDDLE))]
        worth = bays.probe.planes.prominence[bays.plane[bay[row]]]
        worth = worth / (1 + np.abs(from_middle[row])) / np.bincount(bay[row])[bay[row]] ** 0.5
        row = np.sort(row[np.argsort(-steady(worth), kind="stable")[:most]])
        return run[row], along[row], np.tile(size, (len(row), 1))

    def _heights(self, run: Ints, along: Floats, size: Floats) -> tuple[Floats, Floats, Bools]:
        """The height of each panel's middle and of the ground, and whether it suits the panel."""
        bay, tier = np.divmod(run, len(TIERS))
        bays, (width, height) = self._bays, size.T
        bottom, top = bays.heights[bay].T
        sill = bays.probe.planes.point(bays.plane[bay], along, bottom + 0.1, CLEARANCE_M)
        ground = ground_below(self._survey, sill)
        spare = top - bottom - height
        border = np.minimum(BORDER_SHARE * height, spare / 2)
        lowest, highest = bottom + border + height / 2, top - border - height / 2
        poster = width < BILLBOARD_M
        at_eye_level = np.maximum(self._centre_line, LOWEST_EDGE_M + height / 2)
        usual = ground + np.where(poster, at_eye_level, OVER_HEADS_M + height / 2)
        z = np.choose(tier, [np.clip(usual, lowest, highest), (bottom + top) / 2, highest])
        suits = np.where(poster, np.abs(z - usual) <= POSTER_SLACK_M, True)
        suits &= poster | (z - ground <= HIGHEST_WIDTHS * width)
        suits &= (spare >= 2 * LEAST_BORDER_M) & (z - height / 2 - ground >= LOWEST_EDGE_M / 2)
        return z, ground, suits

    def _backed(self, plane: Ints, along: Floats, z: Floats, size: Floats) -> Bools:
        """Whether the plane's own wall is behind all of each panel, but for shallow joints."""
        site, across, up = backing_grid(size)
        depth, own, _ = self._bays.probe.at(plane[site], along[site] + across, z[site] + up)
        joint = (depth <= -IN_PLANE_M) & (depth > -DEEPEST_JOINT_M)
        points, joints, flaws = (
            np.bincount(site, flags, len(size)) for flags in (None, joint, ~own & ~joint)
        )
        return (flaws == 0) & (joints <= JOINT_SHARE * points)


class TallRoomMount:
    """The walls of rooms at eye level, and higher up for panels that are too tall for that."""

    def __init__(
        self,
        survey: Survey,
        trajectories: Trajectories,
        settings: WallSettings,
        furnishing: Furnishing,
    ) -> None:
        self._low = WallMount(survey, trajectories, settings, furnishing)
        self._high = FacadeMount(survey, trajectories, settings, furnishing)
        self._centre_line, self.doubts = settings.centre_line, self._low.doubts

    def sites(self, sizes: Sequence[Size]) -> Sites:
        """Each size at eye level if it can be, and else on the facades."""
        low = self._low.sites(sizes)
        tall = [size for size in sizes if is_too_tall(size, self._centre_line)]
        return Sites.join([low, _renumbered(self._high.sites(tall))]) if tall else low

    def fit(self, run: Ints, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """Sites at any place on their runs, and whether each is wholly backed and clear."""
        high = run >= FIRST_HIGH_RUN
        sites, fits = self._low.fit(run[~high], along[~high], size[~high])
        if not high.any():
            return sites, fits
        more, more_fit = self._high.fit(run[high] - FIRST_HIGH_RUN, along[high], size[high])
        order = np.argsort(np.argsort(high, kind="stable"))
        return Sites.join([sites, _renumbered(more)]).take(order), np.append(fits, more_fit)[order]


def _renumbered(sites: Sites) -> Sites:
    return replace(sites, run=sites.run + FIRST_HIGH_RUN)
