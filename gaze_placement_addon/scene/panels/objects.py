"""Make the object for one panel: mesh, picture and frame."""

import hashlib
from collections.abc import Callable, Collection
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector
from PIL import Image

from gaze_core.artwork import artwork
from gaze_core.brief.venues import FORMATS, SHAPES, Size
from gaze_core.errors import BadInput
from gaze_core.level.prefab import Prefab
from gaze_core.outcome import Panel
from gaze_core.placement.pictures import MOST_PICTURES, read_picture
from gaze_core.report.pictures import UNREADABLE, background_of

from ..data.rectangles import as_point
from ..data.sign_lines import write_lines
from ..data.tags import MADE
from .mesh import MAT, STRETCH, opening, panel_mesh, sheet_mesh
from .picture_paths import images_of, picture_of
from .signs import draw_lines
from .supports import Supported, build_supports
from .title_card import title_card

RECIPE = "gaze_recipe"  # on a mesh or a material: a digest of all that it was made from
MOST_ARTWORKS = 56  # after so many, generated pictures repeat
# Colour, metallic, roughness.
_FINISHES = {
    "Walnut": ((0.06, 0.028, 0.012), 0.0, 0.4),
    "Gilt": ((0.62, 0.42, 0.13), 0.6, 0.4),
    "Ebony": ((0.012, 0.012, 0.013), 0.0, 0.4),
    "Aluminium": ((0.6, 0.61, 0.63), 0.6, 0.35),
    "Steel": ((0.16, 0.17, 0.18), 0.4, 0.45),
    "Mat": ((0.85, 0.83, 0.78), 0.0, 0.9),
    "White": ((1.0, 1.0, 1.0), 0.0, 0.7),
    "Black": ((0.0, 0.0, 0.0), 0.0, 0.7),
    "Sign Board": ((0.008, 0.016, 0.04), 0.0, 0.9),
    "Sign Lettering": ((1.0, 1.0, 1.0), 0.0, 0.9),
}
SIGN_GLOW = 0.8  # of its lettering, which is lit from behind
SIGN_RIM = 0.035  # of the height of a line
AD_GLOW = 0.35  # of a backlit poster


class _Picture(NamedTuple):
    material: bpy.types.Material
    aspect: float
    orientation: int = 1
    ground: str = ""  # the finish that shows through its clear parts


