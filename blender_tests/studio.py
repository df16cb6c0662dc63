"""Small level files, and ways to catch a batch part-way."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import bpy
import pytest

from gaze_core.level.blockout import Blockout
from gaze_placement_addon.cli import main

QUICK = ["--previews", "0", "--count", "3", "--size", "0.8x0.6", "--visit-length", "0.5"]
needs_module = pytest.mark.skipif(
    bool(bpy.app.binary_path) or sys.platform != "linux",
    reason="watches the pip command's processes, on Linux",
)


def command(*words):
    return main([str(word) for word in words])


def save_room(path, width=6.0, unit=1.0):
    """A .blend, .gltf or .obj, by the suffix."""
    blockout = Blockout()
    blockout.room((0, 0), (width, 5))
    level = blockout.level()
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    mesh = bpy.data.meshes.new("Room")
    mesh.from_pydata((level.vertices / unit).tolist(), [], level.triangles.tolist())
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("Room", mesh))
    bpy.context.scene.unit_settings.scale_length = unit
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".blend":
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    elif path.suffix == ".gltf":
        bpy.ops.export_scene.gltf(filepath=str(path), export_format="GLTF_SEPARATE")
    else:
        bpy.ops.wm.obj_export(filepath=str(path))
    return path


def summary(out):
    return {row["name"]: row for row in json.loads((out / "summary.json").read_text())["levels"]}


def reports(out):
    return {path.parent.name: path.read_bytes() for path in out.glob("*/report.json")}


@contextmanager
def started(*words):
    """A Python module in a process of its own, which does not outlive the block."""
    with subprocess.Popen(
        [sys.executable, "-m", *map(str, words)], stdout=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def until(condition):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return found


def has_ended(process):
    import psutil

    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


class Trap:
    """Makes an OBJ's material file a pipe, so that whoever imports it stops there, deep in Blender's code."""

    def __init__(self, level):
        self._path = level.with_suffix(".mtl")
        self._path.unlink()
        os.mkfifo(self._path)

    @contextmanager
    def sprung(self):
        """Waits for a reader, and holds it for the block. Any later reader finds an ordinary file."""
        writer = until(self._writer)
        self._path.unlink()
        self._path.touch()
        try:
            yield
        finally:
            os.close(writer)

    def _writer(self):
        with suppress(OSError):
            return os.open(self._path, os.O_WRONLY | os.O_NONBLOCK)
