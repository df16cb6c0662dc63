"""Have the importer bring a glTF file in as a viewer shows it."""

from typing import Any

from ...data.tags import HIDDEN, UNREAD_TEXTURE
from .document import Document, Json, extension

VISIBILITY, LODS = "KHR_node_visibility", "MSFT_lod"
UNREAD_IMAGES = ("KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds")


def adapt(document: Document) -> bool:
    """Change what Blender would refuse or get wrong, and say whether there was any such thing."""
    tree = document.tree
    changes = [_choose_scene(tree), _mark_hidden(tree), _drop_unread_textures(tree)]
    for name in {VISIBILITY, LODS, *UNREAD_IMAGES} & set(tree.get("extensionsRequired", ())):
        document.drop_extension(name)
        changes.append(True)
    return any(changes)


def _choose_scene(tree: Json) -> bool:
    """With no default scene, Blender shows every node at once, and viewers show the first scene."""
    scenes, nodes = tree.get("scenes", ()), tree.get("nodes", ())
    first = next((number for number, scene in enumerate(scenes) if scene.get("nodes")), None)
    if "scene" in tree or first is None:
        return False
    tree["scene"] = first
    roots = len(nodes) - sum(len(node.get("children", ())) for node in nodes)
    return roots > len(scenes[first]["nodes"])


def _mark_hidden(tree: Json) -> bool:
    nodes = tree.get("nodes", ())
    hidden = [node for node in nodes if _is_hidden(node)]
    hidden += [nodes[lower] for node in nodes for lower in extension(node, LODS).get("ids", ())]
    for node in hidden:
        _mark(node, HIDDEN)
    return bool(hidden)


def _is_hidden(node: Json) -> bool:
    by_hubs = extension(node, "MOZ_hubs_components").get("visible", {})
    return any(says.get("visible") is False for says in (extension(node, VISIBILITY), by_hubs))


def _drop_unread_textures(tree: Json) -> bool:
    """Blender would give their materials an empty image, which renders black or magenta."""
    unread = {
        number
        for number, texture in enumerate(tree.get("textures", ()))
        if "source" not in texture
        and not extension(texture, "EXT_texture_webp")
        and any(extension(texture, name) for name in UNREAD_IMAGES)
    }
    for material in tree.get("materials", ()) if unread else ():
        if "baseColorTexture" in _drop_from(material, unread):
            _mark(material, UNREAD_TEXTURE)
    return bool(unread)


def _drop_from(item: dict[str, Any], textures: set[int]) -> list[str]:
    """Remove the references to these textures at any depth, and name them."""
    dropped = []
    for key, value in list(item.items()):
        if isinstance(value, dict) and key.endswith("Texture") and value.get("index") in textures:
            del item[key]
            dropped.append(key)
        elif isinstance(value, dict):
            dropped += _drop_from(value, textures)
    return dropped


def _mark(item: Json, tag: str) -> None:
    """The importer makes custom properties of extras."""
    extras = item.get("extras")
    item["extras"] = (extras if isinstance(extras, dict) else {}) | {tag: True}
