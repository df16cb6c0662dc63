"""Whether signs get people through generated mazes. The maze's own grid judges each arrow."""

from collections.abc import Mapping

import numpy as np

from gaze_core import Brief, Pipeline, finish
from gaze_core.brief.signs import SignSettings
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.result import Result

from .mazes import STEPS, Cell, corridors, random_maze, steps_to
from .measure import Row

SEEDS = range(2000, 2040)  # no rule was set on these
WIDTHS_M = 1.6, 2.0, 3.0, 4.0, 5.0
QUARTER_TURNS = {"ahead": 0, "left": 1, "back": 2, "right": 3}
BEFORE_M, TURN_WITHIN_M = 0.4, 8.0  # where a reader stands, and how far on the turn may come


def run() -> list[Row]:
    """One destination in each maze: the cell that is farthest from the entrance."""
    results, verdicts = zip(*map(trial, SEEDS), strict=True)
    arrows = np.concatenate(verdicts)
    met = 100 * np.mean([result.met for result in results])
    worst = min(result.groups[-1].sure for result in results)
    detail = f"of {len(SEEDS)}; in the worst, {worst:.0%} do"
    return [
        Row("Mazes in which 90% arrive directly", float(met), "%", at_least=90, detail=detail),
        Row("Right arrows", 100 * arrows.mean(), "%", at_least=98, detail=f"of {len(arrows)}"),
    ]


def trial(seed: int) -> tuple[Result, list[bool]]:
    """The signs of one maze, and whether each arrow is right."""
    random = np.random.default_rng(seed)
    side, apart = int(random.integers(3, 7)), int(random.integers(2, 5))
    cell_m = float(random.choice(WIDTHS_M))
    turn = float(random.choice([0, random.uniform(0, 3)]))
    cells = random_maze(seed, side, apart, loops=int(random.choice([0, 0, 3])))
    from_start = steps_to(cells, (0, 0))
    goal = max(from_start, key=from_start.__getitem__)
    brief = Brief(
        visitors=VisitorSettings(venue="transit", simulated=10), signs=SignSettings(to=("Exit",))
    )
    result = finish(Pipeline().signs(corridors(cells, (0, 0), {"Exit": goal}, cell_m, turn), brief))

    steps, verdicts = steps_to(cells, goal), []
    for sign in result.panels:
        center, normal = (
            complex(*each[:2]) * np.exp(-1j * turn) for each in (sign.center, sign.normal)
        )
        reader = _nearest_cell((center + BEFORE_M * normal) / cell_m)
        way = _nearest_cell(-normal * 1j ** QUARTER_TURNS[sign.lines[0].points])
        verdicts.append(_leads_nearer(steps, reader, way, round(TURN_WITHIN_M / cell_m)))
    return result, verdicts


def _nearest_cell(point: complex) -> Cell:
    return round(point.real), round(point.imag)


def _leads_nearer(steps: Mapping[Cell, int], cell: Cell, way: Cell, within: int) -> bool:
    """For someone on the shortest route who goes that way at the first chance."""
    if (there := (cell[0] + way[0], cell[1] + way[1])) in steps:
        return steps[there] < steps[cell]
    beside = ((cell[0] + x, cell[1] + y) for x, y in STEPS)
    onward = (each for each in beside if steps.get(each) == steps[cell] - 1)
    return within > 0 and any(_leads_nearer(steps, each, way, within - 1) for each in onward)
