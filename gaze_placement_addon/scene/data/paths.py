"""Paths as Blender stores them, where // stands for the folder of the .blend."""

import os
from pathlib import Path

import bpy


def whole_path(path: str, blend_file: str = "") -> str:
    """The path from the root. A relative one starts beside `blend_file`, or the open file."""
    start = str(Path(blend_file or bpy.data.filepath).parent)
    return os.path.normpath(bpy.path.abspath(bpy.path.native_pathsep(path), start=start))
