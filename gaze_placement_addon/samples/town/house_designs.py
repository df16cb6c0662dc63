"""One building's mesh. Its front runs along X from the origin and faces -Y."""

import bpy
import numpy as np

from ..kit import Model, Span, around, pose
from ..palette import tint

DEPTH_M, STOREY_M, GROUND_STOREY_M, BAY_M = 10.0, 3.0, 3.8, 3.0
WALLS = ("Cream Plaster", "Ochre Plaster", "Rose Plaster", "Sage Plaster", "Blue Plaster", "Brick")
JOINERY = ("Teal", "Navy", "Red", "Timber")
SHOPS = ("BAKERY", "BOOKS", "CAFE", "GROCER", "CYCLES", "FLORIST", "HOTEL", "RECORDS")


def design(width: float, random: np.random.Generator) -> bpy.types.Mesh:
    """A house or, if it is wide, perhaps a flat-roofed block. Most side walls are blank."""
    house = Model()
    flat = random.random() < (0.6 if width > 15 else 0.15)
    upper_storeys = random.integers(3, 6) if flat else random.integers(1, 4)
    sills = GROUND_STOREY_M + 0.7 + STOREY_M * np.arange(upper_storeys)
    eaves = GROUND_STOREY_M + STOREY_M * upper_storeys
    wall, joinery = str(random.choice(WALLS)), str(random.choice(JOINERY))
    house.box((0, width), (0, DEPTH_M), (0, eaves), tint(wall))
    house.box((0, width), (-0.1, 0), around(GROUND_STOREY_M, 0.2), tint("White"))
    _windows(house, _bays(width), sills)
    with house.moved(pose((width, DEPTH_M, 0), (-1, 0))):
        _windows(house, _bays(width), [1.1, *sills])
    if random.random() < 0.35:
        with house.moved(pose((0, DEPTH_M, 0), (0, -1))):
            _windows(house, _bays(DEPTH_M), [1.1, *sills])
    _door(house, BAY_M / 2, joinery)
    if random.random() < 0.5:
        _shop_front(house, (BAY_M, width - 0.6), str(random.choice(SHOPS)), joinery, random)
    else:
        house.box((BAY_M - 0.7, width), (-0.05, 0), (0, 0.6), tint("Stone"))
        _windows(house, _bays(width)[1:], [1.2])
    if flat:
        _flat_roof(house, width, eaves)
    else:
        roof = str(random.choice(["Roof Tiles", "Roof Tiles", "Slate"]))
        if width < 12:
            _pitched_roof(house, width, DEPTH_M, eaves, wall, roof)
        else:
            with house.moved(pose((width, 0, 0), (0, 1))):
                _pitched_roof(house, DEPTH_M, width, eaves, wall, roof)
    return house.mesh("House")


def _bays(width: float) -> np.ndarray:
    count = round(width / BAY_M)
    return (np.arange(count) + 0.5) * width / count


def _sheet(house: Model, x: Span, z: Span, proud: float, colour: str) -> None:
    corners = [(x[0], z[0]), (x[1], z[0]), (x[1], z[1]), (x[0], z[1])]
    house.face([(along, -proud, up) for along, up in corners], tint(colour))


def _windows(house: Model, bays: np.ndarray, sills: list[float] | np.ndarray) -> None:
    for x in bays:
        for z in sills:
            _sheet(house, around(x, 1.4), (z, z + 1.8), 0.03, "White")
            for pane in (-0.3, 0.3):
                _sheet(house, around(x + pane, 0.53), (z + 0.14, z + 1.68), 0.04, "Window")


def _door(house: Model, x: float, colour: str) -> None:
    house.box(around(x, 1.5), (-0.06, 0), (0, 2.9), tint("White"))
    _sheet(house, around(x, 1.15), (0.05, 2.25), 0.07, colour)
    _sheet(house, around(x, 1.15), (2.35, 2.75), 0.07, "Window")


def _shop_front(house: Model, x: Span, name: str, colour: str, random: np.random.Generator) -> None:
    house.box(x, (-0.12, 0), (0, 3.6), tint(colour))
    bays = _bays(x[1] - x[0])
    for middle in x[0] + bays:
        _sheet(house, around(middle, 2 * bays[0] - 0.3), (0.6, 2.6), 0.13, "Window")
    house.text(name, (sum(x) / 2, -0.135, 3.25), 0, 0.6, tint("White"))
    if random.random() < 0.6:
        awning = [(-0.12, 2.9), (-1.2, 2.5), (-1.2, 2.32)][::-1]
        ends = np.linspace(*x, 6 * len(bays) + 2)
        for stripe in range(len(ends) - 1):
            rows = [np.array([(end, y, z) for end in ends[stripe : stripe + 2]]) for y, z in awning]
            house.loft(rows, tint("White" if stripe % 2 else colour))


def _flat_roof(house: Model, width: float, eaves: float) -> None:
    rim = np.array([(0, 0, eaves), (width, 0, eaves), (width, DEPTH_M, eaves), (0, DEPTH_M, eaves)])
    cornice = [(0, 0), (-0.2, 0.1), (-0.2, 0.55), (0.3, 0.55), (0.3, 0)]
    house.sweep(rim, cornice, tint("White"), closed=True)
    house.face(rim + np.array([0, 0, 0.1]), tint("Rock"))
    house.box((2, 5), (4, 7.5), (eaves, eaves + 2.2), tint("Concrete"))
    house.box((width - 3.4, width - 2), (3, 5), (eaves, eaves + 0.9), tint("Steel"))


def _pitched_roof(
    house: Model, span: float, length: float, eaves: float, wall: str, roof: str
) -> None:
    """The ridge runs along Y."""
    middle, ridge, drip = span / 2, eaves + 0.38 * span, eaves - 0.25
    house.prism([(0, eaves), (span, eaves), (middle, ridge)], (0, length), tint(wall))
    for low, high in (((-0.35, drip), (middle, ridge)), ((middle, ridge), (span + 0.35, drip))):
        slab = [low, high, (high[0], high[1] + 0.25), (low[0], low[1] + 0.25)]
        house.prism(slab, (-0.25, length + 0.25), tint(roof))
    house.box(around(middle + 1.3, 0.8), (1.5, 2.6), (eaves, ridge + 0.8), tint("Brick"))
