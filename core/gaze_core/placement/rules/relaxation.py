"""The order in which the defaults of taste give way to a count or a goal. What a designer set never does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Defaults:
    """One step of that order."""

    gap: float  # metres between panels; half a usual frame's width is the trade's rule
    # Crowding lowers gaze, so a target tempts the search to bunch the panels. Those that are seen
    # together keep this share of an even spacing between their middles.
    elbow_room: float = 0.0
    counts_first: bool = False  # whether a group's count goes before the others' fair turns
    quiet_walls: bool = False  # whether walls that few people see may be used
    packed: bool = False  # whether the search starts from walls that are filled from one end
    cramped: bool = False  # whether panels may hang where nobody can stand back from them


RELAXATIONS = (
    Defaults(gap=0.5, elbow_room=0.65),
    Defaults(gap=0.5, elbow_room=0.42),
    Defaults(gap=0.5, elbow_room=0.23),
    Defaults(gap=0.5),
    Defaults(gap=0.5, counts_first=True),
    Defaults(gap=0.3, counts_first=True, quiet_walls=True),
    Defaults(gap=0.3, counts_first=True, quiet_walls=True, packed=True),
    Defaults(gap=0.1, counts_first=True, quiet_walls=True, packed=True),
    Defaults(gap=0.01, counts_first=True, quiet_walls=True, packed=True),
    Defaults(gap=0.3, counts_first=True, quiet_walls=True, cramped=True),
    Defaults(gap=0.1, counts_first=True, quiet_walls=True, packed=True, cramped=True),
    Defaults(gap=0.01, counts_first=True, quiet_walls=True, packed=True, cramped=True),
)
STRICTEST, LOOSEST = RELAXATIONS[0], RELAXATIONS[-1]
