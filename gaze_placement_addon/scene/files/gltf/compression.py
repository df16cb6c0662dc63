"""Unpack meshopt and Draco compression, for a Blender that cannot."""

from pathlib import Path
from typing import BinaryIO

import numpy as np

from gaze_core.errors import BadInput

from ..formats import MAX_FILE_GB
from .document import Document, Json, uri_of

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
DRACO = "KHR_draco_mesh_compression"
_UINT32 = 5125
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", _UINT32: "<u4", 5126: "<f4"}
_ALIGNMENT = 4


def is_compressed(document: Document) -> bool:
    """Whether the file uses either codec."""
    return bool({*MESHOPT, DRACO} & set(document.tree.get("extensionsUsed", ())))


def unpack(document: Document, folder: Path) -> None:
    """Decode all that is compressed into a buffer in `folder`, and have the document use that."""
    path, tree = folder / "unpacked.bin", document.tree
    with path.open("wb") as file:
        output = _Output(document, file)
        for view in tree["bufferViews"]:
            _unpack_view(document, view, output)
        for mesh in tree.get("meshes", ()):
            for primitive in mesh["primitives"]:
                _unpack_primitive(document, primitive, output)
    tree["buffers"].append({"uri": uri_of(path), "byteLength": path.stat().st_size})
    for name in (*MESHOPT, DRACO):
        document.drop_extension(name)


class _Output:
    """The buffer that will follow the document's own."""

    def __init__(self, document: Document, file: BinaryIO) -> None:
        self._document, self._file = document, file

    def view(self, values: np.ndarray) -> Json:
        if self._file.tell() + values.nbytes > MAX_FILE_GB * 1e9:
            raise BadInput(
                f"{self._document.path.name} unpacks to over the limit of {MAX_FILE_GB} GB: "
                "split the level."
            )
        start = self._file.tell()
        self._file.write(values.tobytes() + bytes(-values.nbytes % _ALIGNMENT))
        buffer = len(self._document.tree["buffers"])
        return {"buffer": buffer, "byteOffset": start, "byteLength": values.nbytes}

    def accessor(self, like: Json, values: np.ndarray) -> int:
        """A new one, since primitives may share theirs while their data differ."""
        views, accessors = self._document.tree["bufferViews"], self._document.tree["accessors"]
        views.append(self.view(values.astype(COMPONENTS[like["componentType"]])))
        accessors.append(
            like | {"bufferView": len(views) - 1, "byteOffset": 0, "count": len(values)}
        )
        return len(accessors) - 1


def _unpack_view(document: Document, view: Json, output: _Output) -> None:
    for name in MESHOPT:
        if packed := view.get("extensions", {}).pop(name, None):
            import meshopt

            shape = packed["count"], packed["byteStride"]
            method = packed["mode"], packed.get("filter")
            view |= output.view(meshopt.decode_gltf_buffer(document.data(packed), *shape, *method))


def _unpack_primitive(document: Document, primitive: Json, output: _Output) -> None:
    if not (packed := primitive.get("extensions", {}).pop(DRACO, None)):
        return
    import DracoPy

    tree, attributes = document.tree, primitive["attributes"]
    try:
        mesh = DracoPy.decode(document.data(tree["bufferViews"][packed["bufferView"]]))
    except (DracoPy.FileTypeException, TypeError) as error:
        raise ValueError("its Draco data is damaged") from error
    for name, number in packed["attributes"].items():
        values = mesh.get_attribute_by_unique_id(number)["data"]
        attributes[name] = output.accessor(tree["accessors"][attributes[name]], values)
    if isinstance(mesh, DracoPy.DracoMesh):
        indices = {"type": "SCALAR", "componentType": _UINT32}
        primitive["indices"] = output.accessor(indices, mesh.faces.ravel())
        primitive.pop("mode", None)  # Draco gives plain triangles, also for strips
