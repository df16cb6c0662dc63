"""Keep missing textures, which render a glaring magenta, out of pictures."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import bpy


def missing_textures() -> list[bpy.types.Node]:
    trees = [
        owner.node_tree
        for owner in (*bpy.data.materials, *bpy.data.worlds, *bpy.data.lights)
        if owner.node_tree
    ]
    trees += [group for group in bpy.data.node_groups if group.type == "SHADER"]
    textures = (
        node
        for tree in trees
        for node in tree.nodes
        if node.type in {"TEX_IMAGE", "TEX_ENVIRONMENT"}
    )
    return [node for node in textures if not node.mute and _is_missing(node)]


@contextmanager
def muted(nodes: Sequence[bpy.types.Node]) -> Iterator[None]:
    """These are the user's nodes, so never yield to Blender's event loop inside this block."""
    try:
        for node in nodes:
            node.mute = True
        yield
    finally:
        for node in nodes:
            node.mute = False


def _is_missing(node: bpy.types.Node) -> bool:
    image = node.image
    if image is None:
        return True
    if image.source == "GENERATED" or image.packed_file:
        return False
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    try:
        return not (path.parent.is_dir() if image.source == "TILED" else path.is_file())
    except OSError:
        return True
