"""Write a replay's frames, plans, timeline, table and page."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ...drawing import canvas
from ...drawing.canvas import Pixels
from ...progress import Progress, Work
from ...replay import CAVEAT, Replay
from ...vision.picture_files import encoded
from ...vision.viewpoint import Viewpoint
from ..plans.frame import WIDTH
from ..templating import TEMPLATES, render, scripts
from ..wording import amount, clock
from .drawings import VisitPlan, foveated_frame, timeline, timeline_x, visit_plans

FORMAT = 1
PAGE, TABLE = "replay.html", "replay.json"
# A later run may draw fewer. None is a file of `place` or `score`, so they can share a folder.
PICTURES = ("frames/*.jpg", "route_storey_*.png", "route_map.png")


def write_replay(
    folder: Path,
    replay: Replay,
    rows: Sequence[int],
    photograph: Callable[[Viewpoint], Pixels],
    title: str,
) -> Work[None]:
    """Write into `folder`, the stage of a `staged_folder`, with a frame for each of `rows`."""
    table, plans, frames = table_of(replay), visit_plans(replay), []
    for number, row in enumerate(rows, 1):
        yield Progress(f"Rendering frame {number} of {len(rows)}", (number - 1) / len(rows))
        view = replay.view_at(replay.middle_s[row])
        picture, pixel = foveated_frame(replay, row, photograph(view))
        name, content = f"frames/{number:04}.jpg", encoded(picture, ".jpg")
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
        table["frames"].append({"file": name, "fixation": int(row), "pixel": _rounded(pixel)})
        frames.append(_shown(replay, row, plans) | {"jpeg": content})
    yield Progress("Writing the replay")
    for each in plans:
        (folder / f"route_{each.plan.file_name}").write_bytes(each.plan.png)
    drawn = timeline(replay)
    bars = canvas.png(drawn)
    (folder / "timeline.png").write_bytes(bars)
    page = render(
        TEMPLATES / "replay.html",
        title=f"{title}: visitor {replay.visitor}",
        figures=figures_of(replay),
        meanings={
            "Panels fixated": "on which the eyes rested",
            "Gaze on panels": "this visitor's looking, in all",
            "Forecast for a mean visit": "the same, over all visitors",
        },
        caveat=CAVEAT,
        warnings=replay.result.warnings,
        frames=frames,
        plans=[each.plan for each in plans],
        timeline=bars,
        timeline_size=drawn.shape[1::-1],
        totals=sorted(table["totals"], key=lambda total: -total["seconds"]),
        **scripts(TEMPLATES / "replay.js"),
    )
    (folder / PAGE).write_bytes(page.encode(errors="replace"))
    (folder / TABLE).write_bytes(json.dumps(table, indent=1).encode())


def figures_of(replay: Replay) -> dict[str, str]:
    """The visit in a few figures, by their labels."""
    on_panels = [s for target, s in replay.totals.items() if replay.kind(target) == "panel"]
    return {
        "Visit": f"{clock(replay.seconds)} min",
        "Panels fixated": f"{len(on_panels):,} of {len(replay.result.panels):,}",
        "Gaze on panels": amount(sum(on_panels)),
        "Forecast for a mean visit": amount(sum(each.gaze_s for each in replay.result.panels)),
    }


def table_of(replay: Replay) -> dict[str, Any]:
    """The content of replay.json, without its frames. Lengths are in metres."""
    result, fixations = replay.result, replay.fixations

    def what(target: int) -> dict[str, Any]:
        kind = replay.kind(target)
        panel = result.panels[target].id if kind == "panel" else None
        return {"kind": kind, "name": replay.name(target), "panel": panel}

    return {
        "format": FORMAT,
        "source": CAVEAT,
        "venue": result.brief.visitors.venue,
        "seed": result.brief.seed,
        "visitor": replay.visitor,
        "visitors": result.visitors,
        "seconds": round(replay.seconds, 4),
        "metres_per_unit": result.metres_per_unit,
        "totals": [what(each) | {"seconds": round(s, 4)} for each, s in replay.totals.items()],
        "frames": [],
        "fixations": [
            {
                "start_s": _rounded(replay.start_s[row]),
                "seconds": _rounded(fixations.seconds[row]),
                **what(target),
                "stopped": bool(fixations.stopped[row]),
                "eye": _rounded(replay.eye[row]),
                "point": _rounded(replay.point[row]),
            }
            for row, target in enumerate(fixations.target.tolist())
        ],
    }


def _shown(replay: Replay, row: int, plans: Sequence[VisitPlan]) -> dict[str, Any]:
    """What the page says of a frame, and where it marks it on the plan and the timeline."""
    here = next(each for each in plans if each.here[row])
    stop = f", standing for {amount(replay.fixations.seconds[row])}"
    name = replay.name(replay.fixations.target[row]) + stop * bool(replay.fixations.stopped[row])
    return {
        "caption": f"{clock(replay.middle_s[row])}  ·  {name}",
        "storey": here.plan.storey,
        "eye": here.frame.pixels(replay.eye[row]).tolist(),
        "point": here.frame.pixels(replay.point[row]).tolist(),
        "percent": 100 * timeline_x(replay, replay.middle_s[row]) / WIDTH,
    }


def _rounded(values: Any) -> Any:
    return values.astype(float).round(4).tolist()
