"""Export the inventory of the add-on's panels as they hang now."""

from pathlib import Path
from typing import Any

import bpy

from gaze_core.errors import BadInput
from gaze_core.files import write_atomically
from gaze_core.impression_rules import ImpressionRules
from gaze_core.level.level import HungPanel
from gaze_core.report.inventory import inventory_csv

from ..data.units import metres_per_unit
from ..panels.custom_properties import is_figure, read_panel, state_of, stored_rectangle
from ..panels.hang import panel_objects


def export_inventory(context: bpy.types.Context, path: Path, scale: float | None = None) -> None:
    """`scale` replaces the scene's Unit Scale."""
    context.view_layer.update()
    objects = [obj for obj in panel_objects(context.scene) if state_of(obj) != "forbidden"]
    if not objects:
        raise BadInput("There are no placed panels to list: place some first.")
    scale = metres_per_unit(context.scene, scale)
    panels = {obj: read_panel(obj, scale) for obj in objects}
    rows = [(obj.name, panel, _listing(obj, panel)) for obj, panel in panels.items()]
    write_atomically(path, inventory_csv(rows))


def _listing(obj: bpy.types.Object, panel: HungPanel) -> dict[str, Any]:
    """Nothing of a forecast that was made for another rectangle may be sold."""
    if stored_rectangle(obj) != [*panel.center, *panel.normal, panel.width, panel.height]:
        return {"name": panel.listed_as}
    stored = {key.removeprefix("gaze_"): value for key, value in obj.items() if "gaze_" in key}
    stored = {key: it for key, it in stored.items() if is_figure(it) or isinstance(it, str)}
    return {"rules": str(ImpressionRules())} | stored
