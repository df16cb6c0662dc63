"""One to three like storeys, each a row of rooms, with what strangers leave round them."""

from dataclasses import dataclass, replace

from . import props
from .model import WORLD, Frame, Model, Plan, box, sheet, sides
from .textures import Finish, patterned, plain
from .walls import FEATURES, Style, feature, flipped, scatter, wall

LANDING_M = 1.4
FURNISHINGS = ("nothing", "nothing", "screen", "shaft", "one-sided", "van")


@dataclass(frozen=True)
class House:
    """What all of its storeys share."""

    style: Style
    rooms: list[Plan]  # the west and east end of each
    depth: float
    height: float  # clear
    slab: float
    storeys: int
    steps: int  # of a flight; 0 if there are no stairs
    porch: bool
    lit: bool
    finishes: list[Finish]  # of each room's walls
    flooring: Finish

    @property
    def length(self) -> float:
        return self.rooms[-1][1]

    @property
    def pitch(self) -> float:
        return self.height + self.slab


def build(model: Model) -> int:
    """Build the level, and give a number of panels that fit with ease."""
    house = _plan(model)
    for storey in range(house.storeys):
        z = storey * house.pitch
        _slab(model, house, storey)
        for room in range(len(house.rooms)):
            _room(model, house, storey, room)
        high = (house.length, house.depth, z + house.height)
        model.meant.append(WORLD.region("storey", (0, 0, z), high))
    _slab(model, house, house.storeys)
    if house.porch:
        _porch(model, house)
    if model.chance(0.25, "void"):
        _void(model, house)
    if model.chance(0.2, "thick slab"):
        low = (-5, -3, -house.slab - model.between(2.2, 3.5))
        high = (house.length + 6, house.depth + 3, -house.slab)
        model.add("Deck", box(WORLD, low, high, house.flooring))
        model.closed.append(WORLD.region("in a slab", low, high))
    elif model.chance(0.3, "ground"):
        low, high = (-15, -15, -house.slab), (house.length + 15, house.depth + 15, 0)
        props.ground(model, low, high, Finish("Grass", (0.3, 0.45, 0.2)))
    return house.storeys * (2 + 2 * len(house.rooms))


def _plan(model: Model) -> House:
    style = Style.draw(model, tuple(kind for kind in FEATURES if kind != "doorway"))
    storeys = model.pick((1, 1, 2, 2, 3))
    model.traits.add(f"{storeys} storeys")
    height, slab = model.between(2.6, 4.0), model.between(0.2, 0.5)
    stairs = storeys > 1 and model.chance(0.6, "stairs")
    steps = round((height + slab) / model.between(0.16, 0.19)) if stairs else 0
    rooms, west = [], 0.0
    for _ in range(model.pick((1, 2, 3) if storeys < 3 else (1, 2))):
        least = 0 if rooms else steps * props.GOING_M + 2 * LANDING_M
        rooms.append((west, west + max(least, model.between(6, 11))))
        west = rooms[-1][1] + style.thickness
    return House(
        *(style, rooms, model.between(6, 10), height, slab, storeys, steps),
        porch=model.chance(0.3, "porch"),
        lit=model.chance(0.5, "lamps"),
        finishes=[style.finish(model) for _ in rooms],
        flooring=patterned(model.pick(style.patterns), model.random),
    )


def _stair_wall(storey: int) -> int:
    """Flights start from the first room's south and north walls in turn."""
    return 2 * (storey % 2)


def _slab(model: Model, house: House, storey: int) -> None:
    """The floor of a storey, with a well for the stairs that come up to it."""
    z, rim = storey * house.pitch, house.style.thickness
    west, south, east, north = -rim, -rim, house.length + rim, house.depth + rim
    pieces = [(west, south, east, north)]
    if house.steps and 0 < storey < house.storeys:
        frame, _ = sides((0, 0), (house.rooms[0][1], house.depth), z, True)[_stair_wall(storey - 1)]
        run, width = house.steps * props.GOING_M, props.FLIGHT_WIDTH_M
        well = frame.region("", (LANDING_M, 0, 0), (LANDING_M + run, width, 0))
        (left, near, _), (right, far, _) = well.low, well.high
        pieces = [(west, south, left, north), (right, south, east, north)]
        pieces += [(left, south, right, near), (left, far, right, north)]
        props.rail(model, frame.moved(LANDING_M, width + 0.03), run)
    for x0, y0, x1, y1 in pieces:
        faces = box(WORLD, (x0, y0, z - house.slab), (x1, y1, z), house.flooring)
        if house.style.build == "skins" and storey in (0, house.storeys):
            faces = [faces[0 if storey else 1]]
        model.add("Floor", faces)


