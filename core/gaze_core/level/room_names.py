"""What each room is called: the level's own name for it, or else a number."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count

import numpy as np
from scipy.sparse import csr_matrix

from ..arrays import UP, Floats, Ints, best_of_each, compass, length
from .floor.floor import Floor, Network
from .floor.patches import LOOK_HEIGHT_M
from .graphs import components
from .level import Level, Role
from .rays import Rays
from .room_words import is_room_name, tidied

Claims = dict[int, str]  # by room

PROBE_M = 1.0  # above the floor
MOST_PROBES = 20_000
NOOK_M2 = 8.0  # a corner between two doorways is found as a room of its own, and is smaller
ROW_M = 4.0  # rooms whose middles are this near are numbered as one row
# Our judgement: a name must cover most of a room, and lie nearly all in it unless it says "room".
LEAST_COVER, LEAST_OWN = 0.6, 0.8
MARKER_REACH_M, MARKER_HEIGHTS_M = 1.0, (-0.5, 3.5)  # from the floor: across, and up


def room_names(level: Level, solid: Rays, floor: Floor, network: Network) -> tuple[str, ...]:
    """The name of each of the network's rooms. Only those that people take for one share a name.

    Zones come first, then empties, then the objects and collections that a room is built of.
    """
    pairs = np.transpose(network.lengths.nonzero())
    touching = network.room[pairs[network.storey[pairs[:, 0]] == network.storey[pairs[:, 1]]]]
    touching = touching[touching[:, 0] != touching[:, 1]]
    whole = _with_nooks(network, touching, solid)
    room = whole[network.room]
    some = np.flatnonzero(network.area > 0)
    some = some[:: len(some) // MOST_PROBES + 1]
    eyes = network.points[some] + PROBE_M * UP
    claims: Claims = {}
    for later in (
        _of_zones(level, eyes, room[some]),
        _of_empties(level, solid, floor, room, eyes, room[some]),
        *_of_objects(level, solid, eyes, room[some], floor.angle),
    ):
        claims = later | claims
    given = np.array([claims.get(each, "") for each in range(room.max() + 1)], object)
    one, other = whole[touching].T
    alike = (given[one] == given[other]) & (given[one] != "")
    joined = components(len(given), np.column_stack([one, other])[alike])
    own = dict(zip(joined.tolist(), given, strict=True))
    order = _in_reading_order(floor, network, joined[room])
    names = dict(zip(order, _distinct([own[each] for each in order]), strict=True))
    return tuple(names[each] for each in joined[whole].tolist())


def _with_nooks(network: Network, touching: Ints, solid: Rays) -> Ints:
    """A number for each room, which a nook shares with the nearest room that it lies open to."""
    area, eyes = np.bincount(network.room, network.area), network.room_centre + LOOK_HEIGHT_M * UP
    nook, host = touching.T
    is_open = (area[nook] < NOOK_M2) & (area[host] >= NOOK_M2) & solid.clear(eyes[nook], eyes[host])
    pairs = touching[is_open]
    pairs = pairs[best_of_each(pairs[:, 0], length(eyes[pairs[:, 0]] - eyes[pairs[:, 1]]))]
    return components(len(area), pairs)


def _in_reading_order(floor: Floor, network: Network, room: Ints) -> list[int]:
    """The nodes' rooms, storey by storey, in rows along the walls."""
    turn = (floor.angle + np.pi / 4) % (np.pi / 2) - np.pi / 4
    plan = network.points[:, :2] @ (1, 1j) * np.exp(-1j * turn)
    x, y, storey = (
        np.bincount(room, network.area * each) / np.bincount(room, network.area)
        for each in (plan.real, plan.imag, network.storey)
    )
    return np.lexsort((x, np.rint((y.max() - y) / ROW_M), storey.round())).tolist()


def _distinct(names: list[str]) -> Iterator[str]:
    """An empty name becomes "Room 1", and a second "Hall" becomes "Hall (2)"."""
    given, uses = {name.casefold() for name in names}, Counter[str]()
    numbered = (f"Room {number}" for number in count(1) if f"room {number}" not in given)
    for name in names:
        uses[name.casefold()] += 1
        rank = uses[name.casefold()]
        yield name + f" ({rank})" * (rank > 1) if name else next(numbered)


def _of_zones(level: Level, eyes: Floats, room: Ints) -> Claims:
    """The smallest zone that holds most of a room."""
    zones = [volume for volume in level.volumes if volume.role == Role.ZONE]
    claims: Claims = {}
    for zone in sorted(zones, key=lambda zone: abs(np.linalg.det(zone.to_unit))):
        if name := tidied(zone.name):
            inside = (np.abs(eyes @ zone.to_unit[:3, :3].T + zone.to_unit[:3, 3]) <= 1).all(axis=1)
            held = np.bincount(room, inside) > LEAST_COVER * np.bincount(room)
            claims |= dict.fromkeys(np.flatnonzero(held).tolist(), name)
    return claims


