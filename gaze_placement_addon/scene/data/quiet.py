"""Keep the Python side of Blender's operators off the terminal."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout


@contextmanager
def quietly() -> Iterator[None]:
    """Operators print their reports, and importers narrate."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield
