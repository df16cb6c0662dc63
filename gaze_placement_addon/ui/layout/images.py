"""Show pictures: large in an Image Editor, and small in the sidebar."""

from pathlib import Path

import bpy
import bpy.utils.previews

THUMBNAIL_PX = 256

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
    if key not in icons:
        _fill(icons.new(key), path)
    return icons[key].icon_id


def _fill(preview: bpy.types.ImagePreview, path: Path) -> None:
    """Blender's own loader makes a blurred thumbnail, and leaves a copy in the user's cache."""
    from PIL import Image, ImageOps

    with Image.open(path) as image:
        small = ImageOps.flip(ImageOps.contain(image.convert("RGBA"), (THUMBNAIL_PX, THUMBNAIL_PX)))
    preview.image_size = small.size
    preview.image_pixels.foreach_set(memoryview(small.tobytes()).cast("i"))


def unregister() -> None:
    """Free the thumbnails."""
    if _thumbnails:
        bpy.utils.previews.remove(_thumbnails.pop())
