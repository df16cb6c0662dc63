"""Playtests as rows to learn from: for each panel, what was forecast and what was seen."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...visitors.playtests.dwell import Dwell
from ..forecast import FULLEST_VISIT, Forecast, time_left_at

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Playtest:
    name: str  # of its level
    forecast: Forecast  # by the model that training starts from
    room: Ints  # of each panel
    dwell: Dwell
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Rows:
    values: Floats  # (n, features)
    expected: Floats  # seconds per visit among its neighbours, times `time_left`
    observed: Floats
    time_left: Floats  # of a hang that got the observed total, so a factor on `expected` gives that
    one_look: Floats  # what one typical look adds to `observed`: it sets how noisy that is
    visits: Ints
    level: Ints
    room: Ints  # numbered through all levels

    @classmethod
    def of(cls, playtests: Sequence[Playtest]) -> "Rows":
        parts, rooms = [], 0
        for level, playtest in enumerate(playtests):
            forecast, dwell, count = playtest.forecast, playtest.dwell, len(playtest.room)
            expected = forecast.alone / (1 + forecast.crowding(np.arange(count)))
            look_s = (dwell.seconds.data**2).sum() / dwell.seconds.data.sum()
            left = time_left_at(min(dwell.mean.sum() / forecast.budget_s, FULLEST_VISIT), 1.0)
            same = (
                np.full(count, each) for each in (left, look_s / dwell.visits, dwell.visits, level)
            )
            room = rooms + _places(playtest.room, forecast.sites.center)
            parts.append((forecast.features.values, expected * left, dwell.mean, *same, room))
            rooms = room.max() + 1
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def __len__(self) -> int:
        return len(self.observed)

    def take(self, which: Bools) -> "Rows":
        return Rows(*(getattr(self, item.name)[which] for item in fields(self)))

    @property
    def by_level(self) -> bool:
        """Whether there are enough levels to hold out whole ones."""
        return len(np.unique(self.level)) >= 3

    def folds(self) -> list[Bools]:
        """The rows to hold out in turn: whole levels or whole rooms, since neighbours would give each other away."""
        _, group, sizes = np.unique(
            self.level if self.by_level else self.room, return_inverse=True, return_counts=True
        )
        load, fold = np.zeros(min(FOLDS, len(sizes)), int), np.zeros(len(sizes), int)
        for largest in np.argsort(-sizes, kind="stable"):
            fold[largest] = load.argmin()
            load[fold[largest]] += sizes[largest]
        return [fold[group] == number for number in range(len(load))]


def _places(room: Ints, center: Floats) -> Ints:
    """Rooms numbered from 0. A hall that holds a large part of the panels is halved until it can be held out."""
    place = np.unique(room, return_inverse=True)[1]
    while (sizes := np.bincount(place)).max() > max(len(place) / (2 * FOLDS), 3):
        inside = np.flatnonzero(place == sizes.argmax())
        along = center[inside, np.ptp(center[inside], axis=0).argmax()]
        place[inside[np.argsort(along, kind="stable")[len(inside) // 2 :]]] = len(sizes)
    return place
