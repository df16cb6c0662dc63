"""The walls of an edited level, of which only the strips that the edit can touch are scanned."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Ints, found_among, ragged, range_of_each, rightward, row_keys
from ...progress import Work
from ..edit import Edit
from ..level import Level
from ..rays import Rays
from .props import DEEP_M, STRIDE_M, STRIDES
from .strips import DEEPEST_PIT_M, ROW_M, ROWS, Strips
from .walls import CONTEXT_M, Walls, find_walls, sample_of

# How far a scan's rays go to either side of the wall, and past the ends of what was seen of it.
ACROSS_M, BEYOND_M = DEEP_M + 0.1, CONTEXT_M + STRIDES * STRIDE_M
STEPS_PER_M = 1e4  # strips that agree so closely are the same


@dataclass(frozen=True, eq=False)
class Scanned:
    """The walls as they were before an edit."""

    walls: Walls
    edit: Edit

    def again(self, strips: Strips, level: Level, solid: Rays) -> Work[Walls]:
        """As `find_walls`. How much paint a panel may cover stays as it was found before."""
        known = self.walls
        source = found_among(_keys(strips), _keys(known.strips))
        anew = (source < 0) | touched_strips(strips, self.edit)
        sample = sample_of(strips, level, solid)
        found = yield from find_walls(some_strips(strips, anew), level, solid, sample, known.limit)
        # The columns of `found` are numbered on from those of `known`.
        source[anew] = len(known.strips.offset) + np.arange(anew.sum())
        widths = np.append(np.bincount(known.strip), np.bincount(found.strip))
        strip, rank = ragged(widths[source])
        column = (np.cumsum(widths) - widths)[source][strip] + rank
        new, own = np.flatnonzero(column >= len(known.strip)), {}
        for name in ("number", "depth", "drop", "door", "gap"):
            own[name] = getattr(known if len(known.strip) else found, name).take(
                column, 0, mode="clip"
            )
            own[name][new] = getattr(found, name)[column[new] - len(known.strip)]
        return Walls(strips, strip, **own, doubts=known.doubts, limit=known.limit)


def _keys(strips: Strips) -> Ints:
    """Equal for strips that lie alike, and of which the same was seen."""
    seen = row_keys(np.rint(np.column_stack([strips.seen_along, strips.seen_drop]) * STEPS_PER_M))
    own = np.column_stack([strips.normal, strips.offset, strips.floor_z, strips.head_room])
    keys = row_keys(np.rint(own * STEPS_PER_M))
    np.add.at(keys, strips.seen_strip, seen)
    return keys


def touched_strips(strips: Strips, edit: Edit) -> Bools:
    """Whether a scan of each could meet the edit."""
    left, right = (end[:, None] for end in range_of_each(strips.seen_strip, strips.seen_along))
    offset, floor_z = strips.offset[:, None], strips.floor_z[:, None]
    (first, last), (back, front) = map(edit.span_along, (rightward(strips.normal), strips.normal))
    meets = (last > left - BEYOND_M) & (first < right + BEYOND_M)
    meets &= (front > offset - ACROSS_M) & (back < offset + ACROSS_M)
    meets &= edit.high[:, 2] > floor_z - DEEPEST_PIT_M
    return (meets & (edit.low[:, 2] < floor_z + (ROWS + 2) * ROW_M)).any(axis=1)


def some_strips(strips: Strips, kept: Bools) -> Strips:
    """Those that are `kept`, with what was seen of them."""
    seen = kept[strips.seen_strip]
    return Strips(
        *(strips.normal[kept], strips.offset[kept], strips.floor_z[kept], strips.head_room[kept]),
        seen_strip=(np.cumsum(kept) - 1)[strips.seen_strip[seen]],
        seen_along=strips.seen_along[seen],
        seen_drop=strips.seen_drop[seen],
    )
