"""The brief that a .blend holds. Commands read and write the very one that the sidebar shows."""

from pathlib import Path

import bpy

from gaze_core.brief.brief import Brief
from gaze_core.brief.overrides import Overrides
from gaze_core.ledger import Say

from ..scene.files import levels
from ..ui import saved_settings
from ..ui.properties.derived import store
from ..ui.properties.scene import brief_of
from ..ui.properties.versioning import upgrade


def open_with_brief(level: Path, overrides: Overrides, say: Say) -> Brief:
    """Open a level, and give its brief with the overrides laid over it."""
    levels.open_level(level)
    scene, alone = bpy.context.scene, overrides.over(Brief())
    with saved_settings():
        upgrade(scene)
        if overrides.fresh:
            return alone
        brief, assumed = overrides.over(brief_of(scene)), scene.gaze_placement.assumed
    if assumed or brief != alone:
        say(assumed or f"The brief saved in {level.name} was used; --fresh leaves it out.")
    return brief


def save_with_brief(stage: Path, name: str, brief: Brief) -> None:
    """Save a copy of the open level, whose panels `brief` has just placed."""
    with saved_settings():
        settings = bpy.context.scene.gaze_placement
        store(brief, settings.brief)
        for outdated in ("results", "assumed"):
            settings.property_unset(outdated)
        levels.save_copy(stage, name)
