"""What is kept between operators while one file is open. It holds arrays only, never Blender's data."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import bpy

from gaze_core.progress import Progress, Work

from .properties import brief_of

if TYPE_CHECKING:
    from gaze_core.pipeline import Pipeline

    from gaze_core.level.level import Level


@dataclass
class Session:
    running: Work[Any] | None = None  # of the modal operator
    progress: Progress | None = None

    @cached_property
    def pipeline(self) -> "Pipeline":
        from gaze_core.pipeline import Pipeline

        return Pipeline()

    def level(self, context: bpy.types.Context) -> Work["Level"]:
        """The open scene as a level; it is read again only after it has changed."""
        from ..scene.read import read_level

        return (yield from read_level(context, brief_of(context.scene).level))

    def stop(self) -> None:
        work, self.running, self.progress = self.running, None, None
        if work:
            work.close()


_current = Session()


def current() -> Session:
    return _current


@bpy.app.handlers.persistent
def _forget(*_: object) -> None:
    global _current
    _current.stop()
    _current = Session()


@bpy.app.handlers.persistent
def _stop(*_: object) -> None:
    _current.stop()  # work may hold Blender's data, which an undo in another window frees


_HANDLERS = {"load_pre": _forget, "undo_pre": _stop, "redo_pre": _stop}


def register() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
    _forget()
