"""The pictures of the accuracy page. They show means, densities and distributions, never a visitor's own rows."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure
from scipy.ndimage import gaussian_filter

from gaze_core.arrays import Floats
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.visitors.looking import Audience, viewing_distance

if TYPE_CHECKING:
    from .accuracy import Floor

REAL, SIMULATED = "#d55e00", "#0072b2"
LONGEST_GAP_S = 120.0  # a longer gap in a track is time on another floor


def scatter(floors: list["Floor"], path: Path) -> None:
    figure, limits = Figure(figsize=(9, 4.3), layout="constrained"), np.array([0.08, 50])
    for axes, floor in zip(figure.subplots(1, 2), floors, strict=True):
        spread = floor.forecaster.model.spread
        axes.fill_between(
            limits, limits / spread, limits * spread, color="0.92", label="stated range"
        )
        axes.plot(limits, limits, color="0.5", linewidth=1)
        axes.scatter(
            floor.column("gaze_s"),
            floor.dwell.mean(axis=1).clip(0.09),
            16,
            SIMULATED,
            label="one work",
        )
        axes.set(xscale="log", yscale="log", xlim=limits, ylim=limits, title=floor.name)
        axes.set(xlabel="Forecast gaze (s)", ylabel="Measured mean dwell (s)")
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_formatter("{x:g}")
        axes.legend(loc="upper left", frameon=False)
    figure.savefig(path, dpi=90)


def visitors(floors: list["Floor"], path: Path) -> dict[str, list[str]]:
    """Draw where time is spent and how long looks last, and return the same as table rows."""
    figure, rows = Figure(figsize=(11, 6.2), layout="constrained"), defaultdict(list)
    for (*maps, chart), floor in zip(figure.subplots(2, 3), floors, strict=True):
        real, simulated, looks = _real_time(floor), *_simulated_time(floor)
        points = floor.forecaster.survey.floor.points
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

        strides, visits = _strides(floor), floor.forecaster.trajectories
        walked = sum(
            np.linalg.norm(np.diff(line, axis=0), axis=1).sum()
            for line in visits.polylines(visits.count)
        )
        real_m, real_s = np.hypot(strides[:, 1], strides[:, 2]).sum(), strides[:, 0].sum()
        count, agreement = (
            len(floor.tracks),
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


def _strides(floor: "Floor") -> Floats:
    """Seconds, metres in x and y, and the x and y of its start, for each step of the real tracks."""
    strides = np.concatenate(
        [np.column_stack([np.diff(track, axis=0), track[:-1, 1:]]) for track in floor.tracks]
    )
    return strides[strides[:, 0] < LONGEST_GAP_S]


def _real_time(floor: "Floor") -> Floats:
    return _strides(floor)[:, [3, 4, 0]]


def _simulated_time(floor: "Floor") -> tuple[Floats, Floats]:
    """The x, y and seconds of all walking and standing, and each visitor's time on each work that they look at."""
    sites, visits, settings = floor.forecast.sites, floor.forecaster.trajectories, VisitorSettings()
    audience = Audience(
        sites, floor.forecast.features["light"], visits, settings, floor.forecaster.survey.sight
    )
    looks = audience.look(np.random.default_rng(0))
    before = sites.center + sites.normal * viewing_distance(sites.size.prod(axis=1))[:, None]
    walking = np.column_stack(
        [visits.eye[:, :2], visits.seconds * floor.forecaster.traffic.habits.moving_share]
    )
    totals = np.bincount(looks.visitor * len(sites) + looks.panel, looks.seconds)
    return np.concatenate(
        [walking, np.column_stack([before[looks.panel, :2], looks.seconds])]
    ), totals[totals > 0]
