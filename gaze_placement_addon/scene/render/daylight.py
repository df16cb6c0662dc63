"""A clear day, for an open level that brings no light of its own, as most exports do."""

import math

import bpy

from ..data.temp_scene import TempScene

SUN_W_M2 = 3.2  # lights a white wall to about white
SUN_TURN = (math.radians(42), 0.0, math.radians(35))  # high, so that streets are not in shade
# Linear colours by the sine of the elevation: haze below the horizon, and deeper blue overhead.
SKY = ((0.0, (0.72, 0.80, 0.88)), (0.12, (0.46, 0.65, 0.90)), (0.6, (0.20, 0.39, 0.80)))


def add_daylight(temp: TempScene) -> None:
    """Add a sky, and a sun if there is none, unless the level has been lit.

    A plain world with lamps may be a night. Without them it is what a new file comes with.
    """
    scene = temp.scene
    lamps = {obj.data.type for obj in scene.objects if obj.type == "LIGHT"}
    if scene.world and (lamps or not _is_plain(scene.world)):
        return
    scene.world = _sky(temp)
    if "SUN" not in lamps:
        sun = temp.add(bpy.data.lights.new("Gaze Sun", "SUN"))
        sun.data.energy, sun.data.color = SUN_W_M2, (1.0, 0.95, 0.86)
        sun.rotation_euler = SUN_TURN


def _is_plain(world: bpy.types.World) -> bool:
    nodes = world.node_tree.nodes if world.node_tree else ()
    return all(node.type in ("BACKGROUND", "OUTPUT_WORLD") for node in nodes)


def _sky(temp: TempScene) -> bpy.types.World:
    world = temp.own(bpy.data.worlds.new("Gaze Daylight"))
    if bpy.app.version < (5, 0):
        world.use_nodes = True
    # Cycles would map so smooth a sky's brightness for each render, which takes a second.
    with bpy.context.temp_override(scene=temp.scene):
        world.cycles.sampling_method = "NONE"
    nodes, links = world.node_tree.nodes, world.node_tree.links
    direction, parts, ramp = (
        nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "SeparateXYZ", "ValToRGB")
    )
    stops = ramp.color_ramp.elements
    stops.new(0.5)
    for index, (position, colour) in enumerate(SKY):
        stops[index].position, stops[index].color = position, (*colour, 1.0)
    background = next(node for node in nodes if node.type == "BACKGROUND")
    links.new(direction.outputs["Generated"], parts.inputs[0])
    links.new(parts.outputs["Z"], ramp.inputs[0])
    links.new(ramp.outputs["Color"], background.inputs["Color"])
    return world
