"""Fixtures for the tests that need Blender."""

import pytest


@pytest.fixture
def scene():
    """An empty scene in an empty file. Preferences, and so enabled add-ons, stay."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene


@pytest.fixture
def command():
    """The words that start the command line in a process of its own."""
    import sys

    import bpy

    if bpy.app.binary_path:
        pytest.skip("inside the Blender program, a child process cannot import bpy")
    return [sys.executable, "-m", "gaze_placement_addon.cli"]


@pytest.fixture
def released(tmp_path):
    """A copy of the project folder that version 1.0 wrote: see released/README.md."""
    import shutil
    from pathlib import Path

    return shutil.copytree(Path(__file__).parent / "released" / "1.0", tmp_path / "project")
