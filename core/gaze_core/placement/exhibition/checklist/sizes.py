"""Settle the size that each work hangs at, from all that its row and its picture say."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ....tables.header import unit_named
from ....tables.numbers import NO_VALUE, AmbiguousNumber, parse_quantity
from ....tables.table import METRES, Table
from ...pictures import Picture
from .columns import SizeColumn
from .dimensions import METRIC, Measurement, measured, outer_size, read_dimensions, read_length
from .words import plain

LEAST_SIZE_M, MOST_SIZE_M = 0.02, 200.0  # beyond a miniature, and beyond a panorama
# An object stands if it is as deep as its shorter side, or half as deep and deeper than a frame.
DEEPEST_FRAME_M = 0.15
# Logarithms of width over height: what is not square, and how far a mount changes a shape.
OBLONG, LIKE_SHAPE = 0.05, 0.25

_STANDING = re.compile(r"s[ck]ulpt|scultura|escultura|plastik|installation|furniture|vessel")
_CAST = re.compile(
    r"(?:(?:cast|carved|patinated|painted|white) )*(?:bronze|marble|marmor|marbre)\b"
)
_ON_A_WALL = re.compile(r"relief|wall|wand|mural|plaque|drawing|\b(?:on|auf|sur) (?!.*base)")


@dataclass
class Sizes:
    """Reads a table's sizes row by row, and keeps the rows that the run should speak of."""

    table: Table
    columns: Sequence[SizeColumn]
    used: set[str] = field(default_factory=set)  # the columns that gave something
    noted: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    doubts: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self.columns = sorted(self.columns, key=lambda column: column.unit not in METRIC)
        names = [column.name for column in self.columns]
        described = "title", "unit", "hook drop", "classification", "medium"
        self._cells = {name: self.table.text(name) for name in (*names, *described)}
        numeric = self.table.only([*names, "hook drop", "order"])
        self._marks = {name: numeric.decimal_mark(name) for name in numeric.columns}
        self._texts = [self._in_text(row) for row in range(len(self.table))]
        self._pairs = [self._in_columns(row) for row in range(len(self.table))]
        ways = [self._way_round(row) for row in range(len(self.table))]
        self._exchanged = ways.count("exchanged") > ways.count("same")

    def obstacle(self, row: int) -> str:
        """Why the row's work cannot hang on any wall, or ""."""
        kind, medium = (
            plain(self._cells[name][row][:200]) for name in ("classification", "medium")
        )
        sizes = [*self._texts[row], *self._pairs[row]]
        flat = any(size.framed for size in sizes) or _ON_A_WALL.search(f"{kind} {medium}")
        if not flat and (_STANDING.search(kind) or _CAST.match(medium)):
            column = "classification" if _STANDING.search(kind) else "medium"
            self.used.add(column)
            return f"is listed as {self._cells[column][row][:40]!r}, which hangs on no wall"
        if not sizes:
            return self._lack(row)
        size = outer_size(sizes)
        shorter = min(size.width, size.height)
        depth = max(each.depth for each in (size, *self._pairs[row]))
        if not _is_plausible(size):
            return f"is {size.width:g} x {size.height:g} m: check its size and unit"
        if not flat and depth >= min(shorter, max(shorter / 2, DEEPEST_FRAME_M)):
            return f"is {depth:g} m deep, like a sculpture: leave out its depth if it hangs"
        return ""

    def size(self, row: int, picture: Picture | None) -> Measurement:
        """For a row with no obstacle."""
        texts, pairs, way = self._texts[row], self._pairs[row], self._way_round(row)
        if any(map(_is_plausible, (*texts, *pairs))):
            texts, pairs = ([each for each in own if _is_plausible(each)] for own in (texts, pairs))
        if pairs and not texts and self._exchanged:
            pairs, way = [each.turned() for each in pairs], "exchanged"
        open_question = bool(texts) and way != "same"
        if turned := open_question and _shown_turned(outer_size(texts), texts, picture):
            texts = [each.turned() for each in texts]
            self.noted["turned"].append(row)
        elif way == "exchanged":
            self.noted["exchanged"].append(row)
        if way == "different":
            self.noted["different"].append(row)
        framed = [each for each in pairs if each.framed]
        by_text = way != "different" or not pairs or any(each.framed for each in texts)
        sizes = framed or (texts if texts and by_text else pairs)
        size = outer_size(sizes, " ".join([*self._typed(row), self._cells["title"][row]]))
        if any(each.assumed for each in sizes) and not (turned or way):
            self.noted["height first"].append(row)
        self.noted["framed" if size.framed else "unframed"].append(row)
        if size.doubt:
            self.doubts[size.doubt].append(row)
        elif size.framed and any(_overhangs(each, size) for each in texts or pairs):
            self.doubts["has a frame smaller than itself, and hangs by the frame"].append(row)
        return size

    def length(self, row: int, name: str, header_unit: str, needed: bool = True) -> float:
        """Metres, or NaN, by the unit in the cell, else in the unit column, else in the header.

        A bare number with no unit is refused if it is `needed`.
        """
        cell = self._cells[name][row]
        try:
            value, unit = parse_quantity(cell[:100], self._marks.get(name))
        except AmbiguousNumber as error:
            raise self.table.fault(
                row, f"{self.table.header(name)} '{cell[:40]}' {error}"
            ) from None
        except ValueError:
            value, unit = math.nan, "?"
        if unit and (unit := unit_named(unit)) not in METRES:
            value, unit = read_length(cell) or (math.nan, "")
        if unit or math.isnan(value) or not value:
            return value * METRES.get(unit, 1.0)
        unit = self._unit(row) or header_unit
        if header_unit not in ("", unit) and needed:
            problem = f"the unit is {unit} but the {self.table.header(name)} column says otherwise"
            raise self.table.fault(row, f"{problem}: make them agree")
        if not unit and needed:
            raise self.table.fault(
                row, f"the {name} has no unit: give one in a unit column, or write {name} (cm)"
            )
        return value * METRES.get(header_unit or unit, math.nan)

    def _unit(self, row: int) -> str:
        typed = self._cells["unit"][row]
        unit = "" if typed.lower() in NO_VALUE else unit_named(typed.rstrip("."))
        if unit and unit not in METRES:
            problem = f"{typed[:20]!r} is not a unit: choose from {', '.join(METRES)}"
            raise self.table.fault(row, problem)
        return unit

    def _in_text(self, row: int) -> list[Measurement]:
        """Of columns that measure the same, the first that can be read, and metric ones first."""
        found: dict[str, list[Measurement]] = {}
        for column in self.columns:
            cell = self._cells[column.name][row]
            if column.side or not re.search(r"\d", cell):
                continue
            unit = column.unit or self._unit(row)
            if sizes := read_dimensions(cell, unit, column.order, column.label):
                found.setdefault(column.label, sizes)
                self.used.add(column.name)
        return [size for sizes in found.values() for size in sizes]

    def _in_columns(self, row: int) -> list[Measurement]:
        """The work's own size and the framed one, or else those of its sheet, mount and so on."""
        sides: dict[str, dict[str, float]] = defaultdict(dict)
        for column in sorted(self.columns, key=lambda column: bool(column.label)):
            own = sides[column.label]
            if not column.side or column.side in own:
                continue
            sought = column.label == "framed" or not ("width" in sides[""] or column.label)
            needed = sought and column.side in ("width", "height") and not self._texts[row]
            # The columns of a frame or a depth often leave their unit to those of the work.
            unit = column.unit or ("" if self._unit(row) else self._usual_unit(column))
            if (length := self.length(row, column.name, unit, needed)) > 0:
                own[column.side] = length
                self.used.add(column.name)
        found = [measured(list(own), list(own.values()), (), label) for label, own in sides.items()]
        sizes = [size for size in found if size]
        main = [size for size in sizes if size.label in ("", "framed")]
        return main or sizes

    def _usual_unit(self, column: SizeColumn) -> str:
        units = {each.unit for each in self.columns if each.side and each.unit}
        follows = column.label == "framed" or column.side == "depth"
        return units.pop() if len(units) == 1 and follows else ""

    def _way_round(self, row: int) -> str:
        """How the columns compare with the text: "same", "exchanged", "different" or ""."""
        pairs = [
            (pair, text)
            for pair in self._pairs[row]
            for text in self._texts[row]
            if pair.framed == text.framed
        ]
        # Columns may hold the framed size without saying so.
        every = [(pair, text) for pair in self._pairs[row] for text in self._texts[row]]
        same = any(pair.agrees(text) for pair, text in every)
        exchanged = any(pair.turned().agrees(text) for pair, text in every)
        if same or exchanged:
            return "square" if same and exchanged else "same" if same else "exchanged"
        return "different" if pairs else ""

    def _typed(self, row: int) -> list[str]:
        cells = (self._cells[column.name][row] for column in self.columns)
        return [cell for cell in cells if cell.lower() not in NO_VALUE]

    def _lack(self, row: int) -> str:
        typed = " ".join("; ".join(self._typed(row)).split())
        if not re.search(r"[1-9]", typed):
            return f"has no size{f' ({typed[:40]!r})' * bool(typed)}: give its height and width"
        if any(read_dimensions(cell, "cm") for cell in self._typed(row)):
            return f"has a size with no unit ({typed[:60]!r}): add one to the cell or the header"
        return f"has no height and width that can be read ({typed[:60]!r}): write 60 x 80 cm"


def is_turned(size: Measurement, picture: Picture, within: float = OBLONG) -> bool:
    """Whether one is upright and the other lies on its side, in shapes that are otherwise alike."""
    shape, shown = math.log(size.width / size.height), math.log(picture.aspect)
    oblong = min(abs(shape), abs(shown)) > OBLONG
    return oblong and shape * shown < 0 and abs(shape + shown) < within


def _shown_turned(outer: Measurement, sizes: list[Measurement], picture: Picture | None) -> bool:
    """An upright sheet may bear a wide image, so no size may have the picture's shape already."""
    if not (picture and outer.assumed):
        return False
    upright = picture.aspect < 1
    if any((size.width < size.height) == upright for size in sizes):
        return False
    return any(is_turned(size, picture, LIKE_SHAPE) for size in sizes)


def _is_plausible(size: Measurement) -> bool:
    return all(LEAST_SIZE_M <= side <= MOST_SIZE_M for side in (size.width, size.height))


def _overhangs(size: Measurement, frame: Measurement) -> bool:
    larger = size.width > frame.width or size.height > frame.height
    return larger and not size.framed and not size.agrees(frame) and "crate" not in size.label
