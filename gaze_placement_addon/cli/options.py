"""Flags, derived from the settings' declarations and laid over the brief."""

import argparse
import re
from collections.abc import Callable, Collection
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from gaze_core.brief import brief_toml
from gaze_core.brief.brief import Brief, Group, Size
from gaze_core.brief.overrides import Overrides, is_path, parse_size
from gaze_core.brief.settings import About, declared
from gaze_core.errors import BadInput

from ..scene.files.formats import LEVEL_SUFFIXES

# By heading, each flag and its key in the brief. Whatever is not here is set in a brief alone.
PLACING_FLAGS = {
    "what to hang": {
        "--count": "group.count",
        "--target": "group.target",
        "--goal": "group.goal",
        "--metric": "group.metric",
        "--size": "group.sizes",
        "--format": "group.formats",
        "--prefab": "group.prefab",
        "--prefab-file": "group.prefab_file",
        "--images": "group.images",
        "--each-once": "group.each_once",
        "--works": "group.works",
        "--work-columns": "group.work_columns",
    },
    "where to hang": {
        "--mount": "group.mounts",
        "--sides": "group.sides",
        "--centre-line": "walls.centre_line",
        "--margin": "walls.margin",
        "--min-gap": "rules.min_gap",
        "--rows": "group.rows",
        "--label-room": "group.label_room",
        "--zone": "group.zones",
        "--only-candidates": "walls.only_candidates",
    },
}
_WAY = {"--to": "signs.to", "--from": "signs.origins"}
WAY_FLAGS = {"finding the way": _WAY | {"--direct": "signs.direct"}}
SIGN_FLAGS = {
    "signs": _WAY
    | {
        "--direct --target": "signs.direct",
        "--count": "signs.count",
        "--mount": "signs.mounts",
        "--letter-height": "signs.letter_height",
        "--margin": "walls.margin",
        "--min-gap": "rules.min_gap",
    }
}
COMMON_FLAGS = {
    "level": {
        "--scale": "level.scale",
        "--start": "level.start",
        "--take": "level.take",
        "--leave": "level.leave",
        "--ground": "level.ground",
        "--open-doors": "level.open_doors",
    },
    "visitors": {
        "--venue": "visitors.venue",
        "--view": "visitors.view",
        "--camera": "level.cameras",
        "--model": "visitors.model",
        "--visit-length": "visitors.visit_length",
        "--eye-height": "visitors.eye_height",
        "--direction": "visitors.direction",
        "--speed": "visitors.speed",
        "--attention": "visitors.attention",
        "--seed": "seed",
    },
    "impressions": {
        "--creative": "group.creative",
        "--cool-down": "group.cool_down",
        "--share-of-time": "group.share_of_time",
        "--slot-length": "group.slot_length",
    },
    "recorded tracks": {
        "--tracks": "tracks.file",
        "--axes": "tracks.axes",
        "--length-unit": "tracks.length_unit",
        "--time-unit": "tracks.time_unit",
        "--positions": "tracks.positions",
        "--columns": "tracks.columns",
    },
    "previews": {
        "--previews": "output.previews",
        "--preview-width": "output.width",
        "--preview-height": "output.height",
        "--samples": "output.samples",
    },
}
_DEST = "brief:"


def add_level(parser: argparse.ArgumentParser) -> None:
    """Add the level file as a positional argument."""
    parser.add_argument(
        "level", type=Path, metavar="LEVEL", help=f"a level file: {' '.join(LEVEL_SUFFIXES)}"
    )


def add_out(parser: argparse.ArgumentParser) -> None:
    """Add `--out`, the folder for the results."""
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder for the results"
    )


def add_panels(parser: argparse.ArgumentParser) -> None:
    """Add `--panels`, the objects that hang already."""
    parser.add_argument(
        "--panels",
        metavar="GLOB",
        help="names of the objects to score, such as 'Painting*' (default: those of place)",
    )


def add_brief_flags(
    parser: argparse.ArgumentParser, placing: bool = True, without: Collection[str] = ()
) -> None:
    """Add `--brief`, `--fresh` and the settings' flags; those for hanging only if `placing`."""
    parser.add_argument(
        "--brief", type=Path, metavar="FILE.toml", help="settings in a file; flags override them"
    )
    parser.add_argument("--fresh", action="store_true", help="leave out the level's saved brief")
    add_flags(parser, (PLACING_FLAGS | WAY_FLAGS if placing else {}) | COMMON_FLAGS, without)


