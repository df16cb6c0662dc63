"""A level as neutral arrays in Blender's world axes, in metres."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from string import digits
from typing import Any, Literal

import numpy as np

from ..arrays import Bools, Floats, Ints, Point, row_keys
from ..brief.level import is_named
from ..signage import SignLine
from .appearance import BLUR_M, Appearance
from .prefab import Prefab


class Role(StrEnum):
    """What a designer's object means to visitors and to placement."""

    ENTRANCE = "entrance"
    EXIT = "exit"
    STAIRS = "stairs"
    ESCALATOR = "escalator"
    LIFT = "lift"
    PLATFORM = "platform"
    ROUTE = "route"
    CANDIDATE = "candidate"
    KEEP_OUT = "keep_out"
    ZONE = "zone"
    IGNORE = "ignore"
    GLASS = "glass"
    GROUND = "ground"
    VISITOR = "visitor"
    FACE = "face"  # of a prefab
    SIGN = "sign"


@dataclass(frozen=True)
class Place:
    """A place of interest, as its world bounding box. An empty's box is a point."""

    name: str
    role: Role
    low: Point
    high: Point
    # Where it lies askew to the world's axes: its own turn about Z, and its length and width.
    footprint: tuple[float, float, float] | None = None

    @classmethod
    def around(cls, name: str, role: Role, points: Floats) -> "Place":
        """The place that (n, 3) points fill."""
        plan = (points - (points.min(axis=0) + points.max(axis=0)) / 2)[:, :2] @ (1, 1j)
        turns = np.radians(np.arange(0, 90, 0.5))
        own = plan[:: len(plan) // 4096 + 1, None] * np.exp(-1j * turns)
        sides = np.ptp(own.real, axis=0), np.ptp(own.imag, axis=0)
        best = int((sides[0] * sides[1]).round(3).argmin())
        footprint = float(turns[best]), float(sides[0][best]), float(sides[1][best])
        low, high = (tuple(end.tolist()) for end in (points.min(axis=0), points.max(axis=0)))
        return cls(name, role, low, high, footprint if best else None)

    def nearest(self, points: Floats, below: float = 0.0, above: float = 0.0) -> Floats:
        """Its nearest point to each of (n, 3), if it reached so much farther down and up."""
        low, high = np.subtract(self.low, (0, 0, below)), np.add(self.high, (0, 0, above))
        nearest = np.clip(points, low, high)
        if self.footprint:
            middle, (turn, length, width) = (low + high)[:2] @ (0.5, 0.5j), self.footprint
            own = (points[:, :2] @ (1, 1j) - middle) * np.exp(-1j * turn)
            own = own.real.clip(-length / 2, length / 2) + 1j * own.imag.clip(-width / 2, width / 2)
            plan = middle + own * np.exp(1j * turn)
            nearest[:, 0], nearest[:, 1] = plan.real, plan.imag
        return nearest


def whole_name(place: str) -> str:
    """The name of the object that marks a place: that of `Entrance#2` is `Entrance`."""
    return re.sub(r"#\d+$", "", place)


def is_place_named(place: str, pattern: str) -> bool:
    """Whether a pattern names this place, or the object of which it is a part."""
    return any(is_named(name, pattern) for name in (place, whole_name(place)))


@dataclass(frozen=True)
class Light:
    """A lamp of the level, in world metres."""

    position: Point
    watts: float  # for a sun, W/m2, as in Blender
    kind: Literal["point", "spot", "area", "sun"] = "point"
    direction: Point = (0.0, 0.0, -1.0)
    cone_deg: float = 180.0  # a spot's full opening


@dataclass(frozen=True, eq=False)
class Volume:
    """A keep-out or zone box.

    `to_unit` (4, 4) maps world points inside it to the cube from -1 to 1.
    """

    name: str
    role: Role
    to_unit: Floats


@dataclass(frozen=True)
class Rectangle:
    """An upright rectangle, by the middle of its visible face.

    The sign of a designer's normal is not trusted.
    """

    name: str
    center: Point
    normal: Point
    width: float
    height: float


@dataclass(frozen=True)
class HungPanel(Rectangle):
    """A panel that hangs already. It is not among the level's triangles."""

    group: str = ""
    state: Literal["free", "pinned", "forbidden"] = "free"
    title: str = ""
    image: str = ""
    brief_key: str = ""  # of the brief that placed it; empty if a designer hung it
    number: int = 0  # its place in the report of that placement, from 1; 0 if it has none
    section: str = ""
    hook_drop: float | None = None
    group_number: int | None = None  # its group's place in that brief; -1 if the group was removed
    mount: str = ""  # empty if it is not known, as of a designer's own board
    two_sided: bool = False
    prefab: str = ""  # its name; empty for a generated panel
    listed_as: str = ""  # its name in the inventory; `name` is its object's
    lines: tuple[SignLine, ...] = ()  # what it says, if it is a direction sign
    inventory_number: str = ""  # of a listed work, by which it is known
    artist: str = ""
    series: str = ""
    priority: float | None = None  # that its work had when it was hung; None if that is not known
    look: int | None = None  # of its generated picture and frame; if None, that went by `number`


@dataclass(frozen=True, eq=False)
class CameraTrack:
    """An animated camera that stands for a visitor, sampled evenly in time."""

    name: str
    eye: Floats  # (k, 3)
    heading: Floats  # (k, 3) unit vectors
    view_deg: Floats  # (k,) the horizontal field of view
    step_s: float

    @property
    def key(self) -> tuple[float, int]:
        """It changes when the track does."""
        return self.step_s, zlib.crc32(
            np.column_stack([self.eye, self.heading, self.view_deg]).tobytes()
        )


@dataclass(frozen=True, eq=False)
class Level:
    """Everything that renders, as triangles, with the designer's markup beside it."""

    vertices: Floats  # (v, 3)
    triangles: Ints  # (t, 3) into vertices
    part: Ints  # (t,) into part_names: one part for each object or instance
    material: Ints  # (t,) into material_names
    glass: Bools  # (t,)
    part_names: tuple[str, ...]
    material_names: tuple[str, ...]
    lights: tuple[Light, ...] = ()
    places: tuple[Place, ...] = ()
    routes: tuple[Floats, ...] = ()  # polylines, each (k, 3)
    candidates: tuple[Rectangle, ...] = ()
    volumes: tuple[Volume, ...] = ()
    metres_per_unit: float = 1.0
    warnings: tuple[str, ...] = field(default=())
    # (t, 3, 3) corners of the objects that visitors keep to, whether or not they render.
    ground: Floats = field(default_factory=lambda: np.zeros((0, 3, 3)))
    ground_names: tuple[str, ...] = ()
    appearance: Appearance = field(default_factory=Appearance)
    uncut: Ints | None = None  # (t, 3) the triangle that each is a piece of, if any was cut
    cameras: tuple[CameraTrack, ...] = ()
    still_cameras: tuple[Point, ...] = ()  # where the scene's cameras stand
    prefabs: Mapping[str, Prefab] = field(default_factory=dict)  # by the names that groups give
    signs: tuple[HungPanel, ...] = ()  # the level's own direction signs, which also render
    markers: tuple[tuple[str, Point], ...] = ()  # the empties that have no role, by name
    holders: tuple[
        tuple[str, frozenset[str]], ...
    ] = ()  # collections and parents, with their parts

    @classmethod
    def from_triangles(cls, corners: Floats, **markup: Any) -> "Level":
        """A level of one opaque part, from (t, 3, 3) corners."""
        count = len(corners)
        same = np.zeros(count, np.int32)
        vertices, triangles = (
            np.asarray(corners, float).reshape(-1, 3),
            np.arange(3 * count).reshape(-1, 3),
        )
        return cls(vertices, triangles, same, same, same != 0, ("Level",), ("",), **markup)

    @cached_property
    def shape_key(self) -> int:
        """A checksum of the triangles, their names and their colours.

        What depends on them alone is reused while it is unchanged.
        """
        key = zlib.crc32(repr((self.part_names, self.material_names)).encode(), self.appearance.key)
        for array in (self.vertices, self.triangles, self.part, self.material, self.glass):
            key = zlib.crc32(np.ascontiguousarray(array).data, key)
        return key

    @cached_property
    def triangle_keys(self) -> Ints:
        """(t,) a checksum of each triangle's corners, names and colours."""

        def of_names(names: tuple[str, ...]) -> Ints:
            return np.array([zlib.crc32(ascii(name).encode()) for name in names], np.uint64)

        names = of_names(self.part_names)[self.part] << np.uint64(32)
        names |= of_names(self.material_names)[self.material]
        looks = self.appearance.keys(len(self.triangles)) * np.uint64(2) + self.glass
        return row_keys(np.stack([*row_keys(self.vertices)[self.triangles.T], names, looks]).T)

    @cached_property
    def one_sided(self) -> Bools:
        """(t,) whether the material culls its back, so that an engine draws only the front.

        The front is the side that the normal as wound points to, on mirrored instances too.
        """
        return self.appearance.where(lambda paint: paint.one_sided, len(self.triangles))

    def colour_at(self, triangle: Ints, points: Floats, blur: float = BLUR_M) -> Floats:
        """(n, 3) sRGB from 0 to 1: the base colour at (n, 3) world points on these triangles.

        A texture gives its mean over about `blur` metres, within the triangle's share of it.
        """
        return self._look(self.appearance, triangle, points, blur)

    def alpha_at(self, triangle: Ints, points: Floats, blur: float = BLUR_M) -> Floats:
        """(n,) how opaque the surface is there, from 0 to 1."""
        return self._look(self.appearance, triangle, points, blur, alpha=True)[:, 0]

    def glow_at(self, triangle: Ints, points: Floats) -> Floats:
        """(n,) the brightest sRGB channel of the light that the surface gives off there."""
        glow, lit = np.zeros(len(triangle)), self.glows[triangle]
        light = self._look(self.appearance.glow, triangle[lit], points[lit], blur=0)
        glow[lit] = light.max(axis=1)
        return glow

    @cached_property
    def glows(self) -> Bools:
        """(t,) whether the material gives off any light."""
        return self.appearance.where(lambda paint: paint.glow is not None, len(self.triangles))

    def _look(
        self,
        appearance: Appearance,
        triangle: Ints,
        points: Floats,
        blur: float,
        alpha: bool = False,
    ) -> Floats:
        met, on = np.unique(triangle, return_inverse=True)
        painted = self.triangles if self.uncut is None else self.uncut
        return appearance.at(met, self.vertices[painted[met]], on, points, blur, alpha)

    def named(self, words: str) -> Bools:
        """(t,) whether the regex `words` matches a word in a part's or material's name.

        Names that also say wall or floor do not count: "Wall_Door_2m" is a wall with a doorway.
        """
        word = re.compile(rf"(?<![a-z])({words})s?(?![a-z])")
        wordings, of_part, of_material = self._wordings
        matches = np.array(
            [bool(word.search(each)) and not re.search("wall|floor", each) for each in wordings],
            bool,
        )
        return matches[of_part][self.part] | matches[of_material][self.material]

    @cached_property
    def _wordings(self) -> tuple[list[str], Ints, Ints]:
        """The distinct names in lower-case words, and which each part and each material has.

        Copies, which differ only in a closing number, share one.
        """
        stems: dict[str, int] = {}
        of_part, of_material = (
            np.array([stems.setdefault(name.rstrip(digits), len(stems)) for name in names], np.intp)
            for names in (self.part_names, self.material_names)
        )
        return (
            [re.sub(r"(?<=[a-z])(?=[A-Z])", " ", stem).lower() for stem in stems],
            of_part,
            of_material,
        )
