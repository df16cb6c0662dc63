"""Refuse a glTF file for what its JSON claims, before any memory is set aside for that."""

from graphlib import CycleError, TopologicalSorter

import numpy as np

from gaze_core.errors import BadInput

from ..formats import MAX_FILE_GB
from .compression import COMPONENTS, MESHOPT
from .document import Document, Json, extension

# Twice what a level may hold, since colliders and levels of detail are left out only afterwards.
MOST_TRIANGLES, MOST_NODES = 60_000_000, 2_000_000
# meshopt's best is two bits for 256 bytes, which is 1,024 times.
MOST_MESHOPT_GAIN = 2048
_NUMBERS_IN = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


def check_claims(document: Document) -> None:
    """A compressed file of a kilobyte can claim gigabytes. A malformed one raises as it is read."""
    tree, name = document.tree, document.path.name
    packed = [extension(view, key) for view in tree.get("bufferViews", ()) for key in MESHOPT]
    sizes = [(each["count"] * each["byteStride"], each["byteLength"]) for each in packed if each]
    unpacked = max(sum(size for size, _ in sizes), *map(_size_of, tree.get("accessors", ())), 0)
    for claimed, limit, what in (
        (unpacked / 1e9, MAX_FILE_GB, "GB when unpacked"),
        (_triangles(tree), MOST_TRIANGLES, "triangles"),
        (_nodes(tree), MOST_NODES, "nodes and instances"),
    ):
        if claimed > limit:
            raise BadInput(
                f"{name} is over the limit of {limit:,} {what}: split or simplify the level."
            )
    if any(size > MOST_MESHOPT_GAIN * length for size, length in sizes):
        raise BadInput(f"{name} claims more than its meshopt data can hold: export it again.")
    if _has_loop(tree.get("nodes", [])):
        raise BadInput(f"{name} has a node that is its own parent: export it again.")


def _size_of(accessor: Json) -> int:
    width = np.dtype(COMPONENTS[accessor["componentType"]]).itemsize
    return accessor["count"] * _NUMBERS_IN[accessor["type"]] * width


def _triangles(tree: Json) -> int:
    """Of each mesh once."""
    primitives = (each for mesh in tree.get("meshes", ()) for each in mesh["primitives"])
    corners = (each.get("indices", each["attributes"].get("POSITION")) for each in primitives)
    return sum(tree["accessors"][at]["count"] for at in corners if at is not None) // 3


def _nodes(tree: Json) -> int:
    lists = (extension(node, "EXT_mesh_gpu_instancing") for node in tree.get("nodes", ()))
    return sum(
        max(
            (tree["accessors"][at]["count"] for at in each.get("attributes", {}).values()),
            default=1,
        )
        for each in lists
    )


def _has_loop(nodes: list[Json]) -> bool:
    try:
        TopologicalSorter({at: node.get("children", ()) for at, node in enumerate(nodes)}).prepare()
    except CycleError:
        return True
    return False