def add_revising_flags(parser: argparse.ArgumentParser, one_level: bool = True) -> None:
    """Add `--afresh`, and for `one_level` also `--after`."""
    group = parser.add_argument_group("revising").add_mutually_exclusive_group()
    afresh = "keep no panel of the last run but the pinned; --fresh does this too"
    group.add_argument("--afresh", action="store_true", help=afresh)
    if one_level:
        after = "revise this earlier run: its folder, or its report.json"
        group.add_argument("--after", type=_path, metavar="DIR", help=after)


def add_flags(
    parser: argparse.ArgumentParser,
    headings: dict[str, dict[str, str]],
    without: Collection[str] = (),
) -> None:
    """Add a table of flags. A space parts two names of one flag."""
    for heading, flags in headings.items():
        group = parser.add_argument_group(heading)  # the help leaves out an empty one
        for flag, key in flags.items():
            if flag not in without:
                group.add_argument(
                    *flag.split(), dest=_DEST + key, default=argparse.SUPPRESS, **_described(key)
                )


def overrides_from(args: argparse.Namespace, level: Path | None = None) -> Overrides:
    """The brief's file, with its tables for `level`, and then the flags."""
    flags: dict[str, Any] = {}
    for dest, value in vars(args).items():
        if dest.startswith(_DEST):
            table, _, name = dest.removeprefix(_DEST).rpartition(".")
            (flags.setdefault(table, {}) if table else flags)[name] = value
    in_file = brief_toml.read_overrides(args.brief, level).layers if args.brief else ()
    after = getattr(args, "after", None) or ""
    afresh = getattr(args, "afresh", False) or (args.fresh and not after)
    overrides = Overrides([*in_file, (flags, "")], args.fresh, afresh, after)
    overrides.over(Brief())  # a slip is refused before any level is opened
    return overrides


def number(text: str) -> float:
    """A number with a decimal point or comma."""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text.strip()):
        either = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise argparse.ArgumentTypeError(f"{text!r} could mean two things: write {either}.")
    try:
        return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a number: write one such as 12 or 0.5."
        ) from None


def share(text: str) -> float:
    """A number up to 1, or a percentage."""
    text = text.strip()
    return number(text[:-1]) / 100 if text.endswith("%") else number(text)


def point(text: str) -> tuple[float, ...]:
    """X,Y,Z, also in brackets. Between semicolons or spaces, a comma is a decimal comma."""
    inner = text.strip().strip("()[]").strip()
    parts = re.split(r"\s*;\s*|\s*,\s+|\s+", inner)
    parts = parts if len(parts) == 3 else inner.split(",")
    if len(parts) != 3:
        raise argparse.ArgumentTypeError(f"{text!r} is not a point: give X,Y,Z, such as 1.5,-2,0.")
    return tuple(number(part) for part in parts)


def whole(text: str) -> int:
    """A whole number."""
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a whole number: write one such as 12."
        ) from None


def _path(text: str) -> str:
    return text and str(Path.cwd() / text.replace("\\", "/"))


def _size(text: str) -> Size:
    try:
        return parse_size(text.replace(",", "."))
    except BadInput as error:
        raise argparse.ArgumentTypeError(str(error)) from error


_READERS: dict[Any, tuple[Callable[[str], Any], str]] = {
    int: (whole, "N"),
    float: (number, "X"),
    str: (str, "TEXT"),
    Size: (_size, "WxH"),
    tuple[float, float, float]: (point, "X,Y,Z"),
}
_UNIT_NAMES = {"m": "METRES", "min": "MINUTES"}


def _described(key: str) -> dict[str, Any]:
    """The arguments of `add_argument` for one setting."""
    table, _, name = key.rpartition(".")
    owner = {"": Brief, "group": Group}.get(table) or get_type_hints(Brief)[table]
    kind, about = get_type_hints(owner)[name], declared(owner)[name]
    if isinstance(kind, UnionType):
        kind = next(option for option in get_args(kind) if option is not NoneType)
    if kind is bool:
        return {
            "action": argparse.BooleanOptionalAction,
            "help": _help(about, "on" if getattr(owner, name) else "off"),
        }
    if get_origin(kind) is tuple and Ellipsis in get_args(kind):
        return {
            "action": "append",
            "help": f"{_help(about, None)} (repeatable)",
            **_reader(get_args(kind)[0], about),
        }
    return {"help": _help(about, getattr(owner, name)), **_reader(kind, about)}


def _reader(kind: Any, about: About) -> dict[str, Any]:
    read, shown = (_path, "") if is_path(about) else _READERS[kind]
    if kind is float:
        read, shown = share if about.unit == "share" else read, _UNIT_NAMES.get(about.unit, shown)
    return {
        "type": read,
        "metavar": about.unit.upper() if is_path(about) else "|".join(about.choices) or shown,
    }


def _help(about: About, default: object) -> str:
    text = about.help.replace("%", "%%")
    return text if default in (None, "") else f"{text} (default: {default})"
