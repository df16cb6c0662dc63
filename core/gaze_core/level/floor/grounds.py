"""Tell a building from the open ground around it."""

import numpy as np

from ...arrays import Bools, range_of_each
from ..graphs import both, components
from .outlook import Outlook

AT_A_WALL_M, FARTHEST_WALL_M = 1.2, 12.0
BUILDING_SHARE = 0.4  # of a space's floor at walls lies indoors; half, were all walls outer ones
HOUSE_SHARE = 0.3  # the same for closed rooms: the floor round a small house is much the longer
SCRAP_SHARE = 0.1  # of the largest indoor piece
LEAST_ARENA_M2, OPEN_TO_ENCLOSED = 250.0, 4.0


def is_open_country(outlook: Outlook, taken: Bools, is_a_guess: bool) -> bool:
    """Whether a level is a few buildings in the open, where rooms would be a small part of it."""
    patches, chosen = outlook.patches, taken[outlook.of_patch]
    enclosed = patches.area[chosen & patches.indoors].sum()
    # One house may be the best of rooms. An arena that stands on a wide plane has more floor.
    rivals = ~patches.indoors & (chosen | (is_a_guess and enclosed < LEAST_ARENA_M2))
    return bool(patches.area[rivals].sum() > OPEN_TO_ENCLOSED * enclosed)


def without_grounds(outlook: Outlook, taken: Bools, in_the_open: Bools) -> Bools:
    """The patches of the spaces that are `taken`, less the grounds around a building.

    An open-air space, or one that the designer wants `in_the_open`, keeps its ground near walls.
    """
    patches, space = outlook.patches, outlook.of_patch
    chosen, to_wall = taken[space], patches.to_wall
    at_a_wall = patches.area * (to_wall < AT_A_WALL_M)
    inner, all_told = (np.bincount(space, at_a_wall * own) for own in (patches.indoors, 1))
    is_a_building = inner > BUILDING_SHARE * all_told
    # Closed doors part a building from its grounds, so the spaces are also judged together.
    is_a_house = inner[taken & (inner == all_told)].sum() > inner[taken].sum() / 2
    share = HOUSE_SHARE if is_a_house else BUILDING_SHARE
    is_a_building |= inner[taken].sum() > share * all_told[taken].sum()
    is_a_building &= ~in_the_open
    near_a_wall = chosen & (to_wall < FARTHEST_WALL_M)
    kept = (chosen & patches.indoors) | (near_a_wall & ~is_a_building[space])
    kept &= ~_scraps(outlook, kept)
    # The open side of a roofless set is no grounds: nothing is seen from there but its inner walls.
    rest = np.flatnonzero(near_a_wall & ~kept)
    if len(rest):
        inner_walls = outlook.planes_from(np.flatnonzero(kept & ~patches.roofed))
        sees_no_other = np.isinf(patches.around[rest])
        if len(inner_walls):
            sees_no_other |= np.isin(outlook.planes_from(rest), inner_walls)
        kept[rest] = sees_no_other.all(axis=1)
    return kept | (chosen & (np.bincount(space, kept) == 0)[space])


def _scraps(outlook: Outlook, kept: Bools) -> Bools:
    """Under the eaves some grounds pass for indoors, but are small and apart from the rooms."""
    patches, inner = outlook.patches, both(kept, outlook.patches.pairs)
    piece = components(len(kept), patches.pairs[inner])
    enclosed = patches.surrounded**4
    weight = np.bincount(piece, patches.area * kept * enclosed)[piece]
    largest = range_of_each(outlook.of_patch, weight)[1][outlook.of_patch]
    return np.isin(piece, piece[patches.pairs[~inner]]) & (weight < SCRAP_SHARE * largest)
