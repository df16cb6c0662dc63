"""Foveation against whole-frame arithmetic, and 10,000 searches of a view against rendering its preview."""

import time
from functools import partial

import cv2
import numpy as np

from gaze_core import Brief, Foveator, finish
from gaze_core.brief.vision import SearchSettings
from gaze_core.vision.picture_files import resized
from gaze_core.vision.pyramid import Pixels
from gaze_core.vision.question import View, ask
from gaze_core.vision.sighting import Sighting
from gaze_core.vision.viewpoint import Viewpoint

from .measure import Row, seconds
from .plain_foveation import PlainFoveator

BARS = {3: 15.0, 10: 10.0, 25: 6.6}
TARGET = "Sign Exit"


def run() -> list[Row]:
    view, render_s = _station_view()
    random = np.random.default_rng(0)
    anywhere = (8 * random.integers(0, (240, 135), (24, 2))).tolist()
    render, noise = (
        resized(view.picture, (1920, 1080)),
        random.integers(0, 256, (1080, 1920, 3), np.uint8),
    )
    rows = [
        *_foveation("a render", render, anywhere),
        *_foveation("noise", noise, anywhere),
        *_foveation("a render's middle, the worst place", render, [[960, 536]]),
    ]
    for model in ("combined", "semantic", "spatial"):
        search_s = seconds(
            lambda model=model: finish(ask(view, SearchSettings(model=model, searches=10_000)))
        )
        what = f"10,000 searches with the {model} model, over rendering the view's preview"
        rows.append(
            Row(
                what,
                search_s / render_s,
                at_most=1.0,
                detail=f"{search_s:.2f} s against {render_s:.1f} s",
            )
        )
    return rows


def _station_view() -> tuple[View, float]:
    """A view of the sample station's exit sign, and the seconds that it took to render at a preview's defaults."""
    import bpy

    import sample_scenes
    from gaze_placement_addon.scene.level.read import read_level
    from gaze_placement_addon.scene.render.cameras import photograph

    sample_scenes.build("station")
    brief = Brief()
    sighting = Sighting(
        finish(read_level(bpy.context, brief.level, as_seen=True)), [TARGET], TARGET
    )
    eye = sighting.points.mean(axis=0) * (1, 0, 1) + (6, 0, -1)
    viewpoint = Viewpoint.facing("Concourse", eye, np.array([-1.0, 1.0, 0.0]), 90.0, 16 / 9)
    start = time.perf_counter()
    (picture,) = finish(photograph(bpy.context, [viewpoint], brief.output, 1.0))
    render_s = time.perf_counter() - start
    return View(
        viewpoint.name, picture, viewpoint.field_of_view, sighting.objects(viewpoint)
    ), render_s


def _foveation(where: str, picture: Pixels, fixations: list[list[int]]) -> list[Row]:
    threads, rows = cv2.getNumThreads(), []
    cv2.setNumThreads(1)
    try:
        for sigma, bar in BARS.items():
            plain, ours = (
                _per_fixation(kind(picture, sigma), fixations) for kind in (PlainFoveator, Foveator)
            )
            what = f"Foveation at 1920 x 1080 of {where}, sigma {sigma}: times faster than whole-frame OpenCV"
            rows.append(
                Row(
                    what,
                    plain / ours,
                    at_least=bar,
                    detail=f"{1e3 * ours:.2f} ms against {1e3 * plain:.1f} ms",
                )
            )
    finally:
        cv2.setNumThreads(threads)
    return rows


def _per_fixation(foveator: Foveator | PlainFoveator, fixations: list[list[int]]) -> float:
    return float(np.mean([seconds(partial(foveator.at, x, y), repeats=5) for x, y in fixations]))
