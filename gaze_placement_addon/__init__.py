"""Gaze Placement for Blender.

The command line imports this package too, so nothing is imported until Blender enables the add-on.
"""


def register() -> None:
    from . import ui

    ui.register()


def unregister() -> None:
    from . import ui

    ui.unregister()