class PanelMaker:
    """Panels from one maker share materials and images. `ad_groups` ask for ad formats."""

    def __init__(
        self, shows_ads: bool, seed: int, scale: float, ad_groups: Collection[str] = ()
    ) -> None:
        self._shows_ads, self._ad_groups = shows_ads, ad_groups
        self._seed, self._scale = seed, scale
        self._materials: dict[str, bpy.types.Material] = {}  # by recipe
        self._of_file: dict[str, bpy.types.Material] = {}
        self._on_ground: dict[str, bpy.types.Material] = {}  # the first to show a picture on each

    def would_make(self, obj: bpy.types.Object, panel: Panel, index: int) -> bool:
        """Whether an unedited object is just what `make` gives. A prefab may have changed."""
        is_alike = not panel.prefab and obj.data.get(RECIPE) == self._recipe(panel, index)
        return is_alike and (not panel.image or picture_of(obj) == _whole(panel.image))

    def keep(self, objects: Collection[bpy.types.Object]) -> None:
        """Share the materials of panels that it `would_make`, and read their files again."""
        for material in {each for obj in objects for each in obj.data.materials}:
            if RECIPE in material:
                self._materials[material[RECIPE]] = material
        self._of_file |= {
            picture_of(obj): obj.data.materials[0] for obj in objects if obj.get("gaze_image")
        }
        for material in self._of_file.values():
            for image in images_of(material):
                image.reload()

    def make(self, panel: Panel, index: int, prefab: Prefab | None = None) -> bpy.types.Object:
        """An object in no collection. `index` chooses the generated picture and the frame.

        For a `prefab` it is the picture alone.
        """
        if panel.lines:
            mesh = self._board(panel)
        else:
            mesh = self._sheet(panel, index, prefab) if prefab else self._framed(panel, index)
        mesh[RECIPE] = self._recipe(panel, index)
        obj = bpy.data.objects.new(panel.id, _ours(mesh))
        if panel.lines:
            write_lines(obj, panel.lines)
            draw_lines(obj, self._scale)
        turn = Vector(panel.normal).to_track_quat("-Y", "Z")
        obj.matrix_world = Matrix.LocRotScale(
            [value / self._scale for value in panel.center], turn, None
        )
        if panel.supports:
            self.support(obj, panel)
        return obj

    def support(self, obj: bpy.types.Object, panel: Panel | Supported) -> None:
        """Give an object the panel's supports, in place of any that it has."""
        build_supports(obj, panel, self._scale, lambda: self._finish("Steel"))

    def _recipe(self, panel: Panel, index: int) -> str:
        numbers = *panel.center, *panel.normal, panel.width, panel.height
        face = [round(each, 6) + 0.0 for each in numbers]
        shown = panel.image and image_facts(panel.image), panel.title, panel.artist, panel.lines
        labels = panel.group, panel.section, panel.hook_drop, panel.series, panel.inventory_number
        style = self._shows_ads, panel.group in self._ad_groups, self._seed, index
        return _digest(face, panel.two_sided, panel.supports, shown, labels, style, self._scale)

    def _once(self, recipe: object, make: Callable[[], bpy.types.Material]) -> bpy.types.Material:
        digest = _digest(recipe, self._shows_ads)
        if digest not in self._materials:
            self._materials[digest] = material = make()
            material[RECIPE] = digest
        return self._materials[digest]

    def _board(self, panel: Panel) -> bpy.types.Mesh:
        """A sign before its lines are drawn."""
        size = panel.width, panel.height
        rim = SIGN_RIM * min(panel.height / len(panel.lines), panel.width)
        width, height = opening(size, rim)
        mesh = panel_mesh(panel.id, size, rim, width / height, 1, self._scale)
        for finish in ("Sign Board", "Aluminium", "Sign Lettering"):
            mesh.materials.append(self._finish(finish))
        return mesh

    def _framed(self, panel: Panel, index: int) -> bpy.types.Mesh:
        size, is_ad = (panel.width, panel.height), self._shows_ads
        # An ad format is the size of the picture, and only that much wall is known to be free.
        standard = (round(size[0], 4), round(size[1], 4)) in FORMATS.values()
        shaped = any(abs(size[0] / size[1] / each - 1) < STRETCH for each in SHAPES.values())
        is_format = (standard or shaped) if panel.group in self._ad_groups else standard and is_ad
        border = 0.0 if is_format else frame_width(size, is_ad)
        picture = self._picture(panel, index, opening(size, border))
        mesh = panel_mesh(
            panel.id,
            size,
            border,
            picture.aspect,
            picture.orientation,
            self._scale,
            panel.two_sided,
        )
        style = sum(map(ord, panel.series)) if panel.series else index  # a series is framed alike
        frame = "Aluminium" if is_ad or is_format else ("Walnut", "Gilt", "Ebony")[style % 3]
        mat = self._finish(picture.ground or "Mat")
        for material in (picture.material, self._finish(frame), mat):
            mesh.materials.append(material)
        # Solid shading shows the back through the clear parts.
        if picture.ground and not panel.two_sided:
            mesh.polygons[-1].material_index = MAT
        return mesh

    def _sheet(self, panel: Panel, index: int, prefab: Prefab) -> bpy.types.Mesh:
        size = panel.width, panel.height
        picture = self._picture(panel, index, size)
        back = prefab.back and as_point(prefab.stretch(np.array(size)) * prefab.back)
        mesh = sheet_mesh(panel.id, size, picture.aspect, picture.orientation, self._scale, back)
        around = self._finish(picture.ground or "Black")  # as on a screen
        for material in (picture.material, around, around):
            mesh.materials.append(material)
        return mesh

    def _picture(self, panel: Panel, index: int, size: Size) -> _Picture:
        if panel.image:
            return self._from_file(panel.image)
        aspect = size[0] / size[1]
        if panel.title:  # a real work, for which no picture may be invented
            card = self._packed(f"Title Card {index + 1}", title_card(panel, aspect))
            return _Picture(card, aspect)
        return self._generated(index, aspect)

    def _from_file(self, path: str) -> _Picture:
        (aspect, orientation, ground), file = image_facts(path), _whole(path)
        if file not in self._of_file:
            self._of_file[file] = self._showing(bpy.data.images.load(file), ground)
        return _Picture(self._of_file[file], aspect, orientation, ground)

    def _generated(self, index: int, aspect: float) -> _Picture:
        number = index % MOST_ARTWORKS

        def painted() -> bpy.types.Material:
            jpeg = artwork(self._shows_ads, self._seed, number, aspect)
            return self._packed(f"Artwork {number + 1}", jpeg)

        return _Picture(self._once((self._seed, number, round(aspect, 2)), painted), aspect)

    def _packed(self, name: str, jpeg: bytes) -> bpy.types.Material:
        image = bpy.data.images.new(name, 1, 1)
        image.pack(data=jpeg, data_len=len(jpeg))
        image.source, image.filepath_raw = "FILE", f"//{image.name}.jpg"
        return self._showing(image)

    def _showing(self, image: bpy.types.Image, ground: str = "") -> bpy.types.Material:
        """Most are copies, since each change to a node has Blender look through all objects."""
        if ground not in self._on_ground:
            self._on_ground[ground] = self._built(image, ground)
            return self._on_ground[ground]
        material = self._on_ground[ground].copy()
        material.name = _ours(image).name
        material.pop(RECIPE, None)
        next(node for node in material.node_tree.nodes if node.type == "TEX_IMAGE").image = image
        return material

    def _built(self, image: bpy.types.Image, ground: str) -> bpy.types.Material:
        material, shader = new_material(_ours(image).name, (0.5, 0.4, 0.3), roughness=0.7)
        tree = material.node_tree
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image, texture.extension, texture.location = image, "EXTEND", (-500, 300)
        shader.inputs["Specular IOR Level"].default_value = 0.15
        colour = texture.outputs["Color"]
        if ground:
            mix = tree.nodes.new("ShaderNodeMixRGB")
            mix.location, mix.inputs[1].default_value = (-200, 300), (*_FINISHES[ground][0], 1.0)
            tree.links.new(texture.outputs["Alpha"], mix.inputs[0])
            tree.links.new(colour, mix.inputs[2])
            colour = mix.outputs[0]
        tree.links.new(colour, shader.inputs["Base Color"])
        if self._shows_ads:
            tree.links.new(colour, shader.inputs["Emission Color"])
            shader.inputs["Emission Strength"].default_value = AD_GLOW
        return _ours(material)

    def _finish(self, name: str) -> bpy.types.Material:
        return self._once(name, lambda: _new_finish(name))


