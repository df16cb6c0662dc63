"""The sidebar, its operators and the viewport overlay.

Each module lists its `CLASSES` and its `HANDLERS` by event, and may have `register()` and
`unregister()` for anything else.
None imports numpy or the pipeline until it has work to do.
"""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

import bpy

from .properties import derived

# All that the command line needs; they have no operators.
SAVED = (
    "properties.scene",
    "properties.brief_paths",
)
MODULES = (
    *SAVED,
    "properties.versioning",
    "runtime.session",
    "operators.lists",
    "layout.images",
    "operators.place",
    "operators.edit_panels",
    "operators.scale",
    "operators.signs",
    "operators.alternatives",
    "operators.compare",
    "runtime.staleness",
    "runtime.dragging",
    "viewport.overlay",
    "viewport.live",
    "viewport.figure",
    "viewport.spaces",
    "viewport.ways",
    "viewport.ghosts",
    "sidebar.main",
    "sidebar.level",
    "sidebar.visitors",
    "sidebar.groups",
    "sidebar.compare",
    "sidebar.signs",
    "sidebar.results",
    "sidebar.spaces",
    "sidebar.cost_chart",
    "sidebar.export",
    "sidebar.previews",
    "sidebar.replay",
    "sidebar.training",
    "properties.visual_search",
    "sidebar.visual_search",
    "sidebar.fovea",
    "sidebar.advanced",
    "sidebar.samples",
)


@contextmanager
def saved_settings() -> Iterator[None]:
    """Within it scenes have their `gaze_placement`, also where the add-on is not enabled."""
    if hasattr(bpy.types.Scene, "gaze_placement"):
        yield
        return
    register(SAVED)
    try:
        yield
    finally:
        unregister(SAVED)


def _modules(names: Sequence[str]) -> list[ModuleType]:
    return [import_module(f".{name}", __name__) for name in names]


def _classes(names: Sequence[str] = MODULES) -> list[type]:
    own = [cls for module in _modules(names) for cls in getattr(module, "CLASSES", ())]
    # Annotations make the derived classes, and from Python 3.14 they run only when they are read.
    for cls in own:
        inspect.get_annotations(cls)
    return [*derived.CLASSES, *own]


def register(names: Sequence[str] = MODULES) -> None:
    """Register these modules' classes and handlers with Blender."""
    for cls in _classes(names):
        bpy.utils.register_class(cls)
    for module in _modules(names):
        for event, handler in getattr(module, "HANDLERS", {}).items():
            getattr(bpy.app.handlers, event).append(handler)
        if hasattr(module, "register"):
            module.register()


def unregister(names: Sequence[str] = MODULES) -> None:
    """Undo `register`, in reverse order."""
    for module in reversed(_modules(names)):
        for event, handler in getattr(module, "HANDLERS", {}).items():
            getattr(bpy.app.handlers, event).remove(handler)
        if hasattr(module, "unregister"):
            module.unregister()
    for cls in reversed(_classes(names)):
        bpy.utils.unregister_class(cls)
