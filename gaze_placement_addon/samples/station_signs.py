"""The station's signs and machines: the exit sign that a visitor looks for, and what competes with it."""

import math

from . import finishes
from .kit import Model, Point, around, model


class Signs:
    def __init__(self) -> None:
        self.ink = finishes.glow("Lettering", (1.0, 1.0, 1.0), 1.0)
        self.amber = finishes.glow("Amber", (1.0, 0.45, 0.02), 1.5)
        self.green = finishes.glow("Green Light", (0.0, 0.42, 0.1), 0.8)
        self.blue = finishes.glow("Blue Light", (0.02, 0.12, 0.5), 0.6)
        self.black = finishes.paint("Casing", (0.015, 0.016, 0.02), roughness=0.4)
        self.red = finishes.paint("Red Enamel", (0.55, 0.03, 0.025), roughness=0.3)

    def station_names(self, turn: float, wall: float, height: float) -> None:
        with model("Sign Station Name", turn) as sign:
            for x in (-22, -7, 7, 22):
                sign.text("HARBOUR STREET", (x, wall - 0.01, height), 0, 0.5, self.ink)

    def way_out(self, turn: float, at: Point, name: str) -> None:
        """Its name must not start with "Exit", which would make it a place that visitors walk to."""
        x, y, z = at
        with model(name, turn) as sign:
            sign.box(around(x, 1.3), around(y, 0.12), around(z, 0.46), self.green)
            sign.text("EXIT", (x, y - 0.07, z), 0, 0.42, self.ink)
            self._rods(sign, [(x - 0.5, y), (x + 0.5, y)], (z + 0.23, z + 0.95))

    def departures(self, turn: float, hung_from: Point, words: str) -> None:
        with model("Sign Departures", turn) as sign:
            self._hanging(sign, hung_from, 1.2, words, (self.black, self.amber))

    def way_down(self, turn: float, hung_from: Point, words: str) -> None:
        x, y, z = hung_from
        for end in (-x, x):
            with model("Sign Trains", turn) as sign:
                self._hanging(sign, (end, y, z), 0.95, words, (self.blue, self.ink))

    def ticket_machines(self, turn: float, wall: float, floor: float) -> None:
        for x in (3.4, 4.4):
            with model("Ticket Machine", turn) as machine:
                machine.box(around(x, 0.85), (wall - 0.5, wall), (floor, floor + 1.85), self.red)
                machine.box(
                    around(x, 0.6), around(wall - 0.5, 0.03), (floor + 1.05, floor + 1.5), self.blue
                )
                machine.box(
                    around(x, 0.4),
                    around(wall - 0.5, 0.08),
                    (floor + 0.7, floor + 0.85),
                    self.black,
                )
                machine.text("Tickets", (x, wall - 0.51, floor + 1.68), 0, 0.19, self.ink)

    def clock(self, on_wall: Point) -> None:
        x, y, z = on_wall
        with model("Clock") as clock:
            for radius, depth, material in ((0.36, 0.06, self.black), (0.32, 0.07, self.ink)):
                turns = (math.tau * step / 32 for step in range(32))
                outline = [
                    (x + radius * math.cos(turn), z + radius * math.sin(turn)) for turn in turns
                ]
                clock.prism(outline, (y - depth, y), material)
            clock.box(around(x, 0.025), (y - 0.08, y), (z - 0.03, z + 0.28), self.black)
            clock.box((x - 0.03, x + 0.19), (y - 0.085, y), around(z, 0.035), self.black)

    def _hanging(
        self, sign: Model, hung_from: Point, drop: float, words: str, materials: tuple
    ) -> None:
        """A board that is read from along the X axis."""
        x, y, top = hung_from
        z = top - drop
        sign.box(around(x, 0.12), around(y, 2.6), around(z, 0.44), materials[0])
        for facing in (-1, 1):
            sign.text(words, (x + facing * 0.07, y, z), facing * 90, 0.28, materials[1])
        self._rods(sign, [(x, y - 1), (x, y + 1)], (z + 0.22, top))

    def _rods(self, sign: Model, places: list[tuple[float, float]], z: tuple[float, float]) -> None:
        for x, y in places:
            sign.box(around(x, 0.03), around(y, 0.03), z, self.black)
