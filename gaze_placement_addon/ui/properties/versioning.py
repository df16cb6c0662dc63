"""Bring a level that an earlier version placed up to date, in memory.

The panels of 1.0 have no labels, and if the command placed them it has no brief. Both come from the
sidebar's result or the report beside the file. Failing those, the frames show the venue.
Its eye height and camera view have no switch that says whether they were set.
"""

from __future__ import annotations

from contextlib import suppress
from math import isclose
from pathlib import Path
from typing import TYPE_CHECKING

import bpy

from gaze_core.brief.brief import Brief
from gaze_core.brief.settings import declared
from gaze_core.brief.terms import has_terms, with_terms
from gaze_core.brief.venues import VENUES
from gaze_core.errors import BadInput

from ...scene.data.tags import NUMBER, PANEL, STATE
from .derived import fields_of, store
from .results import outcome_of
from .scene import brief_of

if TYPE_CHECKING:
    from gaze_core.outcome import Outcome

AD_FRAME = "Panel Aluminium"  # the material that version 1.0 gave to ads alone
ALWAYS_SET = (("visitors", "eye_height"), ("camera", "field_of_view"))  # in version 1.0


def upgrade(scene: bpy.types.Scene) -> None:
    """It does nothing to a scene that is up to date."""
    _switch_on_what_was_set(scene)
    _label(scene)
    _add_terms(scene)


def _add_terms(scene: bpy.types.Scene) -> None:
    """Panels that do not say on what terms they were placed are taken to be on the saved ones."""
    keys = {obj: str(obj.get("gaze_brief", "")) for obj in scene.objects if PANEL in obj}
    if old := [obj for obj, key in keys.items() if key and obj.is_editable and not has_terms(key)]:
        brief = brief_of(scene)
        whole = {key: with_terms(key, brief) for key in {keys[obj] for obj in old}}
        for obj in old:
            obj["gaze_brief"] = whole[keys[obj]]


def _label(scene: bpy.types.Scene) -> None:
    old = [obj for obj in scene.objects if PANEL in obj and NUMBER not in obj]
    if not (old := [obj for obj in old if obj.is_editable]):
        return
    from ...scene.panels.custom_properties import write_label

    outcome = outcome_of(scene)
    hanging = {str(obj.get("gaze_slot")) for obj in old if obj.get(STATE) != "forbidden"}
    if not (outcome and hanging <= {panel.slot for panel in outcome.panels}):
        outcome = _assume_brief(scene, old)
    panels = enumerate(outcome.panels if outcome else (), 1)
    labels = {panel.slot: (panel, number) for number, panel in panels}
    for obj in old:
        obj[NUMBER] = 0
        if label := labels.get(str(obj.get("gaze_slot"))):
            write_label(obj, *label)


def _switch_on_what_was_set(scene: bpy.types.Scene) -> None:
    """A value that was 1.0's default is left to the venue, which gives the same."""
    brief = scene.gaze_placement.brief
    for table, name in ALWAYS_SET:
        owner = getattr(brief, table)
        usual = fields_of(owner.settings_class)[name].about.usual or 0.0
        if not (
            owner.is_property_set(f"use_{name}")
            or isclose(getattr(owner, name), usual, rel_tol=1e-6)
        ):
            setattr(owner, f"use_{name}", True)


def _assume_brief(scene: bpy.types.Scene, panels: list[bpy.types.Object]) -> Outcome | None:
    """Settings that the file does hold stay. Gives the outcome in the panels' report, if found."""
    from gaze_core.brief.brief_toml import changes, overlay

    if reported := _reported(panels):
        brief, outcome = reported
        source = "the settings and goals of the report.json beside it"
    else:
        is_ad = any(slot.name.startswith(AD_FRAME) for obj in panels for slot in obj.material_slots)
        venue = next(name for name, row in VENUES.items() if row.shows_ads == is_ad)
        brief = overlay(Brief(), {"visitors": {"venue": venue}})
        outcome, source = None, "as its frames suggest, with default settings and no goal"
    store(overlay(brief, changes(brief_of(scene))), scene.gaze_placement.brief)
    scene.gaze_placement.assumed = (
        "This level's panels were saved without their brief. Assumed, unless you set otherwise: "
        f"the {brief.visitors.venue} venue, {source}."
    )
    return outcome


def _reported(panels: list[bpy.types.Object]) -> tuple[Brief, Outcome] | None:
    from gaze_core.brief.overrides import overlay
    from gaze_core.report import document

    folder = Path(bpy.data.filepath).parent
    with suppress(BadInput):
        report = document.load(folder / "report.json")
        if report.outcome.brief_key in {str(obj.get("gaze_brief", "")) for obj in panels} - {""}:
            groups = [
                {"name": group.name, "metric": group.metric, "target": group.target}
                | ({"goal": group.goal} if group.goal == "guarantee" else {})
                for group in report.outcome.groups
            ]
            brief = overlay(Brief(), {**report.settings, "groups": groups}, folder)
            for table, name in ALWAYS_SET:
                settings = getattr(brief, table)
                if getattr(settings, name) == declared(settings)[name].usual:
                    brief = overlay(brief, {table: {name: None}})
            return brief, report.outcome
    return None


@bpy.app.handlers.persistent
def _opened(*_: object) -> None:
    for scene in (scene for scene in bpy.data.scenes if scene.is_editable):
        with suppress(BadInput):  # the next button says it
            upgrade(scene)


HANDLERS = {"load_post": _opened}
