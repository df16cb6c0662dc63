"""The hanging mount: on rods from a ceiling, or under a gantry across a road."""

import numpy as np

from ..arrays import UP, Bools, Floats, Ints, rightward
from ..brief.venues import Size
from ..level.faces import TWO_SIDED_DEPTH_M, Faces
from ..level.survey import Survey
from ..outcome import Support
from .boxes import Boxes, points_at
from .footing import ROAD_ROOM_M, Footing
from .free import CLEAR_M, FreeMount, Stops, lower_edge
from .sites import HANGING, Sites, faces_at
from .standing import cases, legs

HEAD_ROOM_M = 2.3  # under a sign over a footway
SPARE_M = 0.1  # over the head room, for ground that is higher between the points that are tested
LOW_THINGS_M = 1.0, 2.6  # head room counts from on top of them: a bench; outdoors, a barrier
RISE_M = 0.6  # over the signs and beams that hang at the usual height
RODS_AT, ROD_M, LONGEST_ROD_M = 0.35, 0.04, 6.0  # of the width from the middle; a side; a length
CEILING_COS, ROSE_M, ROUGHEST_M = 0.4, 0.25, 0.1  # even so far round a rod: no lamp, pipe or branch
BEAM_M = 0.45  # the side of a gantry's beam and legs
FARTHEST_LEG_M, ACROSS_M = 12.0, 0.5  # beyond the panel's edge, and the step in which it is sought
DEEPEST_DECK_M, DECK_PROBES = 2.5, 25  # a deeper road is on a bank; the rays across its underside
GANTRY_COST = 0.6  # in panels
FARTHEST_ROAD_M = 6.0  # from a walker to the carriageway whose gantry is for them
_MIDDLE = TWO_SIDED_DEPTH_M / 2


class HangingMount(FreeMount):
    """Panels hang square to the flow: over walkers, or over the middle of a carriageway."""

    kind = HANGING

    def awkwardness(self, faces: Faces) -> Floats:
        """Nothing is seen better than a gantry, so without a cost there would be little else."""
        return np.full(len(faces), GANTRY_COST * self.survey.outdoors)

    def offered(self, stops: Stops, size: Size) -> tuple[Floats, Floats, Ints]:
        """One face by each stop, as low as the head room allows."""
        center = stops.foot + self._to_middle_of_road(stops)[:, None] * rightward(stops.ahead)
        above = center + UP * LOW_THINGS_M[self.survey.outdoors]
        edge = lower_edge(faces_at(above, -stops.ahead, (size[0], 0)), 0.5)
        ground = self.footing.ground_z(edge).max(axis=1)
        center[:, 2] = ground + self._head_room(edge) + SPARE_M + size[1] / 2
        stop = np.flatnonzero(np.isfinite(ground))
        return center[stop], -stops.ahead[stop], stop

    def rises_m(self, size: Size) -> tuple[float, ...]:
        """A gantry is high enough as it is."""
        return () if self.survey.outdoors else (RISE_M,)

    def needs(self, faces: Faces) -> tuple[Bools, Boxes]:
        """A ceiling or two legs, and nothing within the head room."""
        rows, edge = np.arange(len(faces)), lower_edge(faces, 0.5)
        holders, held = _holders(self.survey, self.footing, faces)
        held &= np.isfinite(self.footing.ground_z(edge)).any(axis=1)
        feet = holders.take(held[holders.face] & (holders.sunk[:, 0] > 0))
        x = (feet.low + feet.high)[:, :1] / 2
        under = points_at(faces.take(feet.face), x, _MIDDLE, feet.low[:, 2:])[:, 0]
        held[feet.face[self.flow.walks_by(under)]] = False
        half, bottom = faces.size[:, 0] / 2, -faces.size[:, 1] / 2
        z = bottom - self._head_room(edge), bottom
        beneath = Boxes.of(rows, (-half, half), (-CLEAR_M / 2, CLEAR_M / 2), z)
        return held, Boxes.join([beneath, holders])

    def _head_room(self, edge: Floats) -> Floats:
        driven = _over_carriageway(self.footing, edge)
        driven |= self.footing.over_road(edge, ROAD_ROOM_M).any(axis=1)
        return np.where(driven, ROAD_ROOM_M, HEAD_ROOM_M)

    def _to_middle_of_road(self, stops: Stops) -> Floats:
        """Metres across to the middle of the nearest carriageway; 0 if there is none."""
        across = np.arange(-2 * FARTHEST_LEG_M, 2 * FARTHEST_LEG_M + ACROSS_M, ACROSS_M)
        points = stops.foot[:, None] + across[:, None] * rightward(stops.ahead)[:, None]
        driven = self.footing.on_carriageway(points)
        away = np.where(driven, np.abs(across), np.inf)
        stretch = np.cumsum(~driven, axis=1)
        own = driven & (stretch == np.take_along_axis(stretch, away.argmin(axis=1)[:, None], 1))
        return own @ across / np.maximum(own.sum(axis=1), 1) * (away.min(axis=1) < FARTHEST_ROAD_M)


