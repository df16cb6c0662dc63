"""Find a material's base colour, texture and vertex colours, by following its nodes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from mathutils import Euler, Matrix

from gaze_core.level.appearance import Mask, Paint
from gaze_core.level.textures import COARSE_SIDE, KEPT_SIDE, MOST_FINE, Texture

from .materials import MAX_DEPTH, Groups, mix_share, number_of, output_of, source_of

_WHITE = Paint((1.0, 1.0, 1.0))
_EMISSION_INPUTS = {
    "BSDF_PRINCIPLED": ("Emission Color", "Emission Strength"),
    "EMISSION": ("Color", "Strength"),
}
# The nodes that pass a mask on, and how many of their inputs may bring it.
_MASK_INPUTS = {"MATH": 2, "INVERT": 2} | dict.fromkeys(
    ("VALTORGB", "RGBTOBW", "SEPARATE_COLOR", "MAP_RANGE", "CLAMP"), 1
)
_WRAPS: dict[str, Any] = {"REPEAT": "repeat", "MIRROR": "mirror"}


class Paints:
    """Reads materials. An image that several of them show is copied once."""

    def __init__(self) -> None:
        self._textures: dict[int, Texture] = {}
        self._plain = Paint()  # of the material that is being read

    def of(self, material: bpy.types.Material) -> Paint:
        """Its paint. Where its nodes do not tell, that is its colour in the viewport."""
        self._plain = Paint(material.diffuse_color[:3])
        output = output_of(material)
        paint = output and self._shader(output.inputs["Surface"], (), MAX_DEPTH)
        paint = paint or replace(self._plain, alpha=material.diffuse_color[3])
        glow = output and self._glow(output.inputs["Surface"], (), MAX_DEPTH)
        return replace(paint, one_sided=material.use_backface_culling, glow=glow)

    def _glow(self, socket: bpy.types.NodeSocket, groups: Groups, depth: int) -> Paint | None:
        """The light that the shader plugged in here casts on other things."""
        source, groups = source_of(socket, groups)
        node = source.node
        if not source.is_output or not depth:
            return None
        if node.type in ("MIX_SHADER", "ADD_SHADER"):
            # An unlit material glows for the camera alone.
            if source_of(node.inputs[0], groups)[0].node.type == "LIGHT_PATH":
                return None
            first, second = (self._glow(item, groups, depth - 1) for item in node.inputs[-2:])
            return first or second
        if node.type not in _EMISSION_INPUTS:
            return None
        colour, strength = (node.inputs[name] for name in _EMISSION_INPUTS[node.type])
        times = number_of(strength, groups, textured=1.0)
        paint = self._colour(colour, groups, depth) if times > 0 else None
        if not paint or not any(paint.colour):
            return None
        return _product(paint, Paint((times, times, times)))

    def _shader(self, socket: bpy.types.NodeSocket, groups: Groups, depth: int) -> Paint | None:
        source, groups = source_of(socket, groups)
        node = source.node
        if not source.is_output or not depth or node.type == "BSDF_TRANSPARENT":
            return None
        if node.type == "BSDF_PRINCIPLED":
            paint = self._colour(node.inputs["Base Color"], groups, depth)
            if paint and not any(paint.colour):  # black, as a material is that only glows
                paint = self._colour(node.inputs["Emission Color"], groups, depth)
                glows = number_of(node.inputs["Emission Strength"], groups, textured=1.0)
                paint = paint if glows else Paint((0.0, 0.0, 0.0))
            return self._with_alpha(paint or self._plain, node.inputs["Alpha"], groups)
        if node.type not in ("MIX_SHADER", "ADD_SHADER"):
            colour = node.inputs.get("Color")
            paint = colour and self._colour(colour, groups, depth)
            return replace(paint or self._plain, unlit=True) if node.type == "EMISSION" else paint
        first, second = (self._shader(item, groups, depth - 1) for item in node.inputs[-2:])
        clear = [_is_transparent(item, groups) for item in node.inputs[-2:]]
        if node.type == "ADD_SHADER":
            paint = first or second
            return replace(paint, additive=paint.unlit) if paint and any(clear) else paint
        share = mix_share(node.inputs[0], groups)
        if first and second:
            return _mixed(first, second, 0.5 if share is None else share)
        paint = first or second
        if paint is None or not any(clear):
            return paint
        if share is not None:
            return replace(paint, alpha=paint.alpha * (share if second else 1 - share))
        return self._with_alpha(paint, node.inputs[0], groups, inverted=second is None)

    def _with_alpha(
        self, paint: Paint, socket: bpy.types.NodeSocket, groups: Groups, inverted: bool = False
    ) -> Paint:
        mask = self._mask(socket, groups, MAX_DEPTH)
        if inverted:
            return replace(paint, mask=mask and replace(mask, inverted=not mask.inverted))
        alpha = paint.alpha * number_of(socket, groups, textured=1.0)
        return replace(paint, alpha=alpha, mask=mask or paint.mask)

    def _mask(self, socket: bpy.types.NodeSocket, groups: Groups, depth: int) -> Mask | None:
        """The image and the vertex alpha that feed an input, perhaps through arithmetic."""
        source, groups = source_of(socket, groups)
        node = source.node
        if not source.is_output or not depth:
            return None
        if node.type == "TEX_IMAGE":
            grey = source.name != "Alpha"
            if not node.image or (node.image.alpha_mode == "NONE" and not grey):
                return None
            laid = self._image(node, groups)
            return Mask(laid.texture, laid.uv_map, laid.uv_transform, laid.wrap, grey=grey)
        if node.type == "VERTEX_COLOR" and source.name == "Alpha":
            return Mask(vertex_colours=node.layer_name)
        masks = [
            _through(mask, node, place, groups)
            for place, item in enumerate(node.inputs[: _MASK_INPUTS.get(node.type, 0)])
            if (mask := self._mask(item, groups, depth // 2 if place else depth - 1))
        ]
        if len(masks) < 2:
            return next(iter(masks), None)
        image, other = masks if masks[0].texture else masks[::-1]
        return replace(image, vertex_colours=other.vertex_colours)

    def _colour(self, socket: bpy.types.NodeSocket, groups: Groups, depth: int) -> Paint | None:
        source, groups = source_of(socket, groups)
        node = source.node
        if not source.is_output or node.type == "RGB":
            return Paint(source.default_value[:3]) if source.type == "RGBA" else None
        if node.type == "TEX_IMAGE":
            return self._image(node, groups) if node.image else None
        if node.type == "VERTEX_COLOR":
            return replace(_WHITE, vertex_colours=node.layer_name)
        if node.type == "ATTRIBUTE":
            return replace(_WHITE, vertex_colours=node.attribute_name)
        if node.type == "VALTORGB":
            return Paint(node.color_ramp.evaluate(0.5)[:3])
        inputs = [item for item in node.inputs if item.type == "RGBA" and item.enabled][:2]
        if not depth or not inputs:
            return None
        paints = [paint for item in inputs if (paint := self._colour(item, groups, depth // 2))]
        if len(paints) < 2 or node.type == "TEX_BRICK":
            return paints[0] if paints else None
        first, second = paints
        if node.type not in ("MIX", "MIX_RGB"):
            return _mixed(first, second, 0.5)
        share = number_of(node.inputs[0], groups, textured=0.5)
        if node.blend_type == "MULTIPLY":
            return _mixed(first, _product(first, second), share)
        return _mixed(first, second, share) if node.blend_type == "MIX" else first

    def _image(self, node: bpy.types.Node, groups: Groups) -> Paint:
        image = node.image
        key = image.as_pointer()
        if key not in self._textures:
            self._textures[key] = Texture(
                image.packed_file.data
                if image.packed_file
                else Path(
                    bpy.path.abspath(image.filepath.replace("\\", "/"), library=image.library)
                ),
                KEPT_SIDE if len(self._textures) < MOST_FINE else COARSE_SIDE,
            )
        uv_map, matrix = _coordinates(node.inputs["Vector"], groups)
        across, up = ((row[0], row[1], row[3]) for row in matrix[:2])
        return replace(
            _WHITE,
            texture=self._textures[key],
            uv_map=uv_map if node.projection == "FLAT" else None,
            uv_transform=(across, up),
            wrap=_WRAPS.get(node.extension, "extend"),
        )


def _coordinates(socket: bpy.types.NodeSocket, groups: Groups) -> tuple[str | None, Matrix]:
    """The UV map that feeds a texture, if one does, and what Mapping nodes do to it on the way."""
    matrix = Matrix.Identity(4)
    for _ in range(MAX_DEPTH):
        source, groups = source_of(socket, groups)
        node = source.node
        if not source.is_output or (node.type == "TEX_COORD" and source.name == "UV"):
            return "", matrix
        if node.type == "UVMAP":
            return node.uv_map, matrix
        if node.type == "MAPPING":
            shift, turn, scale = (item.default_value[:] for item in node.inputs[1:4])
            step = Matrix.LocRotScale(shift, Euler(turn), scale)
            matrix @= step.inverted_safe() if node.vector_type == "TEXTURE" else step
        if not node.inputs:
            break
        socket = node.inputs[0]
    return None, matrix


def _through(mask: Mask, node: bpy.types.Node, place: int, groups: Groups) -> Mask:
    """A mask after a node that takes it as its input number `place`. Most hardly change it."""
    flips, limit = node.type == "INVERT", None
    if node.type == "VALTORGB":
        flips = node.color_ramp.evaluate(0)[0] > node.color_ramp.evaluate(1)[0]
    elif node.type == "MATH":
        other = number_of(node.inputs[1 - place], groups, textured=1.0)
        flips = (node.operation, place) in (("SUBTRACT", 1), ("LESS_THAN", 0), ("GREATER_THAN", 1))
        limit = {"LESS_THAN": other, "GREATER_THAN": other, "ROUND": 0.5}.get(node.operation)
    if limit is not None and mask.clip is None:
        limit /= max(number_of(node.inputs[place], groups, textured=1.0), 1e-6)
        mask = replace(mask, clip=1 - limit if mask.inverted else limit)
    return replace(mask, inverted=mask.inverted != flips)


def _is_transparent(socket: bpy.types.NodeSocket, groups: Groups) -> bool:
    return source_of(socket, groups)[0].node.type == "BSDF_TRANSPARENT"


def _product(first: Paint, second: Paint) -> Paint:
    """Of two textures only the first is kept: the second is most often shading or dirt."""
    red, green, blue = (one * other for one, other in zip(first.colour, second.colour, strict=True))
    layer = second.vertex_colours if first.vertex_colours is None else first.vertex_colours
    return replace(
        first if first.texture else second, colour=(red, green, blue), vertex_colours=layer
    )


def _mixed(first: Paint, second: Paint, share: float) -> Paint:
    """Plain colours blend. Otherwise the one that has the greater share stands for both."""
    if any(paint.texture or paint.vertex_colours is not None for paint in (first, second)):
        return second if share > 0.5 else first
    pairs = zip(first.colour, second.colour, strict=True)
    red, green, blue = (one + (other - one) * share for one, other in pairs)
    return replace(first, colour=(red, green, blue))
