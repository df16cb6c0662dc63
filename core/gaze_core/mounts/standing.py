"""The standing mount: billboards on posts and totems on a plinth, beside the way."""

from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import UP, Bools, Floats, Ints, dot, length, rightward, unit
from ..brief.venues import Size
from ..level.faces import PANEL_DEPTH_M, TWO_SIDED_DEPTH_M, Faces
from ..level.graphs import point_tree
from ..level.level import Role
from ..level.survey import Survey
from ..outcome import Support
from .boxes import Boxes, points_at
from .footing import ROAD_ROOM_M, Footing
from .free import CLEAR_M, FreeMount, Stops, lower_edge
from .sites import STANDING, Sites, faces_at

BILLBOARD_FROM_M = 2.5  # a wider panel stands on two posts
# Its lower edge clears a crash barrier, a walker's head, or a fence or a bush.
ROADSIDE_M, OVERHEAD_M, HIGH_M = 1.2, 2.4, 4.8
MIDDLE_M, LOWEST_EDGE_M = 1.5, 0.35  # of a totem
PLINTH_UP_TO_M, PLINTH_LIP_M = 0.8, 0.04
POSTS_AT = 0.3  # of the width, from the middle
POST_SHARE, POST_M = 0.05, (0.1, 0.5)  # a post's side: of the width, and its limits
SUNK_SLOPE = 0.75  # of a foot's side: how deep it lies in the steepest ground that is firm
MARCH_STEPS, MARCH_M = 40, (0.25, 0.5)  # to the edge of the way; a step indoors and outdoors
# In widths beyond that edge. Gaps in a crowd are small, and a board may go behind a barrier.
SETBACKS = (0.0, 0.15, 0.35, 0.6), (0.05, 0.5)
APPROACH_SIDES = (5.0, 14.0)  # a board faces those who are so far before it: near, and from afar
EVEN_M, KNEE_M = (0.08, 0.3), 0.5  # of the ground round a totem, indoors and outdoors
PASSAGE_M = 1.2  # beside a totem: a wheelchair passes, or two people
BY_A_PLACE_M = 2.0  # kept free round stairs, lifts, entrances and doors
ON_A_WAY_COST, AT_THE_EDGE = 1.5, 0.2  # in panels; and the share of a board that may overlap one
TALLEST_POST_M = 7.0
_MIDDLE = TWO_SIDED_DEPTH_M / 2