def hanging_supports(survey: Survey, faces: Sites) -> list[tuple[Support, ...]]:
    """Two rods or a gantry, and a case behind a panel that has one side."""
    holders, held = _holders(survey, Footing(survey), faces, strict=False)
    boxes = Boxes.join([holders.take(held[holders.face]), cases(faces)])
    return boxes.as_supports(len(faces))


def _holders(
    survey: Survey, footing: Footing, faces: Faces, strict: bool = True
) -> tuple[Boxes, Bools]:
    """The boxes, and whether each face has both of its rods or both of its legs.

    A panel that a designer has moved is not judged strictly: its rods go to whatever is above.
    """
    x, top = faces.size[:, :1] * (-RODS_AT, RODS_AT), faces.size[:, 1:] / 2
    start = points_at(faces, x, _MIDDLE, top)
    above = survey.solid.first(start, UP)
    rod = above.distance
    hung = (rod < LONGEST_ROD_M) & (np.abs(above.normal[..., 2]) > CEILING_COS)
    hung[hung] = ~footing.is_foliage(above.triangle[hung])
    for side in faces.normal, rightward(faces.normal):
        ends = start + ROSE_M * np.stack([side, -side])[:, :, None]
        mean = survey.solid.first(ends, UP).distance.mean(axis=0)
        hung[hung] = np.abs(mean[hung] - rod[hung]) < ROUGHEST_M
    hung = hung.all(axis=1)

    spanning = ~hung & _over_carriageway(footing, lower_edge(faces, 0.5))
    gantries, spanned = _gantries(footing, faces, np.flatnonzero(spanning))
    frames, framed = _frames(survey, footing, faces, np.flatnonzero(spanning & ~spanned))
    gantries, spanned = Boxes.join([gantries, frames]), spanned | framed
    if strict:
        spanned[gantries.face[~_road_runs_on(footing, faces, gantries)]] = False
    else:
        hung |= ~spanned & np.isfinite(rod).all(axis=1)
    rows = np.flatnonzero(hung).repeat(2)
    x, top, y = x[hung].ravel(), top[rows, 0], (_MIDDLE - ROD_M / 2, _MIDDLE + ROD_M / 2)
    z = top, top + rod[hung].ravel()
    rods = Boxes.of(rows, (x - ROD_M / 2, x + ROD_M / 2), y, z, (0.0, 2 * ROD_M))
    return Boxes.join([rods, gantries]), hung | spanned


