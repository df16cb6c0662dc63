"""Tell the panels that are as we wrote them from those that somebody has changed since.

Each panel carries a seal: a checksum of its make (settings, mesh, materials) and one of its place
(name, transform, and what refers to it). Settings count by how they depart from those of a new
panel in the running Blender, so a seal holds from one version of Blender to the next.
"""

import re
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from gaze_core.level.faces import PANEL_DEPTH_M

from ..data.paths import whole_path
from ..data.sign_lines import as_written
from ..data.tags import MADE, SUPPORT, known_as
from .custom_properties import stored_rectangle
from .mesh import AIR_M, panel_mesh
from .objects import RECIPE, frame_width, sample_materials
from .parts import changes_to, parts_by_panel
from .picture_paths import images_of, picture_of
from .rna import properties_of, settings_of, shading_of, shape_numbers

SEAL = "gaze_seal"
_USUAL_ATTRIBUTES = {"position", "material_index", "sharp_face", "UVMap", SUPPORT}
_LABELS = ("gaze_group", "gaze_title", "gaze_role", "gaze_section", "gaze_hook_drop")


class Edits(NamedTuple):
    """The panels that were changed."""

    reworked: set[bpy.types.Object]  # they hold the user's work, such as a modifier
    any: set[bpy.types.Object]  # those, and any that were moved, renamed, copied or referred to


class _Fingerprint(NamedTuple):
    additions: list[object]  # to the make of a new panel
    materials: list[object]
    shape: np.ndarray
    ties: list[object]  # to other data; a new panel has none
    place: list[object]
    parts: list[object]  # of its prefab

    @property
    def seal(self) -> list[str]:
        make = _checksum([self.additions, self.materials, self.shape.tobytes().hex(), *self.parts])
        return [make, _checksum([self.ties, self.place])]


def seal(objects: Sequence[bpy.types.Object], new: bool = False) -> None:
    """Take these panels, as they are, for ours to replace. `new` ones have nothing to look for."""
    reader = _Reader(objects, new)
    for obj in objects:
        obj[SEAL] = " ".join(reader.fingerprint(obj).seal)
        if not new and obj.data.is_editable:  # it may no longer be what its recipe gives
            obj.data.pop(RECIPE, None)


def resealer(obj: bpy.types.Object) -> Callable[[], None]:
    """To call after each change of ours to a panel's make, which is then no work of the user's."""
    reader, (make, _, place) = _Reader([obj]), str(obj.get(SEAL, "")).partition(" ")
    is_ours = reader.fingerprint(obj).seal[0] == make

    def reseal() -> None:
        if is_ours:
            obj[SEAL] = f"{reader.fingerprint(obj).seal[0]} {place}"

    return reseal


def edits_of(objects: Sequence[bpy.types.Object]) -> Edits:
    """Which of these panels have changed since they were sealed or written."""
    reader, edits = _Reader(objects), Edits(set(), set())
    for obj in objects:
        found = reader.fingerprint(obj)
        if SEAL in obj:
            same_make, same_place = (part in str(obj[SEAL]) for part in found.seal)
        else:
            same_make, same_place = _as_version_1_wrote(obj, found)
        if not same_make:
            edits.reworked.add(obj)
        if not (same_make and same_place):
            edits.any.add(obj)
    return edits


class _Reader:
    """Reads each material once, however many panels share it."""

    def __init__(self, objects: Sequence[bpy.types.Object], new: bool = False) -> None:
        self._new, self._parts = new, parts_by_panel() if objects else {}
        self._users = bpy.data.user_map(subset=objects) if objects and not new else {}
        self._materials: dict[object, tuple[list[object], object]] = {None: (["none"], None)}

    def fingerprint(self, obj: bpy.types.Object) -> _Fingerprint:
        mesh = obj.to_mesh() if obj.data.is_editmode else obj.data
        materials = [self._material(slot.material) for slot in obj.material_slots]
        additions = [] if self._new else _additions(obj, mesh)
        additions += [item for added, _ in materials for item in added]
        name = known_as(obj)
        place = [name, *obj.location, *obj.rotation_euler, *obj.scale, *map(obj.get, _LABELS)]
        place += as_written(obj)
        ties = [] if self._new else self._ties(obj)
        parts: list[object] = [*sorted(map(changes_to, self._parts.get(obj, ())))]
        return _Fingerprint(
            additions, [name for _, name in materials], shape_numbers(mesh), ties, place, parts
        )

    def _ties(self, obj: bpy.types.Object) -> list[object]:
        """Its parent, and its children, constraints, drivers and collections that are not ours."""
        users = [user for user in self._users[obj] if user.id_type != "SCENE"]
        ours = [user for user in users if MADE in user and user.id_type == "COLLECTION"]
        parts = self._parts.get(obj, ())
        theirs = sorted(user.name for user in users if user not in (*ours, *parts))
        return [*theirs, *([obj.parent.name] if obj.parent else []), *([] if users else ["loose"])]

    def _material(self, material: bpy.types.Material | None) -> tuple[list[object], object]:
        """What was added to it, and what tells it from our others."""
        if material not in self._materials:
            assert material is not None
            images = list(images_of(material))
            added: list[object] = [image.name for image in images if _is_changed(image)]
            shading = "" if self._new else shading_of(material)
            if shading and (shading not in _samples()[2] or MADE not in material):
                added.append(shading)
            self._materials[material] = added, (material.name, *map(_identity, images))
        return self._materials[material]


