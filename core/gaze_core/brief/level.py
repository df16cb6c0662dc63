"""How a level is read and walked, and where on its walls panels may go."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from .settings import Settings, setting


@dataclass(frozen=True)
class LevelSettings(Settings):
    scale: float | None = setting(
        None, "Scale", "Metres per unit of the file; replaces its Unit Scale", low=1e-6, high=1e4
    )
    start: tuple[float, float, float] | None = setting(
        None,
        "Start",
        "A point on the visitors' floor, in the file's own units; found by itself if not given",
    )
    take: tuple[tuple[float, float, float], ...] = setting(
        (),
        "Take Spaces",
        "A point in each further space that visitors use, in the file's own units",
    )
    leave: tuple[tuple[float, float, float], ...] = setting(
        (),
        "Leave Spaces",
        "A point in each space that visitors keep out of, in the file's own units",
    )
    step_height: float = setting(
        0.45, "Step Height", "The highest step that visitors climb", unit="m", low=0.05, high=1.0
    )
    head_room: float = setting(
        1.75,
        "Head Room",
        "The lowest ceiling that visitors walk under",
        unit="m",
        low=1.2,
        high=3.0,
    )
    open_doors: bool = setting(
        True, "Open Doors", "Let visitors pass closed doors that have a room behind them"
    )
    ground: tuple[str, ...] = setting(
        (),
        "Ground",
        "Names of the objects or materials that visitors keep to, such as a road or a navmesh; "
        "* matches anything",
    )
    cameras: tuple[str, ...] = setting(
        (),
        "Visiting Cameras",
        "Names of animated cameras that are the visitors, in place of generated ones; "
        "* matches anything",
    )


def is_named(name: str, *patterns: str) -> bool:
    """Whether a name is one of those that a setting gives, in any letter case."""
    return any(
        name == pattern or fnmatchcase(name.casefold(), pattern.strip().casefold())
        for pattern in patterns
    )


@dataclass(frozen=True)
class WallSettings(Settings):
    centre_line: float = setting(
        1.5,
        "Centre Line",
        "Height of a panel's middle above the floor in front of it",
        unit="m",
        low=0.5,
        high=4.0,
    )
    margin: float = setting(
        0.1,
        "Margin",
        "Bare wall to leave between a panel and a corner, door or object",
        unit="m",
        low=0.0,
        high=2.0,
    )
    only_candidates: bool = setting(
        False, "Only My Candidates", "Use the candidate rectangles alone, and no other free wall"
    )
