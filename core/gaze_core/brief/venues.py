"""The venues, as one table of data. A new kind of place is a new row."""

from dataclasses import dataclass

Size = tuple[float, float]  # width and height in metres

FORMATS: dict[str, Size] = {
    "4-sheet": (1.016, 1.524),
    "6-sheet": (1.2, 1.8),
    "48-sheet": (6.096, 3.048),
    "subway-2-sheet": (1.524, 1.168),
}


@dataclass(frozen=True)
class Furnishing:
    """How such a place is usually hung, where the brief does not say."""

    mounts: tuple[str, ...]
    sizes: tuple[Size, ...]
    bare_wall_m: float  # beside each panel
    floor_m2: float  # for each panel, at least
    across_pits: bool  # whether a wall beyond a track bed takes panels


@dataclass(frozen=True)
class Venue:
    """A row of defaults for one kind of place."""

    furnishing: Furnishing


VENUES = {
    "museum": Venue(
        furnishing=Furnishing(
            mounts=("wall",),
            sizes=((1.4, 1.0), (1.0, 0.75), (0.7, 0.9)),
            bare_wall_m=3.0,
            floor_m2=7.0,
            across_pits=False,
        ),
    ),
    "transit": Venue(
        furnishing=Furnishing(
            mounts=("wall",),
            sizes=(FORMATS["6-sheet"], FORMATS["subway-2-sheet"]),
            bare_wall_m=6.0,
            floor_m2=30.0,
            across_pits=True,
        ),
    ),
}
