# mypy: disable-error-code="valid-type"
"""Keep the last outcome in the scene, where it follows undo and is saved with the file."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import (
    CollectionProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from gaze_core.brief.brief import Brief
from gaze_core.brief.brief_toml import fingerprint
from gaze_core.errors import BadInput
from gaze_core.report.change_wording import one_line

from ...scene.data.tags import NAME, is_panel
from ...scene.panels.picture_paths import picture_of
from ..checksum import checksum
from ..view3d import select_and_frame

if TYPE_CHECKING:
    from gaze_core.outcome import Outcome, Panel
    from gaze_core.result import Result

_last: dict[str, "Outcome"] = {}  # the sidebar asks at every redraw


class GAZE_PG_row(bpy.types.PropertyGroup):
    """One line of the results list. It points to its object, so renaming does not lose it."""

    object: PointerProperty(type=bpy.types.Object)
    panel: IntProperty()  # into the outcome's panels
    gaze_s: FloatProperty()


def _active_row(results: "GAZE_PG_results") -> int:
    active = bpy.context.view_layer.objects.active
    return next(
        (index for index, row in enumerate(results.rows) if active and row.object == active), -1
    )


def _choose_row(results: "GAZE_PG_results", index: int) -> None:
    if 0 <= index < len(results.rows) and (obj := results.rows[index].object):
        select_and_frame(bpy.context, obj, panel_of(bpy.context.scene, obj))


class GAZE_PG_results(bpy.types.PropertyGroup):
    """The last outcome, and the objects that it is about."""

    document: StringProperty()  # the outcome, in the form of report.json
    key: StringProperty()  # a checksum of the document; empty if there is none
    level_key: StringProperty()  # checksums of what the outcome was made from
    panels_key: StringProperty()
    brief_key: StringProperty()
    since: StringProperty()  # a line on what changed from the outcome before it
    rows: CollectionProperty(type=GAZE_PG_row)
    parts: CollectionProperty(type=GAZE_PG_row)  # the designer's objects, by their names then
    active_row: IntProperty(
        name="Panel",
        description="Click to select and frame it",
        get=_active_row,
        set=_choose_row,
        options=set(),
    )


def settings_key(brief: Brief) -> str:
    """It changes with any setting that an outcome rests on, those of the signs included."""
    return fingerprint(brief) if brief.signs == Brief().signs else fingerprint(brief, brief.signs)


def keep_document(results: GAZE_PG_results, outcome: "Result", seen: tuple[str, str]) -> None:
    """Store a result, with the checksums of the level and the panels that it describes."""
    from gaze_core.mounts import mounting
    from gaze_core.report import document

    results.document = document.dumps(
        document.Report(outcome, {}, (mounting.Mounting(),) * len(outcome.panels))
    )
    results.key, results.brief_key = checksum([results.document]), settings_key(outcome.brief)
    results.level_key, results.panels_key = seen


def keep_outcome(scene: bpy.types.Scene, outcome: "Result", seen: tuple[str, str]) -> None:
    """Make a result the scene's, with its list and what it changed since the last."""
    results = scene.gaze_placement.results
    results.since = _since_last(scene, outcome)
    keep_document(results, outcome, seen)
    results.rows.clear()
    results.parts.clear()
    objects = {obj.name: obj for obj in scene.objects}
    for index, panel in sorted(enumerate(outcome.panels), key=lambda pair: -pair[1].gaze_s):
        row = results.rows.add()
        row.name = panel.id if _board_number(panel) else panel.title
        row.panel, row.gaze_s = index, panel.gaze_s
        row.object = objects.get(panel.objects[0] if panel.objects else panel.id)
    for name in sorted({name for panel in outcome.panels for name in panel.objects}):
        part = results.parts.add()
        part.name, part.object = name, objects.get(name)


def _since_last(scene: bpy.types.Scene, outcome: "Result") -> str:
    from gaze_core.comparison.compare import compare

    with suppress(BadInput):  # a result that cannot be read is replaced all the same
        last = outcome_of(scene)
        if found := compare(last, outcome) if last else outcome.since:
            caveats = "" if found.paired else f" {found.caveats[0]}"
            return f"Since the last run: {one_line(found)}.{caveats}"
    return ""


def forget_outcome(scene: bpy.types.Scene) -> None:
    """Remove the stored outcome and its list."""
    scene.gaze_placement.property_unset("results")


def outcome_of(scene: bpy.types.Scene) -> "Outcome | None":
    """The stored outcome, if any. It is parsed once, however often the sidebar asks."""
    results = scene.gaze_placement.results
    if results.key and results.key not in _last:
        _last.clear()
        _last[results.key] = parsed(results)
    return _last.get(results.key)


def parsed(results: GAZE_PG_results) -> "Outcome":
    """The outcome that these results hold."""
    from gaze_core.report import document

    return document.loads(results.document, "This file's result").outcome


def renamed_outcome(scene: bpy.types.Scene) -> "Outcome":
    """The outcome, with its objects' present names and its pictures' whole paths."""
    outcome = outcome_of(scene)
    assert outcome is not None
    objects = {row.panel: row.object for row in scene.gaze_placement.results.rows}
    panels = (
        _renamed(scene, panel, objects.get(index)) for index, panel in enumerate(outcome.panels)
    )
    return replace(outcome, panels=tuple(panels))


def _renamed(scene: bpy.types.Scene, panel: "Panel", obj: bpy.types.Object | None) -> "Panel":
    parts = scene.gaze_placement.results.parts
    objects = tuple(parts[old].object.name if parts[old].object else old for old in panel.objects)
    if obj:
        panel = replace(panel, id=obj.name + _board_number(panel), image=picture_of(obj))
        panel = replace(panel, name=str(obj.get(NAME, "")).strip() or panel.name)
    return replace(panel, objects=objects)


def _board_number(panel: "Panel") -> str:
    """Such as #2, for one of several boards in a mesh."""
    return panel.id.removeprefix(panel.objects[0]) if panel.objects else ""


def panel_of(scene: bpy.types.Scene, obj: Any) -> "tuple[Panel, float] | None":
    """An object's forecast, and the metres per unit that it was made for."""
    row = next(
        (row for row in scene.gaze_placement.results.rows if obj and row.object == obj), None
    )
    outcome = outcome_of(scene)
    return (outcome.panels[row.panel], outcome.metres_per_unit) if row and outcome else None


def own_pictures(scene: bpy.types.Scene) -> frozenset[str]:
    """Names of the designer's objects that were scored as panels, so are no part of the level."""
    return pictures_in(scene.gaze_placement.results)


def pictures_in(results: GAZE_PG_results) -> frozenset[str]:
    """Names of the designer's objects that these results are about."""
    objects = (row.object for row in (*results.rows, *results.parts))
    return frozenset(obj.name for obj in objects if obj and not is_panel(obj))


def no_results(context: bpy.types.Context) -> str:
    """As an operator's `poll_message`."""
    return "" if context.scene.gaze_placement.results.key else "Place or score some panels first"


def nothing_hangs(context: bpy.types.Context) -> str:
    """As an operator's `poll_message`. A file from the command line has panels but no results."""
    if context.scene.gaze_placement.results.key:
        return ""
    return "" if any(is_panel(obj) for obj in context.scene.objects) else "Place some panels first"
