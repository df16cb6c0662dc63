"""Whether a guarantee that is met holds with 2,000 visitors, and after a bin is put far away."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gaze_core import Brief, Group, HungPanel, Level, Pipeline, finish
from gaze_core.attention.generated_levels import gallery, station
from gaze_core.brief.level import LevelSettings
from gaze_core.brief.visitors import MOST_SIMULATED, VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.report.check import check
from gaze_core.report.write import report_of
from gaze_core.result import Result

from .measure import Row

TARGETS = {
    "museum": {"gaze": (15, 50), "impressions": (1, 3, 8), "reach": (0.5, 0.7, 0.9)},
    "transit": {"gaze": (0.5, 1.5), "impressions": (0.5, 1.5, 3), "reach": (0.3, 0.6, 0.8)},
}
GENERATED_SEEDS = 1, 2, 3


def run() -> list[Row]:
    """The sample and a few generated levels of each venue."""
    rows = []
    for venue, sample, generate in ("museum", "museum", gallery), ("transit", "station", station):
        levels = [generate(np.random.default_rng(seed)) for seed in GENERATED_SEEDS]
        trials = [trial for level in (_sample(sample), *levels) for trial in _trials(level, venue)]
        held, quiet = 100 * np.mean(trials, axis=0)
        of = f"of {len(trials)} that were met"
        rows.append(Row(f"Guarantees that hold, {venue}", held, "%", at_least=95, detail=of))
        rows.append(Row(f"Quiet checks after a bin, {venue}", quiet, "%", at_least=95, detail=of))
    return rows


def _sample(name: str) -> Level:
    import bpy

    import sample_scenes
    from gaze_placement_addon.scene.level.read import read_level

    sample_scenes.build(name)
    return finish(read_level(bpy.context, LevelSettings()))


def _trials(level: Level, venue: str) -> Iterator[tuple[bool, bool]]:
    placing, scoring = Pipeline(), Pipeline()
    for metric, targets in TARGETS[venue].items():
        for target in targets:
            group = Group(goal="guarantee", metric=metric, target=target)
            brief = Brief(groups=(group,), visitors=VisitorSettings(venue))
            outcome = finish(placing.place(level, brief))
            if not outcome.met:
                continue
            hung = [
                HungPanel(each.id, each.center, each.normal, each.width, each.height, each.group)
                for each in outcome.panels
            ]
            many = replace(brief, visitors=VisitorSettings(venue, simulated=MOST_SIMULATED))
            report = report_of(outcome)
            findings = check(
                report, finish(Pipeline().rescore(_with_bin(level, outcome), brief, outcome))
            )
            yield finish(scoring.score(level, many, hung)).met, not findings


def _with_bin(level: Level, outcome: Result) -> Level:
    """With a bin on open floor, as far from the panels as can be."""
    network = outcome.survey.network
    free = network.points[network.clearance > 1]
    apart = np.linalg.norm(free[:, None] - [panel.center for panel in outcome.panels], axis=2)
    foot, blockout = free[apart.min(axis=1).argmax()], Blockout()
    blockout.box(foot - np.array([0.2, 0.2, 0]), foot + np.array([0.2, 0.2, 0.9]))
    box = blockout.level()
    added = 0, len(box.triangles)
    return replace(
        level,
        vertices=np.vstack([level.vertices, box.vertices]),
        triangles=np.vstack([level.triangles, box.triangles + len(level.vertices)]),
        **{name: np.pad(getattr(level, name), added) for name in ("part", "material", "glass")},
    )
