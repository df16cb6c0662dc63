"""Lay plain values, from a TOML file or from flags, over a brief."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from ..errors import BadInput
from .brief import Brief, Group, Size
from .settings import About, Settings, declared

Some = TypeVar("Some", bound=Settings)

_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}
_kinds_of: Any = cache(get_type_hints)


@dataclass(frozen=True)
class Overrides:
    """What a run asks for beyond the brief that its level holds, in values that JSON carries."""

    layers: Sequence[tuple[Mapping[str, Any], str]] = ()  # a table, and where its paths start
    fresh: bool = False  # leave the level's brief out
    afresh: bool = False  # keep no panel of the last run but the pinned
    after: str = ""  # the folder or report of the run to revise, if not the last

    def over(self, brief: Brief) -> Brief:
        """`brief` with each layer in turn."""
        for table, folder in self.layers:
            brief = overlay(brief, table, Path(folder))
        return brief


def overlay(brief: Brief, overrides: Mapping[str, Any], folder: Path | None = None) -> Brief:
    """`brief` with nested `overrides`, shaped like its TOML. Relative paths start from `folder`.

    Tables merge and lists replace. `{"group": {...}}` changes every group, `{"groups": {NAME:
    {...}}}` one of them.
    """
    rest = dict(overrides)
    every = rest.pop("group") if isinstance(rest.get("group"), Mapping) else {}
    named = rest.pop("groups") if isinstance(rest.get("groups"), Mapping) else {}
    brief = _merged(brief, rest, folder, "")
    for name in named:
        if name not in (names := [group.name for group in brief.groups]):
            raise BadInput(
                f"there is no group {name!r} to change: "
                f"start each new one with [[groups]]{_or_nearest(name, names)}."
            )
    groups = (
        _changed(_changed(group, every, folder), named.get(group.name, {}), folder)
        for group in brief.groups
    )
    return replace(brief, groups=tuple(groups))


def parse_size(text: str) -> Size:
    """Width and height in metres, from text such as "0.8x0.6"."""
    number = r"\s*+(\d++\.?\d*+|\.\d++)\s*+m?\s*+"
    if not (match := re.fullmatch(rf"{number}[x\u00d7*]{number}", text.lower())):
        raise BadInput(f"{text!r} is not a size: give width x height in metres, such as 0.8x0.6.")
    return float(match[1]), float(match[2])


def is_path(about: About | None) -> bool:
    """Whether the setting names a file or a folder."""
    return about is not None and about.is_path


def _changed(group: Group, overrides: Any, folder: Path | None) -> Group:
    if overrides == {}:
        return group
    changed = _merged(group, overrides, folder, "groups")
    new_target = "target" in overrides and "goal" not in overrides and group.goal == "most"
    return replace(changed, goal="auto") if new_target else changed


def _merged(settings: Some, overrides: Any, folder: Path | None, where: str) -> Some:
    if not isinstance(overrides, Mapping):
        raise BadInput(
            f"{where} cannot be {overrides!r:.40}: "
            "it is a table, with one key = value on each line."
        )
    kinds, about = _kinds_of(type(settings)), declared(settings)
    changes = {}
    for key, value in overrides.items():
        name = f"{where}.{key}".lstrip(".")
        if key not in kinds:
            raise BadInput(f"unknown key {name!r}: {_suggestion(key, where, kinds)}.")
        if isinstance(current := getattr(settings, key), Settings):
            changes[key] = _merged(current, value, folder, name)
        else:
            changes[key] = _converted(value, kinds[key], about[key], folder, name)
    return replace(settings, **changes)


def _converted(value: Any, kind: Any, about: About, folder: Path | None, name: str) -> Any:
    if isinstance(kind, UnionType):
        if value is None or value == "auto":
            return None
        kind = next(option for option in get_args(kind) if option is not NoneType)
    if get_origin(kind) is tuple:
        items = _items(value, kind, name)
        return tuple(_converted(item, get_args(kind)[0], about, folder, name) for item in items)
    if issubclass(kind, Settings):
        return value if isinstance(value, kind) else _merged(kind(), value, folder, name)
    if kind is str and isinstance(value, str | Path):
        return _text(str(value), about, folder)
    return _scalar(value, kind, name)


def _items(value: Any, kind: Any, name: str) -> Iterable[Any]:
    listed = isinstance(value, list | tuple)
    if Ellipsis in get_args(kind):
        of_tuples = get_origin(get_args(kind)[0]) is tuple  # sizes or points
        only_one = of_tuples and listed and value and isinstance(value[0], int | float)
        return value if listed and not only_one else [value]
    if kind == Size and isinstance(value, str):
        return parse_size(value)
    if not listed or len(value) != len(get_args(kind)):
        raise BadInput(
            f"{name} cannot be {value!r:.40}: "
            f"give {len(get_args(kind))} numbers in square brackets."
        )
    return value


def _text(text: str, about: About, folder: Path | None) -> str:
    if is_path(about) and re.search(r"[\0-\x1f]", text):
        raise BadInput(
            f"the path {text!r} holds a control character, as \\n or \\t gives: write paths with /."
        )
    if is_path(about) and text and folder:
        return str(folder / text.replace("\\", "/"))
    return next(
        (choice for choice in about.choices if choice.lower() == text.strip().lower()), text
    )


def _scalar(value: Any, kind: type, name: str) -> Any:
    import msgspec  # not before a brief is read, so that Blender starts without it

    try:  # 3.0 counts as a whole number, but "3" is no number and 1 is not true
        return msgspec.convert(value, kind, strict=kind is bool or isinstance(value, str))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadInput(f"{name} cannot be {value!r:.40}: give {_EXPECTED[kind]}.") from error


def _suggestion(key: str, where: str, siblings: Iterable[str]) -> str:
    """The right spelling, or the right table for a key that stands in the wrong one."""
    homes = {name: table for table, name in reversed(all_keys(Brief)) if table != where} | {
        "version": ""
    }
    spelt = re.sub(r"[\s-]+", "_", key.strip().lower())
    pool = [*siblings, *homes]
    near = get_close_matches(spelt, pool, 1) or [name for name in pool if spelt in name.split("_")]
    if not near:
        return f"choose from {', '.join(siblings)}"
    if near[0] in siblings:
        return f"write {near[0]!r}"
    table = homes[near[0]]
    return (
        f"write {near[0]!r} {f'in the table {table}' if table else 'at the top, above every table'}"
    )


def all_keys(kind: type, where: str = "") -> list[tuple[str, str]]:
    """Each key with the dotted name of its table."""
    keys = []
    for name, hint in get_type_hints(kind).items():
        keys.append((where, name))
        inner = get_args(hint)[0] if get_origin(hint) is tuple else hint
        if get_origin(inner) is None and issubclass(inner, Settings):
            keys += all_keys(inner, f"{where}.{name}".lstrip("."))
    return keys


def _or_nearest(name: str, names: list[str]) -> str:
    return "".join(f", or write {near!r}" for near in get_close_matches(name, names, 1))
