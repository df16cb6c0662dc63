"""The numbers that describe a site to the gaze model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, distinct_rows, ragged, steady
from ..brief.visitors import VisitorSettings
from ..cores import parallel_work
from ..level.rays import Rays
from ..level.survey import Survey
from ..mounts.sites import Sites
from ..progress import Work, slices
from ..vision import conspicuity as eye_law
from ..visitors.clutter import standing_room, viewing_distance
from ..visitors.exposure import LARGE_M, Sightlines, Traffic, sightlines
from ..visitors.looking import FIXATION_S, background_pull, interest_s
from .surroundings import NO_PLACE_M, surroundings


@dataclass(frozen=True)
class Feature:
    """How the model may use one number."""

    group: str  # the features that are left out together, to see what they add
    sense: int = 0  # +1 where more of it never means less gaze, -1 for the reverse, 0 for either
    trend: str = ""  # "log" or "linear" if the model's smooth trend uses it


FEATURES = {
    # The placement paper's twelve.
    "width": Feature("size", +1),
    "height": Feature("size", +1),
    "above_floor": Feature("height"),
    "to_entrance": Feature("places"),
    "to_stairs": Feature("places"),
    "to_escalator": Feature("places"),
    "to_lift": Feature("places"),
    "to_room_centre": Feature("places"),
    "occlusion": Feature("room", -1),
    "to_light": Feature("light", -1),
    "lights_near": Feature("light", +1),
    "to_route": Feature("places", -1),
    # Ours.
    "area": Feature("size", +1, "log"),
    "off_eye_level": Feature("height", -1, "linear"),  # degrees, for someone who stands before it
    "light": Feature("light", +1, "linear"),
    "in_view_s": Feature("exposure", +1),
    "pull_s": Feature("exposure", +1),  # its share of the eye's pull, summed over a visit
    "interest_s": Feature("exposure", +1, "log"),  # the same, as each visitor's interest wears off
    "noticed": Feature("exposure", +1, "log"),  # the share of visitors who fixate it at all
    "size_deg": Feature("angles", +1),  # this and the next three are means, weighted by pull
    "facing": Feature("angles", +1, "linear"),
    "approach": Feature("angles", +1, "linear"),
    "elevation_deg": Feature("angles", -1),
    "minutes_in": Feature("visitors", -1, "linear"),
    "visit_minutes": Feature("visitors", 0, "log"),
    "busy": Feature("visitors", 0, "linear"),
    "standing_room": Feature("room", +1, "log"),
    "clutter": Feature("room", -1),
}
NAMES = tuple(FEATURES)
BATCH_SPOTS = 1000
USUAL_HEED = 0.5  # of a direction from which a face is seen; it sets only how a near one saturates


@dataclass(frozen=True, eq=False)
class Features:
    """One row for each site."""

    values: Floats  # (n, len(NAMES))

    def __getitem__(self, name: str) -> Floats:
        """A copy: the last bits of a column's powers could vary, as `arrays.azimuth` explains."""
        return self.values[:, NAMES.index(name)].copy()

    def take(self, which: Ints) -> "Features":
        """Some of the rows."""
        return Features(self.values[which])

    @staticmethod
    def join(parts: Sequence["Features"]) -> "Features":
        """The rows of all the parts, end to end."""
        return Features(np.vstack([part.values for part in parts]))


def size_class(sites: Sites) -> Floats:
    """(n, 2) LARGE_M / 2 for a small face, and else its sides rounded down to a power of two."""
    rounded = 2 ** np.floor(np.log2(sites.size + 1e-3))
    return np.where(rounded.min(axis=1, keepdims=True) >= LARGE_M, rounded, LARGE_M / 2)


def scale_of(sites: Sites) -> Floats:
    """1 for a small face, and about its side in metres for a large one."""
    return np.sqrt(size_class(sites).prod(axis=1))


def distinct_spots(sites: Sites) -> tuple[Ints, Ints]:
    """One site for each distinct place and class of size, and each site's number among those.

    The sites of one spot share their rays.
    """
    columns = size_class(sites), sites.run_key, sites.center * 1e4, sites.normal * 1e3
    return distinct_rows(np.round(np.column_stack(columns)).astype(np.int64))


