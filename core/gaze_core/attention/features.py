"""The numbers that describe a site to the gaze model."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, distinct_rows, ragged
from ..level.survey import Survey
from ..mounts.sites import Sites
from ..progress import Progress, Work, slices
from ..visitors.exposure import Traffic, exposure_at
from ..visitors.habits import off_eye_level
from ..visitors.habits import sight as sight_of
from .surroundings import NO_PLACE_M, surroundings


@dataclass(frozen=True)
class Feature:
    sense: int = (
        0  # +1 where more of it never means less gaze, -1 for the reverse, 0 where either may hold
    )
    trend: str = ""  # "log" or "linear" if the model's smooth trend uses it


FEATURES = {
    # The placement paper's twelve.
    "width": Feature(+1),
    "height": Feature(+1),
    "above_floor": Feature(),
    "to_entrance": Feature(),
    "to_stairs": Feature(),
    "to_escalator": Feature(),
    "to_lift": Feature(),
    "to_room_centre": Feature(),
    "occlusion": Feature(-1),
    "to_light": Feature(-1),
    "lights_near": Feature(+1),
    "to_route": Feature(-1),
    # Ours.
    "area": Feature(+1, "log"),
    "off_eye_level": Feature(-1, "linear"),
    "light": Feature(+1, "linear"),
    "in_view_s": Feature(+1, "log"),
    "apparent_size": Feature(+1, "log"),  # steradian-seconds per visit
    "noticed": Feature(+1, "log"),  # the share of visitors who see enough of it to notice it
    "facing": Feature(+1, "linear"),
    "approach": Feature(+1, "linear"),
    "minutes_in": Feature(-1, "linear"),
}
NAMES = tuple(FEATURES)
BATCH_SPOTS = 1000


@dataclass(frozen=True, eq=False)
class Features:
    values: Floats  # (n, len(NAMES))

    def __getitem__(self, name: str) -> Floats:
        return self.values[:, NAMES.index(name)]

    def take(self, which: Ints) -> "Features":
        return Features(self.values[which])


def distinct_spots(sites: Sites, *also: Floats) -> tuple[Ints, Ints]:
    """One site for each distinct centre and normal, and each site's number among those. Sizes share their rays."""
    return distinct_rows(
        np.round(
            np.column_stack([*also, sites.run_key, sites.center * 1e4, sites.normal * 1e3])
        ).astype(np.int64)
    )


def features_of(
    sites: Sites, survey: Survey, traffic: Traffic, eye_height: float
) -> Work[Features]:
    area, above_floor = sites.size.prod(axis=1), sites.center[:, 2] - sites.floor_z
    values = np.zeros((len(sites), len(NAMES)))

    def fill(rows: Ints | slice, **columns: Floats) -> None:
        for name, column in columns.items():
            values[rows, NAMES.index(name)] = column

    fill(
        slice(None),
        width=sites.size[:, 0],
        height=sites.size[:, 1],
        area=area,
        above_floor=above_floor,
    )
    fill(slice(None), off_eye_level=off_eye_level(above_floor, eye_height))
    sight = sight_of(area, traffic.habits.sight_m)
    first, spot = distinct_spots(sites, sight)
    by_spot, counts = np.argsort(spot, kind="stable"), np.bincount(spot)
    starts = np.append(0, np.cumsum(counts))
    for sight_m in np.unique(sight):
        spots = np.flatnonzero(sight[first] == sight_m)
        for batch in slices(len(spots), BATCH_SPOTS):
            yield Progress("Forecasting gaze", 0.7 * spots[batch.start] / len(first))
            some = sites.take(first[spots[batch]])
            rows = by_spot[starts[spots[batch.start]] : starts[spots[batch.stop - 1] + 1]]
            own = ragged(counts[spots[batch]])[0]
            seen = exposure_at(some.center, some.normal, sight_m, traffic, survey)
            shared = surroundings(some.center, some.normal, some.node, survey) | {
                "to_route": np.minimum(
                    traffic.to_route(some.center, survey, some.node), NO_PLACE_M
                ),
                "in_view_s": seen.in_view_s,
                "facing": seen.facing,
                "approach": seen.approach,
                "minutes_in": seen.elapsed_s / 60,
            }
            fill(rows, **{name: column[own] for name, column in shared.items()})
            rate = (traffic.habits.notice_rate * np.sqrt(area[rows, None])).astype(np.float32)
            noticed = 1 - np.exp(-rate * seen.by_visitor[own]).mean(axis=1, dtype=float)
            fill(rows, apparent_size=area[rows] * seen.prominent_s[own], noticed=noticed)
    return Features(values)