class StandingMount(FreeMount):
    """Panels go to both sides of each way and across its end, clear of all who pass."""

    kind = STANDING

    def offered(self, stops: Stops, size: Size) -> tuple[Floats, Floats, Ints]:
        """By each stop: three directions, each setback and each angle."""
        width, height = size
        right = rightward(stops.ahead)
        stop, outward = np.tile(np.arange(len(right)), 3), np.vstack([right, -right, stops.ahead])
        edge, found = self._edge_of_way(stops.foot[stop], outward, paving=False)
        if self._is_billboard(width):
            verge, beyond = self._edge_of_way(stops.foot[stop], outward, paving=True)
            edge[beyond] = verge[beyond]
        stop, outward, edge = stop[found], outward[found], edge[found]

        normals, setbacks = [-stops.ahead[stop]], SETBACKS[self.survey.outdoors]
        if self._is_billboard(width):  # a totem is square to the way
            middle = edge + outward * width / 2
            for sides in APPROACH_SIDES:
                eye = self.flow.eye_before(stops.step[stop], sides * np.sqrt(width * height))
                to_eye = (eye - middle) * (1, 1, 0)
                normals.append(np.where(length(to_eye)[:, None] > width, unit(to_eye), normals[0]))
        places = [
            edge
            + outward * width * (np.abs(dot(rightward(normal), outward)) / 2 + setback)[:, None]
            for setback in setbacks
            for normal in normals
        ]
        center, normal = np.vstack(places), np.vstack(normals * len(setbacks))
        lift = self._lifts(size)[0]
        above = faces_at(center + UP * max(lift, 1.0), normal, (width, 0))
        ground = self.footing.ground_z(lower_edge(above, width / 2)).max(axis=1)
        center[:, 2], kept = ground + lift + height / 2, np.isfinite(ground)
        return center[kept], normal[kept], np.tile(stop, len(places))[kept]

    def awkwardness(self, faces: Faces) -> Floats:
        """A billboard belongs on a verge or a plot, and on a square only if there is none."""
        edge = lower_edge(faces, 1.0)
        under = np.dstack([edge[..., :2], self.footing.ground_z(edge).clip(-1e9)])
        paved = self.footing.on_a_way(under).mean(axis=1) > AT_THE_EDGE
        return ON_A_WAY_COST * (paved & self._is_billboard(faces.size[:, 0]))

    def rises_m(self, size: Size) -> tuple[float, ...]:
        """From each height to the next."""
        return tuple(np.diff(self._lifts(size)).tolist())

    def needs(self, faces: Faces) -> tuple[Bools, Boxes]:
        """Firm ground, with no road and no route under any of the face."""
        footing, (width, height) = self.footing, faces.size.T
        edge = lower_edge(faces, 0.35)
        ground = footing.ground_z(edge)
        lift = edge[:, 0, 2] - ground.max(axis=1)
        held = np.isfinite(ground).all(axis=1) & (lift < TALLEST_POST_M)
        under = np.dstack([edge[..., :2], ground])
        held[held] = ~footing.by_carriageway(under[held]).any(axis=1)
        held[held] = ~self.flow.walks_by(under[held]).any(axis=1)
        held[held] = ~footing.over_road(edge[held], ROAD_ROOM_M).any(axis=1)
        for side in -1, 1:
            post = points_at(faces, side * POSTS_AT * width[:, None], _MIDDLE, -height[:, None] / 2)
            held[held] = footing.is_firm(post[held, 0])
        held &= self._off_places(faces)

        low = np.flatnonzero(held & (lift < OVERHEAD_M - EVEN_M[0]))
        held[low] = self._leaves_a_passage(faces.take(low), lift[low])
        half, bottom = width[low] / 2 + PLINTH_LIP_M, -height[low] / 2
        z = bottom - lift[low] + EVEN_M[self.survey.outdoors], bottom
        at_its_foot = Boxes.of(low, (-half, half), (-CLEAR_M, CLEAR_M), z)
        return held, Boxes.join([at_its_foot, _stands(footing, faces, np.flatnonzero(held))])

    def _lifts(self, size: Size) -> tuple[float, ...]:
        """The heights of a lower edge over the ground. A totem stays at eye level."""
        if not self._is_billboard(size[0]):
            return (max(MIDDLE_M - size[1] / 2, LOWEST_EDGE_M),)
        nobody_walks = self.survey.floor.driven.mean() > 0.9
        return (ROADSIDE_M,) * bool(nobody_walks) + (OVERHEAD_M, HIGH_M)

    def _leaves_a_passage(self, faces: Faces, lift: Floats) -> Bools:
        """What cannot be walked under has even ground round it, open on one side at least."""
        survey, half = self.survey, faces.size[:, :1] / 2
        x, y = (each.ravel() for each in np.meshgrid((-1, 0, 1), (-CLEAR_M, 0, CLEAR_M)))
        knee = KNEE_M - faces.size[:, 1:] / 2 - lift[:, None]
        around = points_at(faces, (half + PASSAGE_M) * x, y, knee)
        reached = survey.solid.clear(points_at(faces, 0.0, y, knee), around)
        step = np.abs(around[..., 2] - KNEE_M - self.footing.ground_z(around))
        even = step < EVEN_M[survey.outdoors]
        open_sides = np.stack([reached[:, x == side].all(axis=1) for side in (-1, 1)])
        # Outdoors the doors are not known, so a totem keeps away from every wall.
        passable = open_sides.all(axis=0) if survey.outdoors else open_sides.any(axis=0)
        to_door = self._doors.query(faces.center)[0]
        return passable & (even | ~reached).all(axis=1) & (to_door > BY_A_PLACE_M + half[:, 0])

    @cached_property
    def _doors(self) -> cKDTree:
        return point_tree(
            np.zeros((0, 3)) if self.survey.outdoors else self.survey.walls.doors()[0]
        )

    def _off_places(self, faces: Faces) -> Bools:
        clear = np.ones(len(faces), bool)
        for place in self.survey.level.places:
            if place.role != Role.PLATFORM:
                away = length(place.nearest(faces.center, above=MIDDLE_M) - faces.center)
                clear &= away > BY_A_PLACE_M + faces.size[:, 0] / 2
        return clear

    def _edge_of_way(self, foot: Floats, outward: Floats, paving: bool) -> tuple[Floats, Bools]:
        """The first point outward that is off the routes and the carriageway, or off all `paving`.

        Also whether there is one.
        """
        is_on = self.footing.on_a_way if paving else self.footing.by_carriageway
        edge, going = foot.copy(), np.arange(len(foot))
        for _ in range(MARCH_STEPS):
            edge[going] += outward[going] * MARCH_M[self.survey.outdoors]
            going = going[is_on(edge[going]) | self.flow.walks_by(edge[going])]
        return edge, ~np.isin(np.arange(len(foot)), going)

    def _is_billboard(self, width: Floats | float) -> Bools:
        return np.asarray(self.survey.outdoors & (width > BILLBOARD_FROM_M))