def features_of(
    sites: Sites,
    survey: Survey,
    sight: Rays,
    traffic: Traffic,
    settings: VisitorSettings,
    visit_s: float,
) -> Work[Features]:
    """`sight` is what hides sites from visitors: the level's, with any panels that stand free."""
    area, above_floor = sites.size.prod(axis=1), sites.center[:, 2] - sites.floor_z
    values = np.zeros((len(sites), len(NAMES)))

    def fill(rows: Ints | slice, columns: dict[str, Floats]) -> None:
        for name, column in columns.items():
            values[rows, NAMES.index(name)] = column

    rise = np.degrees(np.arctan((above_floor - settings.eye_m) / viewing_distance(area)))
    own = {"width": sites.size[:, 0], "height": sites.size[:, 1], "area": area}
    own["above_floor"], own["busy"] = above_floor, np.array(settings.is_busy)
    own["visit_minutes"] = np.array(visit_s / 60)
    own["off_eye_level"] = eye_law.off_resting_gaze(rise)
    own["standing_room"] = standing_room(sites, settings.eye_m, survey.solid)
    fill(slice(None), own)

    first, spot = distinct_spots(sites)
    by_spot, counts = np.argsort(spot, kind="stable"), np.bincount(spot)
    starts, classes = np.append(0, np.cumsum(counts)), size_class(sites)[first]

    def measure(spots: Ints) -> None:
        some, size = sites.take(first[spots]), classes[spots[0]]
        rows = by_spot[starts[spots[0]] : starts[spots[-1] + 1]]
        of_row = ragged(counts[spots])[0]
        shared = surroundings(some.center, some.normal, some.node, survey)
        shared["to_route"] = np.minimum(
            traffic.to_route(some.center, survey, some.node), NO_PLACE_M
        )
        fill(rows, {name: column[of_row] for name, column in shared.items()})
        storey = traffic.seen_only_from(some, survey, settings.eye_m)
        lines = sightlines(some.center, some.normal, size, traffic, sight, storey)
        contrast, side = eye_law.contrast(shared["light"]), np.sqrt(area[rows])
        fill(rows, _exposure(lines, of_row, side, size, contrast, traffic, settings, visit_s))

    alike = (np.flatnonzero((classes == size).all(axis=1)) for size in np.unique(classes, axis=0))
    batches = [spots[batch] for spots in alike for batch in slices(len(spots), BATCH_SPOTS)]
    yield from parallel_work(measure, batches, "Forecasting gaze", (0, 0.7))
    return Features(steady(values))


def _exposure(
    lines: Sightlines,
    spot: Ints,
    side: Floats,
    size: Floats,
    contrast: Floats,
    traffic: Traffic,
    settings: VisitorSettings,
    visit_s: float,
) -> dict[str, Floats]:
    """For sites with these sides on each `spot`. The means are those of their class of `size`."""
    background = background_pull(settings, lines.clutter)
    weight = eye_law.heed_of_elevation(lines.elevation_deg) * contrast[lines.face] / background
    lingering = settings.usual.habits.lingering
    look = 1 / (1 - lingering)  # fixations in one look, which ends sooner if the face is passed
    if lingering:
        ahead_s = lines.passing_s * np.maximum(lines.toward_s / (lines.heeded_s + 1e-30), 0)
        weight *= look * (1 - lingering ** np.minimum(1 + ahead_s / FIXATION_S, 100))

    def total(values: Floats) -> Floats:
        return np.bincount(lines.face, values, len(contrast))

    def share_of_pull(sides: Floats) -> tuple[Floats, Floats]:
        size_deg = eye_law.apparent_size(sides[lines.face], lines.facing, lines.distance)
        pull = size_deg * eye_law.kept_on_average(size_deg) * weight
        return size_deg, pull / (1 + USUAL_HEED * pull)

    usual_side = np.full(len(contrast), np.sqrt(size.prod()))
    size_deg, share = share_of_pull(usual_side)
    pulled = share * lines.heeded_s
    whole = np.maximum(total(pulled), 1e-12)
    means = {
        "size_deg": total(pulled * size_deg),
        "facing": total(pulled * lines.facing),
        "approach": total(share * lines.toward_s),
        "elevation_deg": total(pulled * np.abs(lines.elevation_deg)),
        "minutes_in": total(pulled * lines.elapsed_s) / 60,
        "clutter": total(pulled * lines.clutter),
    }
    columns = {name: (values / whole)[spot] for name, values in means.items()}
    columns["size_deg"] *= side / usual_side[spot]
    columns["in_view_s"] = total(lines.heeded_s * eye_law.kept_on_average(size_deg))[spot]

    rank, pull_s = ragged(np.bincount(spot))[1], np.zeros(len(spot))
    for each in range(rank.max() + 1):  # each spot's first site, then its second
        sides, own = usual_side.copy(), rank == each
        sides[spot[own]] = side[own]
        pull_s[own] = total(share_of_pull(sides)[1] * lines.heeded_s)[spot[own]]
    pull_s *= settings.usual.habits.moving_share

    shares = pulled / whole[lines.face]
    by_visitor = traffic.by_visitor(shares, lines.face, lines.viewpoint, len(contrast))[spot]
    by_visitor *= pull_s[:, None].astype(np.float32)
    wears_off_s = interest_s(settings, visit_s)
    columns["interest_s"] = wears_off_s * np.log1p(by_visitor / wears_off_s).mean(
        axis=1, dtype=float
    )
    columns["noticed"] = -np.expm1(by_visitor / (-look * FIXATION_S)).mean(axis=1, dtype=float)
    return columns | {"pull_s": pull_s}
