"""Show pictures: large in an Image Editor, and small in the sidebar."""

from pathlib import Path

import bpy
import bpy.utils.previews

_thumbnails: list[bpy.utils.previews.ImagePreviewCollection] = []


def show_image(context: bpy.types.Context, image: bpy.types.Image) -> None:
    """Use an Image Editor that is open, or else open one the way that Blender shows renders."""
    if bpy.app.background:
        return
    if not _editors(context):
        bpy.ops.render.view_show("INVOKE_DEFAULT")
    for editor in _editors(context)[-1:]:
        editor.image = image


def _editors(context: bpy.types.Context) -> list[bpy.types.SpaceImageEditor]:
    areas = (area for window in context.window_manager.windows for area in window.screen.areas)
    return [area.spaces.active for area in areas if area.ui_type == "IMAGE_EDITOR"]


def icon_of(path: Path) -> int:
    """The icon id of a picture file. Give a changed picture a new path."""
    if not _thumbnails:
        _thumbnails.append(bpy.utils.previews.new())
    icons, key = _thumbnails[0], str(path)
    return (icons[key] if key in icons else icons.load(key, key, "IMAGE")).icon_id


def unregister() -> None:
    if _thumbnails:
        bpy.utils.previews.remove(_thumbnails.pop())
