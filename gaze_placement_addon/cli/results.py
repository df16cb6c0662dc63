"""What `place` and `score` both write: previews, plans and reports."""

from pathlib import Path
from typing import TYPE_CHECKING

from gaze_core.progress import Work

if TYPE_CHECKING:
    from gaze_core.result import Result

PICTURES = ("previews/*.png", "plans/*.png", "cost.svg")  # a later run may draw fewer


def write_results(stage: Path, result: "Result", title: str) -> Work[None]:
    """Previews of the open scene, plans and reports."""
    import bpy

    from gaze_core.report.write import write_report

    from ..scene.render.previews import render_previews

    previews = yield from render_previews(
        bpy.context, result, result.brief.output, stage / "previews"
    )
    yield from write_report(stage, result, previews, title)
