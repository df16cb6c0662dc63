"""Render three previews of a placed level, with whichever release is on the path.

`preview_script.py RESULTS OUT WIDTH [SAMPLES]` prints the seconds and the CPU seconds.
"""

import json
import sys
import time
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import bpy

from gaze_core import Brief, finish


def main(results: str, out: str, width: str, samples: str = "") -> None:
    folder = "gaze_placement_addon.scene"
    previews = import_module(
        f"{folder}.previews" if find_spec(f"{folder}.previews") else f"{folder}.render.previews"
    )
    bpy.ops.wm.open_mainfile(filepath=str(Path(results, "placed.blend")))
    # Release 1.0 cannot read today's report, and both need only these fields of it.
    report = json.loads(Path(results, "report.json").read_text(encoding="utf-8"))
    outcome = SimpleNamespace(
        panels=[SimpleNamespace(**panel | {"shot": None}) for panel in report["panels"]],
        groups=(),
        model=SimpleNamespace(venue="museum"),
        metres_per_unit=1.0,
        outdoors=False,
    )
    output = replace(Brief().output, width=int(width), height=int(width) * 9 // 16)
    output = replace(output, samples=int(samples or output.samples))
    start, cpu_start = time.perf_counter(), time.process_time()
    finish(previews.render_previews(bpy.context, outcome, output, Path(out)))
    print(time.perf_counter() - start, time.process_time() - cpu_start, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
