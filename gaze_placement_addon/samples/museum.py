"""A museum of eight galleries on two floors, around a top-lit stair hall. Visitors enter at X = 0."""

from itertools import product

from . import finishes
from .fittings import balustrade, bench, flight_sides, steps
from .kit import Model, Span, around, camera, ceiling_light, model, put

LENGTH, HALL_HALF, ROOM_WIDTH = 17.0, 4.5, 8.0
STOREY, CEILING = 4.4, 4.0
LINING = 0.15  # each room has its own skin of wall
DOOR_WIDTH, DOOR_HEAD = 2.0, 2.8
DOORS_X = (2.0, 15.0)  # from the hall into the front and the back galleries
STAIRS_X, STAIRS_Y = (5.8, 13.0), (-1.4, 1.4)
BRIDGE_X = 3.8
GALLERIES = {
    "Red": (0.24, 0.05, 0.045),
    "Sage": (0.3, 0.37, 0.29),
    "Blue": (0.045, 0.11, 0.2),
    "Ivory": (0.74, 0.69, 0.6),
    "Green": (0.04, 0.15, 0.12),
    "Ochre": (0.58, 0.38, 0.16),
    "Grey": (0.33, 0.36, 0.4),
    "Plum": (0.15, 0.085, 0.12),
}
VASE = [
    (0, 0),
    (0.11, 0),
    (0.07, 0.06),
    (0.15, 0.2),
    (0.22, 0.38),
    (0.19, 0.52),
    (0.07, 0.62),
    (0.06, 0.72),
    (0.11, 0.8),
]


