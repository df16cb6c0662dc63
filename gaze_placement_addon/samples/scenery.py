"""Daylight, trees and rocks for the outdoor samples."""

import math
from collections.abc import Sequence

import bpy
import numpy as np
from scipy.spatial import ConvexHull

from .kit import Material, Model, Point, instance, put
from .palette import tint

HORIZON, ZENITH = (0.74, 0.83, 0.92, 1.0), (0.27, 0.47, 0.85, 1.0)


def daylight() -> None:
    """An afternoon sun in the south-west, in a sky that pales towards the horizon."""
    sun = bpy.data.lights.new("Sun", "SUN")
    sun.energy, sun.color, sun.angle = 3.0, (1.0, 0.9, 0.74), math.radians(2)
    put("Sun", sun, (0, 0, 80)).rotation_euler = (math.radians(46), 0, math.radians(-38))
    scene = bpy.context.scene
    scene.view_settings.view_transform = "Standard"
    world = scene.world = bpy.data.worlds.new("Sky")
    world.color = HORIZON[:3]
    if world.node_tree is None:  # before Blender 5
        world.use_nodes = True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    axes, ramp = nodes.new("ShaderNodeSeparateXYZ"), nodes.new("ShaderNodeValToRGB")
    low, high = ramp.color_ramp.elements
    low.color, high.color, high.position = HORIZON, ZENITH, 0.45
    background = next(node for node in nodes if node.type == "BACKGROUND")
    background.inputs["Strength"].default_value = 0.9
    links.new(nodes.new("ShaderNodeTexCoord").outputs["Generated"], axes.inputs[0])
    links.new(axes.outputs["Z"], ramp.inputs[0])
    links.new(ramp.outputs["Color"], background.inputs["Color"])


def broadleaves(random: np.random.Generator) -> list[bpy.types.Mesh]:
    """Trees of about 7 m, with head room under their crowns."""
    meshes = []
    for leaves in ("Leaves", "Leaves", "Spring Leaves", "Spring Leaves", "Autumn Leaves"):
        tree = Model()
        tree.lathe((0, 0, 0), [(0.28, -0.5), (0.15, 4)], tint("Timber"), 5, smooth=False)
        for at, radius in (((0, 0, 5.3), 2.2), ((1.2, 0.4, 4.2), 1.4), ((-1, -0.7, 4.4), 1.5)):
            _lump(tree, at, radius, tint(leaves), random)
        meshes.append(tree.mesh("Tree"))
    return meshes


def pine() -> bpy.types.Mesh:
    """A conifer of 10 m."""
    tree = Model()
    tree.lathe((0, 0, 0), [(0.3, -1), (0.2, 2.4)], tint("Timber"), 5, smooth=False)
    tiers = [(0.1, 2.3), (2.6, 2), (1.1, 4.8), (2, 4.6), (0.7, 7.2), (1.3, 7), (0.02, 10)]
    tree.lathe((0, 0, 0), tiers, tint("Needles"), 7, smooth=False)
    return tree.mesh("Pine")


def rock(random: np.random.Generator) -> bpy.types.Mesh:
    """A boulder, half of it under the ground."""
    boulder = Model()
    _lump(boulder, (0, 0, 0), np.array([2.6, 1.8, 1.7]), tint("Rock"), random)
    return boulder.mesh("Rock")


def scatter(
    meshes: Sequence[bpy.types.Mesh],
    points: np.ndarray,
    random: np.random.Generator,
    scales: tuple[float, float] = (0.85, 1.25),
) -> None:
    """One of the meshes at each point, turned and scaled at random."""
    for point in points:
        mesh = meshes[random.integers(len(meshes))]
        instance(mesh, point, random.normal(size=2), random.uniform(*scales))


def _lump(
    part: Model,
    at: Point,
    radius: float | np.ndarray,
    material: Material,
    random: np.random.Generator,
) -> None:
    """A faceted ball: the hull of a golden spiral of points, each a little out of place."""
    z = np.linspace(-0.95, 0.95, 18)
    angle, ring = np.arange(len(z)) * math.pi * (3 - math.sqrt(5)), np.sqrt(1 - z**2)
    points = np.column_stack([ring * np.cos(angle), ring * np.sin(angle), z])
    points += random.normal(0, 0.07, points.shape)
    faces = ConvexHull(points).simplices
    inward = np.linalg.det(points[faces]) < 0
    faces[inward] = faces[inward, ::-1]
    part.add((points * radius + at).tolist(), faces.tolist(), material)
