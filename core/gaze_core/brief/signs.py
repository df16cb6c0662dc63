"""Where first-time visitors are to find their way to, and the signs that may help them."""

from dataclasses import dataclass

from .settings import Settings, setting

SIGN_MOUNTS = ("wall", "standing", "hanging")
MOST_SIGNS, MOST_DESTINATIONS = 500, 24


@dataclass(frozen=True)
class SignSettings(Settings):
    """The brief's table `[signs]`."""

    to: tuple[str, ...] = setting(
        (), "To", "Names of the places or objects that visitors must find; * matches anything"
    )
    origins: tuple[str, ...] = setting(
        (),
        "From",
        "Names of the places or objects where they start; by default the entrances and platforms",
    )
    direct: float = setting(
        0.9,
        "Arrive Directly",
        "The share who should reach each destination without a wrong turn",
        unit="share",
        low=0.05,
        high=0.99,
    )
    count: int | None = setting(
        None,
        "Most Signs",
        "Place no more than this many; by default the fewest that meet the share",
        low=1,
        high=MOST_SIGNS,
    )
    mounts: tuple[str, ...] = setting(
        (), "Mounts", "What may hold the signs; by default any of these", choices=SIGN_MOUNTS
    )
    letter_height: float | None = setting(
        None,
        "Letter Height",
        "Of the capitals; by default as large as the distance needs",
        unit="m",
        low=0.02,
        high=1.0,
        usual=0.12,
    )
