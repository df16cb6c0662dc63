"""The hanging sheet: each wall in elevation, with the measures that someone with a tape needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..arrays import rightward
from ..outcome import Panel
from .markup import Markup, cell, data_url, number, table, tag
from .pictures import small_jpeg
from .wording import storey_name

SAME_WALL_M = 0.08
WIDTH, SIDE, TOP = 900, 40, 22
MOST_PICTURES = 200
HEADERS = (
    "#No.",
    "Work",
    "#Width",
    "#Height",
    "#From left",
    "#From right",
    "#Centre",
    "#Top",
    "#Hook",
)


@dataclass(frozen=True)
class Hanging:
    """One panel on its wall, in metres from the wall's left end and above the floor in front of it."""

    number: int
    panel: Panel
    from_left: float

    @property
    def centre(self) -> float:
        return self.panel.center[2] - self.panel.floor_z

    @property
    def top(self) -> float:
        return self.centre + self.panel.height / 2

    @property
    def hook(self) -> float | None:
        return None if self.panel.hook_drop is None else self.top - self.panel.hook_drop


@dataclass(frozen=True)
class Wall:
    length: float
    hangings: tuple[Hanging, ...]  # from left to right


def walls_of(panels: Sequence[Panel]) -> list[Wall]:
    """Panels that face one way from one plane, within the first one's stretch of wall, share a wall."""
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
            _wall(panels, dict(zip(waiting[shared].tolist(), along[shared].tolist(), strict=True)))
        )
        waiting = waiting[~shared]
    return walls


def hanging_sheet(panels: Sequence[Panel]) -> Iterator[Markup]:
    yield tag(
        "p",
        "Centimetres, facing the wall. From left and from right run to a work's centre, from the corner, door or "
        "other object where the bare wall ends. Heights are above the floor in front of the work. "
        "Where no wire drop was given, the hook goes at the top less that work's drop.",
        class_="quiet",
    )
    paths = list(dict.fromkeys(panel.image for panel in panels if panel.image))[:MOST_PICTURES]
    pictures = {path: f"work-{index}" for index, path in enumerate(paths)}
    yield tag(
        "svg",
        tag("defs", (_picture(path, name) for path, name in pictures.items())),
        style="height:0",
    )
    for index, wall in enumerate(walls_of(panels), 1):
        first = wall.hangings[0].panel
        title = f"Wall {index} · {storey_name(first.storey)} · {_cm(wall.length)} cm long"
        rows = (_row(hanging, wall) for hanging in wall.hangings)
        yield tag(
            "div", tag("h3", title), _elevation(wall, pictures), table(HEADERS, rows), class_="wall"
        )


def _wall(panels: Sequence[Panel], along: dict[int, float]) -> Wall:
    left = min(metres - panels[index].wall_left for index, metres in along.items())
    right = max(metres + panels[index].wall_right for index, metres in along.items())
    ordered = sorted(along, key=along.__getitem__)
    return Wall(
        right - left,
        tuple(Hanging(index + 1, panels[index], along[index] - left) for index in ordered),
    )


def _cm(metres: float) -> str:
    return f"{metres * 100:.1f}".removesuffix(".0")


def _row(hanging: Hanging, wall: Wall) -> Markup:
    panel, left = hanging.panel, hanging.from_left
    measures = (panel.width, panel.height, left, wall.length - left, hanging.centre, hanging.top)
    return tag(
        "tr",
        number(None, tag("a", hanging.number, href=f"#plan-{hanging.number}")),
        cell(panel.title or panel.id, tag("small", panel.section) if panel.section else None),
        (number(None, _cm(measure)) for measure in measures),
        number(None, "top less drop" if hanging.hook is None else tag("b", _cm(hanging.hook))),
    )


def _picture(path: str, name: str) -> Markup | None:
    jpeg = small_jpeg(Path(path), 240)
    if jpeg is None:
        return None
    return tag(
        "image", id=name, href=data_url(jpeg, "jpeg"), width=1, height=1, preserveAspectRatio="none"
    )


def _elevation(wall: Wall, pictures: dict[str, str]) -> Markup:
    tall = max(2.4, *(hanging.top + 0.35 for hanging in wall.hangings))
    scale = min((WIDTH - 2 * SIDE) / max(wall.length, 0.1), 150 / tall)
    floor, right = TOP + tall * scale, SIDE + wall.length * scale
    marks = [0, *(hanging.from_left for hanging in wall.hangings), wall.length]
    strokes = "".join(f"M{SIDE + mark * scale:.1f} {floor + 8:.1f}v12" for mark in marks)
    gaps = pairwise(marks)
    return tag(
        "svg",
        tag("rect", x=SIDE, y=TOP, width=right - SIDE, height=tall * scale, class_="face"),
        tag("path", d=f"M{SIDE - 12} {floor:.1f}H{right + 12:.1f}", class_="floor"),
        tag("path", d=f"M{SIDE} {floor + 14:.1f}H{right:.1f}{strokes}", class_="measure"),
        (
            tag("text", _cm(b - a), x=SIDE + (a + b) / 2 * scale, y=floor + 29)
            for a, b in gaps
            if (b - a) * scale > 30
        ),
        (_work(hanging, scale, floor, pictures) for hanging in wall.hangings),
        viewBox=f"0 {TOP - 4} {WIDTH} {floor + 40 - TOP:.0f}",
        role="img",
        aria_label="Wall elevation",
    )


def _work(
    hanging: Hanging, scale: float, floor: float, pictures: dict[str, str]
) -> Iterator[Markup]:
    panel, x, top = hanging.panel, SIDE + hanging.from_left * scale, floor - hanging.top * scale
    width, height = panel.width * scale, panel.height * scale
    yield tag("path", d=f"M{x:.1f} {top:.1f}V{floor:.1f}", class_="guide")
    yield tag("rect", x=x - width / 2, y=top, width=width, height=height, class_="work")
    if panel.image in pictures:
        placing = f"translate({x - width / 2:.1f} {top:.1f}) scale({width:.1f} {height:.1f})"
        yield tag("use", href=f"#{pictures[panel.image]}", transform=placing)
    yield tag("text", hanging.number, x=x, y=top - 6, font_weight="bold")
    if hanging.hook is not None:
        yield tag("circle", cx=x, cy=floor - hanging.hook * scale, r=3, class_="hook")
