"""Fixtures for both test suites."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of outside levels and recordings, which are not part of the project."""
    folder = Path(os.environ.get("GAZE_SHARED", Path(__file__).parent.parent / "shared"))
    if not (folder / "levels").is_dir():
        pytest.skip("needs the outside levels and recordings: set GAZE_SHARED to their folder")
    return folder
