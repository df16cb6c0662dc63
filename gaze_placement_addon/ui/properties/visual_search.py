# mypy: disable-error-code="valid-type"
"""The search's question, saved in the .blend, and its last answer, kept while the file is open."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.props import EnumProperty, PointerProperty

from gaze_core.brief.vision import SearchSettings
from gaze_core.errors import BadInput

from .derived import property_group
from .scene import brief_of

if TYPE_CHECKING:
    from gaze_core.vision.findings import Findings
    from gaze_core.vision.viewpoint import Viewpoint


class GAZE_PG_search(bpy.types.PropertyGroup):
    """What to find, from where, and how."""

    target: PointerProperty(
        type=bpy.types.Object,
        name="Target",
        description="The panel or object to find; by default the active one",
    )
    source: EnumProperty(
        name="From",
        description="Where the visitor looks from",
        items=[
            ("ROUTE", "Route", "Points along a typical visitor's way towards the target"),
            ("CAMERA", "Camera", "A camera in the scene"),
            (
                "VIEWPORT",
                "Viewport",
                "Where this viewport looks from, with the game camera's field of view",
            ),
        ],
        options=set(),
    )
    camera: PointerProperty(
        type=bpy.types.Object,
        name="Camera",
        description="The camera to look through; by default the scene's",
        poll=lambda _, obj: obj.type == "CAMERA",
    )
    settings: PointerProperty(type=property_group(SearchSettings))


@dataclass(frozen=True)
class Search:
    """A search's findings, with the temporary folder of its files."""

    findings: "Findings"
    folder: Path  # holds search.json and the pictures
    cleanup: ExitStack  # removes the folder


_results: list[Search] = []


def last_result() -> Search | None:
    """The last search since the file was opened, if any."""
    return _results[0] if _results else None


def no_result(context: bpy.types.Context) -> str:
    """As an operator's `poll_message`."""
    return "" if _results else "Search first"


def keep(result: Search) -> None:
    """Make this the last result, and remove the files of the one before."""
    _forget()
    _results.append(result)


def chosen_viewpoint(context: bpy.types.Context) -> "Viewpoint":
    """The chosen camera's, or else the viewport's."""
    from ...scene.data import units
    from ...scene.render import cameras

    question, brief = context.scene.gaze_search, brief_of(context.scene)
    scale = units.metres_per_unit(context.scene, brief.level.scale)
    if question.source != "CAMERA":
        return cameras.viewport_viewpoint(context, brief.game_camera, scale)
    camera = question.camera or context.scene.camera
    if camera is None or camera.type != "CAMERA":
        raise BadInput(
            "There is no camera to look through: "
            "choose one, or look from the route or the viewport."
        )
    return cameras.camera_viewpoint(context, camera, scale)


@bpy.app.handlers.persistent
def _forget(*_: object) -> None:
    while _results:
        _results.pop().cleanup.close()


def register() -> None:
    """Give scenes their `gaze_search`."""
    bpy.types.Scene.gaze_search = PointerProperty(type=GAZE_PG_search)


def unregister() -> None:
    """Take `gaze_search` off scenes, and remove the last search's files."""
    del bpy.types.Scene.gaze_search
    _forget()


CLASSES = [GAZE_PG_search]
HANDLERS = {"load_pre": _forget}
