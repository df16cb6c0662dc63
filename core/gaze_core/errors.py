"""The errors that are the user's to fix."""

from collections.abc import Iterable
from difflib import get_close_matches

OUT_OF_MEMORY = "There is not enough memory for this: free some, or use a part of the level."
LONGEST_MESSAGE = 1400  # characters; only one that quotes an endless text comes near it


class BadInput(ValueError):
    """One sentence that gives the cause and the remedy. The command line prints it and exits 2."""

    def __str__(self) -> str:
        """Of an endless message, the start with its cause and the end with its remedy."""
        text, half = (
            super().__str__().encode(errors="backslashreplace").decode(),
            LONGEST_MESSAGE // 2,
        )
        return text if len(text) <= LONGEST_MESSAGE else f"{text[:half]} ... {text[-half:]}"


class WrongVenue(BadInput):
    """The level is not of the venue's kind, so what the venue expects of its size tells nothing."""


def choices(wrong: str, names: Iterable[str]) -> str:
    """The remedy for a name that is not among `names`; empty if there are none."""
    names = list(dict.fromkeys(names))
    if near := get_close_matches(wrong, names, 1):
        return f"write {near[0]!r}"
    return f"choose from {', '.join(map(repr, names[:8]))}" if names else ""
