"""The hanging sheet: each wall in elevation, with the measures that someone with a tape needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from markupsafe import Markup

from ..arrays import rightward
from ..outcome import Panel
from .templating import TEMPLATES, render

SAME_WALL_M = 0.08
ELEVATION_PX = 820, 150  # the most that a wall takes of its drawing, across and up


@dataclass(frozen=True)
class Hanging:
    """One panel on its wall, in metres from the wall's left end and above the floor."""

    number: int
    panel: Panel
    from_left: float

    @property
    def centre(self) -> float:
        """The height of its middle."""
        return self.panel.center[2] - self.panel.floor_z

    @property
    def top(self) -> float:
        """The height of its upper edge."""
        return self.centre + self.panel.height / 2

    @property
    def hook(self) -> float | None:
        """The height of its hook, if the wire's drop is known."""
        return None if self.panel.hook_drop is None else self.top - self.panel.hook_drop


@dataclass(frozen=True)
class Wall:
    """A stretch of bare wall, `length` metres long, with the panels on it."""

    length: float
    hangings: tuple[Hanging, ...]  # from left to right

    @property
    def storey(self) -> int:
        """Counted from 0."""
        return self.hangings[0].panel.storey

    @property
    def height(self) -> float:
        """The metres that are drawn: a low room's, or more to clear the highest panel's number."""
        return max(2.4, *(hanging.top + 0.35 for hanging in self.hangings))

    @property
    def pixels_per_m(self) -> float:
        """The scale of its elevation."""
        return min(ELEVATION_PX[0] / max(self.length, 0.1), ELEVATION_PX[1] / self.height)

    @property
    def gaps(self) -> list[tuple[float, float]]:
        """The ends of each run of the tape: from the wall's end, centre to centre, and on."""
        return list(pairwise([0, *(hanging.from_left for hanging in self.hangings), self.length]))


def walls_of(panels: Sequence[Panel], numbers: Sequence[int] = ()) -> list[Wall]:
    """Group panels that face one way from one plane, within the first one's stretch of wall.

    `numbers` are theirs in the report, if they are not all of its panels.
    """
    numbers = numbers or range(1, len(panels) + 1)
    centres, normals = (
        np.array([getattr(panel, name) for panel in panels]) for name in ("center", "normal")
    )
    storeys, rights = np.array([panel.storey for panel in panels]), rightward(normals)
    waiting, walls = np.argsort(storeys, kind="stable"), []
    while len(waiting):
        first, offsets = waiting[0], centres[waiting] - centres[waiting[0]]
        along, ahead = offsets @ rights[first], offsets @ normals[first]
        shared = (storeys[waiting] == storeys[first]) & (normals[waiting] @ normals[first] > 0.9995)
        shared &= (
            (np.abs(ahead) < SAME_WALL_M)
            & (along >= -panels[first].wall_left)
            & (along <= panels[first].wall_right)
        )
        shared[0] = True
        walls.append(
            _wall(
                panels,
                numbers,
                dict(zip(waiting[shared].tolist(), along[shared].tolist(), strict=True)),
            )
        )
        waiting = waiting[~shared]
    return walls


def hanging_sheet(
    panels: Sequence[Panel], numbers: Sequence[int], pictures: dict[str, tuple[int, bytes]]
) -> Markup:
    """The sheet's HTML, for at least one panel."""
    return render(TEMPLATES / "hanging.html", walls=walls_of(panels, numbers), pictures=pictures)


def _wall(panels: Sequence[Panel], numbers: Sequence[int], along: dict[int, float]) -> Wall:
    left = min(metres - panels[index].wall_left for index, metres in along.items())
    right = max(metres + panels[index].wall_right for index, metres in along.items())
    ordered = sorted(along, key=along.__getitem__)
    return Wall(
        right - left,
        tuple(Hanging(numbers[index], panels[index], along[index] - left) for index in ordered),
    )
