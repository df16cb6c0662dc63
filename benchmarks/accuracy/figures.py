"""The pictures of the accuracy page. They show means, densities and distributions, never a visitor's own rows."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.ndimage import gaussian_filter

from gaze_core.arrays import Floats

from .studies import Study

REAL, SIMULATED = "#d55e00", "#0072b2"
LONGEST_GAP_S = 120.0  # a longer gap in a track is time on another floor


def scatter(floors: list[Study], path: Path) -> None:
    figure, limits = Figure(figsize=(13, 3.5), layout="constrained"), np.array([0.01, 50])
    for axes, floor in zip(figure.subplots(1, len(floors)), floors, strict=True):
        spread = floor.result.forecaster.model.spread
        axes.fill_between(
            limits, limits / spread, limits * spread, color="0.92", label="the model's error"
        )
        axes.plot(limits, limits, color="0.5", linewidth=1)
        axes.scatter(
            floor.column("gaze_s"),
            floor.dwell.mean(axis=1).clip(0.011),
            16,
            SIMULATED,
            label="one panel",
        )
        axes.set(xscale="log", yscale="log", xlim=limits, ylim=limits, title=floor.name)
        axes.set(xlabel="Forecast gaze (s)", ylabel="Measured mean dwell (s)")
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_formatter("{x:g}")
        axes.legend(loc="upper left", frameon=False)
    figure.savefig(path, dpi=90)


def visitors(floors: list[Study], tracks: list[list[Floats]], path: Path) -> dict[str, list[str]]:
    """Draw where time is spent and how long looks last, and return the same as table rows."""
    figure, rows = Figure(figsize=(11, 6.2), layout="constrained"), defaultdict(list)
    for (*maps, chart), floor, own in zip(figure.subplots(2, 3), floors, tracks, strict=True):
        real, simulated, looks = _strides(own)[:, [3, 4, 0]], *_simulated_time(floor)
        points = floor.result.forecaster.survey.floor.points
        edges = [np.arange(axis.min() - 1, axis.max() + 1.5, 0.5) for axis in points.T[:2]]
        densities = [
            gaussian_filter(np.histogram2d(*at.T[:2], edges, weights=at[:, 2])[0], 1.5)
            for at in (real, simulated)
        ]
        walkable = np.histogram2d(*points.T[:2], edges)[0] > 0
        for axes, density, name in zip(maps, densities, ("real", "simulated"), strict=True):
            axes.pcolormesh(
                *edges, np.where(walkable, np.sqrt(density), np.nan).T, cmap="cividis", vmin=0
            )
            axes.set(aspect=1, title=f"{floor.name}: time spent, {name}", xticks=[], yticks=[])
        dwell, bins = floor.dwell[floor.dwell > 0], np.geomspace(0.3, 300, 24)
        for seconds, colour, name in (dwell, REAL, "real"), (looks, SIMULATED, "simulated"):
            chart.stairs(
                np.histogram(seconds, bins)[0] / len(seconds),
                bins,
                color=colour,
                label=name,
                linewidth=2,
            )
        chart.set(xscale="log", xlabel="One visitor's time on one work (s)", ylabel="Share")
        chart.xaxis.set_major_formatter("{x:g}")
        chart.legend(frameon=False)

        strides, visits = _strides(own), floor.result.forecaster.trajectories
        walked = sum(
            np.linalg.norm(np.diff(line, axis=0), axis=1).sum()
            for line in visits.polylines(visits.count)
        )
        real_m, real_s = np.hypot(strides[:, 1], strides[:, 2]).sum(), strides[:, 0].sum()
        count, agreement = (
            len(own),
            np.corrcoef(*(density[walkable] for density in densities))[0, 1],
        )
        rows["Median time on a work, simulated and real"].append(
            f"{np.median(looks):.1f} s, {np.median(dwell):.1f} s"
        )
        rows["Mean walk, simulated and real"].append(
            f"{walked / visits.count:.0f} m, {real_m / count:.0f} m"
        )
        rows["Mean visit, simulated and real"].append(
            f"{visits.visit_s / 60:.0f} min, {real_s / count / 60:.0f} min"
        )
        rows["Correlation of the two maps"].append(f"{agreement:.2f}")
    figure.savefig(path, dpi=80)
    return rows


def _strides(tracks: list[Floats]) -> Floats:
    """Seconds, metres in x and y, and the x and y of its start, for each step of the real tracks."""
    strides = np.concatenate(
        [np.column_stack([np.diff(track, axis=0), track[:-1, 1:]]) for track in tracks]
    )
    return strides[strides[:, 0] < LONGEST_GAP_S]


def _simulated_time(floor: Study) -> tuple[Floats, Floats]:
    """The x, y and seconds of all walking and standing, and the time of each look at a work."""
    forecaster, sites = floor.result.forecaster, floor.sites
    audience, visits = forecaster.audience(sites), forecaster.trajectories
    looks, habits = audience.look(np.random.default_rng(0)), forecaster.visitors.usual.habits
    walking = np.column_stack([visits.eye[:, :2], visits.seconds * habits.moving_share])
    standing = np.column_stack([audience.standpoint[looks.target, :2], looks.seconds])
    dwell = looks.dwell(visits.count, len(sites))
    return np.concatenate([walking, standing[looks.stopped]]), dwell[dwell > habits.least_look_s]
