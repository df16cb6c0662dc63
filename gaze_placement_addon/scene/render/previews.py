"""Pictures of panels from where their visitors stand."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Vector
from PIL import Image

from gaze_core.brief.brief import Output
from gaze_core.brief.venues import shows_ads
from gaze_core.files import safe_name
from gaze_core.outcome import Outcome, Panel
from gaze_core.progress import Progress, Work
from gaze_core.signage import DIRECT

from ..panels.objects import AD_GLOW
from .studio import studio

USUAL_VIEW_DEG, WIDEST_VIEW_DEG, MOST_TURN_DEG = 78.0, 120.0, 13.0
MARGIN = 1.7  # the view's size over the panel's, at least: it shows what the panel hangs between


def render_previews(
    context: bpy.types.Context, outcome: Outcome, output: Output, folder: Path
) -> Work[list[Path]]:
    """Render the most looked-at panels into `folder`, and give the files in order."""
    signs = [panel for panel in outcome.panels if panel.lines]
    of_signs = any(group.metric == DIRECT and group.target for group in outcome.groups)
    panels = showcase(signs if signs and of_signs else outcome.panels, output.previews)
    if not panels:
        return []
    folder.mkdir(parents=True, exist_ok=True)
    paths = [
        folder / f"{rank:02}_{safe_name(panel.id)}.png" for rank, panel in enumerate(panels, 1)
    ]
    # Exposed for a room that they alone light, backlit ads would burn out.
    least_light = AD_GLOW if signs or shows_ads(outcome.model.venue) else 0.0
    with studio(context, output, outcome.metres_per_unit, outcome.outdoors) as photographer:
        for done, (panel, path) in enumerate(zip(panels, paths, strict=True)):
            aim_at(
                photographer.camera, panel, outcome.metres_per_unit, output.width / output.height
            )
            yield from _photograph(photographer.picture(least_light), path, done, len(panels))
    return paths


def showcase(panels: Sequence[Panel], count: int) -> list[Panel]:
    """The most looked-at panel of each room, then the second of each, and so on."""
    taken: Counter[tuple[int, int]] = Counter()
    ranked = []
    for panel in sorted(panels, key=lambda panel: -panel.gaze_s):
        taken[panel.storey, panel.room] += 1
        ranked.append((taken[panel.storey, panel.room], panel))
    return [panel for _, panel in sorted(ranked, key=lambda item: item[0])[:count]]


def aim_at(camera: bpy.types.Object, panel: Panel, scale: float, aspect: float) -> None:
    """Stand at the panel's `eye`, with the whole of it in view.

    `aspect` is the picture's width over its height.
    """
    if panel.shot:
        sight = Vector(panel.shot.heading)
        # A picture of another shape than the game's screen holds all that the screen does.
        half_width = math.tan(math.radians(panel.shot.field_of_view) / 2)
        view = 2 * math.atan(half_width * max(aspect / panel.shot.aspect, 1))
    else:
        sight, view = _framing(panel, aspect)
    place = [value / scale for value in panel.eye]
    camera.matrix_world = Matrix.LocRotScale(place, sight.to_track_quat("-Z", "Y"), None)
    camera.data.sensor_fit, camera.data.angle_x = "HORIZONTAL", view


def _framing(panel: Panel, aspect: float) -> tuple[Vector, float]:
    """The direction and the width in radians of a view for someone who stands before a panel."""
    sight = Vector([at - eye for at, eye in zip(panel.center, panel.eye, strict=True)])
    needed = 2 * math.atan2(MARGIN * max(panel.width, panel.height * aspect) / 2, sight.length)
    view = min(max(needed, math.radians(USUAL_VIEW_DEG)), math.radians(WIDEST_VIEW_DEG))
    # From aslant, the view turns a little further along the wall, to take in the neighbours and the
    # room.
    aslant = (-Vector(panel.normal)).cross(sight.normalized()).z
    spare = min(max(view - needed, 0.0) / 2, math.radians(MOST_TURN_DEG))
    sight.rotate(Matrix.Rotation(min(max(aslant, -spare), spare), 3, "Z"))
    return sight, view


def _photograph(work: Work[np.ndarray], path: Path, done: int, count: int) -> Work[None]:
    try:
        while True:
            yield Progress(
                f"Rendering preview {done + 1} of {count}", (done + next(work).fraction) / count
            )
    except StopIteration as end:
        Image.fromarray(end.value).save(path, compress_level=3)
