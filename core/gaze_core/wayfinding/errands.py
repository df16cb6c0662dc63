"""Who is looking for what: the destinations, and where their seekers start."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..arrays import UP, Ints, dot, length
from ..brief.level import is_named
from ..brief.signs import MOST_DESTINATIONS
from ..errors import BadInput, choices
from ..level.level import HungPanel, Place, Role, whole_name
from ..level.survey import Survey
from ..visitors.movers.journey import far_ends
from ..visitors.movers.ways import nodes_of

ALONG_A_PLATFORM = (1 / 6, 1 / 2, 5 / 6)  # where people start, as shares of its length
WITHIN_REACH_M = 1.2  # of a destination, someone has arrived
BEHIND_A_DOOR_M = 2.0  # from the floor: a destination farther behind a wall is in another room
FARTHEST_OUTDOORS_M = 30.0  # from the ways to a destination, as across a lawn or a forecourt
FAR_STARTS = 5  # that stand in for entrances where none is marked
MOST_STARTS = 60  # for one destination; more are thinned evenly
MOST_PARTS = 200  # that one name may match
NOT_THERE = "Signs to {!r} are not scored, as nothing has that name: mark it with an empty."


@dataclass(frozen=True, eq=False)
class Errand:
    """One destination. Reaching any of its nodes is arriving."""

    name: str
    nodes: Ints
    starts: Ints  # nodes
    shares: tuple[float, ...]  # of its seekers, for each start


def spoken(name: str) -> str:
    """An object's name as a sign gives it: `Gate_B.001` is `Gate B`."""
    return re.sub(r"[\s_]+", " ", re.sub(r"\.\d{3,}$", "", whole_name(name))).strip()


def stands_for(word: str, name: str) -> bool:
    """Whether a word such as `Exit` is this name, or begins one such as `Exit North`."""
    return f"{spoken(name).casefold()} ".startswith(f"{spoken(word).casefold()} ")


def errands_of(survey: Survey, to: Sequence[str], origins: Sequence[str]) -> list[Errand]:
    """One errand for each destination that the patterns `to` name."""
    found = {name: places for each in to for name, places in named(survey, each, "--to").items()}
    if len(found) > MOST_DESTINATIONS:
        raise BadInput(
            f"Signs can lead to {MOST_DESTINATIONS} destinations, and these are {len(found)}: "
            "narrow --to."
        )
    given = [
        place
        for pattern in origins
        for places in named(survey, pattern, "--from").values()
        for place in places
    ]
    piece = connected_components(survey.network.lengths)[1]
    return [_errand(survey, name, found[name], given, piece) for name in sorted(found)]


def destinations(
    survey: Survey, asked: Sequence[str], hung: Sequence[HungPanel]
) -> tuple[Sequence[str], tuple[str, ...]]:
    """Those `asked` for, or else all that signs name; and a warning of any that is not there."""
    said = sorted({line.to for sign in (*hung, *survey.level.signs) for line in sign.lines})
    if asked or not said:
        return asked, ()
    there = []
    for name in said:
        with suppress(BadInput):
            named(survey, name, "A sign's")
            there.append(name)
    gone = (name for name in said if name not in there)
    return there, tuple(map(NOT_THERE.format, gone))


def named(survey: Survey, pattern: str, flag: str) -> dict[str, list[Place]]:
    """By the name on a sign, what a pattern means: places, else empties, else other objects.

    A pattern that names nothing in full stands for all names that begin with it, as one.
    """
    level = survey.level
    kinds: list[tuple[Sequence[str], Callable[[int], Place]]] = [
        ([place.name for place in level.places], level.places.__getitem__),
        ([name for name, _ in level.markers], lambda row: _marker(*level.markers[row])),
        (level.part_names, lambda row: _part(survey, row)),
    ]
    for names, place_of in kinds:
        rows = [row for row, name in enumerate(names) if _matches(name, pattern)]
        as_one = not rows
        rows = rows or [row for row, name in enumerate(names) if stands_for(pattern, name)]
        if len(rows) > MOST_PARTS:
            raise BadInput(f"{flag} {pattern!r} matches {len(rows):,} objects: narrow it.")
        found = defaultdict(list)
        for row in rows:
            name = spoken(names[rows[0] if as_one else row])
            found[name[: len(spoken(pattern))] if as_one else name].append(place_of(row))
        if found:
            return found
    known = map(spoken, (name for names, _ in kinds for name in names))
    remedy = choices(pattern, known) or "add an empty of that name"
    raise BadInput(f"{flag} {pattern!r} names nothing in the level: {remedy}.")


