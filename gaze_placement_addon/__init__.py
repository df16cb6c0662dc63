"""Gaze Placement for Blender.

The command line imports this package too, so nothing is imported until Blender enables the add-on.
"""

import atexit

_commands: list[object] = []  # holds Blender's handle while the add-on is enabled


def register() -> None:
    """Add the sidebar, and `blender --background --command gaze_placement`."""
    import bpy

    from . import ui

    ui.register()
    _commands.append(bpy.utils.register_cli_command("gaze_placement", _run_command))
    # The bpy 4.5 module crashes or hangs at exit while any operator is registered.
    if not bpy.app.binary_path:
        atexit.register(unregister)


def unregister() -> None:
    """Remove all that `register` added. Blender asks again after the call at exit."""
    import bpy

    from . import ui

    atexit.unregister(unregister)
    if _commands:
        bpy.utils.unregister_cli_command(_commands.pop())
        ui.unregister()


def _run_command(arguments: list[str]) -> int:
    from .cli import main

    return main(arguments)
