"""Mazes of corridors on a grid, whose junctions and right ways are known."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from gaze_core.arrays import Point
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Level, Place, Role

Cell = tuple[int, int]

STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def corridors(
    cells: set[Cell],
    start: Cell,
    goals: Mapping[str, Cell],
    cell_m: float = 3.0,
    turn: float = 0.0,
    **markup: Any,
) -> Level:
    """The level of these (column, row) cells. `goals` gives a cell by each destination's name."""
    blockout, height = Blockout(), 3.3
    for cell in sorted(cells):
        middle = np.multiply(cell, cell_m)
        low, high = middle - cell_m / 2, middle + cell_m / 2
        for z in -0.2, height:
            blockout.box((*low, z), (*high, z + 0.2))
        for step in STEPS:
            if (cell[0] + step[0], cell[1] + step[1]) not in cells:
                along, edge = (
                    np.multiply(step[::-1], cell_m / 2),
                    middle + np.multiply(step, cell_m / 2),
                )
                ends = edge - along, edge + along
                blockout.quad(
                    [(*ends[0], 0), (*ends[1], 0), (*ends[1], height), (*ends[0], height)]
                )
    spin = np.array([[np.cos(turn), np.sin(turn), 0], [-np.sin(turn), np.cos(turn), 0], [0, 0, 1]])

    def point(cell: Cell) -> Point:
        return tuple((np.array([*cell, 0.0]) * cell_m @ spin).tolist())

    places = (Place("Entrance", Role.ENTRANCE, point(start), point(start)),)
    markers = tuple((name, point(cell)) for name, cell in goals.items())
    level = blockout.level(places=places, markers=markers, **markup)
    level.vertices[:] = level.vertices @ spin
    return level


def lines(*corners_of_each: list[Cell]) -> set[Cell]:
    """The cells along polylines that run square to the grid."""
    cells: set[Cell] = set()
    for corners in corners_of_each:
        for (x, y), (to_x, to_y) in pairwise(corners):
            cells |= {
                (column, row)
                for column in range(min(x, to_x), max(x, to_x) + 1)
                for row in range(min(y, to_y), max(y, to_y) + 1)
            }
    return cells


def random_maze(seed: int, side: int = 4, apart: int = 4, loops: int = 0) -> set[Cell]:
    """The cells of a spanning tree over side x side crossings, with some more links."""
    random, reached = np.random.default_rng(seed), [(0, 0)]
    links: list[set[Cell]] = []
    while len(reached) < side * side or len(links) < side * side - 1 + loops:
        here, step = reached[random.integers(len(reached))], STEPS[random.integers(4)]
        there = here[0] + step[0], here[1] + step[1]
        is_new = there not in reached or (
            len(reached) == side * side and {here, there} not in links
        )
        if min(there) >= 0 and max(there) < side and is_new:
            reached += [there] * (there not in reached)
            links.append({here, there})
    return lines(*([(apart * x, apart * y) for x, y in link] for link in links))


def steps_to(cells: set[Cell], goal: Cell) -> dict[Cell, int]:
    """By cell, how many steps it is from the goal."""
    steps, waiting = {goal: 0}, [goal]
    for cell in waiting:
        for x, y in STEPS:
            if (near := (cell[0] + x, cell[1] + y)) in cells and near not in steps:
                steps[near] = steps[cell] + 1
                waiting.append(near)
    return steps