def _matches(name: str, pattern: str) -> bool:
    return any(is_named(each, pattern) for each in (name, whole_name(name), spoken(name)))


def _marker(name: str, point: tuple[float, float, float]) -> Place:
    return Place(name, Role.EXIT, point, point)


def _part(survey: Survey, row: int) -> Place:
    level = survey.level
    corners = level.vertices[level.triangles[level.part == row]].reshape(-1, 3)
    if not len(corners):
        raise BadInput(f"{level.part_names[row]} has no faces: mark the place with an empty.")
    return Place.around(level.part_names[row], Role.EXIT, corners)


def _errand(
    survey: Survey, name: str, places: Sequence[Place], given: Sequence[Place], piece: Ints
) -> Errand:
    network = survey.network
    nodes = np.unique(np.concatenate([_nodes_at(survey, place) for place in places]))
    if not len(nodes):
        raise BadInput(
            f"{name} is too far from the visitors' floor: move it there, "
            "or take its space with --take."
        )

    def starts_at(origins: Iterable[Place]) -> list[Ints]:
        points = (_start_points(survey, place) for place in origins if place not in places)
        joined = (each[np.isin(piece[each], piece[nodes])] for each in points)
        return [away for each in joined if len(away := np.setdiff1d(each, nodes))]

    if given:
        starts = starts_at(given)
        _refuse_lost(survey, name, [each for each in given if each not in places], piece, nodes)
    elif not (starts := starts_at(_usual_origins(survey, places))):
        ends = far_ends(network, np.append(nodes, np.flatnonzero(piece == piece[nodes[0]])))
        starts = [end.nodes for end in ends if end.nodes[0] not in nodes][:FAR_STARTS]
    if not starts:
        raise BadInput(
            f"No way leads to {name} from where visitors start: join them with floor or stairs, "
            "or give another --from."
        )
    starts = starts[:: len(starts) // MOST_STARTS + 1]
    shares = tuple(1 / len(starts) / len(each) for each in starts for _ in each)
    return Errand(name, nodes, np.concatenate(starts), shares)


def _refuse_lost(
    survey: Survey, name: str, origins: Sequence[Place], piece: Ints, goal: Ints
) -> None:
    """A start that the user gave is never left out unsaid."""
    if not origins:
        raise BadInput(f"Visitors would start at {name}, which they seek: give another --from.")
    for origin in origins:
        if not np.isin(piece[_start_points(survey, origin)], piece[goal]).any():
            raise BadInput(
                f"No way leads to {name} from {spoken(origin.name)}: join them with floor or "
                "stairs, or leave it out of --from."
            )


def _nodes_at(survey: Survey, place: Place) -> Ints:
    """A thing with a size is reached from any side that is open."""
    nodes = nodes_of(place, survey.network)
    chest = survey.network.points + UP
    gap = place.nearest(chest) - chest
    if survey.outdoors and not len(nodes) and length(gap).min() < FARTHEST_OUTDOORS_M:
        nodes = length(gap).argmin(keepdims=True)
    if not survey.outdoors and place not in survey.level.places:
        walled_off = survey.solid.blocked(chest[nodes], 0.9 * gap[nodes] + 1e-6)
        nodes = nodes[~walled_off | (length(gap[nodes, :2]) < BEHIND_A_DOOR_M)]
    if place.role == Role.PLATFORM or place.low == place.high:
        return nodes
    near = np.flatnonzero(length(gap) < WITHIN_REACH_M)
    return np.append(nodes, near[~survey.solid.blocked(chest[near], 0.9 * gap[near] + 1e-6)])


def _usual_origins(survey: Survey, destination: Sequence[Place]) -> list[Place]:
    """Entrances and platforms. With no entrance, those who are not leaving come in by an exit."""
    places, roles = survey.level.places, {Role.ENTRANCE, Role.PLATFORM}
    leaving = any(place in places and place.role == Role.EXIT for place in destination)
    if not leaving and not any(place.role == Role.ENTRANCE for place in places):
        roles.add(Role.EXIT)
    return [place for place in places if place.role in roles]


def _start_points(survey: Survey, place: Place) -> Ints:
    nodes = nodes_of(place, survey.network)
    if len(nodes) <= len(ALONG_A_PLATFORM):
        return nodes[:1]
    points = survey.network.points[nodes] - survey.network.points[nodes].mean(axis=0)
    lengthwise = np.linalg.eigh(points.T @ points)[1][:, -1]
    along = dot(points, lengthwise)
    spots = np.quantile(along, ALONG_A_PLATFORM)[:, None, None] * lengthwise
    return np.unique(nodes[dot(points - spots, points - spots).round(4).argmin(axis=1)])
