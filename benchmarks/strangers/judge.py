"""Judge a run by a level's truth alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from gaze_core.arrays import Floats, Point

from .truth import Region, Truth

RIGHT, ADVISED = "right", "right with the advised scale"
STATED, SILENT = "wrong, and said so", "silent miss"
SCALE_FACTOR = 2.0  # a scale within this of the truth is right
GRAZE_M = 0.03  # a panel may overlap by this much unnoticed
SAMPLE_M = 0.1  # finer than the narrowest feature, a light strip
IN_FRONT_M = 0.15  # a panel belongs to the space that lies this far before it
LEAST_SHARE = 0.75  # of the panels asked for
# A doubt excuses only a fault of its own subject.
ABOUT_SCALE, ABOUT_SIDE = r"--scale", r"on its side"
ABOUT_COUNT = r"\d+ of the \d+ panels"
ABOUT_SPACE, ABOUT_LEFT_OUT = r"--leave|--start", r"left out|--start"


@dataclass(frozen=True)
class Hung:
    """A panel, in the metres that the run took the level to have."""

    center: Point
    normal: Point
    width: float
    height: float
    mount: str = "wall"


@dataclass(frozen=True)
class Run:
    """What a user sees of a run: panels and doubts, or else a refusal."""

    metres_per_unit: float = 1.0
    panels: Sequence[Hung] = ()
    doubts: Sequence[str] = ()
    refusal: str = ""

    @property
    def advice(self) -> float | None:
        """The scale that its refusal names first."""
        found = re.search(r"--scale (\d*\.?\d+(?:e-?\d+)?)", self.refusal)
        return float(found[1]) if found else None


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong."""

    kind: str
    stated: bool = False
    detail: str = ""


def is_near(scale: float | None, truth: Truth) -> bool:
    """Whether a scale is as good as the true one."""
    return bool(scale) and 1 / SCALE_FACTOR <= scale / truth.metres_per_unit <= SCALE_FACTOR


def verdict(found: Sequence[Fault], advised: bool = False) -> str:
    """One unstated fault makes a silent miss."""
    if not found:
        return ADVISED if advised else RIGHT
    return STATED if all(fault.stated for fault in found) else SILENT


def faults(truth: Truth, run: Run, count: int) -> list[Fault]:
    """All that is wrong with a run that was asked for `count` panels."""

    def said(subject: str) -> bool:
        return any(re.search(subject, text) for text in (run.refusal, *run.doubts))

    if truth.on_its_side:
        return [Fault("on its side", said(ABOUT_SIDE), run.refusal)]
    if run.refusal:
        if run.advice is None:
            return [Fault("refused", False, run.refusal)]
        near = is_near(run.advice, truth)
        return [Fault("refused for scale" if near else "wrong advice", near, run.refusal)]
    if not is_near(run.metres_per_unit, truth):
        return [Fault("wrong scale", said(ABOUT_SCALE), f"took {run.metres_per_unit:g}")]
    found, spaces = [], []
    for panel in run.panels:
        points, normal = _samples(truth, run, panel)
        middle = points.mean(axis=0)
        where = f"{panel.mount} panel at {middle.round(1)} facing {normal.round() + 0}, as built"
        spaces.append(space := _space(truth, middle + normal * IN_FRONT_M, normal))
        if space is None or space in truth.closed:
            found.append(Fault(space.kind if space else "outside", said(ABOUT_SPACE), where))
        elif panel.mount in ("wall", "barrier") and (kind := _beneath(truth, points, normal)):
            found.append(Fault(f"on: {kind}", said(rf"\b{kind}"), where))
    if 2 * sum(space in truth.allowed for space in spaces) > len(spaces):
        found.append(Fault("mostly in the porch", said(ABOUT_SPACE)))
    found += [
        Fault(
            f"{space.kind} left out", said(ABOUT_LEFT_OUT), f"at a height of {space.low[2]:.1f} m"
        )
        for space in truth.meant
        if space not in spaces
    ]
    if len(run.panels) < LEAST_SHARE * count:
        found.append(Fault("too few panels", said(ABOUT_COUNT), f"{len(run.panels)} of {count}"))
    return found


def _samples(truth: Truth, run: Run, panel: Hung) -> tuple[Floats, Floats]:
    """Points all over a panel's face, and its normal, as the level was built."""
    center = truth.from_file(np.divide(panel.center, run.metres_per_unit))
    normal = np.array(panel.normal) @ truth.turn
    size = np.multiply((panel.width, panel.height), truth.metres_per_unit / run.metres_per_unit)
    steps = [np.linspace(-1, 1, int(side / SAMPLE_M) + 2) * (side / 2 - GRAZE_M) for side in size]
    axes = np.array([np.cross((0, 0, 1), normal), (0, 0, 1)])
    return center + np.array(list(product(*steps))) @ axes, normal


def _space(truth: Truth, point: Floats, normal: Floats) -> Region | None:
    spaces = (*truth.closed, *truth.meant, *truth.allowed)
    return next((each for each in spaces if each.holds(point[None], normal)[0]), None)


def _beneath(truth: Truth, points: Floats, normal: Floats) -> str:
    """What a panel covers that is not bare wall, if anything."""
    for feature in truth.features:
        if feature.holds(points, normal).any():
            return feature.kind
    backed = np.any([wall.holds(points, normal) for wall in truth.walls], axis=0)
    return "" if backed.all() else "no wall"
