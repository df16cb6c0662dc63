"""Declare a setting once, for the sidebar, the flags and the TOML brief."""

import math
import re
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from ..errors import BadInput

Unit = Literal["", "m", "s", "min", "m/s", "deg", "share", "file", "folder", "object"]
LONGEST_TEXT = 4096  # characters, as of a path on Linux
MOST_ENTRIES = 10_000  # of a list: a journey between each two of a hundred places
# Blender ends a text at a NUL, and a lone surrogate stands for a byte that is not UTF-8.
NOT_TEXT = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class About:
    """What a user needs to know about one setting.

    `low` and `high` bound every number in its value.
    """

    label: str
    help: str
    unit: Unit = ""
    low: float = -math.inf
    high: float = math.inf
    choices: tuple[str, ...] = ()
    usual: float | None = None  # what an optional number shows when it is first switched on

    @property
    def is_path(self) -> bool:
        """Whether the setting names a file or a folder."""
        return self.unit in ("file", "folder")


def setting(default: Any, label: str, help: str, **about: Any) -> Any:
    """A dataclass field that carries its `About`."""
    return field(default=default, metadata={"about": About(label, help, **about)})


def declared(settings: Any) -> dict[str, About]:
    """The settings of a `Settings` class or instance, by name."""
    return {
        item.name: item.metadata["about"] for item in fields(settings) if "about" in item.metadata
    }


@dataclass(frozen=True)
class Settings:
    """A frozen group of settings that refuses values outside their limits."""

    def __post_init__(self) -> None:
        for name, about in declared(self).items():
            _check(name, getattr(self, name), about)


def _check(name: str, value: Any, about: About) -> None:
    if isinstance(value, tuple):
        if len(value) > MOST_ENTRIES:
            raise BadInput(f"{name} is over the limit of {MOST_ENTRIES:,} entries: give fewer.")
        for item in value:
            _check(name, item, about)
    elif isinstance(value, str) and len(value) > LONGEST_TEXT:
        raise BadInput(f"{name} is over the limit of {LONGEST_TEXT:,} characters: shorten it.")
    elif isinstance(value, str) and not about.is_path and NOT_TEXT.search(value):
        raise BadInput(f"{name} cannot be {value!r}, which is not UTF-8 text: retype or rename it.")
    elif about.choices and value not in about.choices:
        raise BadInput(f"{name} cannot be {value!r}: choose from {', '.join(about.choices)}.")
    elif isinstance(value, float) and not math.isfinite(value):
        raise BadInput(f"{name} cannot be {value}: give an ordinary number.")
    elif isinstance(value, int | float) and not about.low <= value <= about.high:
        limits = f"{about.low:.10g} to {about.high:.10g} {about.unit}".removesuffix("share").strip()
        raise BadInput(f"{name} cannot be {value}: give a value from {limits}.")
