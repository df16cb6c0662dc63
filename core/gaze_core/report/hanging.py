"""The hanging sheet: each wall in elevation, with the measures that someone with a tape needs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from ..arrays import Floats
from ..mounts.wall_ends import TAPE_M
from ..outcome import Panel
from ..placement.whereabouts import HungWall
from ..result import Result
from .elevation import Elevation, parts_of, spread
from .end_names import end_names
from .plans.plan import Plan
from .templating import TEMPLATES, render
from .wording import centimetres, wall_name

SAME_TAPE_M = 0.2  # a tape held within this of its usual height meets the same ends


@dataclass(frozen=True)
class Hanging:
    """One panel on its wall, in metres from the wall's left end and above the floor."""

    number: int
    panel: Panel
    from_left: float
    above: tuple[int, ...]  # the numbers of the works that it hangs above
    below: tuple[int, ...]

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
class Part:
    """As much of a wall as one drawing holds."""

    hangings: Sequence[Hanging]  # from left to right
    drawn: Elevation

    @property
    def width(self) -> float:
        """Of its drawing, in pixels."""
        return self.drawn.width(len(self.hangings))

    def numbers(self, lower: bool) -> list[tuple[Hanging, float]]:
        """The works of the upper or the lower row, and where each one's number is written."""
        row = [each for each in self.hangings if bool(each.below) == lower]
        return list(zip(row, self._spread(row, [f"{each.number}0" for each in row]), strict=True))

    def measures(self) -> list[tuple[Hanging, float]]:
        """One work for each measure from the left, and where that is written."""
        by_measure = {centimetres(each.from_left): each for each in self.hangings}
        row = list(by_measure.values())
        return list(zip(row, self._spread(row, list(by_measure)), strict=True))

    def _spread(self, row: Sequence[Hanging], words: list[str]) -> list[float]:
        width = self.width
        return spread([self.drawn.x(each.from_left, width) for each in row], words, width)


@dataclass(frozen=True, eq=False)
class Wall:
    """A wall of the sheet, `length` metres from end to end."""

    name: str
    room: str
    storey: int
    length: float
    ends: Sequence[str]  # what is at its left and at its right
    tape: float | None  # the height of those ends, if it is not the usual one
    points: Floats  # (2, 3) where they are
    parts: Sequence[Part]

    def span(self, part: Part) -> Floats:
        """(2, 3) the ends of one of its parts."""
        shares = np.array([[part.drawn.start], [part.drawn.end]]) / max(self.length, 0.001)
        return self.points[0] + shares * (self.points[1] - self.points[0])


def walls_of(result: Result, hung: Sequence[HungWall]) -> list[Wall]:
    """The sheet's walls, of which there is at least one."""
    firsts = [result.panels[wall.rows[0]] for wall in hung]
    floor_z = np.array([panel.floor_z for panel in firsts])
    names, walls = end_names([wall.ends for wall in hung], floor_z, result.survey), []
    for number, (wall, first, ends) in enumerate(zip(hung, firsts, names, strict=True), 1):
        length, points = float(wall.ends.metres.sum()), wall.ends.point[0]
        tape = float(points[0, 2]) - first.floor_z
        walls.append(
            Wall(
                *(wall_name(number), first.room_name, first.storey, length, ends),
                tape if abs(tape - TAPE_M) > SAME_TAPE_M else None,
                points,
                list(_parts(wall, result.panels, length)),
            )
        )
    return walls


def hanging_sheet(
    result: Result,
    hung: Sequence[HungWall],
    plans: Sequence[Plan],
    pictures: Mapping[str, tuple[int, bytes]],
) -> Markup:
    """The sheet's HTML, for at least one wall. `pictures` are the page's thumbnails."""
    shows = [group for group in result.brief.groups if group.is_exhibition]
    return render(
        TEMPLATES / "hanging.html",
        walls=walls_of(result, hung),
        keys={plan.storey: plan.key for plan in plans if plan.key},
        pictures=pictures,
        label_room={group.name: group.label_m(result.brief.rules.min_gap) for group in shows},
    )


def _parts(wall: HungWall, panels: Sequence[Panel], length: float) -> Iterator[Part]:
    own, numbers = [panels[row] for row in wall.rows], wall.rows + 1
    widths, z = np.array([(panel.width, panel.center[2]) for panel in own]).T
    lefts, rights = wall.from_left - widths / 2, wall.from_left + widths / 2
    over = (lefts[:, None] < rights) & (rights[:, None] > lefts) & (z[:, None] > z)
    hangings = [
        Hanging(
            number, panel, metres, tuple(numbers[above].tolist()), tuple(numbers[below].tolist())
        )
        for number, panel, metres, above, below in zip(
            numbers.tolist(), own, wall.from_left.tolist(), over, over.T, strict=True
        )
    ]
    top = max(each.top for each in hangings)
    for part in parts_of(wall.from_left, widths):
        left, right = lefts[part].min(), rights[part].max()
        start = min(rights[: part.start].max(initial=0), left)
        end = max(lefts[part.stop :].min(initial=length), right)
        drawn = Elevation.around(lefts[part], rights[part], top, length)
        yield Part(hangings[part], drawn.cropped(float(start), float(end)))
