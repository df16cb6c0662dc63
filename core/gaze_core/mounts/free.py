"""What the mounts that need no wall share: each site is a run of one, turned to the traffic."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import (
    UP,
    Bools,
    Floats,
    Ints,
    azimuth,
    distinct_rows,
    dot,
    length,
    ragged,
    rightward,
    unit,
)
from ..brief.level import WallSettings
from ..brief.venues import Furnishing, Size
from ..level.faces import Faces
from ..level.survey import Survey
from ..visitors.trajectories import Trajectories
from .boxes import Boxes, points_at
from .flow import HEAD_M, Flow
from .footing import Footing
from .sites import Sites, faces_at, floor_before
from .views import Views, may_hide

CLEAR_M = 1.0  # before and behind a panel
MOST_STOPS, MOST_SITES = 1500, 3000  # for one size; the forecast's time goes with the sites
CLOSEST_STOPS_M, THINNING = 1.5, 1.3
HIGHEST_EYE_M = 4.0  # a camera that is higher flies, and its way is the floor nearest to it
SAME_PLACE = 0.2, 0.5  # in widths, indoors and outdoors
SAME_TURN_RAD = np.radians(12)
WELL_SEEN = 0.8  # of a panel's lines of sight: with fewer clear, a higher one is offered too
WORTH_RAISING = 1.1  # times the pull of the same panel lower down
STILL_HIDDEN = 1 / 3  # of its lines: with fewer clear, a raised panel only peeps over a roof
BY_A_SIGN_M, SIGN_HIDDEN_FROM = 1.5, 0.04  # people need signs, so these are stricter than for ads
BACK_SHARE = 0.3  # of the front's pull, from which a second side is worth having


@dataclass(frozen=True, eq=False)
class Stops:
    """Points along the ways, by which panels are offered."""

    foot: Floats  # (n, 3)
    ahead: Floats  # (n, 3) level; indoors it is square or diagonal to the walls
    step: Ints  # of the trajectories


class FreeMount(ABC):
    """Whether a panel is sound follows from its face, so it need not lie on an offered site."""

    kind: int

    def __init__(
        self, survey: Survey, trajectories: Trajectories, _: WallSettings, __: Furnishing
    ) -> None:
        self.survey, self.flow, self.footing = survey, Flow(survey, trajectories), Footing(survey)

    @abstractmethod
    def awkwardness(self, faces: Faces) -> Floats:
        """What each face costs by itself, in panels."""

    @abstractmethod
    def offered(self, stops: Stops, size: Size) -> tuple[Floats, Floats, Ints]:
        """The lowest middles and the normals of faces that may be sound, and the stop of each."""

    @abstractmethod
    def rises_m(self, size: Size) -> tuple[float, ...]:
        """The steps by which a face is raised, for as long as it is in the way or half hidden."""

    @abstractmethod
    def needs(self, faces: Faces) -> tuple[Bools, Boxes]:
        """Whether each face is held and blocks no route, and more boxes that must be empty."""

    def sites(self, sizes: Sequence[Size]) -> Sites:
        """A thinned set of places, heights and angles for each size."""
        parts = [self._of_size(size, self._stops(size)) for size in sizes]
        faces, two_sided = zip(*parts, strict=True)
        return self._as_sites(Faces.join(faces), np.concatenate(two_sided))

    def along_route(self, size: Size, count: int) -> Sites:
        """The best site by each of `count` evenly spaced stops that has one, as they are passed."""
        stops = self._stops(size)
        order = np.argsort(stops.step, kind="stable")
        evenly = np.unique(((np.arange(count) + 0.5) / count * len(order)).astype(int))
        rows = order[evenly[: len(order)]]
        few = Stops(stops.foot[rows], stops.ahead[rows], stops.step[rows])
        return self._as_sites(*self._of_size(size, few, only_best=True))

    def _as_sites(self, faces: Faces, two_sided: Bools) -> Sites:
        along, count = dot(faces.center, rightward(faces.normal)), len(faces)
        limits = along[:, None] + faces.size[:, :1] / 2 * (-1, 1)
        return Sites(
            *(faces.center, faces.normal, faces.size),
            *floor_before(self.survey, faces.center, faces.normal),
            mount=np.zeros(count, int),
            run=np.arange(count),
            along=along,
            limits=limits,
            span=limits,
            awkwardness=self.awkwardness(faces),
            own_size=np.zeros((count, 2)),
            kind=np.full(count, self.kind),
            two_sided=two_sided,
        )

    def resized(self, sites: Sites, along: Floats, size: Floats) -> tuple[Sites, Bools]:
        """The sites in other sizes over the same lower edge, and whether each is sound unslid."""
        center = sites.center + UP * (size - sites.size)[:, 1:] / 2
        limits = sites.along[:, None] + size[:, :1] / 2 * (-1, 1)
        resized = replace(sites, center=center, size=size, limits=limits, span=limits)
        fits = np.abs(along - sites.along) < 1e-3
        fits[fits] = self.holds(resized.take(fits))
        return resized, fits

    def holds(self, faces: Faces) -> Bools:
        """Whether each face is held, cuts nothing, blocks no route and hides none of the signs."""
        if not len(faces):
            return np.zeros(0, bool)
        held, boxes = self.needs(faces)
        x, z = (half * np.array([[-1], [1]]) for half in faces.size.T / 2)
        room = Boxes.of(np.arange(len(faces)), x, (-CLEAR_M, CLEAR_M), z)
        boxes = Boxes.join([room, boxes])
        sound = held & ~boxes.take(held[boxes.face]).cut(faces, self.survey.boxes)
        for is_at_fault in self._is_flown_through, self._hides_a_sign:
            sound[sound] = ~is_at_fault(faces.take(sound))
        return sound

    def _of_size(self, size: Size, stops: Stops, only_best: bool = False) -> tuple[Faces, Bools]:
        """The sound faces that pull most by each stop, and whether each wants a second side."""
        center, normal, stop = self.offered(stops, size)
        local = self.survey.floor.frame.local(center) // (
            size[0] * SAME_PLACE[self.survey.outdoors]
        )
        turn = np.rint((azimuth(normal) - self.survey.floor.angle) / SAME_TURN_RAD)
        first = np.sort(distinct_rows(np.column_stack([local, turn]).astype(np.int64))[0])
        faces, stop = faces_at(center[first].round(4), normal[first], size), stop[first]
        pull, open_share = self._merits(faces)
        highest, most = np.arange(len(faces)), pull
        for rise in self.rises_m(size):
            poor, most = highest[open_share < WELL_SEEN], most[open_share < WELL_SEEN]
            higher = replace(faces, center=faces.center + UP * rise).take(poor)
            its_pull, open_share = self._merits(higher)
            highest = len(faces) + np.arange(len(poor))
            faces, stop = Faces.join([faces, higher]), np.append(stop, stop[poor])
            helps = (its_pull > WORTH_RAISING * most) & (open_share > STILL_HIDDEN)
            pull = np.append(pull, its_pull * helps)
            most = np.maximum(most, its_pull)

        order = np.lexsort((-pull.round(6), stop))
        order = order[pull[order] > 0]
        rank = ragged(np.bincount(stop[order]))[1]
        best = order[np.sort(np.lexsort((-pull[order].round(6), rank))[:MOST_SITES])]
        best = order[rank == 0] if only_best else best
        faces = faces.take(best)
        from_behind = Views.of(faces.backs, self.flow).pull
        return faces, from_behind > BACK_SHARE * pull[best]

    def _merits(self, faces: Faces) -> tuple[Floats, Floats]:
        """The pull of each face and the share of its lines that are clear; 0 if it is unsound."""
        sound, merits = self.holds(faces), np.zeros((2, len(faces)))
        views = Views.of(faces.take(sound), self.flow)
        merits[:, sound] = views.pull, views.clear.mean(axis=1)
        return merits[0], merits[1]

    def _stops(self, size: Size) -> Stops:
        floor, cell_m = self.survey.floor, max(CLOSEST_STOPS_M, size[0])
        while True:
            streams = self.flow.streams(cell_m)
            under = floor.points[floor.nearest(streams.eye - UP * 1.5)[0]]
            kept = length(streams.heading[:, :2]) > 0.5
            if kept.sum() <= MOST_STOPS:
                break
            cell_m *= max(THINNING, np.sqrt(kept.sum() / MOST_STOPS))
        flies = length(streams.eye - under) >= HIGHEST_EYE_M
        plan = np.where(flies[:, None], under, streams.eye)[kept, :2]
        foot = np.column_stack([plan, under[kept, 2]])
        ahead = unit(streams.heading[kept] * (1, 1, 0))
        if not self.survey.outdoors:
            # Built things line up with the walls, so a diagonal is only for a flow that is one.
            turn = (azimuth(ahead) - floor.angle) / (np.pi / 2)
            diagonal = np.abs(turn % 1 - 0.5) < 0.05
            turn = floor.angle + np.where(diagonal, turn // 1 + 0.5, np.rint(turn)) * np.pi / 2
            ahead = np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])
        return Stops(foot, ahead, streams.step[kept])

    def _is_flown_through(self, faces: Faces) -> Bools:
        half = faces.size.max(axis=0, initial=0) / 2
        near = self.flow.flies_by(faces.center, float(length(half)) + HEAD_M)
        across, up = np.meshgrid(*(np.linspace(-0.5, 0.5, int(2 * x / HEAD_M) + 2) for x in half))
        points = faces.take(near).points(across.ravel(), up.ravel())
        near[near] = self.flow.flies_by(points).any(axis=1)
        return near

    def _hides_a_sign(self, faces: Faces) -> Bools:
        (signs, views), hides = self._signs, np.zeros(len(faces), bool)
        for sign in np.flatnonzero(views.clear.any(axis=1))[:, None]:
            between = length(faces.center - signs.center[sign]) - faces.size[:, 0] / 2
            hides |= between - signs.size[sign, 0] / 2 < BY_A_SIGN_M
            near = np.flatnonzero(may_hide(faces, signs.take(sign)) & ~hides)
            hides[near] = views.hidden_by(sign, faces.take(near), SIGN_HIDDEN_FROM)
        return hides

    @cached_property
    def _signs(self) -> tuple[Faces, Views]:
        pictures = self.survey.pictures
        signs = faces_at(pictures.center, pictures.normal, pictures.size)
        return signs, Views.of(signs, self.flow)


def lower_edge(faces: Faces, apart_m: float) -> Floats:
    """(n, k, 3) points along the lower edge of each face, at most so far apart."""
    shares = np.linspace(-0.5, 0.5, int(faces.size[:, 0].max(initial=0) / apart_m) + 2)
    return points_at(faces, faces.size[:, :1] * shares, 0.0, -faces.size[:, 1:] / 2)
