"""`blender --background --command gaze_placement ...`: the command line, inside Blender."""

import bpy

_handles: list[object] = []


def _run(arguments: list[str]) -> int:
    from ..cli import main

    return main(arguments)


def register() -> None:
    _handles.append(bpy.utils.register_cli_command("gaze_placement", _run))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())
