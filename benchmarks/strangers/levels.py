"""From a seed to a level: built, then scaled, turned, renamed and joined as files come."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from gaze_core.arrays import Point

from . import indoors, outdoors
from .model import Face, Model
from .truth import Truth
from .walls import flipped

OTHER_UNITS_M = (0.01, 0.01, 0.001, 0.0254, 0.3048, 0.125, 0.3, 2.5)


@dataclass(frozen=True, eq=False)
class Stranger:
    """A level, what its designer would ask for, and its answer."""

    seed: int
    parts: list[tuple[str, list[Face]]]  # in metres, as built
    lamps: list[Point]
    named: bool  # whether its objects and materials have telling names
    culls: bool  # whether its materials cull their backs
    venue: str
    count: int
    traits: tuple[str, ...]
    truth: Truth


def generate(seed: int) -> Stranger:
    """The level of this seed."""
    model = Model(np.random.default_rng(seed))
    in_the_open = model.chance(0.3)
    venue = model.pick(
        ("street", "transit", "arena") if in_the_open else ("museum", "museum", "transit")
    )
    model.traits.add("outdoors" if in_the_open else "indoors")
    count = (outdoors if in_the_open else indoors).build(model)
    parts, culls = model.parts, model.chance(0.4, "culls")
    # Where backs are culled, the maker would have seen a flipped face and mended it.
    if not culls and model.chance(0.5, "flipped normals"):
        parts = [(name, _flip(faces) if model.chance(0.3) else faces) for name, faces in parts]
    if model.chance(0.3, "joined"):
        parts = [("Level", [face for _, faces in parts for face in faces])]
    named, truth = model.chance(0.25, "named"), _truth(model)
    traits = tuple(sorted(model.traits))
    return Stranger(seed, parts, model.lamps, named, culls, venue, count, traits, truth)


def _flip(faces: list[Face]) -> list[Face]:
    return [face if face.finish.culls else flipped(face) for face in faces]


def _truth(model: Model) -> Truth:
    on_its_side = model.chance(0.05, "on its side")
    heading = model.between(0, 360) if model.chance(0.6, "turned") else 0
    # The usual cause is an exporter that took Y for up, or Z.
    roll = model.pick((-90, 90)) if on_its_side else 0
    return Truth(
        model.pick(OTHER_UNITS_M) if model.chance(0.4) else 1.0,
        Rotation.from_euler("zx", (heading, roll), degrees=True).as_matrix(),
        model.random.uniform(-1, 1, 3) * (200, 200, 20) * model.chance(0.6),
        on_its_side,
        *map(tuple, (model.walls, model.features, model.meant, model.allowed, model.closed)),
    )
