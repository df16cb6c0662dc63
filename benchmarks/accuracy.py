"""Write docs/accuracy.md and its pictures, from the real museum in the shared folder."""

import csv
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.ensemble import RandomForestRegressor

from gaze_core import Brief, Pipeline, finish
from gaze_core.arrays import Floats
from gaze_core.attention.features import NAMES
from gaze_core.attention.forecast import Forecast
from gaze_core.attention.forecaster import Forecaster
from gaze_core.mounts.rectangles import sites_of
from gaze_core.outcome import Outcome
from gaze_core.result import as_rectangles

from . import accuracy_figures
from .measure import shared_folder

DOCS = Path(__file__).parents[1] / "docs"
PAPERS_FEATURES = NAMES.index("to_route") + 1
PAGE = """# Accuracy

How well the shipped `museum` model, given only geometry, predicts how long real visitors looked at each work.
`./run python -m benchmarks.accuracy` writes this page and its pictures; it needs the museum files in the folder
that `GAZE_SHARED` names.

The data is BIRD (Worm, Marchal and Castagnos 2025, doi:10.1145/3708319.3733686, CC BY-NC-SA 4.0): 51 visitors with
eye-tracking glasses in the Nancy Museum of Fine Arts. None of its rows is in this project or in a shipped model.
**The `transit` model has no such test.**

![Forecast against measured gaze](images/accuracy.png)

## Ranking the works

Spearman's correlation with mean dwell, and its 95% interval from resampling the works.

{ranking}

The paper's forest has its twelve features and its settings (5 trees, depth 5), and is trained on the other floor.

## Totals, ranges and shares

{totals}

A panel's range is meant to hold {stated:.0%} of true means. Over both floors it holds {held:.0%}. Real dwell is
somewhat understated, since 22% of the recorded looks have no end and add nothing.

## Which floors guided the constants

Both did, so these figures are not those of a floor never seen, and with so few works a difference under 0.1 means
little. The forest and the crowding are fitted to simulated visitors only. The simulation's constants come from
summaries of this museum: walking speed, the length of a look, viewing distance, and that dwell grows with size and
space and falls with height. Five were set with these two floors' results in view: how much of a large floor a
visitor covers, how readily visitors stop, the power of size, the fall away from eye level, and the range's width.

The model cannot know what a work shows or how famous it is.

## Simulated and real visitors

![Simulated and real tracks and looks](images/visitors.png)

The real tracks are used for this picture and for the mean length of a walk, and are never an input to a forecast.

{behaviour}
"""


@dataclass(frozen=True, eq=False)
class Floor:
    name: str
    forecaster: Forecaster
    outcome: Outcome
    forecast: Forecast
    dwell: Floats  # (works, visitors)
    looked: Floats
    tracks: list[Floats]  # time, x, y

    def column(self, name: str) -> Floats:
        return np.array([getattr(panel, name) for panel in self.outcome.panels])

    @property
    def held(self) -> Floats:
        mean = self.dwell.mean(axis=1)
        return (self.column("gaze_low_s") <= mean) & (mean <= self.column("gaze_high_s"))


def rows_by(path: Path, key: str, columns: tuple[str, ...]) -> dict[str, Floats]:
    groups = defaultdict(list)
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            groups[row[key]].append([float(row[column]) for column in columns])
    return {name: np.array(rows) for name, rows in groups.items()}


def score_floor(folder: Path, number: int) -> Floor:
    import bpy

    from gaze_placement_addon.scene.files.levels import open_level
    from gaze_placement_addon.scene.scoring.score import score_objects

    open_level(folder / f"floor{number}.glb")
    pipeline, names = (
        Pipeline(),
        [obj.name for obj in bpy.data.objects if obj.name.startswith("Painting")],
    )
    outcome = finish(score_objects(bpy.context, pipeline, Brief(), names))
    forecast = finish(outcome.forecaster.forecast(sites_of(outcome.survey, as_rectangles(outcome))))
    measured = rows_by(folder / f"floor{number}_dwell.csv", "panel", ("dwell_s", "looked"))
    dwell, looked = np.array([measured[panel.id] for panel in outcome.panels]).transpose(2, 0, 1)
    tracks = rows_by(folder / f"floor{number}_tracks.csv", "visitor", ("time_s", "x", "y"))
    return Floor(
        f"Floor {number}",
        outcome.forecaster,
        outcome,
        forecast,
        dwell,
        looked,
        list(tracks.values()),
    )


def rank_agreement(predicted: Floats, floor: Floor) -> str:
    mean = floor.dwell.mean(axis=1)
    samples = np.random.default_rng(0).integers(len(mean), size=(2000, len(mean)))
    low, high = np.quantile(
        [spearmanr(predicted[sample], mean[sample])[0] for sample in samples], [0.025, 0.975]
    )
    return f"{spearmanr(predicted, mean)[0]:.2f} ({low:.2f} to {high:.2f})"


def papers_forest(floor: Floor, other: Floor) -> Floats:
    known, unknown = (each.forecast.features.values[:, :PAPERS_FEATURES] for each in (other, floor))
    forest = RandomForestRegressor(5, max_depth=5, random_state=0)
    return forest.fit(known.repeat(other.dwell.shape[1], axis=0), other.dwell.ravel()).predict(
        unknown
    )


def table(floors: list[Floor], rows: dict[str, list[str]]) -> str:
    lines = [
        ["", *(floor.name for floor in floors)],
        ["---"] * 3,
        *([name, *cells] for name, cells in rows.items()),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    folder = shared_folder() / "museum"
    if not folder.is_dir():
        sys.exit(f"{folder} is missing: set GAZE_SHARED to the folder that holds the museum data.")
    floors = [score_floor(folder, number) for number in (0, 2)]
    ranking = {
        "**Shipped model**": [rank_agreement(f.column("gaze_s"), f) for f in floors],
        "The same without crowding": [rank_agreement(f.forecast.alone, f) for f in floors],
        "Area alone": [rank_agreement(f.forecast.features["area"], f) for f in floors],
        "The paper's forest": [
            rank_agreement(papers_forest(f, o), f) for f, o in (floors, floors[::-1])
        ],
    }
    totals = {
        "Works": [str(len(f.dwell)) for f in floors],
        "Total gaze per visit, forecast and real": [
            f"{f.column('gaze_s').sum():.0f} s, {f.dwell.mean(axis=1).sum():.0f} s" for f in floors
        ],
        "Works whose real mean is within the range": [f"{f.held.mean():.0%}" for f in floors],
        "Share who look at the average work, forecast and real": [
            f"{f.column('looked').mean():.0%}, {f.looked.mean():.0%}" for f in floors
        ],
    }
    accuracy_figures.scatter(floors, DOCS / "images" / "accuracy.png")
    behaviour = accuracy_figures.visitors(floors, DOCS / "images" / "visitors.png")
    page = PAGE.format(
        ranking=table(floors, ranking),
        totals=table(floors, totals),
        behaviour=table(floors, behaviour),
        stated=floors[0].outcome.model.range_coverage,
        held=np.concatenate([floor.held for floor in floors]).mean(),
    )
    (DOCS / "accuracy.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
