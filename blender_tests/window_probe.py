"""Runs inside Blender's window, and answers the lines of Python that window.py sends down a pipe."""

import json
import os
import select
import sys
import traceback

import bpy

import gaze_placement_addon
from gaze_placement_addon.ui.runtime import session

questions, answers = (int(word) for word in sys.argv[-2:])


def view():
    return next(
        area
        for area in bpy.context.window_manager.windows[0].screen.areas
        if area.type == "VIEW_3D"
    )


def sidebar():
    return next(region for region in view().regions if region.type == "UI")


def panels():
    return sorted(obj.name for obj in bpy.data.objects if "gaze_panel" in obj)


def answer():
    if select.select([questions], [], [], 0)[0]:
        line = os.read(questions, 65536)
        if not line:  # the test has ended
            os._exit(0)
        kind, code = json.loads(line)
        try:
            reply = json.dumps({"value": eval(compile(code, "<test>", kind), names)}, default=str)
        except Exception:
            reply = json.dumps({"error": traceback.format_exc()})
        os.write(answers, f"{reply}\n".encode())
    return 0.02


names = {"bpy": bpy, "session": session, "view": view, "sidebar": sidebar, "panels": panels}
bpy.context.preferences.view.show_splash = False
gaze_placement_addon.register()
bpy.app.timers.register(answer, persistent=True)
