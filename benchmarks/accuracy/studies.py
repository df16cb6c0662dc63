"""A level with measured gaze, scored as a user would score it."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from gaze_core import Brief, Pipeline, finish
from gaze_core.arrays import Floats
from gaze_core.mounts.rectangles import sites_of
from gaze_core.mounts.sites import Sites
from gaze_core.result import Result, as_rectangles


@dataclass(frozen=True, eq=False)
class Study:
    name: str
    result: Result
    dwell: Floats  # (panels, people)
    looked: Floats

    @property
    def sites(self) -> Sites:
        return sites_of(self.result.survey, as_rectangles(self.result))

    @property
    def mean(self) -> Floats:
        return self.dwell.mean(axis=1)

    @property
    def held(self) -> Floats:
        return (self.column("gaze_low_s") <= self.mean) & (self.mean <= self.column("gaze_high_s"))

    def column(self, name: str) -> Floats:
        return column(self.result, name)


def column(result: Result, name: str) -> Floats:
    return np.array([getattr(panel, name) for panel in result.panels])


def rows_by(path: Path, key: str, columns: tuple[str, ...], **only: str) -> dict[str, Floats]:
    groups = defaultdict(list)
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            if only.items() <= row.items():
                groups[row[key]].append([float(row[name]) for name in columns])
    return {name: np.array(rows) for name, rows in groups.items()}


def scored(level: Path, prefix: str, brief: Brief) -> Result:
    import bpy

    from gaze_placement_addon.scene.files.levels import open_level
    from gaze_placement_addon.scene.scoring.score import score_objects

    open_level(level)
    names = [obj.name for obj in bpy.data.objects if obj.name.startswith(prefix)]
    return finish(score_objects(bpy.context, Pipeline(), brief, names))


def study(name: str, level: Path, prefix: str, brief: Brief, **only: str) -> Study:
    """`only` picks rows of the level's table of dwell."""
    result, path = scored(level, prefix, brief), level.with_name(f"{level.stem}_dwell.csv")
    measured = rows_by(path, "panel", ("dwell_s", "looked"), **only)
    dwell, looked = np.array([measured[panel.id] for panel in result.panels]).transpose(2, 0, 1)
    return Study(name, result, dwell, looked)


def rank_agreement(predicted: Floats, mean: Floats) -> str:
    samples = np.random.default_rng(0).integers(len(mean), size=(1000, len(mean)))
    resampled = [spearmanr(predicted[sample], mean[sample])[0] for sample in samples]
    low, high = np.quantile(resampled, [0.025, 0.975])
    return f"{spearmanr(predicted, mean)[0]:.2f} ({low:.2f} to {high:.2f})"


def totals(studies: list[Study]) -> dict[str, list[str]]:
    return {
        "Panels": [str(len(s.dwell)) for s in studies],
        "Total gaze per visit, forecast and real": [
            f"{s.column('gaze_s').sum():.3g} s, {s.mean.sum():.3g} s" for s in studies
        ],
        "Panels whose real mean is within the range": [f"{s.held.mean():.0%}" for s in studies],
        "Share who look at the average panel, forecast and real": [
            f"{s.column('looked').mean():.0%}, {s.looked.mean():.0%}" for s in studies
        ],
    }


def table(heads: list[str], rows: dict[str, list[str]]) -> str:
    lines = [["", *heads], ["---"] * (len(heads) + 1), *([k, *row] for k, row in rows.items())]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