def _room(model: Model, house: House, storey: int, room: int) -> None:
    (west, east), z, style = house.rooms[room], storey * house.pitch, house.style
    flights = range(house.storeys - 1) if house.steps and room == 0 else ()
    by_stairs = {_stair_wall(each) for each in flights if each in (storey - 1, storey)}
    for side, (frame, length) in enumerate(sides((west, 0), (east, house.depth), z, True)):
        if side == 3 and room:
            continue  # the room before has built it
        partition, entrance = side == 1 and east < house.length, side == 3 and storey == 0
        if partition or entrance:
            shut = model.chance(0.2, "shut doors") if partition else model.chance(0.75)
            left = model.between(1.6, length - 3.2)
            features = [feature(model, "door" if shut else "doorway", left)]
        else:
            features = [] if side in by_stairs else scatter(model, style.kinds, length)
        two_sided = partition or (entrance and house.porch)
        wall(model, style, frame, (length, house.height), house.finishes[room], features, two_sided)
        if storey in flights and side == _stair_wall(storey):
            props.flight(model, frame.moved(LANDING_M), house.steps, house.pitch, house.flooring)
    middle = Frame.along(((west + east) / 2, house.depth / 2), (east, house.depth / 2), z)
    if house.lit:
        model.lamps.append(tuple(middle.place((0, 0.5, house.height - 0.4))))
    if not by_stairs:
        _furnish(model, house, middle, east - west, house.finishes[room])


def _furnish(model: Model, house: House, middle: Frame, width: float, finish: Finish) -> None:
    """One thing in the middle of a room, with a way round it."""
    kind, length = model.pick(FURNISHINGS), width - 3.6
    frame = middle.moved(-length / 2)
    if kind == "screen":
        props.screen(model, frame, length, house.height)
    elif kind == "shaft":
        props.shaft(model, frame, length, house.height)
    elif kind == "one-sided":
        along, up = (0, length), (0, house.height)
        model.add("Wall", sheet(frame, along, up, replace(finish, culls=True)))
        model.walls.append(frame.surface("wall", along, up))
        model.features.append(frame.behind(length, 0).surface("culled back", along, up))
    elif kind == "van" and min(width, house.depth + 1) > 8 and middle.origin[2] == 0:
        props.van(model, middle.moved(-2.5, -1))


def _porch(model: Model, house: House) -> None:
    """A floor, a roof and two side walls before the entrance."""
    deep, rim = model.between(2.2, 3.5), house.style.thickness
    for z in (0, house.pitch):
        low, high = (-deep, -rim, z - house.slab), (-rim, house.depth + rim, z)
        model.add("Floor", box(WORLD, low, high, house.flooring))
    for frame, length in sides((-deep, 0), (-rim, house.depth), 0, True)[::2]:
        wall(model, house.style, frame, (length, house.height), house.finishes[0], [])
    model.allowed.append(WORLD.region("porch", (-deep, 0, 0), (0, house.depth, house.height)))


def _void(model: Model, house: House) -> None:
    """Left-over space at the east end: no door, no lamp and nothing in it."""
    low = (house.length + house.style.thickness + 0.02, 0, 0)
    high = (low[0] + model.between(2, 4), house.depth, house.height)
    faces = box(WORLD, low, high, plain("Concrete", model.random, 0.45, 0.5))
    model.add("Block", [flipped(each) for each in faces] if model.chance(0.3) else faces)
    model.closed.append(WORLD.region("in a void", low, high))
