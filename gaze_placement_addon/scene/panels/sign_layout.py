"""The names, arrows and rules on a sign's face, as flat triangles."""

from collections.abc import Iterator, Sequence

import numpy as np

from gaze_core.arrays import Floats
from gaze_core.brief.venues import Size
from gaze_core.signage import SignLine, letter_height

from .lettering import lettering

# All lengths are in heights of a capital.
MARGIN, ARROW, GAP, STAIRS = 0.5, 1.35, 0.55, 1.3
TALLEST = 1.75  # of a name, with its accents and descenders
RULE = 0.03
STROKE = 0.17  # of an arrow, as a share of its size
_TURNS = {"right": 0, "ahead": 1, "left": 2, "up": 1, "down": 3}  # quarter turns from the right


def face_of(lines: Sequence[SignLine], size: Size) -> Floats:
    """(t, 3, 2) corners in metres from the middle of the face, wound to face its reader."""
    if not lines:
        return np.empty((0, 3, 2))
    letter_m = letter_height(*size, [line.to for line in lines])
    half, pitch = size[0] / letter_m / 2 - MARGIN, size[1] / letter_m / len(lines)
    middles = pitch * ((len(lines) - 1) / 2 - np.arange(len(lines)))
    pieces = [
        np.add(piece, (0, middle))
        for line, middle in zip(lines, middles, strict=True)
        for piece in _line(line, half)
    ]
    pieces += [_bar(-half, y - RULE, half, y) for y in middles[1:] + (pitch + RULE) / 2]
    corners = np.concatenate(pieces) * letter_m
    along, across = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    backwards = along[:, 0] * across[:, 1] < along[:, 1] * across[:, 0]
    return np.where(backwards[:, None, None], corners[:, ::-1], corners)


def _line(line: SignLine, half: float) -> Iterator[Floats]:
    """The arrow, any stairs and the name, from the edge that the arrow leads to."""
    marks = [(_u_turn() if line.points == "back" else _arrow(line.points)) * ARROW]
    if line.climbs:
        marks.append(_stairs(line.climbs) * STAIRS)
    if len(name := lettering(line.to) - (0, 0.5)):
        room = 2 * half - sum(np.ptp(mark[..., 0]) + GAP for mark in marks)
        marks.append(
            name * min(1, room / np.ptp(name[..., 0]), TALLEST / 2 / abs(name[..., 1]).max())
        )
    side, used = 1 if line.points == "right" else -1, 0.0
    for mark in marks:
        outer = (side * mark[..., 0]).max()
        yield np.add(mark, (side * (half - used - outer), 0))
        used += max(np.ptp(mark[..., 0]), ARROW if mark is marks[0] else 0) + GAP


def _arrow(way: str) -> Floats:
    """A shaft and two barbs, within a square of side 1 about the origin."""
    half, thick = STROKE / 2, STROKE * 2**0.5
    barb = _quad((0.5, 0), (0.07, 0.43), (0.07 - thick, 0.43), (0.5 - thick, 0))
    neck = 0.5 - thick
    shaft = _quad((-0.5, 0), (neck, 0), (neck - half, half), (-0.5, half))
    upper = np.concatenate([barb, shaft])
    turned = (np.concatenate([upper, upper * (1, -1)]) @ (1, 1j)) * 1j ** _TURNS[way]
    return np.stack([turned.real, turned.imag], axis=-1)


def _u_turn() -> Floats:
    """Up, over and down again."""
    radius, x, y, half = 0.27, 0.13, 0.14, STROKE / 2
    turns = np.linspace(0, np.pi, 11)
    ring = np.column_stack([np.cos(turns), np.sin(turns)])
    inner, outer = (ring * (radius + side) + (x, y) for side in (-half, half))
    bend = [_quad(inner[at], outer[at], outer[at + 1], inner[at + 1]) for at in range(10)]
    up, down = x + radius, x - radius
    head = np.array([[(down - 0.28, -0.14), (down, -0.5), (down + 0.28, -0.14)]])
    legs = _bar(up - half, -0.5, up + half, y), _bar(down - half, -0.14, down + half, y)
    return np.concatenate([*bend, *legs, head])


def _stairs(way: str) -> Floats:
    """Three steps, with a small arrow up or down in the corner above them."""
    steps = [_bar(at / 3 - 0.5, -0.42, at / 3 - 1 / 6, 0.26 * at - 0.24) for at in range(3)]
    return np.concatenate([*steps, _arrow(way) * 0.52 + (-0.36, 0.24)])


def _bar(left: float, bottom: float, right: float, top: float) -> Floats:
    return _quad((left, bottom), (right, bottom), (right, top), (left, top))


def _quad(*corners: Sequence[float]) -> Floats:
    return np.array(corners, float)[[[0, 1, 2], [0, 2, 3]]]
