"""A brief as a TOML file. Its keys are the names of the settings, so nothing here lists them."""

import hashlib
import os
import tomllib
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..errors import BadInput
from ..files import read_text
from .brief import Brief, Output
from .level import is_named
from .overrides import Overrides, is_path, overlay
from .settings import Settings, declared
from .signs import SignSettings

__all__ = ["changes", "dumps", "load", "overlay", "read_overrides"]

VERSION = 1
LIMIT_MB = 1


def load(path: Path | str, level: Path | None = None) -> Brief:
    """Read a brief. What it leaves out has its default."""
    return read_overrides(path, level).over(Brief())


def read_overrides(path: Path | str, level: Path | None = None) -> Overrides:
    """A brief's own keys, then those of each `[levels."PATTERN"]` that `level` matches."""
    path = Path(path)
    text, folder = read_text(path, LIMIT_MB), path.absolute().parent
    try:
        table, levels = _checked(text, folder)
        names = _names_of(level) if level else set()
        fitting = (pattern for pattern in levels if any(is_named(name, pattern) for name in names))
        tables = [table, *(levels[pattern] for pattern in fitting)]
        overrides = Overrides([(deepcopy(each), str(folder)) for each in tables])
        overrides.over(Brief())
    except BadInput as error:
        raise BadInput(f"{path.name}: {error}") from error
    return overrides


def dumps(brief: Brief, folder: Path | None = None) -> str:
    """The settings that differ from their defaults, with paths relative to any `folder`."""
    import tomli_w

    def relative(path: str) -> str:
        with suppress(ValueError):  # on another drive, it stays absolute
            return Path(os.path.relpath(path, folder)).as_posix() if folder else path
        return path

    return tomli_w.dumps({"version": VERSION, **changes(brief, relative)})


def fingerprint(brief: Brief, *more: object) -> str:
    """The same for briefs that ask for the same hang, wherever their project lies."""
    hung = replace(brief, output=Output(), signs=SignSettings())
    asked = changes(hung, lambda path: Path(path).name), more
    return hashlib.sha256(repr(asked).encode(errors="replace")).hexdigest()[:16]


@lru_cache(maxsize=1)  # a batch reads its brief for each level
def _checked(text: str, folder: Path) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """A brief's own table, and those of its levels. A slip shows at once, also in one unused."""
    table = _parse(text)
    levels = table.pop("levels", {})
    if not isinstance(levels, dict) or not all(isinstance(each, dict) for each in levels.values()):
        raise BadInput(
            'levels holds one table for each level: write [levels."NAME"] above its settings.'
        )
    brief = overlay(Brief(), table, folder)
    for own in levels.values():
        overlay(brief, own, folder)
    return table, levels


def _parse(text: str) -> dict[str, Any]:
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        remedy = (
            "write paths with /"
            if "\\" in text
            else 'retype that line with plain spaces, "straight quotes" and 1.5 for 1,5'
        )
        raise BadInput(f"this is not valid TOML ({error}): {remedy}.") from error
    version = table.pop("version", VERSION)
    if type(version) is not int or version < 1:
        raise BadInput(f"version cannot be {version!r}: write version = {VERSION}.")
    if version > VERSION:
        raise BadInput(
            f"this brief has version {version}, newer than {VERSION}: update Gaze Placement."
        )
    return table


def _names_of(level: Path) -> set[str]:
    folders = "", f"{level.parent.name}/"
    return {folder + name for folder in folders for name in (level.stem, level.name)}


def changes(settings: Settings, written: Callable[[str], str] = str) -> dict[str, Any]:
    """What differs from the defaults, as tables that `overlay` takes. Paths are as `written`."""
    defaults, about = type(settings)(), declared(settings)
    values = {item.name: getattr(settings, item.name) for item in fields(settings)}
    return {
        name: _plain(value, written, is_path(about.get(name)))
        for name, value in values.items()
        if value != getattr(defaults, name)
    }


def _plain(value: Any, written: Callable[[str], str], path: bool) -> Any:
    if isinstance(value, Settings):
        return changes(value, written)
    if isinstance(value, tuple):
        return [_plain(item, written, path) for item in value]
    if path and value:
        return written(value)
    return "auto" if value is None else value
