"""Read, write and clear the panels that this add-on hangs.

They are known by a property, never by their names.
"""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace

import bpy

from gaze_core.brief.venues import shows_ads
from gaze_core.errors import BadInput
from gaze_core.level.level import HungPanel
from gaze_core.outcome import Outcome, Panel
from gaze_core.report.wording import counted
from gaze_core.result import Result

from ..data.sign_lines import has_lines
from ..data.tags import MADE, NUMBER, STATE, is_panel, is_part
from ..prefabs.source import Source, opened
from .custom_properties import (
    State,
    read_panel,
    set_state,
    state_of,
    write_forecast,
    write_identity,
    write_label,
)
from .edits import edits_of, seal
from .linking import collection_for_panels, in_use, leave_edit_mode, shown_here_alone, take_down
from .objects import PanelMaker, image_facts
from .parts import build_parts, parts_by_panel
from .signs import draw_lines, needs_drawing
from .supports import needs_supports


def panel_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """The scene's hang. Panels that were put away, and do not render, are no part of it."""
    view_layer = bpy.context.view_layer if bpy.context.scene == scene else scene.view_layers[0]
    objects = {obj for collection in in_use(view_layer) for obj in collection.objects}
    return sorted(filter(_hangs, objects), key=lambda obj: obj.name)


def hanging_among(
    objects: Sequence[bpy.types.Object], view_layer: bpy.types.ViewLayer
) -> list[bpy.types.Object]:
    """Those of a few objects that `panel_objects` has, without a look at all the others."""
    panels = list(filter(_hangs, objects))
    collections = in_use(view_layer) if panels else ()
    return [obj for obj in panels if any(obj.name in each.objects for each in collections)]


def _hangs(obj: bpy.types.Object) -> bool:
    is_shown = not obj.hide_render or obj.get(STATE) == "forbidden"
    return is_panel(obj) and obj.type == "MESH" and is_shown


def read_panels(context: bpy.types.Context, scale: float) -> tuple[HungPanel, ...]:
    """A free panel that somebody has changed counts as pinned."""
    objects = panel_objects(context.scene)
    if objects:
        context.view_layer.update()
    free = {obj for obj in objects if state_of(obj) == "free"}
    edited = edits_of(list(free)).any
    unedited = free - edited
    panels = {obj: read_panel(obj, scale, obj in unedited) for obj in objects}
    panels |= {obj: replace(panels[obj], state="pinned") for obj in edited}
    return tuple(panels.values())


def write_panels(context: bpy.types.Context, result: Result, signs: bool = False) -> Result:
    """Replace the free panels that nobody has changed, and pin those that somebody has.

    This is done either to the `signs` or to all other panels. The rest only get their new numbers.
    Returns the result with the objects' names as ids.
    """
    rows = [row for row, panel in enumerate(result.panels) if bool(panel.lines) == signs]
    own = _write_kind(context, replace(result, panels=tuple(result.panels[n] for n in rows)), signs)
    panels = dict(enumerate(result.panels)) | dict(zip(rows, own.panels, strict=True))
    result = replace(own, panels=tuple(panels.values()))
    if signs or len(rows) < len(panels):
        write_forecasts(context, result)
        objects = {obj.name: obj for obj in panel_objects(context.scene)}
        for number, panel in enumerate(result.panels, 1):
            if panel.id in objects:
                objects[panel.id][NUMBER] = number
    return result


def _write_kind(context: bpy.types.Context, result: Result, signs: bool) -> Result:
    for image in {panel.image for panel in result.panels if panel.image and not panel.pinned}:
        image_facts(image)  # a bad image is refused before anything changes
    with ExitStack() as stack:
        wanted = {panel.prefab for panel in result.panels if not panel.pinned}
        sources = {}
        for name in {panel.prefab for panel in result.panels if panel.prefab}:
            with suppress(*(() if name in wanted else (BadInput,))):
                sources[name] = stack.enter_context(opened(context, name, result.metres_per_unit))
        old = [obj for obj in panel_objects(context.scene) if has_lines(obj) == signs]
        return _write(context, result, old, sources)