def _additions(obj: bpy.types.Object, mesh: bpy.types.Mesh) -> list[object]:
    names = set(mesh.attributes.keys()) - _USUAL_ATTRIBUTES
    found: list[object] = [name for name in sorted(names) if not name.startswith(".")]
    for data, usual in zip((obj, obj.data), _samples()[:2], strict=True):
        found += properties_of(data)
        if (settings := settings_of(data)) != usual:
            found += [item for item in settings.items() if item[1] != usual[item[0]]]
    return found


def _is_changed(image: bpy.types.Image) -> bool:
    is_plain = image.source == "FILE" and not image.colorspace_settings.is_data
    return MADE not in image or image.is_dirty or not is_plain


def _identity(image: bpy.types.Image) -> tuple[str, int]:
    """Its file's name, and the size of what the .blend alone holds: packing is no edit."""
    packed = image.packed_file.size if image.packed_file else 0
    with suppress(OSError, ValueError):
        if packed and packed == Path(whole_path(image.filepath_raw)).stat().st_size:
            packed = 0
    return PureWindowsPath(image.filepath_raw.removeprefix("//")).name, packed


@cache
def _samples() -> tuple[dict[str, object], dict[str, object], frozenset[str]]:
    """The settings of a new panel's object and mesh, and the shading of each of our materials."""
    mesh = panel_mesh("Sample", (1.0, 1.0), 0.05, 1.0, 1, 1.0)
    obj, image = bpy.data.objects.new("Sample", mesh), bpy.data.images.new("Sample", 1, 1)
    materials = sample_materials(image)
    try:
        return settings_of(obj), settings_of(mesh), frozenset(map(shading_of, materials))
    finally:
        bpy.data.batch_remove([obj, mesh, image, *materials])


def _checksum(facts: object) -> str:
    return f"{zlib.crc32(ascii(facts).encode()):08x}"


def _as_version_1_wrote(obj: bpy.types.Object, found: _Fingerprint) -> tuple[bool, bool]:
    """Version 1.0 left no seal. Whether the make and the place are what it would write."""
    corners = np.array([vertex.co for vertex in obj.data.vertices], float).reshape(-1, 3)
    rectangle = np.array(stored_rectangle(obj))
    if found.additions or len(found.materials) != 3 or len(corners) < 4 or len(rectangle) != 8:
        return False, False
    width, _, height = np.ptp(corners, axis=0)
    picture_width, _, picture_height = np.ptp(corners[:4], axis=0)
    if min(corners[:, 1].max(), picture_width, picture_height) <= 0:
        return False, False
    scale = (PANEL_DEPTH_M - AIR_M) / corners[:, 1].max()
    size, picture = (width * scale, height * scale), picture_of(obj)
    border = frame_width(size, is_ad=obj.material_slots[1].name.startswith("Panel Aluminium"))

    def matches(orientation: int) -> bool:
        aspect = picture_width / picture_height
        twin = panel_mesh("Sample", size, border, aspect, orientation, scale)
        shape = shape_numbers(twin)
        bpy.data.meshes.remove(twin)
        alike = shape.shape == found.shape.shape
        return alike and np.allclose(shape, found.shape, rtol=1e-5, atol=1e-6 / scale)

    shows_its_picture = not picture or picture != PureWindowsPath(picture).name
    # A panel was named after its slot, and Score Again gave it another slot if it had been moved.
    slot = re.escape(str(obj.get("gaze_slot")))
    named = known_as(obj) == obj.data.name and re.search(rf"_{slot}(_\d+)?$", obj.data.name)
    turn = np.array(Vector(rectangle[3:6]).to_track_quat("-Y", "Z").to_matrix())
    unturned = np.allclose(np.array(obj.matrix_basis)[:3, :3], turn, atol=1e-5)
    stored = [*rectangle[:3], *rectangle[6:]]
    unmoved = np.allclose([*obj.location * scale, *size], stored, rtol=1e-6, atol=1e-4)
    same_make = shows_its_picture and any(map(matches, range(1, 9) if picture else [1]))
    return same_make, bool(named) and unturned and unmoved and not found.ties
