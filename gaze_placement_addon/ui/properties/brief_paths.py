"""A saved brief holds its paths relative to the .blend, so that a project can move.

Blender carries its own paths over to a file's new place, but not those of an add-on.
"""

import os
from contextlib import suppress
from pathlib import Path

import bpy

from ...scene.data.paths import whole_path
from .derived import path_properties


def _rebase(old_file: str, new_file: str) -> None:
    """Paths that start from one .blend start from another. Either name is empty if never saved."""
    for scene in (scene for scene in bpy.data.scenes if scene.is_editable):
        hangs = (scene.gaze_placement, *scene.gaze_placement.alternatives.all)
        for owner, name in (found for hang in hangs for found in path_properties(hang.brief)):
            if path := getattr(owner, name):
                setattr(owner, name, _relative(whole_path(path, old_file), new_file))


def _relative(path: str, file: str) -> str:
    """What shares no folder with the file, such as a studio's drive, does not move with it."""
    with suppress(ValueError):  # on another drive, or there is no file
        if Path(os.path.commonpath([path, file])).name:
            return "//" + Path(os.path.relpath(path, Path(file).parent)).as_posix()
    return path


@bpy.app.handlers.persistent
def _before_saving(target: str, *_: object) -> None:
    _rebase(bpy.data.filepath, target)


@bpy.app.handlers.persistent
def _after_saving(target: str, *_: object) -> None:
    """After a copy or a failure, the open file is still where it was."""
    _rebase(target, bpy.data.filepath)


HANDLERS = {"save_pre": _before_saving, "save_post": _after_saving, "save_post_fail": _after_saving}
