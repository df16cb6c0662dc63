"""Read a catalogue's text of dimensions, such as `Sheet: 11 3/4 x 15 in. (29.8 x 38.1 cm)`."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ....tables.header import unit_named
from ....tables.table import METRES
from .words import SIDE, is_framed, is_unframed, plain, side_named, split_order

LIMIT_CHARACTERS = 2000  # a polyptych with every panel in two units takes half of it
METRIC = ("m", "cm", "mm")
# Two statements of one length agree within a share and a margin: inches are rounded to eighths,
# and centimetres often to whole ones.
AGREEING_SHARE, AGREEING_M = 0.02, 0.006

_NUMBER = (
    r"(?:\d+(?: ?- ?| ))?\d+ ?/ ?\d+(?![.,]\d)|\d+(?:[.,]\d+)? ?- ?\d+(?:[.,]\d+)?"
    r"|(?<![a-wyz\d])(?<!no\. )\d{1,2} \d{3}(?![\d/])|\d+(?:[.,]\d+)*|\.\d+"
)
_END = r"(?:(?![a-z])|(?=x ?\d|[hwd]\b))"
_FEET = rf"(?:'|(?:ft|feet|foot){_END}\.?)"
_INCHES = rf'(?:"|(?:inches|inch|ins|in){_END}\.?)'
_METRIC = rf"(?:(?:centi|milli)?met(?:re|er)s?|[cm]ms{_END}|[cm]m|m{_END})\.?"
_UNIT = f"{_FEET}|{_INCHES}|{_METRIC}"
_LENGTH = rf"(?:{_NUMBER})(?: ?{_FEET}(?:[ -]?(?:{_NUMBER})(?: ?{_INCHES})?)?| ?(?:{_UNIT}))?"
_LENGTH_PARTS = re.compile(rf"({_NUMBER}) ?({_UNIT})?[ -]?({_NUMBER})?")
_IN_UNIT = r"(?: \(?(?:[ei]n )?(?:[cm]m|inches)\)?| \((?:m|in|ft)\))"
_SIDE = re.compile(
    rf"(?:(?:(?<![a-z])|(?<=[\d ]x))(?P<before>{SIDE})\.?{_IN_UNIT}? ?[:=]? ?)?"
    rf"(?P<length>{_LENGTH})"
    rf"(?: ?\((?P<again>{_LENGTH})(?<!\d)\))?"
    rf"(?(before)|(?: ?(?:in )?(?P<after>\((?:{SIDE})\.?\)|(?:{SIDE}){_END}(?![.: =]*\d)))?)"
)
_METRES_AND_CM = re.compile(r"(?<![\d.,])(\d) ?m ?(\d\d)(?![\d.,/]| ?(?:cm|in))")  # as in 1m20
_TIMES = re.compile(r"[ .]*(?:x|by|par|bij)\s*")
# What ends the words after a size, surest first: a separator, a comma or slash outside brackets,
# or brackets that open at once, as in "60 x 80 cm (framed) 50 x 70 cm".
_BREAKS = r"[;\n|]", r",(?![^(]*\))|(?<!w)/", r"^[ .)]*(?:\([^(]*|[a-z ]*)\)"
_LOOSE_UNIT = re.compile(r"(?<![a-z])(?:[cm]m|inches)(?![a-z])|(?<=\()(?:m|in|ft)(?=\.?\))")
_PART = re.compile(
    r"\b(?:left|right|cent(?:er|re|ral)|middle|wings?|links|rechts|mitte\w*|gauche|droite?)\b"
    r"|\b(?:panel|part|sheet) (?:\d|[a-f]\b)|^\W*[a-f][):]"
)
_EACH = re.compile(r"\b(?:each|je|jeweils|chacune?|chaque|elk|ciascuno|cada)\b")
_WHOLE = re.compile(r"\b(?:overall|installed|displayed|total|gesamt\w*|ensemble)\b")
_PACKED = re.compile(r"crate|\b(?:former|storage|packed|rolled|folded|closed|kiste|caisse)\b")
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "zwei": 2, "drei": 3}
_COUNTS |= {"deux": 2, "trois": 3, "dipty": 2, "tripty": 3, "pair": 2}
_COUNT = re.compile(
    rf"\b(\d\d?|{'|'.join(_COUNTS)})[ -]?"
    r"(?:part|pann?e|piece|sheet|canvas|print|photo|work|element|teil|tafel)"
    r"|\b(dipty|tripty|pair)|\b(?:set|series|each) of (\d\d?|two|three|four|five|six)\b"
)


@dataclass(frozen=True)
class Measurement:
    """One size of a work, in metres."""

    width: float
    height: float
    depth: float = 0.0
    label: str = ""  # the words around it, such as "sheet"
    assumed: bool = False  # nothing but custom says that its first number is the height
    doubt: str = ""  # for a warning: what follows the work's title

    @property
    def framed(self) -> bool:
        """Whether it includes the frame."""
        return is_framed(self.label)

    def turned(self) -> "Measurement":
        """With its width and height exchanged."""
        return replace(self, width=self.height, height=self.width)

    def agrees(self, other: "Measurement") -> bool:
        """Whether both are one size, but for rounding."""
        return _agree(self.width, other.width) and _agree(self.height, other.height)


@dataclass
class _Run:
    """Lengths that belong together, as in "60 x 80 cm" or "H. 60; W. 80"."""

    sides: list[re.Match[str]]
    label: str = ""


def read_dimensions(
    text: str, unit: str = "", order: Sequence[str] = (), label: str = ""
) -> list[Measurement]:
    """Every size that a cell states in full.

    The column's `unit`, `order` of sides and `label` hold where the cell gives none.
    """
    if len(text) > LIMIT_CHARACTERS:
        return []
    own_order, text = split_order(_METRES_AND_CM.sub(r"\1.\2 m", plain(text)))
    found: list[Measurement] = []
    apart: dict[str, dict[str, float]] = {"": {}, "framed": {}}  # sides with words between them
    last_metric = None
    for run in _labelled_runs(text):
        loose = _LOOSE_UNIT.search(run.label) or _LOOSE_UNIT.search(text)
        lengths, metric = _lengths(run, unit or (unit_named(loose[0]) if loose else ""))
        names = [_side_of(side) for side in run.sides]
        if names == [""]:
            words = re.findall(r"\w{4,}", run.label)
            names = [next(filter(None, map(side_named, words)), "")]
        size = measured(names, lengths, own_order or order, f"{label} {run.label}".strip())
        if size is None:
            kind = "framed" * is_framed(run.label)
            apart[kind] = dict(zip(names, lengths, strict=True)) | apart[kind]
            last_metric = None
        elif last_metric == (not metric) and (both := _converted(found[-1], size, metric, run)):
            found[-1], last_metric = both, None
        else:
            found.append(size)
            last_metric = metric
    for kind, sides in apart.items():
        sides.pop("", None)
        if size := measured(list(sides), list(sides.values()), (), f"{label} {kind}".strip()):
            found.append(size)
    return found


def read_length(text: str) -> tuple[float, str] | None:
    """The number and any unit of a cell with one length, such as `24 1/2"` or `c. 80 cm`."""
    text = re.sub(r"^(?:ca?|approx|about|~)\.? ?", "", plain(text[:LIMIT_CHARACTERS]))
    side = _SIDE.fullmatch(text)
    return _quantity(side["length"], "") if side else None


def measured(
    names: Sequence[str], lengths: Sequence[float], order: Sequence[str], label: str
) -> Measurement | None:
    """The size that some lengths make, if they do. Those with no name take the sides left over."""
    sides = {name: length for name, length in zip(names, lengths, strict=True) if name}
    assumed = not sides and not order
    taken = {*sides, *(("height", "width") if "diameter" in sides else ())}
    usual = dict.fromkeys((*order, "height", "width", "depth"))
    if "length" in sides:
        taken.add("height" if "width" in sides else "width")
    unnamed = (length for name, length in zip(names, lengths, strict=True) if not name)
    sides |= dict(zip((name for name in usual if name not in taken), unnamed, strict=False))
    if "length" in sides:
        free = next((name for name in ("width", "height") if name not in sides), "depth")
        sides.setdefault(free, sides["length"])
    if "diameter" in sides and "width" not in sides:
        across = sides["diameter"]
        sides = {"width": across, "depth" if "height" in sides else "height": across} | sides
    width, height, depth = (sides.get(name, 0.0) for name in ("width", "height", "depth"))
    if not (0 < width < math.inf and 0 < height < math.inf):
        return None
    depth = depth if math.isfinite(depth) else 0.0
    return Measurement(round(width, 6), round(height, 6), round(depth, 6), label, assumed)


def outer_size(sizes: Sequence[Measurement], text: str = "") -> Measurement:
    """What takes up the wall: the framed size, or else the largest, with any parts side by side.

    `text` may say how many parts there are.
    """
    sizes = [size for size in sizes if not _PACKED.search(size.label)] or sizes
    wholes = [size for size in sizes if not (_EACH.search(size.label) or _PART.search(size.label))]
    if any(_WHOLE.search(size.label) or size.framed for size in wholes):
        sizes = wholes
    sizes = [size for size in sizes if size.framed] or sizes
    largest = max(sizes, key=lambda size: size.width * size.height)
    if largest in wholes:
        return largest
    parts = [size for size in sizes if size not in wholes]
    if any(_PART.search(size.label) for size in parts):
        parts += [size for size in parts if _EACH.search(size.label)]  # a triptych's two wings
    else:
        parts = [largest] * _count(plain(text[:LIMIT_CHARACTERS]))
    doubt = f"hangs as {len(parts)} parts edge to edge" if parts[1:] else "hangs as one part"
    return replace(
        largest,
        width=round(sum(size.width for size in parts), 6),
        height=max(size.height for size in parts),
        assumed=largest.assumed and not parts[1:],
        doubt=f"{doubt}, as only its parts are measured: give an overall size",
    )


def _labelled_runs(text: str) -> list[_Run]:
    """Words between two runs go to the first as far as a separator, and the rest to the second."""
    runs, end = list(_runs(text)), 0
    if not runs:
        return []
    tail, *remarks = re.split(_BREAKS[0], text[runs[-1].sides[-1].end() :])
    # As in "60 x 80 cm framed 50 x 70 cm unframed".
    trailing = runs[0].sides[0].start() == 0 and (is_framed(tail) or is_unframed(tail))
    for number, run in enumerate(runs):
        gap = text[end : run.sides[0].start()]
        cut = next((found.end() for each in _BREAKS if (found := re.search(each, gap))), 0)
        cut = cut or (len(gap.partition("(")[0]) if trailing else 0)
        if number and ":" not in gap[:cut]:
            runs[number - 1].label += f" {gap[:cut]}"
            gap = gap[cut:]
        run.label, end = gap, run.sides[-1].end()
    runs[-1].label += f" {tail}"
    if len(runs) == 1 and "framed" in map(str.strip, remarks):
        runs[0].label += " framed"
    return runs


def _runs(text: str) -> Iterator[_Run]:
    """A lone number with no unit and no side is no run, but a word, as in "3 panels"."""
    runs: list[list[re.Match[str]]] = []
    for side in _SIDE.finditer(text):
        last = runs[-1] if runs else []
        gap, names = (
            text[last[-1].end() if last else 0 : side.start()],
            list(map(_side_of, last[-3:])),
        )
        listed = all(names) and _side_of(side) not in ("", *names) and not re.search(r"\w", gap)
        if last and (listed or _TIMES.fullmatch(gap)):
            last.append(side)
        else:
            runs.append([side])
    return (_Run(run) for run in runs if run[1:] or not re.fullmatch(_NUMBER, run[0][0]))


def _side_of(side: re.Match[str]) -> str:
    return side_named((side["before"] or side["after"] or "").strip("()."))


def _lengths(run: _Run, unit: str) -> tuple[list[float], bool]:
    """Metres, or NaN, and whether they were metric. A unit holds for the bare numbers before it."""
    lengths: list[float] = []
    units = [_quantity(side["length"], "")[1] for side in run.sides]
    unit = next(filter(None, units), "") or unit
    for side, own in zip(run.sides[::-1], units[::-1], strict=True):
        unit = own or unit
        value, used = _quantity(side["length"], unit)
        if side["again"] and used not in METRIC:
            value, used = _quantity(side["again"], unit)
        lengths.insert(0, value * METRES.get(used, math.nan))
    return lengths, unit in METRIC


def _quantity(length: str, unit: str) -> tuple[float, str]:
    """Feet with inches come as inches."""
    parts = _LENGTH_PARTS.match(length)
    assert parts  # `_LENGTH` has matched
    number, typed, inches = parts.groups("")
    typed = typed.rstrip(".")
    unit = (
        {"'": "ft", "ins": "in", "cms": "cm", "mms": "mm"}.get(typed) or unit_named(typed) or unit
    )
    if inches:
        return 12 * _value(number, unit) + _value(inches, "in"), "in"
    return _value(number, unit), unit


def _value(number: str, unit: str) -> float:
    """NaN for a range such as 50-60, and for what is no proper fraction, such as 113/4."""
    if "/" in number:
        *whole, above, below = map(float, re.findall(r"\d+", number))
        return sum(whole) + above / below if above < below <= 64 else math.nan
    # Nobody measures a work to a thousandth of a millimetre, so such a mark parts thousands.
    marks = {"mm": "[ .,]", "cm": "[ ,]"}.get(unit, " ")
    number = re.sub(rf"^([1-9]\d?){marks}(?=\d{{3}}(?!\d))", r"\1", number)
    try:
        return float(number.replace(",", "."))
    except ValueError:
        return math.nan


def _converted(
    first: Measurement, second: Measurement, metric: bool, run: _Run
) -> Measurement | None:
    """The metric one of the two, if the second only repeats the first in other units."""
    kept, other = (second, first) if metric else (first, second)
    if not first.assumed and second.assumed and first.agrees(second.turned()):
        second = second.turned()  # it follows the order of the first, which names its sides
        kept, other = (second, first) if metric else (first, second)
    agree = kept.agrees(other)
    if not agree and not re.match(r"[ .]*\((?![ ]*[a-z])", run.label):
        return None
    return replace(
        kept,
        label=f"{first.label} {run.label}",
        assumed=first.assumed and second.assumed,
        doubt=""
        if agree
        else "has inches and a metric size that disagree, and hangs by the metric",
    )


def _agree(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=AGREEING_SHARE, abs_tol=AGREEING_M)


def _count(text: str) -> int:
    word = "".join(found.groups("")) if (found := _COUNT.search(text)) else "1"
    return _COUNTS.get(word) or max(int(word), 1)
