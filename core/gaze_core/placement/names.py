"""Names for panels that people can read and say, such as "Exit North wall 6-sheet 417"."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from ..arrays import Floats, azimuth, length
from ..brief.venues import format_of
from ..level.level import HungPanel, whole_name
from ..level.survey import Survey
from ..outcome import Panel

NEAR_PLACE_M, SAME_STOREY_M = 25.0, 3.0  # within which a place lends its name
QUARTERS = ("East", "Northeast", "North", "Northwest", "West", "Southwest", "South", "Southeast")
CENTRE_SHARE = 0.15  # of the floor's diagonal, from its middle
# A new panel succeeds an old one within this distance or its own width, if it faces much the same
# way and has the same size.
SMALL_MOVE_M, SAME_FACING_COS, SAME_SIZE_SHARE = 2.0, 0.85, 0.02
NUMBERS = range(100, 1000)


def with_names(
    panels: Sequence[Panel], earlier: Sequence[HungPanel], survey: Survey
) -> tuple[Panel, ...]:
    """Each panel with the name that it had in the `earlier` hang, or else with a new one.

    A new name's number comes from the panel's id and not from its rank, so it does not shift with
    its neighbours, and a sold panel's name does not pass to another.
    """
    if not panels:
        return ()
    earlier = [old for old in earlier if old.listed_as]
    near = _surroundings(np.array([panel.center for panel in panels]), survey)
    names = _inherited(panels, [old for old in earlier if old.state != "forbidden"])
    used = {old.listed_as.casefold() for old in earlier}
    for row in sorted(set(range(len(panels))) - set(names), key=lambda row: panels[row].id):
        panel = panels[row]
        size = format_of((panel.width, panel.height)) or f"{panel.width:.3g}x{panel.height:.3g}"
        first = NUMBERS[zlib.crc32(panel.id.encode(errors="replace")) % len(NUMBERS)]
        options = (f"{near[row]} {panel.mount} {size} {number}" for number in count(first))
        names[row] = next(name for name in options if name.casefold() not in used)
        used.add(names[row].casefold())
    return tuple(
        replace(panel, name=names[row], near=near[row]) for row, panel in enumerate(panels)
    )


def with_looks(panels: Sequence[Panel], earlier: Sequence[HungPanel]) -> tuple[Panel, ...]:
    """Each panel with the generated picture and frame that it had, or else the first unused."""
    had = {old.name: old.number - 1 if old.look is None else old.look for old in earlier}
    looks = {panel.id: had[panel.id] for panel in panels if had.get(panel.id, -1) >= 0}
    used = set(looks.values())
    unused = (look for look in count() if look not in used)
    return tuple(
        replace(panel, look=looks[panel.id] if panel.id in looks else next(unused))
        for panel in panels
    )


def _inherited(panels: Sequence[Panel], earlier: Sequence[HungPanel]) -> dict[int, str]:
    """By row. A name goes to one panel only: its own object before a copy, then the nearest."""
    row_of = {panel.id: row for row, panel in enumerate(panels)}
    claims = [(0.0, old.name, row_of[old.name], old) for old in earlier if old.name in row_of]
    center, normal, size = (
        np.array(column)
        for column in zip(*((p.center, p.normal, (p.width, p.height)) for p in panels), strict=True)
    )
    for old in (old for old in earlier if old.name not in row_of):
        apart = length(center - old.center)
        alike = (np.abs(size / (old.width, old.height) - 1) < SAME_SIZE_SHARE).all(axis=1)
        alike &= (normal @ old.normal > SAME_FACING_COS) & (apart < max(SMALL_MOVE_M, old.width))
        claims += [(1 + apart[row], old.name, row, old) for row in np.flatnonzero(alike).tolist()]
    names: dict[int, str] = {}
    taken = set()
    for _, _, row, old in sorted(claims, key=lambda claim: claim[:3]):
        if row not in names and old.listed_as.casefold() not in taken:
            names[row] = old.listed_as
            taken.add(old.listed_as.casefold())
    return names


def _surroundings(center: Floats, survey: Survey) -> list[str]:
    """The named place near each point, or else its quarter of the floor, with +Y as north."""
    low, high = np.array([(axis.min(), axis.max()) for axis in survey.floor.points.T[:2]]).T
    offset = center[:, :2] - (low + high) / 2
    turn = np.rint(azimuth(offset) / (2 * np.pi) * len(QUARTERS)).astype(int) % len(QUARTERS)
    central = length(offset) < CENTRE_SHARE * length(high - low)
    words = np.where(central, "Centre", np.array(QUARTERS)[turn]).astype(object)
    nearest = np.full(len(center), NEAR_PLACE_M)
    for place in survey.level.places:
        to_place = place.nearest(center) - center
        distance = length(to_place).round(3)
        nearer = (distance < nearest) & (np.abs(to_place[:, 2]) < SAME_STOREY_M)
        if name := re.sub(r"[\s_]+", " ", re.sub(r"\.\d+$", "", whole_name(place.name))).strip():
            words[nearer], nearest[nearer] = name, distance[nearer]
    return words.tolist()
