"""Where the panels' pictures are. A saved file holds relative paths, so a project can move."""

from contextlib import suppress
from pathlib import Path, PureWindowsPath

import bpy

from ..data.paths import whole_path
from ..data.tags import MADE


def picture_of(obj: bpy.types.Object) -> str:
    """The whole path of the picture that a panel was given; only its name if it does not show."""
    name = PureWindowsPath(str(obj.get("gaze_image", ""))).name
    images = (image for slot in obj.material_slots for image in images_of(slot.material))
    paths = (whole_path(image.filepath_raw) for image in images) if name else ()
    return next((path for path in paths if PureWindowsPath(path).name == name), name)


def images_of(material: bpy.types.Material | None) -> list[bpy.types.Image]:
    """Those that its own nodes show."""
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    return [node.image for node in nodes if getattr(node, "image", None)]


@bpy.app.handlers.persistent
def before_saving(target: str, *_: object) -> None:
    """Blender carries relative paths over to a file's new place, if it had a place before."""
    if home := bpy.data.filepath or target:
        for image in _linked_pictures():
            if not image.filepath_raw.startswith("//"):
                with suppress(ValueError):  # on another drive
                    start = str(Path(home).parent)
                    image.filepath_raw = bpy.path.relpath(image.filepath_raw, start=start)


@bpy.app.handlers.persistent
def after_saving(target: str, *_: object) -> None:
    """After a copy or a failure, what is open may have no place for relative paths to start at."""
    if target and not bpy.data.filepath:
        for image in _linked_pictures():
            image.filepath_raw = whole_path(image.filepath_raw, target)


def _linked_pictures() -> list[bpy.types.Image]:
    ours = (image for image in bpy.data.images if MADE in image and image.is_editable)
    return [image for image in ours if not image.packed_file]
