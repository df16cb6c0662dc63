"""A short text that changes when any of some values does."""

import zlib
from collections.abc import Iterable


def checksum(items: Iterable[object]) -> str:
    """Eight hex digits from the items' `repr`, in order."""
    total = 0
    for item in items:
        total = zlib.crc32(repr(item).encode(), total)
    return f"{total:08x}"
