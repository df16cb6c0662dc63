"""How each panel sits on its wall, measured by rays. A report keeps this, so that `check` can tell what changed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mounting:
    backed: float = 1.0  # share of the face with wall just behind it
    clear: float = 1.0  # share of the face with nothing just in front of it
    view_m: float = 0.0  # how far straight ahead nine tenths of the face can be seen from
