"""A subway station: two side platforms along X, and a concourse that bridges them.

The north half is modelled; the south half is the same, turned by 180 degrees.
"""

from . import finishes
from .fittings import balustrade, bench, flight_sides, ribbon, steps
from .kit import around, camera, ceiling_light, model, put
from .station_signs import Signs

END, EDGE, WALL = 26.0, 3.4, 11.5  # the platform's end, in X; its edge and its back wall, in Y
TRACK_BED, CONCOURSE, SOFFIT, ROOF = -1.1, 4.9, 4.4, 8.6
BRIDGE, FOOT = 11.0, 19.5  # where flights arrive, and where they start
FLIGHT_Y = (5.8, 8.4)
PASSAGE, PASSAGE_END, PASSAGE_TOP = (-2.5, 2.5), 21.0, CONCOURSE + 3.2
LENGTH, WIDTH = (-END, END), (0.0, WALL)
WHITE_LIGHT = (0.96, 0.98, 1.0)


class Station:
    def __init__(self) -> None:
        white, green = (
            ((0.8, 0.8, 0.76), (0.73, 0.74, 0.7)),
            ((0.015, 0.2, 0.19), (0.01, 0.13, 0.14)),
        )
        self.tiles = finishes.tiles("Wall Tiles", white, (0.4, 0.2), 0.2, upright=True)
        self.band = finishes.tiles("Green Wall Tiles", green, (0.4, 0.2), 0.15, upright=True)
        self.paving = finishes.tiles(
            "Paving", ((0.4, 0.39, 0.37), (0.32, 0.31, 0.3)), (0.9, 0.9), 0.28, stagger=0
        )
        self.concrete = finishes.paint("Concrete", (0.62, 0.62, 0.6))
        self.dark = finishes.paint("Ballast", (0.035, 0.033, 0.03), roughness=0.9)
        self.yellow = finishes.paint("Safety Yellow", (0.85, 0.58, 0.03))
        self.steel = finishes.paint("Steel", (0.6, 0.62, 0.64), roughness=0.3, metallic=0.9)
        self.rubber = finishes.paint("Rubber", (0.02, 0.02, 0.02), roughness=0.4)
        self.timber = finishes.paint("Timber", (0.42, 0.2, 0.07), roughness=0.45)
        self.lamp = finishes.glow("Lamp", WHITE_LIGHT, 2.5)
        self.glass = finishes.glass()

    def shell(self, side: str, turn: float) -> None:
        with model(f"Platform {side}", turn) as platform:
            platform.box(LENGTH, (EDGE + 0.6, WALL), (-0.25, 0), self.paving)
            platform.box(LENGTH, (EDGE + 0.2, EDGE + 0.6), (-0.25, 0), self.yellow)
            platform.box(LENGTH, (EDGE, EDGE + 0.2), (-0.25, 0), self.concrete)
        with model(f"Concourse Floor {side}", turn) as floor:
            floor.box((-BRIDGE, BRIDGE), WIDTH, (SOFFIT, CONCOURSE - 0.05), self.concrete)
            floor.box((-BRIDGE, BRIDGE), WIDTH, (CONCOURSE - 0.05, CONCOURSE), self.paving)
            floor.box(PASSAGE, (WALL, PASSAGE_END), (CONCOURSE - 0.3, CONCOURSE), self.paving)
        bands = [
            (TRACK_BED, 0.2),
            (0.2, 3.0),
            (3.0, 3.8),
            (3.8, CONCOURSE),
            (CONCOURSE, 7.8),
            (7.8, ROOF),
        ]
        materials = (self.band, self.tiles, self.band, self.tiles, self.tiles, self.band)
        with model(f"Walls {side}", turn) as walls:
            for z, material in zip(bands, materials, strict=True):
                walls.wall(
                    LENGTH,
                    (WALL, WALL + 0.3),
                    z,
                    material,
                    [PASSAGE] * (z[0] >= CONCOURSE),
                    PASSAGE_TOP,
                )
                for end in (-1, 1):
                    walls.box(
                        (end * END, end * (END + 0.3)), (EDGE * (z[1] < 4), WALL), z, material
                    )
        with model(f"Roof {side}", turn) as roof:
            roof.box(LENGTH, WIDTH, (ROOF, ROOF + 0.3), self.concrete)
            for rib in range(-24, 25, 2):
                roof.box(around(rib, 0.16), WIDTH, (ROOF - 0.3, ROOF), self.timber)

    def track(self, side: str, turn: float) -> None:
        tunnel = (-END - 8, END + 8)
        with model(f"Track {side}", turn) as track:
            track.box(tunnel, (0, EDGE + 0.3), (TRACK_BED - 0.2, TRACK_BED), self.dark)
            track.box(LENGTH, (EDGE + 0.3, EDGE + 0.4), (TRACK_BED, -0.25), self.dark)
            for sleeper in range(-40, 41):
                track.box(
                    around(sleeper * 0.8, 0.24),
                    around(1.8, 2.3),
                    (TRACK_BED, TRACK_BED + 0.05),
                    self.paving,
                )
            for rail in around(1.8, 1.435):
                track.box(
                    tunnel, around(rail, 0.07), (TRACK_BED + 0.05, TRACK_BED + 0.2), self.steel
                )
        with model(f"Tunnel {side}", turn) as bore:
            for end in (-1, 1):
                span = (end * (END + 0.3), end * tunnel[1])
                bore.box(span, (EDGE, EDGE + 0.3), (TRACK_BED, 4.1), self.dark)
                bore.box(span, (0, EDGE), (3.8, 4.1), self.dark)
                bore.box(around(span[1], 0.2), (0, EDGE), (TRACK_BED, 3.8), self.dark)

    def ways_up(self, side: str, turn: float) -> None:
        with model(f"Stairs {side}", turn) as flight:
            foot, head = (-FOOT, 0.0), (-BRIDGE, CONCOURSE)
            steps(flight, foot, head, FLIGHT_Y, self.concrete, self.paving)
            flight_sides(flight, foot, head, FLIGHT_Y, self.concrete, self.glass, self.steel)
        middle = sum(FLIGHT_Y) / 2
        with model(f"Escalator {side}", turn) as flight:
            foot, head = (FOOT, 0.0), (BRIDGE, CONCOURSE)
            ribbon(flight, foot, head, FLIGHT_Y, (-0.7, -0.2), self.steel)
            for lane in ((FLIGHT_Y[0], middle - 0.07), (middle + 0.07, FLIGHT_Y[1])):
                steps(flight, foot, head, lane, self.rubber, self.steel)
                flight_sides(flight, foot, head, lane, self.steel, self.glass, self.rubber)
        with model(f"Balustrade {side}", turn) as rails:
            for x in around(0, 2 * BRIDGE - 0.1):
                for y in ((0, FLIGHT_Y[0]), (FLIGHT_Y[1], WALL)):
                    balustrade(rails, x, y, CONCOURSE, self.glass, self.steel)

    def lift(self, side: str, turn: float) -> None:
        x, y, top = (4.6, 6.6), (6.1, 8.1), CONCOURSE + 2.8
        with model(f"Elevator {side}", turn) as shaft:
            for corner_x in x:
                for corner_y in y:
                    shaft.box(around(corner_x, 0.14), around(corner_y, 0.14), (0, top), self.steel)
            for z in (2.3, CONCOURSE + 2.3, top):
                shaft.box(
                    around(sum(x) / 2, 2.18), around(sum(y) / 2, 2.18), (z, z + 0.16), self.steel
                )
            for pane in ((x, around(y[0], 0.02)), (x, around(y[1], 0.02)), (around(x[1], 0.02), y)):
                shaft.box(*pane, (0, top), self.glass)

    def passage(self, side: str, turn: float) -> None:
        y, z = (WALL + 0.3, PASSAGE_END), (CONCOURSE, PASSAGE_TOP)
        with model(f"Passage Walls {side}", turn) as walls:
            for edge in PASSAGE:
                walls.box((edge, edge * 1.1), y, z, self.tiles)
            walls.box(PASSAGE, y, (PASSAGE_TOP, PASSAGE_TOP + 0.2), self.concrete)
        with model(f"Street Doors {side}", turn) as doors:
            doors.box(PASSAGE, around(PASSAGE_END - 0.05, 0.02), z, self.glass)
            doors.box(PASSAGE, around(PASSAGE_END + 0.05, 0.02), z, self.lamp)
            for post in range(5):
                doors.box(
                    around(PASSAGE[0] + post * 1.25, 0.1),
                    around(PASSAGE_END - 0.05, 0.1),
                    z,
                    self.steel,
                )
        with model(f"Ticket Gates {side}", turn, bevel=0.04) as gates:
            for x in (-2.35, -0.8, 0.8, 2.35):
                gates.box(
                    around(x, 0.24),
                    around(WALL + 0.9, 1.2),
                    (CONCOURSE, CONCOURSE + 1.0),
                    self.steel,
                )
        put(f"Exit {side}", at=(0, (PASSAGE_END - 0.8) * (-1 if turn else 1), CONCOURSE))

    def furniture(self, side: str, turn: float) -> None:
        for x in (-9.0, 0.0, 9.0):
            with model("Column", turn) as column:
                column.lathe((x, 5.2, 0), [(0.3, 0), (0.3, SOFFIT)], self.band)
        for x in (-4.5, 23.0, -23.0):
            with model("Bench", turn, bevel=0.02) as seat:
                bench(seat, x, 7.1, 0, self.timber, self.steel)

    def lights(self, side: str, turn: float) -> None:
        strips: list[tuple[float, ...]] = [
            (0, 9.4, SOFFIT, 20, 260),
            (0, 4.2, SOFFIT, 20, 180),
            (0, 16.2, PASSAGE_TOP, 4, 130),
        ]
        strips += [(x, 7.5, ROOF - 0.32, 13, 620) for x in (-18.5, 18.5)] + [
            (0, 6.5, ROOF - 0.32, 20, 460)
        ]
        with model(f"Lamps {side}", turn) as lamps:
            for x, y, z, length, watts in strips:
                lamps.box(around(x, length), around(y, 0.22), (z - 0.05, z), self.lamp)
                ceiling_light((x, -y if turn else y, z - 0.07), (length, 0.3), watts, WHITE_LIGHT)


def build() -> None:
    station, signs = Station(), Signs()
    parts = (
        station.shell,
        station.track,
        station.ways_up,
        station.lift,
        station.passage,
        station.furniture,
    )
    for side, turn in (("North", 0.0), ("South", 180.0)):
        for part in (*parts, station.lights):
            part(side, turn)
        signs.station_names(turn, WALL, height=3.4)
        signs.departures(turn, (0.0, 7.1, SOFFIT), f"{side}bound   2 min")
        signs.way_down(turn, (BRIDGE - 1, sum(FLIGHT_Y) / 2, ROOF), f"{side}bound")
        signs.ticket_machines(turn, WALL, CONCOURSE)
        signs.way_out(
            turn,
            (0.0, WALL - 0.25, CONCOURSE + 2.75),
            "Sign Exit" if side == "North" else "Sign Way Out",
        )
    signs.clock((-3.9, WALL, CONCOURSE + 2.5))
    camera((-5.5, 1.0, CONCOURSE + 1.6), (1.5, WALL, CONCOURSE + 1.7))
