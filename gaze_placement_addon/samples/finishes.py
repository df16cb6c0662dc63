"""Procedural materials, so the samples need no texture files."""

from typing import TypeAlias

import bpy

from ..scene.panels.objects import new_material

Colour = tuple[float, float, float]
Material: TypeAlias = bpy.types.Material


def paint(name: str, colour: Colour, roughness: float = 0.7, metallic: float = 0.0) -> Material:
    return new_material(name, colour, metallic, roughness)[0]


def glow(name: str, colour: Colour, strength: float) -> Material:
    """It looks lit, but lamps do the lighting, which renders with less noise."""
    material, shader = new_material(name, colour)
    shader.inputs["Emission Color"].default_value = (*colour, 1.0)
    shader.inputs["Emission Strength"].default_value = strength
    if hasattr(material, "cycles"):
        material.cycles.emission_sampling = "NONE"
    return material


def glass() -> Material:
    material, shader = new_material("Glass", (0.55, 0.75, 0.75), metallic=0.6, roughness=0.05)
    shader.inputs["Alpha"].default_value = material.diffuse_color[3] = 0.1
    return material


def tiles(
    name: str,
    colours: tuple[Colour, Colour],
    size: tuple[float, float],
    roughness: float,
    stagger: float = 0.5,
    upright: bool = False,
) -> Material:
    """Tiles or planks of `size` metres, on floors or, if `upright`, on walls along either axis."""
    material, shader = new_material(name, colours[0], roughness=roughness)
    tree = material.node_tree
    bricks = tree.nodes.new("ShaderNodeTexBrick")
    bricks.offset = stagger
    joint = tuple(0.55 * value for value in colours[1])
    for socket, colour in zip(("Color1", "Color2", "Mortar"), (*colours, joint), strict=True):
        bricks.inputs[socket].default_value = (*colour, 1.0)
    for socket, value in {
        "Scale": 1,
        "Mortar Size": 0.003,
        "Brick Width": size[0],
        "Row Height": size[1],
    }.items():
        bricks.inputs[socket].default_value = value
    position = tree.nodes.new("ShaderNodeNewGeometry").outputs["Position"]
    tree.links.new(_unrolled(tree, position) if upright else position, bricks.inputs["Vector"])
    tree.links.new(bricks.outputs["Color"], shader.inputs["Base Color"])
    return material


def _unrolled(tree: bpy.types.NodeTree, position: bpy.types.NodeSocket) -> bpy.types.NodeSocket:
    """(x + y, z, 0)"""
    combined = tree.nodes.new("ShaderNodeCombineXYZ")
    for socket, weights in zip(combined.inputs, ((1, 1, 0), (0, 0, 1)), strict=False):
        dot = tree.nodes.new("ShaderNodeVectorMath")
        dot.operation, dot.inputs[1].default_value = "DOT_PRODUCT", weights
        tree.links.new(position, dot.inputs[0])
        tree.links.new(dot.outputs["Value"], socket)
    return combined.outputs[0]