def _new_finish(name: str) -> bpy.types.Material:
    material, shader = new_material(f"Panel {name}", *_FINISHES[name])
    if name == "Sign Lettering":
        shader.inputs["Emission Color"].default_value = material.diffuse_color
        shader.inputs["Emission Strength"].default_value = SIGN_GLOW
    if name == "Sign Board":  # a sheen would grey it
        shader.inputs["Specular IOR Level"].default_value = 0.1
    return _ours(material)


def sample_materials(image: bpy.types.Image) -> list[bpy.types.Material]:
    """One of each kind of material that panels are given. The caller removes them."""
    makers = [PanelMaker(shows_ads, 0, 1.0) for shows_ads in (False, True)]
    grounds = "", "White", "Black"
    pictures = [maker._showing(image, ground) for maker in makers for ground in grounds]
    return [*pictures, *map(makers[0]._finish, _FINISHES)]


def frame_width(size: Size, is_ad: bool) -> float:
    """In metres."""
    return min(0.03, 0.05 * min(size)) if is_ad else min(0.075, 0.055 * min(size))


def image_facts(path: str) -> tuple[float, int, str]:
    """An image's upright aspect, its EXIF orientation, and the finish behind any clear parts."""
    picture = read_picture(Path(path))
    try:
        return picture.aspect, picture.orientation, _ground(path, picture.path.stat().st_mtime_ns)
    except UNREADABLE as error:
        raise BadInput(f"Cannot read the image {path}: save it again as a PNG or JPEG.") from error


@lru_cache(maxsize=MOST_PICTURES)  # a re-solve hangs the same pictures again
def _ground(path: str, version: int) -> str:
    with Image.open(path) as image:
        return background_of(image).title()


def new_material(
    name: str, colour: tuple[float, float, float], metallic: float = 0.0, roughness: float = 0.5
) -> tuple[bpy.types.Material, bpy.types.Node]:
    """A material and its Principled node."""
    material = bpy.data.materials.new(name)
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    material.diffuse_color = shader.inputs["Base Color"].default_value = (*colour, 1.0)
    shader.inputs["Metallic"].default_value, shader.inputs["Roughness"].default_value = (
        metallic,
        roughness,
    )
    return material, shader


def _whole(path: str) -> str:
    return str(Path(path).absolute())


def _digest(*facts: object) -> str:
    return hashlib.blake2b(ascii(facts).encode(), digest_size=8).hexdigest()


def _ours(data: bpy.types.ID) -> bpy.types.ID:
    data[MADE] = True
    return data
