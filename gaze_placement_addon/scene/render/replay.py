"""Render a replay's frames from the open scene, and write its files."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import bpy

from gaze_core.progress import Work, finish
from gaze_core.replay import Replay
from gaze_core.report.replay.write import write_replay
from gaze_core.vision.picture_files import resized
from gaze_core.vision.pyramid import Pixels
from gaze_core.vision.viewpoint import Viewpoint

from ..panels.objects import AD_GLOW
from .cameras import aim, render_size
from .studio import studio

SAMPLE_SHARE = 0.25  # of a preview's: foveation blurs the noise away


def render_replay(
    context: bpy.types.Context,
    replay: Replay,
    rows: Sequence[int],
    width: int,
    folder: Path,
    title: str,
) -> Work[None]:
    """Write the replay into `folder`, with a frame `width` pixels fine for each fixation."""
    brief, scale = replay.result.brief, replay.result.metres_per_unit
    # Exposed for a room that they alone light, backlit ads would burn out.
    least_light = AD_GLOW if brief.visitors.usual.shows_ads else 0.0
    samples = math.ceil(brief.output.samples * SAMPLE_SHARE)
    output = replace(brief.output, width=width, samples=samples)
    output = render_size(output, replay.view_at(0).size)
    with studio(context, output, scale, replay.result.outdoors) as photographer:

        def photograph(view: Viewpoint) -> Pixels:
            aim(photographer.camera, view, scale)
            return resized(finish(photographer.picture(least_light)), view.size)

        yield from write_replay(folder, replay, rows, photograph, title)
