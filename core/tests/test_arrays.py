"""The array helpers that are written for speed, against plain loops."""

import subprocess
import sys

import numpy as np
import pytest

from gaze_core.arrays import best_of_each, distinct_rows
from gaze_core.level.textures import box_means


@pytest.mark.parametrize("count", [0, 1, 30, 300])
def test_the_best_of_each_group_is_its_first_cheapest(count):
    random = np.random.default_rng(count)
    group, cost = random.integers(0, 40, count) ** 3, random.choice([0, 1, np.inf, np.nan], count)
    members = (np.flatnonzero(group == each) for each in np.unique(group))
    expected = [own[np.argsort(cost[own], kind="stable")[0]] for own in members]
    assert best_of_each(group, cost).tolist() == expected


@pytest.mark.parametrize("step", [1, 2**19, 2**30, 2**62, 0.5])
@pytest.mark.parametrize("count", [0, 1, 300])
def test_distinct_rows_are_numbered_in_order(count, step):
    rows = np.random.default_rng(count).integers(-2, 2, (count, 3)) * step
    listed = rows.tolist()
    distinct = sorted(map(list, set(map(tuple, listed))))
    first, number = distinct_rows(rows)
    assert first.tolist() == [listed.index(row) for row in distinct]
    assert number.tolist() == [distinct.index(row) for row in listed]


def test_a_box_may_run_over_the_edges_of_a_repeating_image():
    random = np.random.default_rng(0)
    texels = random.integers(0, 256, (5, 7, 4), np.uint8)
    start = random.integers(-20, 20, (200, 2))
    stop = start + random.integers(1, 18, (200, 2))
    expected = [
        texels[np.ix_(np.arange(bottom, top) % 5, np.arange(left, right) % 7)].mean(axis=(0, 1))
        for (left, bottom), (right, top) in zip(start, stop, strict=True)
    ]
    assert np.allclose(255 * box_means(texels, start / (7, 5), stop / (7, 5)), expected)


def test_the_pipeline_loads_no_library_that_few_runs_need():
    rare = {"scipy.interpolate", "scipy.ndimage", "scipy.optimize", "scipy.stats", "sklearn"}
    script = f"import sys, gaze_core.pipeline; sys.exit(list({rare} & set(sys.modules)) or 0)"
    subprocess.run([sys.executable, "-c", script], check=True)