def _gantries(footing: Footing, faces: Faces, rows: Ints) -> tuple[Boxes, Bools]:
    """A beam on top of each face, out to the first firm ground on either side."""
    some = faces.take(rows)
    x = np.full((2, len(rows)), np.nan)
    for beyond in np.arange(BEAM_M, FARTHEST_LEG_M, ACROSS_M):
        side, row = np.nonzero(np.isnan(x))
        if not len(row):
            break
        tried = (2 * side - 1) * (some.size[row, 0] / 2 + beyond)
        post = points_at(some.take(row), tried[:, None], _MIDDLE, -some.size[row, 1:] / 2)[:, 0]
        x[side, row] = np.where(footing.is_firm(post), tried, np.nan)
    both = np.isfinite(x).all(axis=0)
    rows, x, top = rows[both], x[:, both], some.size[both, 1] / 2
    half, y = np.full((len(rows), 2), BEAM_M / 2), (_MIDDLE - BEAM_M / 2, _MIDDLE + BEAM_M / 2)
    beam = Boxes.of(rows, (x[0] - BEAM_M / 2, x[1] + BEAM_M / 2), y, (top, top + BEAM_M))
    parts = [beam, *(legs(footing, faces, rows, each, half, top) for each in x)]
    return Boxes.join(parts), np.isin(np.arange(len(faces)), rows)


def _frames(survey: Survey, footing: Footing, faces: Faces, rows: Ints) -> tuple[Boxes, Bools]:
    """Round a road in the air a gantry is closed, by a second beam under the deck."""
    some = faces.take(rows)
    half_width, top = some.size.T / 2
    deck = footing.ground_z(lower_edge(some, 0.5)).max(axis=1) - some.center[:, 2]
    below = np.maximum(deck, -top - 2 * ROAD_ROOM_M)[:, None] - DEEPEST_DECK_M
    beyond = half_width[:, None] + np.arange(0, FARTHEST_LEG_M, ACROSS_M)
    x, both = np.zeros((2, len(rows))), np.ones(len(rows), bool)
    for side, sign in enumerate((-1, 1)):
        ground = footing.ground_z(points_at(some, sign * beyond, _MIDDLE, -top[:, None]))
        void = ground < some.center[:, 2:] + below
        x[side] = sign * (beyond[np.arange(len(rows)), void.argmax(axis=1)] + BEAM_M)
        both &= void.any(axis=1)
    y = _MIDDLE - BEAM_M / 2, _MIDDLE + BEAM_M / 2
    across = np.linspace(x[0], x[1], DECK_PROBES, axis=1)
    probes = np.hstack([points_at(some, across, edge, below) for edge in y])
    underside = below[:, 0] + survey.solid.first(probes, UP).distance.min(axis=1)
    both &= underside < deck + ROUGHEST_M
    rows, x, top, underside = rows[both], x[:, both], top[both], underside[both]
    span = x[0] - BEAM_M / 2, x[1] + BEAM_M / 2
    parts = [
        Boxes.of(rows, span, y, (top, top + BEAM_M)),
        Boxes.of(rows, span, y, (underside - BEAM_M, underside), (0.0, ROUGHEST_M)),
        *(Boxes.of(rows, (at - BEAM_M / 2, at + BEAM_M / 2), y, (underside, top)) for at in x),
    ]
    return Boxes.join(parts), np.isin(np.arange(len(faces)), rows)


def _road_runs_on(footing: Footing, faces: Faces, boxes: Boxes) -> Bools:
    """Whether a carriageway lies before and behind each box's face, as far as the box is wide.

    Askew in a junction, a gantry's road runs on for only half of its span.
    """
    some = faces.take(boxes.face)
    reach = (boxes.high - boxes.low)[:, :1]
    ends = (points_at(some, 0.0, sign * reach, -some.size[:, 1:] / 2) for sign in (-1, 1))
    return np.all([_over_carriageway(footing, end) for end in ends], axis=0)


def _over_carriageway(footing: Footing, edge: Floats) -> Bools:
    """Whether one lies under any of each face's (n, k, 3) points."""
    ground = np.maximum(footing.ground_z(edge), edge[..., 2] - 2 * ROAD_ROOM_M)
    return footing.on_carriageway(np.dstack([edge[..., :2], ground])).any(axis=1)
