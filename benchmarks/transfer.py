"""Train on one floor of a real museum and rank the other; and recover an effect planted in synthetic logs.

The floors and their dwell derive from BIRD (Worm, Marchal and Castagnos 2025) and are not part of the project.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from gaze_core import Brief, finish
from gaze_core.attention.model import Model
from gaze_core.attention.model_file import shipped_model
from gaze_core.attention.training.data import Playtest, Rows
from gaze_core.attention.training.train import score, train
from gaze_core.visitors.playtests.dwell import Dwell

from .measure import Row, shared_folder

FEW_VISITORS = 5
NEAR_STAIRS_M, PLANTED_VISITORS, LOOK_S = 12.0, 200, 10.0


def run() -> list[Row]:
    folder = shared_folder() / "museum"
    if not folder.is_dir():
        return []
    ground, upper = _playtest(folder, "floor0"), _playtest(folder, "floor2")
    few = [
        replace(floor, dwell=Dwell(floor.dwell.seconds[:FEW_VISITORS])) for floor in (ground, upper)
    ]
    pairs = (ground, upper), (upper, ground), (few[0], upper), (few[1], ground)
    return [*(_transfer(*pair) for pair in pairs), _planted(ground)]


def _playtest(folder: Path, name: str) -> Playtest:
    import bpy

    from gaze_placement_addon.scene.files.levels import open_level
    from gaze_placement_addon.scene.scoring.playtest import playtest_of

    open_level(folder / f"{name}.glb")
    return finish(
        playtest_of(bpy.context, name, Brief(), "Painting*", str(folder / f"{name}_dwell.csv"))
    )


def _trained_on(playtest: Playtest) -> Model:
    return finish(train(shipped_model("museum"), [playtest], playtest.name)).model


def _gaze(model: Model, playtest: Playtest) -> np.ndarray:
    forecast = playtest.forecast
    forecast = replace(forecast, alone=model.alone(forecast.features) / forecast.base)
    return forecast.gaze(np.arange(len(playtest.room)))


def _transfer(taught: Playtest, tested: Playtest) -> Row:
    models = _trained_on(taught), shipped_model("museum")
    trained, shipped = (
        score("", _gaze(model, tested), Rows.of([tested])).spearman for model in models
    )
    what = f"Trained on {taught.dwell.visits} visitors of {taught.name}: gain in Spearman on {tested.name}"
    return Row(
        what, trained - shipped, "", at_least=-0.02, detail=f"{trained:.3f} against {shipped:.3f}"
    )


def _planted(floor: Playtest) -> Row:
    random, before = np.random.default_rng(0), _gaze(shipped_model("museum"), floor)
    near = floor.forecast.features["to_stairs"] < NEAR_STAIRS_M
    looks = random.poisson(before * (1 + near) / LOOK_S, (PLANTED_VISITORS, len(near)))
    gain = _gaze(
        _trained_on(replace(floor, dwell=Dwell(sparse.csr_array(random.gamma(looks, LOOK_S))))),
        floor,
    )
    near_gain, far_gain = (gain[side].sum() / before[side].sum() for side in (near, ~near))
    return Row(
        "Gaze near stairs after training on logs that double it",
        near_gain / far_gain,
        at_least=1.6,
        at_most=2.4,
    )