def standing_supports(survey: Survey, faces: Sites) -> list[tuple[Support, ...]]:
    """A plinth, one post or two, and a case behind a panel that has one side."""
    stands = _stands(Footing(survey), faces, np.arange(len(faces)))
    return Boxes.join([stands, cases(faces)]).as_supports(len(faces))


def cases(faces: Sites) -> Boxes:
    """They make a panel with one side as deep as one with two."""
    rows = np.flatnonzero(~faces.two_sided)
    x, z = (half * np.array([[-1], [1]]) for half in faces.size[rows].T / 2)
    return Boxes.of(rows, x, (PANEL_DEPTH_M, TWO_SIDED_DEPTH_M), z)


def legs(footing: Footing, faces: Faces, rows: Ints, x: Floats, half: Floats, top: Floats) -> Boxes:
    """From the height `top` to the lowest ground under their corners. `half` is (n, 2) in plan."""
    some, (half_x, half_y) = faces.take(rows), half.T
    across, deep = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]])
    corners = points_at(
        some,
        x[:, None] + half_x[:, None] * across,
        _MIDDLE + half_y[:, None] * deep,
        -some.size[:, 1:] / 2,
    )
    ground = footing.ground_z(corners) - some.center[:, 2:]
    foot = ground.min(axis=1)
    sunk = SUNK_SLOPE * 2 * half.max(axis=1)
    y = _MIDDLE - half_y, _MIDDLE + half_y
    return Boxes.of(rows, (x - half_x, x + half_x), y, (foot, top), (sunk, 0.0))


def _stands(footing: Footing, faces: Faces, rows: Ints) -> Boxes:
    some = faces.take(rows)
    width, bottom = some.size[:, 0], -some.size[:, 1] / 2
    foot = points_at(some, 0.0, _MIDDLE, bottom[:, None])[:, 0]
    plinth = foot[:, 2] - footing.ground_z(foot) < PLINTH_UP_TO_M
    post = np.clip(POST_SHARE * width, *POST_M) / 2
    half = np.column_stack([np.where(plinth, width / 2, post), np.where(plinth, _MIDDLE, post)])
    half += PLINTH_LIP_M * plinth[:, None]
    pair = ~plinth & (width > BILLBOARD_FROM_M)
    x = POSTS_AT * width * pair
    rail = (-width[pair] / 2, width[pair] / 2), (_MIDDLE - post[pair], _MIDDLE + post[pair])
    top = bottom - post * pair
    return Boxes.join(
        [
            legs(footing, faces, rows, -x, half, top),
            legs(footing, faces, rows[pair], x[pair], half[pair], top[pair]),
            Boxes.of(rows[pair], *rail, (top[pair], bottom[pair])),
        ]
    )
