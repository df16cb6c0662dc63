"""Place, score or replay the panels of a level file, and write the results to a folder.

Blender loads only after the paths have been checked.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from gaze_core.brief.brief import Brief
from gaze_core.brief.overrides import Overrides
from gaze_core.brief.terms import joined
from gaze_core.errors import BadInput
from gaze_core.ledger import Say, output_folder
from gaze_core.progress import Progress, Work
from gaze_core.report.godot import write_import_settings
from gaze_core.signage import DIRECT

from ..scene.files.formats import check_level_file

if TYPE_CHECKING:
    from gaze_core.level.level import Level
    from gaze_core.replay import Replay
    from gaze_core.result import Result

What = Literal["panels", "signs", "all"]
PLACED, INVENTORY = "placed.blend", "inventory.csv"
PICTURES = ("previews/*.png", "plans/*.png", "cost.svg", INVENTORY)  # a run may write fewer


@dataclass(frozen=True)
class Excerpt:
    """Whose visit to replay, and how many frames to take of which stretch of it."""

    visitor: int
    frames: int
    width: int  # of a render, in pixels
    from_s: float
    to_s: float


def score_file(
    level_file: Path, out: Path, overrides: Overrides, pattern: str | None, say: Say
) -> Work[Result]:
    """Score the objects that match `pattern`. It replaces whatever Blender has open."""
    check_level_file(level_file)
    with output_folder(out, say, PICTURES) as stage:
        result = yield from _scored(level_file, overrides, pattern, say)
        from .since import since_scored

        result = since_scored(result, out)
        yield from _write_results(stage, result, level_file.stem)
    write_import_settings(out.glob(INVENTORY))
    return result


def replay_file(
    level_file: Path,
    out: Path,
    overrides: Overrides,
    pattern: str | None,
    excerpt: Excerpt,
    say: Say,
) -> Work[Replay]:
    """Replay a visit past the objects that match `pattern`. It replaces what Blender has open."""
    check_level_file(level_file)
    from gaze_core.replay import replay_of
    from gaze_core.report.replay import write

    with output_folder(out, say, write.PICTURES) as stage:
        result = yield from _scored(level_file, overrides, pattern, say)
        import bpy

        from ..scene.render.replay import render_replay

        replay = yield from replay_of(result, excerpt.visitor)
        rows = replay.highlights(excerpt.frames, excerpt.from_s, excerpt.to_s).tolist()
        yield from render_replay(bpy.context, replay, rows, excerpt.width, stage, level_file.stem)
    return replay


def place_file(
    level_file: Path,
    out: Path,
    overrides: Overrides,
    say: Say,
    what: What = "panels",
    summary: str = "",
) -> Work[Result]:
    """Hang panels, signs or all that the brief asks for, and save a copy of the level with them.

    It replaces whatever Blender has open. The page links to a batch's `summary`.
    """
    check_level_file(level_file)
    _protect([level_file], out)
    with output_folder(out, say, PICTURES) as stage:
        yield Progress("Opening the level")
        import bpy

        from ..scene.data import units
        from ..scene.files import levels
        from ..scene.files.prefabs import bring_in_prefabs
        from ..scene.level import read
        from .saved_brief import open_with_brief, save_with_brief

        brief = open_with_brief(level_file, overrides, say)
        if what == "signs" and not brief.signs.to:
            raise BadInput("Signs need a destination: name it, as in --to 'Exit*'.")
        bring_in_prefabs(bpy.context, brief)
        _protect(levels.library_paths(), out)
        context = bpy.context
        level = yield from read.read_level(context, brief.level, prefabs=brief.prefabs)
        result = yield from _hang(level, brief, what, out, overrides, say)
        units.set_metres_per_unit(context.scene, level.metres_per_unit)
        save_with_brief(stage, PLACED, brief)
        yield from _write_results(stage, result, level_file.stem, summary)
    write_import_settings(out.glob(INVENTORY))
    return result


def _hang(
    level: Level, brief: Brief, what: What, out: Path, overrides: Overrides, say: Say
) -> Work[Result]:
    """Panels come before signs, which have to compete with them."""
    import bpy

    from gaze_core.pipeline import Pipeline

    from ..scene.panels.hang import read_panels, write_panels
    from .last_run import last_run
    from .since import since_placed

    context, pipeline, placed = bpy.context, Pipeline(), None
    hung = read_panels(context, level.metres_per_unit)
    after, afresh = Path(overrides.after) if overrides.after else None, overrides.afresh
    last = yield from last_run(pipeline, level, brief, hung, out, after)
    signs = what != "panels" and bool(brief.signs.to)
    has_panels = brief.groups != Brief().groups or not all(panel.lines for panel in hung)
    if not signs or (what == "all" and has_panels):
        start = hung if afresh else last.start_for(hung, brief, signs=False)
        placed = yield from pipeline.place(level, brief, start, afresh=afresh)
        yield Progress("Hanging the panels")
        placed = write_panels(context, placed)
        if not afresh and (note := last.note(placed, brief, signs=False)):
            say(note)
        if not signs:
            return (yield from since_placed(placed, last, pipeline, level))
        hung = read_panels(context, level.metres_per_unit)
    start = hung if afresh else last.start_for(hung, brief, signs=True)
    result = yield from pipeline.signs(level, brief, start, afresh)
    yield Progress("Hanging the signs")
    result = write_panels(context, result, signs=True)
    if not afresh and (note := last.note(result, brief, signs=True)):
        say(note)
    if placed:
        # Only placing knows of a count that was not met, or of a work that found no wall.
        groups = {group.name: group for group in placed.groups}
        groups |= {group.name: group for group in result.groups if group.metric == DIRECT}
        result = replace(result, groups=tuple(groups.values()), unhung=placed.unhung)
        result = replace(result, brief_key=joined(result.brief_key, placed.brief_key))
    return (yield from since_placed(result, last, pipeline, level))


def _scored(level_file: Path, overrides: Overrides, pattern: str | None, say: Say) -> Work[Result]:
    yield Progress("Opening the level")
    import bpy

    from gaze_core.pipeline import Pipeline

    from ..scene.panels.hang import redraw_signs
    from ..scene.scoring import score
    from .saved_brief import open_with_brief

    brief = open_with_brief(level_file, overrides, say)
    names = score.to_score(bpy.context, brief, pattern)
    result = yield from score.score_objects(bpy.context, Pipeline(), brief, names)
    redraw_signs(bpy.context, result.metres_per_unit)  # for the previews
    return result


def _protect(sources: Iterable[Path], out: Path) -> None:
    target = out / PLACED
    for source in sources:
        with suppress(OSError):  # one of the two is not there
            if source.samefile(target):
                raise BadInput(
                    f"The result would overwrite {target}, which is read from: "
                    "choose another --out."
                )


def _write_results(stage: Path, result: Result, title: str, summary: str = "") -> Work[None]:
    """Previews of the open scene, plans and reports."""
    import bpy

    from gaze_core.report.write import write_report

    from ..scene.render.previews import render_previews

    previews = yield from render_previews(
        bpy.context, result, result.brief.output, stage / "previews"
    )
    yield from write_report(stage, result, previews, title, summary=summary)
