"""Buildings in the open, which are closed shells or overlapping boxes, along streets."""

from dataclasses import replace
from itertools import product

import numpy as np

from . import props, textures
from .model import WORLD, Frame, Model, Plan, box, sides
from .textures import Feature, Finish
from .walls import FEATURES, PAINTED, Style, feature, fit, scatter, wall

KERB_M, PAVEMENT_M = 0.12, 2.2
BAY_M = 3.0  # upper windows repeat at this


def build(model: Model) -> int:
    """Build the level, and give a number of panels that fit with ease."""
    style = Style.draw(
        model, tuple(kind for kind in FEATURES if kind not in ("doorway", "wardrobe"))
    )
    style = replace(style, module=max(style.module, 2.0), skirting=False)
    columns, plot, street = model.pick((2, 2, 3)), model.between(12, 16), model.between(10, 14)
    pitch, paved = plot + street, model.chance(0.6, "pavements")
    blocks = model.chance(0.5, "overlapping boxes")
    low, high = (-street, -street, 0), (columns * pitch, 2 * pitch, 0)
    if model.chance(0.25, "thick slab"):
        under = (-street, -street, -model.between(2.2, 4))
        model.add("Ground", box(WORLD, under, high, Finish("Asphalt", (0.25, 0.25, 0.26))))
        model.closed.append(WORLD.region("in a slab", under, high))
    else:
        props.ground(model, low, high, Finish("Asphalt", (0.25, 0.25, 0.26)))
    model.meant.append(WORLD.region("street", low, (*high[:2], 30)))
    for x, y in product(np.arange(columns) * pitch, (0, pitch)):
        if paved:
            near, far = -PAVEMENT_M, plot + PAVEMENT_M
            stone = Finish("Paving", (0.6, 0.6, 0.58))
            model.add(
                "Pavement", box(WORLD, (x + near, y + near, 0), (x + far, y + far, KERB_M), stone)
            )
        _building(model, style, (x, y), (x + plot, y + plot), KERB_M * paved, blocks)
        kerb = Frame.along((x + 2, y - PAVEMENT_M - 2.3), (x + 3, y - PAVEMENT_M - 2.3))
        if model.chance(0.35):
            props.van(model, kerb)
        elif model.chance(0.3):
            props.screen(model, kerb.moved(out=2), plot / 2, 2.4)
    if paved:
        _centre_line(model, plot + street / 2, columns * pitch)
    return 4 * columns


def _building(model: Model, style: Style, low: Plan, high: Plan, z: float, blocks: bool) -> None:
    finish, storey, storeys = style.finish(model), model.between(3, 3.8), model.pick((1, 2, 3, 4))
    top = z + storey * storeys
    if blocks:
        # A wing and a tower run into the main block, and all three are sunk into the ground.
        split = high[0] - model.between(3, 5)
        tower = (low[0] + 2, low[1] + 3), (split - 2, high[1] - 3), top + model.between(2, 8)
        wing = (split - 3, low[1] + 2), (high[0], high[1] - 2), z + storey - 0.2
        for near, far, height in ((low, (split, high[1]), top), wing, tower):
            model.add("Building", box(WORLD, (*near, -0.5), (*far, height), finish))
            model.closed.append(WORLD.region("in a building", (*near, -0.5), (*far, height)))
            for frame, length in sides(near, far, 0, inward=False):
                model.walls.append(frame.surface("wall", (0, length), (0, height)))
        for side, (frame, length) in enumerate(sides(low, (split, high[1]), z, inward=False)):
            kinds = tuple(kind for kind in style.kinds if kind not in (*PAINTED, "flush door"))
            # Nothing is cut out of a block, so its doors and windows are stuck on.
            for each in _ground_floor(model, kinds, side, length) if side != 1 else ():
                fit(model, frame.moved(out=0.09), each)
                model.features.append(frame.surface(each.kind, each.along, each.up))
        return
    model.closed.append(WORLD.region("in a building", (*low, z), (*high, top)))
    model.add("Roof", box(WORLD, (*low, top), (*high, top + 0.3), Finish("Roof", (0.3, 0.2, 0.2))))
    window = Feature("painted window", 0.9, 2.1, 0.9, 2.2)
    upper = textures.painted(finish, (BAY_M, storey), [window], model.random)
    for side, (frame, length) in enumerate(sides(low, high, z, inward=False)):
        features = _ground_floor(model, style.kinds, side, length)
        wall(model, style, frame, (length, storey), finish, features)
        if storeys > 1:
            whole = replace(style, module=length)
            wall(model, whole, frame.moved(up=storey), (length, top - z - storey), upper, [])
        for left, above in product(np.arange(0, length - 0.9, BAY_M), range(1, storeys)):
            fit(model, frame.moved(left, 0, above * storey), window)


def _ground_floor(model: Model, kinds: tuple[str, ...], side: int, length: float) -> list[Feature]:
    """Every building has a door in its south wall."""
    features = scatter(model, kinds, length)
    if side == 0:
        door = feature(model, "door", 1.4)
        return [door, *(each for each in features if each.left > door.right + 0.5)]
    return features


def _centre_line(model: Model, y: float, length: float) -> None:
    white = Finish("Line", (0.95, 0.95, 0.95))
    dashes = [
        box(WORLD, (x, y - 0.06, 0), (x + 3, y + 0.06, 0.005), white)[1]
        for x in np.arange(-6, length - 6, 9)
    ]
    model.add("Markings", dashes)