def _of_empties(
    level: Level, solid: Rays, floor: Floor, of_node: Ints, eyes: Floats, room: Ints
) -> Claims:
    """An empty that holds nothing, and is the only one in its room or the only one to say "room".

    Most of the room must see it, as one in a closet beside it names only the closet.
    """
    holders = {name for name, _ in level.holders}
    marks = [(tidied(name), at) for name, at in level.markers if name not in holders]
    marks = [(name, at) for name, at in marks if name]
    if not marks:
        return {}
    points = np.array([at for _, at in marks])
    cell = floor.nearest(points - PROBE_M * UP)[0]
    offset = points - floor.points[cell]
    near = np.hypot(*offset.T[:2]) < MARKER_REACH_M
    near &= (offset[:, 2] > MARKER_HEIGHTS_M[0]) & (offset[:, 2] < MARKER_HEIGHTS_M[1])
    spots = np.column_stack([points[:, :2], floor.points[cell, 2] + LOOK_HEIGHT_M])
    found: dict[int, dict[str, int]] = {}
    for row in np.flatnonzero(near).tolist():
        found.setdefault(int(of_node[floor.node[cell[row]]]), {})[marks[row][0]] = row
    claims: Claims = {}
    for each, rows in found.items():
        name, *rivals = list(filter(is_room_name, rows)) or rows
        if not rivals:
            sees = solid.clear(eyes[room == each], spots[rows[name]])
            claims |= {each: name} if sees.sum() > LEAST_COVER * len(sees) else {}
    return _credible(claims, room)


def _of_objects(
    level: Level, solid: Rays, eyes: Floats, room: Ints, angle: float
) -> Iterator[Claims]:
    """By what is underfoot, and then by what is all round."""
    for ways in (-UP[None], compass(4, angle)):
        triangle = solid.first(eyes[:, None], ways).triangle
        probe = np.nonzero(triangle >= 0)[0]
        parts, part = np.unique(level.part[triangle[triangle >= 0]], return_inverse=True)
        met = csr_matrix((np.ones(len(part)), (part, room[probe])), (len(parts), room.max() + 1))
        names, members = _owners(level, [level.part_names[each] for each in parts])
        hits = (members @ met).tocoo()
        total = np.bincount(hits.row, hits.data)[hits.row]
        covers = hits.data > LEAST_COVER * len(ways) * np.bincount(room)[hits.col]
        claims: Claims = {}
        for at in sorted(np.flatnonzero(covers), key=lambda at: total[at]):
            name, each = names[hits.row[at]], int(hits.col[at])
            if is_room_name(name):
                # "Gallery" is the whole building, if it holds nearly every room.
                is_whole = total[at] > LEAST_OWN * len(part) and hits.data[at] < total[at] / 2
                if not (is_whole or is_room_name(claims.get(each, ""))):
                    claims[each] = name
            elif hits.data[at] >= LEAST_OWN * total[at]:
                claims.setdefault(each, name)
        yield _credible(claims, room)


def _owners(level: Level, parts: list[str]) -> tuple[list[str], csr_matrix]:
    """The names that these parts go by, their own and their holders', and which go by each."""
    columns: dict[str, list[int]] = {}
    for column, name in enumerate(parts):
        columns.setdefault(name, []).append(column)
    owned: dict[str, set[int]] = {}
    for owner, held in (*level.holders, *((name, {name}) for name in columns)):
        if (met := [name for name in held if name in columns]) and (name := tidied(owner)):
            owned.setdefault(name, set()).update(at for each in met for at in columns[each])
    pairs = [(row, column) for row, own in enumerate(owned.values()) for column in own]
    rows, cols = np.array(pairs, int).reshape(-1, 2).T
    return list(owned), csr_matrix((np.ones(len(rows)), (rows, cols)), (len(owned), len(parts)))


def _credible(claims: Claims, rooms: Ints) -> Claims:
    """A name that does not say "room" counts only where the level plainly names its rooms.

    That is, half of them or more each have a name of their own, not just another serial number.
    """
    stems = {each: re.sub(r"[\W\d]+|\b\w\b", "", name).casefold() for each, name in claims.items()}
    uses = Counter(stems.values())
    own = {each for each, name in claims.items() if is_room_name(name) or uses[stems[each]] == 1}
    is_habit = len(own) >= max(2, len(np.unique(rooms)) / 2)
    return {each: claims[each] for each in own if is_habit or is_room_name(claims[each])}
