"""A glTF file as its JSON and the places where its data lie."""

import base64
import json
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

Json = dict[str, Any]
SUFFIXES = (".glb", ".gltf")
# What a file that breaks the format's rules raises, as its JSON is followed.
MALFORMED = (
    *(ValueError, LookupError, TypeError, AttributeError),
    *(OverflowError, RecursionError, struct.error),
)
_GLB_START = struct.Struct("<4sIII4x")  # magic, version, size, and the size of the JSON
_CHUNK_START = 8


@dataclass
class Document:
    """`tree` may be changed, and then saved elsewhere. The file's own data is never copied."""

    path: Path
    tree: Json
    glb_data_at: int | None  # where a GLB's binary chunk begins
    _buffers: dict[int, bytes] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "Document":
        """Read the JSON alone."""
        with path.open("rb") as file:
            start = file.read(_GLB_START.size)
            if not start.startswith(b"glTF"):
                return cls(path, json.loads(start + file.read()), None)
            _, _, size, json_size = _GLB_START.unpack(start)
            if size != path.stat().st_size or json_size > size:
                raise ValueError("its size is not the one that it states")
            tree = json.loads(file.read(json_size))
            return cls(path, tree, file.tell() + _CHUNK_START)

    @property
    def linked(self) -> list[Json]:
        """The buffers and images that are files of their own."""
        items = (*self.tree.get("buffers", ()), *self.tree.get("images", ()))
        return [item for item in items if not item.get("uri", "data:").startswith("data:")]

    def file_of(self, item: Json) -> Path:
        """Where one of `linked` is."""
        return self.path.parent / unquote(item["uri"]).replace("\\", "/")

    def data(self, view: Json) -> bytes:
        """The bytes of a buffer view, or of anything that names a range as one does."""
        number = view["buffer"]
        if number not in self._buffers:
            buffer = self.tree["buffers"][number]
            if buffer.get("uri", "").startswith("data:"):
                self._buffers[number] = base64.b64decode(buffer["uri"].partition(",")[2])
            else:
                path = self.file_of(buffer) if "uri" in buffer else self.path
                self._buffers[number] = path.read_bytes()
        start = view.get("byteOffset", 0) + self._start_of(number)
        return self._buffers[number][start : start + view["byteLength"]]

    def drop_extension(self, name: str) -> None:
        """Stop asking the importer for an extension that has been seen to."""
        for key in ("extensionsUsed", "extensionsRequired"):
            if name in self.tree.get(key, ()):
                self.tree[key].remove(name)

    def save(self, folder: Path) -> Path:
        """Write a .gltf that finds the data where it is. This spends the document."""
        for item in self.linked:
            item["uri"] = uri_of(self.file_of(item))
        if start := self.tree.get("buffers") and self._start_of(0):
            for view in self.tree.get("bufferViews", ()):
                for part in (view, *view.get("extensions", {}).values()):
                    if part.get("buffer") == 0:
                        part["byteOffset"] = part.get("byteOffset", 0) + start
            self.tree["buffers"][0] |= {
                "uri": uri_of(self.path),
                "byteLength": self.path.stat().st_size,
            }
        path = folder / f"{self.path.stem}.gltf"
        path.write_text(json.dumps(self.tree), "utf-8")
        return path

    def _start_of(self, buffer: int) -> int:
        inside = buffer == 0 and "uri" not in self.tree["buffers"][0]
        return (self.glb_data_at or 0) if inside else 0


def uri_of(path: Path) -> str:
    """What leads Blender's importer to this file from any folder."""
    return quote(path.absolute().as_posix())


def extension(item: Json, name: str) -> Json:
    """What an extension says of an item; empty if nothing."""
    return item.get("extensions", {}).get(name, {})