def _write(
    context: bpy.types.Context,
    result: Result,
    old: list[bpy.types.Object],
    sources: dict[str, Source],
) -> Result:
    free = [obj for obj in old if state_of(obj) == "free"]
    edited = edits_of(free).any
    for obj in edited:
        set_state(obj, "pinned")
    for obj in old:
        if state_of(obj) == "forbidden" and obj.is_editable:
            obj["gaze_brief"] = ""  # it has been made up for, so it counts toward no later hang
    pinned = {obj.name: obj for obj in old if state_of(obj) == "pinned"}
    outdated = [pinned.pop(name) for name in result.taken_down if name in pinned]
    reworked = edits_of(outdated).reworked
    notes = _kept_warning(edited - set(outdated))
    notes += [_set_aside(obj) for obj in outdated if obj in reworked]
    ads = {group.name for group in result.brief.groups if group.formats}
    numbers = {group.name: number for number, group in enumerate(result.brief.groups)}
    maker = PanelMaker(
        shows_ads(result.model.venue), result.brief.seed, result.metres_per_unit, ads
    )
    unedited = {obj.name: obj for obj in free if obj not in edited}
    staying = _staying(context, unedited, result.panels, maker)
    going = [obj for name, obj in unedited.items() if name not in staying]
    take_down(context, going + [obj for obj in outdated if obj not in reworked])
    maker.keep(staying.values())
    kept = {pinned[each.id]: each for each in result.panels if each.pinned and each.id in pinned}
    _follow(kept, maker, sources, result.metres_per_unit)
    collection, named, made = collection_for_panels(context), [], []
    for index, panel in enumerate(result.panels):
        obj = (pinned if panel.pinned else staying).get(panel.id)
        if obj is None:
            source = sources.get(panel.prefab)
            prefab = source.prefab if source else None
            made.append(obj := maker.make(panel, _look(panel, index), prefab))
            if panel.pinned and panel.id in result.taken_down:
                set_state(obj, "pinned")
            collection.objects.link(obj)
            if source:
                build_parts(obj, panel, source, result.metres_per_unit)
        write_identity(obj, panel, result.brief_key, numbers.get(panel.group, -1))
        write_label(obj, panel, index + 1)
        write_forecast(obj, panel)
        named.append(replace(panel, id=obj.name))
    seal(made, new=True)
    warnings = (*result.warnings, *notes)
    return replace(result, panels=tuple(named), warnings=warnings)


def _staying(
    context: bpy.types.Context,
    unedited: dict[str, bpy.types.Object],
    panels: Sequence[Panel],
    maker: PanelMaker,
) -> dict[str, bpy.types.Object]:
    """By name, the objects that would only be made again as they are."""
    shown = shown_here_alone(context) if unedited else set()
    return {
        panel.id: obj
        for index, panel in enumerate(panels)
        if not panel.pinned and (obj := unedited.get(panel.id)) and obj in shown
        if obj.mode == "OBJECT" and maker.would_make(obj, panel, _look(panel, index))
    }


def _look(panel: Panel, index: int) -> int:
    return index if panel.look is None else panel.look


def write_forecasts(context: bpy.types.Context, outcome: Outcome) -> None:
    """Give this add-on's panels their new numbers.

    Nothing moves, and the user's own objects are not written to.
    """
    objects = {obj.name: obj for obj in panel_objects(context.scene)}
    for panel in outcome.panels:
        if panel.id in objects:
            write_forecast(objects[panel.id], panel)
    redraw_signs(context, outcome.metres_per_unit)


def redraw_signs(context: bpy.types.Context, scale: float) -> None:
    """Signs whose properties were edited show what those say, and are pinned."""
    if outdated := list(filter(needs_drawing, panel_objects(context.scene))):
        leave_edit_mode(outdated)
        reworked = edits_of(outdated).reworked
        for obj in outdated:
            draw_lines(obj, scale)
            if state_of(obj) == "free":
                set_state(obj, "pinned")
        seal([obj for obj in outdated if obj not in reworked])


def set_states(objects: Sequence[bpy.types.Object], state: State) -> None:
    """To free a panel gives up what was changed in it so far."""
    for obj in objects:
        set_state(obj, state)
    if state == "free":
        seal([obj for obj in objects if obj.type == "MESH"])


def clear_panels(context: bpy.types.Context) -> int:
    """Take down the hang, and say of how many panels. Those that hold the user's work stay."""
    objects = panel_objects(context.scene)
    reworked = edits_of(objects).reworked
    take_down(context, [obj for obj in objects if obj not in reworked])
    ours = (
        item
        for item in context.scene.collection.children_recursive
        if MADE in item and item.is_editable
    )
    bpy.data.batch_remove([item for item in ours if not item.objects and not item.children])
    return len(objects) - len(reworked)


def _follow(
    kept: dict[bpy.types.Object, Panel], maker: PanelMaker, sources: dict[str, Source], scale: float
) -> None:
    """Pinned panels get the supports that they need, and copies their prefab. That is no edit."""
    parts = parts_by_panel()
    bare = [obj for obj, panel in kept.items() if panel.prefab in sources and obj not in parts]
    outdated = [obj for obj, panel in kept.items() if needs_supports(obj, panel, scale)]
    leave_edit_mode(outdated)
    reworked = edits_of([*outdated, *bare]).reworked
    for obj in outdated:
        maker.support(obj, kept[obj])
    for obj in bare:
        build_parts(obj, kept[obj], sources[kept[obj].prefab], scale)
    seal([obj for obj in (*outdated, *bare) if obj not in reworked])


def _set_aside(obj: bpy.types.Object) -> str:
    """Hide a panel that holds the user's work, and free its name. Gives the words that say so."""
    obj.name = f"Set aside {obj.name}"
    for each in (obj, *filter(is_part, obj.children)):
        each.hide_render = each.hide_viewport = True
    return f"Your changes to a panel that came down are kept in the hidden object {obj.name}."


def _kept_warning(edited: set[bpy.types.Object]) -> list[str]:
    names = sorted(obj.name for obj in edited)
    listed = ", ".join(names[:3]) + (" and others" if names[3:] else "")
    what = counted(len(names), "edited panel")
    warning = f"Pinned {what} ({listed}): free or delete any that may be replaced."
    return [warning] if names else []
