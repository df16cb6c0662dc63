"""A model on disk: a zip of plain arrays and one JSON header. Nothing in it is ever unpickled."""

import io
import json
from dataclasses import asdict, astuple, fields
from pathlib import Path

import numpy as np

from ..errors import BadInput
from ..files import write_atomically
from ..outcome import ModelCard
from .crowding import Crowding
from .features import NAMES
from .lookers import Lookers
from .migration import BRIDGES, FORMAT_1_NAMES, migrated
from .model import LEAF, Model, Trees

KIND, FORMAT = "gaze-placement model", 2
MOST_MB = 200  # unpacked
SHIPPED = Path(__file__).parent / "models"


def shipped_model(venue: str) -> Model:
    return load_model(SHIPPED / f"{venue}.npz")


def save_model(model: Model, path: Path) -> None:
    header = {"kind": KIND, "format": FORMAT, "features": NAMES, "card": asdict(model.card)}
    header |= {"crowding": asdict(model.crowding), "offset": model.offset}
    header |= {"lookers": asdict(model.lookers), "spread": model.spread}
    arrays = {"trend": model.trend, "known": model.known, **asdict(model.trees)}
    content = io.BytesIO()
    np.savez_compressed(
        content, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays
    )
    write_atomically(path, content.getvalue())


def load_model(path: Path) -> Model:
    """The model as it was saved, carried over if it is of an earlier format, or `BadInput`."""
    try:
        file = path.open("rb")
    except OSError as error:
        cause = error.strerror or error
        raise BadInput(f"Cannot read the model {path} ({cause}): check the path.") from error
    damaged = f"{path.name} is damaged or is not a gaze model"
    remedy = "choose a file that `train` wrote"
    try:
        with file, np.load(file, allow_pickle=False) as arrays:
            if sum(item.file_size for item in arrays.zip.infolist()) > MOST_MB * 1e6:
                raise BadInput(f"{damaged}, as it unpacks to over {MOST_MB} MB: {remedy}.")
            # numpy stops where an array's header says, which may be short of its checksum.
            if arrays.zip.testzip():
                raise ValueError("wrong checksum")
            return _model_in(arrays, path.name)
    except BadInput:
        raise
    except Exception as error:  # zipfile, its codecs and numpy raise a dozen kinds for bad bytes
        raise BadInput(f"{damaged}: {remedy}.") from error


def _model_in(arrays: np.lib.npyio.NpzFile, name: str) -> Model:
    header = json.loads(arrays["header"].tobytes())
    if header["kind"] == KIND and header["format"] > FORMAT:
        raise BadInput(
            f"{name} is a model of format {header['format']}, from a later release: update Gaze Placement."
        )
    current = header["format"] == FORMAT
    names = NAMES if current else FORMAT_1_NAMES
    model = Model(
        ModelCard(**header["card"]),
        float(header["offset"]),
        arrays["trend"],
        Trees(*(arrays[item.name] for item in fields(Trees))),
        Crowding(**header["crowding"] | ({} if current else {"range_m": 0.0})),
        Lookers(**header["lookers"]) if current else Lookers(header["looker_s"]),
        float(header["spread"]),
        arrays["known"],
    )
    known = header["kind"] == KIND and tuple(header["features"]) == names
    if not (known and _is_sound(model, len(names)) and (current or model.card.venue in BRIDGES)):
        raise ValueError("not a sound model")
    return model if current else migrated(model, shipped_model(model.card.venue))


def _is_sound(model: Model, features: int) -> bool:
    """Whether predicting with it will end, stay within its arrays and give finite numbers."""
    trees, node = model.trees, np.arange(len(model.trees.value))[:, None]
    numbers = (
        model.offset,
        model.trend,
        model.known,
        trees.threshold,
        trees.value,
        astuple(model.crowding),
        astuple(model.lookers),
    )
    onward = np.where(trees.feature[:, None] == LEAF, trees.children == node, trees.children > node)
    return bool(
        all(np.isfinite(values).all() for values in numbers)
        and all(values.dtype.kind == "i" for values in (trees.roots, trees.feature, trees.children))
        and (model.trend.shape, model.known.shape) == ((features,), (3, features))
        and trees.feature.shape == trees.threshold.shape == trees.value.shape == (len(node),)
        and trees.children.shape == (len(node), 2)
        and (onward & (trees.children < len(node))).all()
        and ((trees.feature >= LEAF) & (trees.feature < features)).all()
        and ((trees.roots >= 0) & (trees.roots < len(node))).all()
        and min(astuple(model.crowding)) >= 0
        and min(model.crowding.near_m, *astuple(model.lookers), model.spread) > 0
    )