class Museum:
    def __init__(self) -> None:
        self.white = finishes.paint("Plaster", (0.82, 0.8, 0.76))
        self.stucco = finishes.paint("Hall Wall", (0.5, 0.44, 0.36), roughness=0.85)
        self.trim = finishes.paint("Trim", (0.85, 0.83, 0.78), roughness=0.4)
        self.oak = finishes.tiles(
            "Oak", ((0.34, 0.21, 0.11), (0.23, 0.13, 0.065)), (1.3, 0.13), 0.32, stagger=0.37
        )
        self.stone = finishes.tiles(
            "Limestone", ((0.66, 0.61, 0.52), (0.56, 0.51, 0.43)), (1.0, 1.0), 0.25, stagger=0
        )
        self.walnut = finishes.paint("Walnut", (0.16, 0.075, 0.03), roughness=0.35)
        self.leather = finishes.paint("Leather", (0.2, 0.075, 0.03), roughness=0.45)
        self.brass = finishes.paint("Brass", (0.7, 0.48, 0.18), roughness=0.3, metallic=1.0)
        self.porcelain = finishes.paint("Porcelain", (0.5, 0.13, 0.04), roughness=0.12)
        self.daylight = finishes.glow("Daylight", (1.0, 0.98, 0.94), 1.5)
        self.glass = finishes.glass()

    def hall(self) -> None:
        x, y, top = (0.0, LENGTH), around(0, 2 * HALL_HALF), STOREY + CEILING
        with model("Hall Floor") as floor:
            floor.box(x, y, (-0.3, 0), self.stone)
            for span in ((0.0, BRIDGE_X), (STAIRS_X[1], LENGTH)):
                floor.box(span, y, (CEILING, STOREY - 0.03), self.white)
                floor.box(span, y, (STOREY - 0.03, STOREY), self.stone)
        with model("Hall Walls") as walls, model("Hall Trim") as trim:
            for z, height in ((0.0, STOREY), (STOREY, CEILING)):
                for side, (sx, sy) in _sides(x, y, LINING).items():
                    doors = DOORS_X if side[0] == "y" else (0.0,) * (side == "x0" and z == 0)
                    walls.wall(
                        sx,
                        sy,
                        (z, z + height),
                        self.stucco,
                        [around(at, DOOR_WIDTH) for at in doors],
                        z + DOOR_HEAD,
                    )
                    self._trim(trim, x, y, z, side, doors)
        self._ceiling("Hall", x, y, top, (11.0, 5.0), 620)
        put("Front Landing", at=(BRIDGE_X / 2, 0, STOREY))
        put("Back Landing", at=((STAIRS_X[1] + LENGTH) / 2, 0, STOREY))
        for middle in (BRIDGE_X / 2, (STAIRS_X[1] + LENGTH) / 2):
            ceiling_light((middle, 0, CEILING - 0.02), (1.0, 5.0), 70)

    def stairs(self) -> None:
        foot, head = (STAIRS_X[0], 0.0), (STAIRS_X[1], STOREY)
        with model("Stairs") as flight:
            steps(flight, foot, head, STAIRS_Y, self.white, self.walnut)
            flight_sides(flight, foot, head, STAIRS_Y, self.white, self.glass, self.brass)
        with model("Balustrade") as rails:
            balustrade(
                rails, BRIDGE_X - 0.05, around(0, 2 * HALL_HALF), STOREY, self.glass, self.brass
            )
            for side in (-1, 1):
                balustrade(
                    rails,
                    STAIRS_X[1] + 0.05,
                    (side * STAIRS_Y[1], side * HALL_HALF),
                    STOREY,
                    self.glass,
                    self.brass,
                )

    def entrance(self) -> None:
        put("Entrance", at=(1.0, 0, 0))
        with model("Front Doors") as doors:
            doors.box((0.02, 0.04), around(0, DOOR_WIDTH), (0, DOOR_HEAD), self.glass)
            for y in (-0.96, 0.0, 0.96):
                doors.box((0, 0.07), around(y, 0.1), (0, DOOR_HEAD), self.walnut)
            doors.box(
                (-0.06, -0.04), around(0, DOOR_WIDTH + 0.2), (0, DOOR_HEAD + 0.1), self.daylight
            )

    def gallery(self, name: str, z: float, wing: int, back: int) -> None:
        x = (back * LENGTH / 2, (back + 1) * LENGTH / 2)
        middle = sum(x) / 2, wing * (HALL_HALF + ROOM_WIDTH / 2)
        y = around(middle[1], ROOM_WIDTH)
        doors = {"y0" if wing > 0 else "y1": (DOORS_X[back],), "x0" if back else "x1": (middle[1],)}
        colour = finishes.paint(f"{name} Wall", GALLERIES[name], roughness=0.85)
        with model(f"{name} Room Floor") as floor:
            floor.box(x, y, (z - 0.2, z), self.oak)
        with model(f"{name} Room Walls") as walls, model(f"{name} Room Trim") as trim:
            for side, (sx, sy) in _sides(x, y, LINING).items():
                openings = [around(at, DOOR_WIDTH) for at in doors.get(side, ())]
                walls.wall(sx, sy, (z, z + CEILING), colour, openings, z + DOOR_HEAD)
                self._trim(trim, x, y, z, side, doors.get(side, ()))
        self._ceiling(f"{name} Room", x, y, z + CEILING, (5.0, 4.5), 260)
        if back == (wing > 0):
            self.vase(*middle, z)
        else:
            with model("Bench", bevel=0.02) as seat:
                bench(seat, *middle, z, self.leather, self.brass)

    def vase(self, x: float, y: float, z: float) -> None:
        with model("Vase") as vase:
            vase.box(around(x, 0.55), around(y, 0.55), (z, z + 0.9), self.trim)
            vase.lathe((x, y, z + 0.9), VASE, self.porcelain)

    def _trim(
        self, trim: Model, x: Span, y: Span, z: float, side: str, doors: tuple[float, ...]
    ) -> None:
        """Skirting, picture rail, cornice and door frames along one side of a room."""
        openings = [around(at, DOOR_WIDTH) for at in doors]
        for proud, low, high in (
            (0.02, 0, 0.2),
            (0.025, 3.3, 3.36),
            (0.05, 3.72, 3.88),
            (0.14, 3.88, CEILING),
        ):
            trim.wall(
                *_sides(x, y, LINING + proud, LINING)[side],
                (z + low, z + high),
                self.trim,
                openings,
                z + DOOR_HEAD,
            )
        sx, sy = _sides(x, y, LINING + 0.04)[side]
        for at in doors:
            frame, clear = around(at, DOOR_WIDTH + 0.36), around(at, DOOR_WIDTH - 0.04)
            spans = (frame, sy) if side[0] == "y" else (sx, frame)
            trim.wall(*spans, (z, z + DOOR_HEAD + 0.18), self.trim, [clear], z + DOOR_HEAD - 0.02)

    def _ceiling(self, name: str, x: Span, y: Span, z: float, skylight: Span, watts: float) -> None:
        across, along = sum(x) / 2, sum(y) / 2
        panes_x, panes_y = around(across, skylight[0]), around(along, skylight[1])
        with model(f"{name} Ceiling") as ceiling:
            ceiling.box(x, y, (z, z + 0.2), self.white)
            ceiling.box(panes_x, panes_y, (z - 0.02, z), self.daylight)
            for bar in range(round(skylight[0]) + 1):
                ceiling.box(around(panes_x[0] + bar, 0.06), panes_y, (z - 0.07, z), self.trim)
            for bar in range(5):
                ceiling.box(
                    panes_x,
                    around(panes_y[0] + bar * skylight[1] / 4, 0.06),
                    (z - 0.075, z),
                    self.trim,
                )
        ceiling_light((across, along, z - 0.1), skylight, watts)


def _sides(x: Span, y: Span, inner: float, outer: float = 0.0) -> dict[str, tuple[Span, Span]]:
    """Strips along a room's four sides, between two distances from its outline. They meet without overlapping."""
    long, short = (x[0] + outer, x[1] - outer), (y[0] + inner, y[1] - inner)
    return {
        "x0": ((x[0] + outer, x[0] + inner), short),
        "x1": ((x[1] - inner, x[1] - outer), short),
        "y0": (long, (y[0] + outer, y[0] + inner)),
        "y1": (long, (y[1] - inner, y[1] - outer)),
    }


def build() -> None:
    museum = Museum()
    museum.hall()
    museum.stairs()
    museum.entrance()
    for name, (z, wing, back) in zip(
        GALLERIES, product((0.0, STOREY), (1, -1), (0, 1)), strict=True
    ):
        museum.gallery(name, z, wing, back)
    camera((7.4, -5.4, 1.6), (1.0, -11.5, 1.6))
