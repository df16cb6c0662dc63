"""Say in plain words what holds a weak panel back, and what helps a strong one.

Each cause has a loss: the logarithm of the factor by which it lowers a panel's gaze. A panel is
told its largest losses, or if it is above the median its largest gains, each with its figure.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, diags, hstack

from ..arrays import Bools, Floats, Ints, best_of_each, length, unit
from ..progress import Progress, Work
from ..vision.conspicuity import ELEVATION_DEG, kept_on_average
from ..visitors.exposure import GRAZING_COS
from .crowding import crowding_by
from .features import NAMES, Features, scale_of
from .forecast import Forecast
from .forecaster import Forecaster
from .model import Model
from .obstacles import obstacles

MOST_REASONS = 3
LEAST_LOSS = 0.15  # about a seventh of the gaze; less is lost within a forecast's range
FAINT_LOSS = 0.05  # enough, where a clearly weak panel has no larger one
MAIN_SHARE = 0.25  # of a panel's largest loss: a smaller one is not what to mend first
STRONG = 1.02  # times the median gaze, so that equal panels are treated alike
FEWEST_PEERS = 3  # fewer have no telling median, and are compared with the model's training
SAMPLED_PEERS = 100  # at most, for the share of visitors who usually pass
SOLE_SHARE = 0.9  # of all that hides a panel: from here on, one object is named alone
# A figure that is nearer than this to the usual one, or to eye level, would explain nothing.
CLEAR_RATIO, CLEAR_DEG, CLEAR_M = 1.1, 5.0, 0.2
NO_DRAWBACK, NO_STRENGTH = "no one thing holds it back", "no one thing sets it apart"
UNSEEN = "no visitor can see it"
WORK_NEARER = "hang it where visitors pass close by"
_STRANGE = {
    "area": "panel size",
    "above_floor": "height above the floor",
    "in_view_s": "time in view",
    "minutes_in": "length of visit",
}


@dataclass(frozen=True, eq=False)
class Cause:
    """One thing that moves gaze. Words are made only for the panels that are told of it."""

    loss: Floats  # for each panel; below 0 for a gain, and 0 where the figures do not bear it out
    drawback: Callable[[int], str]
    strength: Callable[[int], str] | None = None


def reasons(
    forecast: Forecast,
    forecaster: Forecaster,
    ids: Sequence[str],
    figures: Mapping[str, Floats],
    works: Mapping[int, Hashable],
) -> Work[list[tuple[str, ...]]]:
    """For each panel of a hang, the weightiest reason first. The forecaster is `among` that hang.

    `figures` holds the reported gaze and viewability by their names in `Panel`; no reason goes
    against them. `works` has the rows whose size is given, with one value for those that are meant
    to hang together: no remedy enlarges or parts them.
    """
    yield Progress("Finding reasons")
    hang = _Hang(forecast, forecaster, ids, figures, works)
    causes = [hang.hidden(), hang.small(), hang.oblique(), *hang.short_of_time()]
    causes += [(yield from hang.outshone()), *hang.by_the_model()]
    loss = np.stack([cause.loss for cause in causes], axis=1)
    praised = np.array([cause.strength is not None for cause in causes])
    weight = np.where(hang.weak[:, None], loss, -loss * praised).round(3)
    largest, gaze = weight.max(axis=1), figures["gaze_s"]
    clearly_weak = gaze < np.exp(-LEAST_LOSS) * np.median(gaze)
    least = np.where(clearly_weak, largest.clip(FAINT_LOSS, LEAST_LOSS), LEAST_LOSS)
    main = weight >= np.maximum(least, MAIN_SHARE * largest)[:, None]
    order = np.argsort(-weight, axis=1, kind="stable")[:, :MOST_REASONS]

    def of(row: int) -> tuple[str, ...]:
        if not hang.seen[row]:
            return hang.why_unseen(row, causes[0])
        told = [causes[index] for index in order[row] if main[row, index]]
        if hang.weak[row]:
            return tuple(cause.drawback(row) for cause in told) or (NO_DRAWBACK,)
        return tuple(cause.strength(row) for cause in told if cause.strength) or (NO_STRENGTH,)

    return [of(row) for row in range(len(ids))]


def unfamiliar(model: Model, features: Features) -> list[str]:
    """A warning if a good part of the panels lie outside what the model was trained on."""
    values = features.values[features["noticed"] > 0]
    outside = (values < 0.8 * model.known[0]) | (values > 1.1 * model.known[2])
    strange = [
        words
        for name, words in _STRANGE.items()
        if outside[:, NAMES.index(name)].sum() > 0.2 * len(values)
    ]
    if not strange:
        return []
    how = ", ".join(strange)
    return [
        f"This level lies outside what the {model.card.name} model was trained on ({how}): "
        "trust its numbers less."
    ]


class _Hang:
    """A hang's panels beside the usual panel, cause by cause."""

    def __init__(
        self,
        forecast: Forecast,
        forecaster: Forecaster,
        ids: Sequence[str],
        figures: Mapping[str, Floats],
        works: Mapping[int, Hashable],
    ) -> None:
        self._forecast, self._forecaster, self._figures = forecast, forecaster, figures
        self._own, self._ids, self._works = forecast.features, ids, works
        self.seen: Bools = self._own["noticed"] > 0
        self.weak: Bools = figures["gaze_s"] <= STRONG * np.median(figures["gaze_s"])
        peers = self._own.values[self.seen]
        usual = np.median(peers, 0) if len(peers) >= FEWEST_PEERS else forecaster.model.known[1]
        self._usual = dict(zip(NAMES, usual.tolist(), strict=True))
        # Rays are dear, and a strong panel's only help to tell how many visitors usually pass.
        self._sample = np.flatnonzero(self.seen)[:: len(peers) // SAMPLED_PEERS + 1]
        traced = np.union1d(np.flatnonzero(self.weak), self._sample)
        self._obstacles = obstacles(forecast.sites, traced, forecaster)
        self._hidden = _row_sums(self._obstacles.hidden)

    def why_unseen(self, row: int, hidden: Cause) -> tuple[str, ...]:
        """For a panel without any gaze. It may still have impressions, through a long lens."""
        sites = self._forecast.sites
        unseen = () if self._figures["reach"][row] else (UNSEEN,)
        if hidden.loss[row] > LEAST_LOSS:
            return *unseen, hidden.drawback(row)
        to_eye = self._forecaster.traffic.tiers[0].eye - sites.center[row]
        before = unit(to_eye) @ sites.normal[row] > GRAZING_COS
        if not before.any():
            return *unseen, "too oblique (edge-on or turned away from every route): turn it round"
        far = f"{length(to_eye[before]).min():.0f} m from the nearest that it faces"
        remedy = WORK_NEARER if row in self._works else "enlarge it, or bring it nearer"
        return *unseen, f"too small from the route ({far}): {remedy}"

    def hidden(self) -> Cause:
        """By parts of the level, or by other panels."""
        names = (*self._forecaster.survey.level.part_names, *self._ids)
        thing, share = _largest(self._obstacles.hidden)

        def words(row: int) -> str:
            whole = self._hidden[row]
            others = " and others" * bool(share[row] < SOLE_SHARE * whole)
            blocked = min(whole, 0.99) if self.seen[row] else whole
            return (
                f"hidden by {_named(names[thing[row]], 'the level')}{others} "
                f"({blocked:.0%} of the view from the route): move one of them"
            )

        return Cause(-_log(1 - self._hidden), words)

    def small(self) -> Cause:
        """In degrees, as if it were seen squarely: the slant is a cause of its own."""
        own, usual = self._own, self._usual

        def pull(size_deg: Floats, facing: Floats) -> Floats:
            squarely = size_deg / np.sqrt(np.maximum(facing, 1e-6))
            return _log(squarely * kept_on_average(squarely))

        loss = pull(*np.array([usual["size_deg"], usual["facing"]]))
        loss = loss - pull(own["size_deg"], own["facing"])

        def figure(row: int) -> str:
            return _against(own["size_deg"][row], usual["size_deg"], "°", " across")

        def words(row: int) -> str:
            # Its own size is to blame if that explains half of how much smaller it looks.
            smaller = own["area"][row] / usual["area"] < own["size_deg"][row] / usual["size_deg"]
            remedy = "enlarge it" if smaller else "bring it nearer, or enlarge it"
            if row in self._works:
                remedy = WORK_NEARER
            return f"too small from the route {figure(row)}: {remedy}"

        return Cause(
            _clearly(loss, own["size_deg"], usual["size_deg"]),
            words,
            lambda row: f"looks large from the route {figure(row)}",
        )

    def oblique(self) -> Cause:
        """A slant shrinks a face's apparent side by the root of its cosine."""
        own, usual = self._own["facing"], self._usual["facing"]
        size_deg = self._own["size_deg"]
        turned = size_deg * np.sqrt(usual / np.maximum(own, 1e-6))
        loss = _log(turned * kept_on_average(turned)) - _log(size_deg * kept_on_average(size_deg))

        def figure(row: int) -> str:
            return _angles(own[row], usual, "head-on")

        return Cause(
            loss * (abs(_degrees(own) - _degrees(usual)) >= CLEAR_DEG),
            lambda row: f"too oblique {figure(row)}: face it toward those who approach",
            lambda row: f"seen squarely {figure(row)}",
        )

    def short_of_time(self) -> list[Cause]:
        """Time in the line of sight, less what its size and its obstacles explain.

        It is short because few pass, because they pass quickly, or because it stays to one side.
        """
        own, usual, figures = self._own, self._usual, self._figures
        seconds = own["in_view_s"]
        loss = _log(usual["in_view_s"] / kept_on_average(np.array(usual["size_deg"])))
        explained = kept_on_average(own["size_deg"]) * (1 - self._hidden * self.weak)
        loss = loss - _log(seconds) + _log(explained)
        loss = _clearly(loss, seconds, usual["in_view_s"])
        passing = np.max([self._obstacles.passing, figures["reach"], figures["looked"]], axis=0)
        usual_passing = np.median(passing[self._sample]) if self.seen.any() else 1.0
        quiet = np.minimum(loss, _log(usual_passing / passing.clip(1e-6))).clip(0)
        quiet *= self.weak & (figures["reach"] <= np.median(figures["reach"]))
        brief = _borne_out(loss - quiet, np.median(figures["in_view_s"]) - figures["in_view_s"])
        brief *= seconds >= figures["gaze_s"]
        aside = (loss - quiet - brief) * (
            _degrees(own["approach"]) > _degrees(usual["approach"]) + CLEAR_DEG
        )
        who = "drivers" if self._forecaster.visitors.usual.mover == "drive" else "visitors"

        def figure(row: int) -> str:
            return _against(seconds[row], usual["in_view_s"], " s", " a visit in the line of sight")

        def to_one_side(row: int) -> str:
            figure = _angles(own["approach"][row], usual["approach"], "the way ahead")
            return f"off to one side {figure}: move it to where {who} head toward it"

        def off_the_routes(row: int) -> str:
            share = f"{max(passing[row], 0.01):.0%} of {who} pass it"
            figure = f"({share}, where {usual_passing:.0%} is usual)"
            return f"off the main routes {figure}: move it to a busier one"

        return [
            Cause(
                brief,
                lambda row: f"too brief {figure(row)}: move it to where more of the route faces it",
                lambda row: f"long in view {figure(row)}",
            ),
            Cause(quiet, off_the_routes),
            Cause(aside, to_one_side),
        ]

    def outshone(self) -> Work[Cause]:
        """By the level's own pictures, or by other panels. A weaker neighbour only crowds it."""
        forecast, survey = self._forecast, self._forecaster.survey
        sites, pictures, gaze = forecast.sites, survey.pictures, self._figures["gaze_s"]
        by_pictures = yield from crowding_by(
            *(pictures, sites.center, sites.normal, scale_of(sites)),
            *(survey.sight, self._forecaster.model.crowding, bool(self._own["busy"][0])),
        )
        rivalry = forecast.rivalry[forecast.spot][:, forecast.spot]
        by_panels = (rivalry - diags(rivalry.diagonal())) @ diags(forecast.pull)
        table = hstack([by_pictures, by_panels], "csr")
        crowding, (rival, most) = 1 + _row_sums(table), _largest(table)
        names = (*(survey.level.part_names[part] for part in pictures.part), *self._ids)
        by_one, by_all = -_log(1 - most / crowding), _log(crowding / np.median(crowding))

        def words(row: int) -> str:
            other = rival[row] - len(pictures)
            if other < 0:
                stronger = pictures.size[rival[row]].prod() > self._own["area"][row]
            else:
                stronger = gaze[other] > STRONG * gaze[row]
            verb, name = (
                "outshone" if stronger else "crowded",
                _named(names[rival[row]], "a picture"),
            )
            if by_one[row] >= max(LEAST_LOSS, np.log(crowding[row]) / 3):
                cost = f"(it costs {most[row] / crowding[row]:.0%} of the gaze)"
            else:
                cost = f"and others (they cost {1 - 1 / crowding[row]:.0%} of the gaze)"
            together = row in self._works and self._works[row] == self._works.get(other)
            remedy = "they are meant to be seen together" if together else "set them farther apart"
            return f"{verb} by {name} {cost}: {remedy}"

        def praise(row: int) -> str:
            own, usual = 1 - 1 / crowding[row], 1 - 1 / np.median(crowding)
            return f"few rivals (they cost {own:.0%} of the gaze, where {usual:.0%} is usual)"

        # Every panel has some rivals, so they count only if one is close or all are unusually many.
        notable = np.maximum(by_one, by_all) >= LEAST_LOSS
        return Cause(np.where(self.weak, _log(crowding) * notable, by_all), words, praise)

    def by_the_model(self) -> list[Cause]:
        """Causes whose loss the model tells, when it is given usual values in their place."""
        own, usual, model = self._own, self._usual, self._forecaster.model
        actual = model.log_alone(own.values)

        def loss(*names: str) -> Floats:
            values = own.values.copy()
            values[:, [NAMES.index(name) for name in names]] = [usual[name] for name in names]
            return model.log_alone(values) - actual

        def height(row: int) -> str:
            if (rise := rises[row]) > 0:
                return f"too high ({rise:.1f} m above eye level): lower it"
            return f"too low ({-rise:.1f} m below eye level): raise it"

        def cramped(row: int) -> str:
            room = own["standing_room"][row]
            return f"no room to stand back ({room:.0%} of what it needs): clear the space before it"

        def late(row: int) -> str:
            figure = _against(own["minutes_in"][row], usual["minutes_in"], " min", " in")
            return f"met late in the visit {figure}: move it nearer the start"

        def dim(row: int) -> str:
            figures = f"{own['light'][row]:.0%} of full light, where {usual['light']:.0%} is usual"
            return f"dimly lit ({figures}): aim a light at it"

        steep = (own["elevation_deg"] - usual["elevation_deg"]) / ELEVATION_DEG
        rises = own["above_floor"] - self._forecaster.eye_height
        off_level = (own["off_eye_level"] > usual["off_eye_level"]) & (abs(rises) >= CLEAR_M)
        return [
            Cause((loss("off_eye_level", "above_floor") + steep) * off_level, height),
            Cause(loss("standing_room") * (own["standing_room"] < usual["standing_room"]), cramped),
            Cause(loss("minutes_in") * (own["minutes_in"] > usual["minutes_in"]), late),
            Cause(loss("light", "to_light", "lights_near") * (own["light"] < usual["light"]), dim),
        ]


def _log(values: Floats) -> Floats:
    return np.log(np.maximum(values, 1e-6))


def _borne_out(loss: Floats, shortfall: Floats) -> Floats:
    """No loss where a figure is better than usual, and no gain where it is worse."""
    return loss * (loss * shortfall >= 0)


def _clearly(loss: Floats, own: Floats, usual: float) -> Floats:
    """A loss or a gain only where the figure that is shown for it differs clearly, the same way."""
    shortfall = _log(np.array(usual)) - _log(own)
    return _borne_out(loss, shortfall) * (abs(shortfall) >= np.log(CLEAR_RATIO))


def _degrees(cosine: Floats | float) -> Floats:
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))


def _row_sums(table: csr_matrix) -> Floats:
    return table @ np.ones(table.shape[1])


def _largest(table: csr_matrix) -> tuple[Ints, Floats]:
    """The column and the value of each row's largest entry. Near ties go to the first column."""
    entries, columns, values = table.tocoo(), *np.zeros((2, table.shape[0]))
    best = best_of_each(entries.row, entries.col * 1e-12 - entries.data.astype(float).round(4))
    columns[entries.row[best]], values[entries.row[best]] = entries.col[best], entries.data[best]
    return columns.astype(int), values


def _named(name: str, otherwise: str) -> str:
    return f"“{name}”" if name else otherwise


def _angles(own_cos: float, usual_cos: float, origin: str) -> str:
    return f"({_degrees(own_cos):.0f}° from {origin}, where {_degrees(usual_cos):.0f}° is usual)"


def _against(own: float, usual: float, sign: str, what: str) -> str:
    own_text, usual_text = (
        f"{value:.{0 if value >= 10 else 1 if value >= 1 else 2}f}{sign}" for value in (own, usual)
    )
    return f"({own_text}{what}, where {usual_text} is usual)"
