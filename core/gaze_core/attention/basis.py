"""What a forecast rests on, in a form that a report can keep and another can be held against."""

import hashlib

import numpy as np

from ..arrays import Floats
from ..outcome import Basis
from .forecaster import Forecaster


def basis_of(forecaster: Forecaster) -> Basis:
    """The keys ignore names, the order of objects, and settings that change nothing."""
    level, visits, model = forecaster.survey.level, forecaster.trajectories, forecaster.model
    visitors, routes = forecaster.visitors, forecaster.sampling.routes
    lamps = np.array([lamp.position for lamp in level.lights]).reshape(-1, 3)
    things = level.vertices, lamps, forecaster.survey.pictures.center
    walks = visits.count, len(visits.eye), visits.eye.mean(axis=0).round(3).tolist()
    return Basis(
        level=_key(*map(_millimetres, things)),
        visitors=_key(walks, visitors.venue, visitors.is_busy, forecaster.camera),
        model=_key(round(model.offset, 9), len(model.trees.value)),
        model_spread=model.spread,
        shared_spread=model.shared_spread,
        gaze_route_spread=routes.gaze,
        view_route_spread=routes.views,
    )


def _millimetres(points: Floats) -> list[int]:
    """Sums of whole numbers, which are the same in any order and on any processor."""
    return [len(points), *np.rint(points * 1000).astype(np.int64).sum(axis=0).tolist()]


def _key(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]
