"""One work of an exhibition."""

from dataclasses import dataclass

from ...brief.brief import Size


@dataclass(frozen=True)
class Artwork:
    """What a list or a picture says about a work. Lengths are in metres."""

    title: str
    size: Size
    image: str = ""
    priority: float = 0.0  # 1 for the first rank, less for later ones, 0 for none
    section: str = ""
    order: float | None = None
    hook_drop: float | None = None
    inventory_number: str = ""
    artist: str = ""
    series: str = ""  # works of one pair or series hang side by side
