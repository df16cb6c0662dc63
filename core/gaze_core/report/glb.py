"""Panels as one binary glTF 2.0 file: a node for each, with its id and forecast in `extras`."""

import json
import struct
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .. import __version__
from ..arrays import Floats, Point, length, unit
from ..axes import AXES
from .engines import Pose
from .godot import without_hints

GENERATOR = "Gaze Placement"
FORMAT = 1
FLOAT, VERTEX_DATA, LINEAR, MIPMAPS, CLAMP, REPEAT = 5126, 34962, 9729, 9987, 33071, 10497  # glTF's
TO_GLTF = AXES["gltf"].to_blender.T


@dataclass(frozen=True)
class Finish:
    """A glTF metallic-roughness material."""

    name: str
    colour: Point = (0.8, 0.8, 0.8)
    metallic: float = 0.0
    roughness: float = 0.5
    picture: bytes | None = None  # a PNG or JPEG, which the colour tints
    glow: float = 0.0
    alpha: float = 1.0
    cut_out: bool = False  # by the picture's alpha
    repeats: bool = False
    double_sided: bool = False


@dataclass(frozen=True, eq=False)
class Surface:
    """The triangles of one panel that share a material."""

    corners: Floats  # (t, 3, 3) in its panel's own frame, in metres
    uv: Floats  # (t, 3, 2) from the bottom left, as in Blender
    finish: Finish
    normals: Floats  # (t, 3, 3)


class Exported(NamedTuple):
    """One panel. Panels that are given the very same `prefab` share its mesh."""

    pose: Pose
    surfaces: Sequence[Surface]
    prefab: Sequence[Surface]


def panels_glb(panels: Sequence[Exported], metres_per_unit: float = 1.0) -> bytes:
    """One of glTF's metres stands for `metres_per_unit` real ones."""
    file = _File()
    nodes = [file.add_panel(panel, 1 / metres_per_unit) for panel in panels]
    file.add("scenes", {"name": "Gaze Panels", "nodes": nodes})
    return file.packed()


class _File:
    def __init__(self) -> None:
        self._lists: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._data = bytearray()
        self._materials: dict[Finish, int] = {}
        self._prefabs: dict[int, int] = {}

    def add(self, kind: str, item: dict[str, Any]) -> int:
        self._lists[kind].append(item)
        return len(self._lists[kind]) - 1

    def add_panel(self, panel: Exported, scale: float) -> int:
        pose, name = panel.pose, without_hints(panel.pose.id)
        node = {
            "name": name,
            "mesh": self._mesh(name, panel.surfaces, scale),
            "translation": (pose.center @ TO_GLTF * scale).tolist(),
            "rotation": pose.rotation(AXES["gltf"]).as_quat(canonical=True).tolist(),
            "extras": {"id": pose.id, "width": pose.width, "height": pose.height, **pose.facts},
        }
        if panel.prefab:
            if (key := id(panel.prefab)) not in self._prefabs:
                self._prefabs[key] = self._mesh(pose.facts["prefab"], panel.prefab, scale)
            child = {"name": f"{name} prefab", "mesh": self._prefabs[key]}
            node["children"] = [self.add("nodes", child)]
        return self.add("nodes", node)

    def packed(self) -> bytes:
        asset = {
            "generator": f"{GENERATOR} {__version__}",
            "version": "2.0",
            "extras": {"format": FORMAT},
        }
        document = {
            "asset": asset,
            "scene": 0,
            **self._lists,
            "buffers": [{"byteLength": len(self._data)}],
        }
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
        chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self._data))
        body = b"".join(struct.pack("<I4s", len(chunk), kind) + chunk for kind, chunk in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def _mesh(self, name: str, surfaces: Sequence[Surface], scale: float) -> int:
        primitives = [self._primitive(surface, scale) for surface in surfaces]
        return self.add("meshes", {"name": without_hints(name), "primitives": primitives})

    def _primitive(self, surface: Surface, scale: float) -> dict[str, Any]:
        corners, normals = surface.corners @ TO_GLTF, surface.normals @ TO_GLTF
        # glTF wants unit normals even where there is no area.
        normals[length(normals) < 1e-20] = (0, 0, 1)
        attributes = {"POSITION": corners * scale, "NORMAL": unit(normals)}
        if surface.finish.picture:
            attributes["TEXCOORD_0"] = surface.uv * (1, -1) + (0, 1)
        accessors = {name: self._accessor(values) for name, values in attributes.items()}
        return {"attributes": accessors, "material": self._material(surface.finish)}

    def _accessor(self, values: Floats) -> int:
        rows = values.reshape(-1, values.shape[-1]).astype("<f4")
        view = self._view(rows.tobytes(), target=VERTEX_DATA)
        limits = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        layout = {
            "bufferView": view,
            "componentType": FLOAT,
            "count": len(rows),
            "type": f"VEC{rows.shape[1]}",
        }
        return self.add("accessors", layout | limits)

    def _view(self, content: bytes, **more: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self._data), "byteLength": len(content), **more}
        self._data += content + bytes(-len(content) % 4)
        return self.add("bufferViews", view)

    def _material(self, finish: Finish) -> int:
        if finish not in self._materials:
            shading: dict[str, Any] = {
                "metallicFactor": finish.metallic,
                "roughnessFactor": finish.roughness,
                "baseColorFactor": [*finish.colour, finish.alpha],
            }
            material = {
                "name": without_hints(finish.name),
                "pbrMetallicRoughness": shading,
                "alphaMode": "BLEND"
                if finish.alpha < 1
                else "MASK"
                if finish.cut_out
                else "OPAQUE",
                "doubleSided": finish.double_sided,
            }
            if finish.picture:
                shading["baseColorTexture"] = self._texture(finish.picture, finish.repeats)
                if finish.glow:
                    material |= {
                        "emissiveTexture": shading["baseColorTexture"],
                        "emissiveFactor": [finish.glow] * 3,
                    }
            self._materials[finish] = self.add("materials", material)
        return self._materials[finish]

    def _texture(self, picture: bytes, repeats: bool) -> dict[str, int]:
        self._lists["samplers"] = [
            {"magFilter": LINEAR, "minFilter": MIPMAPS, "wrapS": wrap, "wrapT": wrap}
            for wrap in (CLAMP, REPEAT)
        ]
        kind = "image/png" if picture.startswith(b"\x89PNG") else "image/jpeg"
        image = self.add("images", {"bufferView": self._view(picture), "mimeType": kind})
        return {"index": self.add("textures", {"sampler": int(repeats), "source": image})}
