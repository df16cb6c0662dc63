"""Generated levels of production size, as core arrays and as Blender files.

`python -m benchmarks.large_levels dense|instances|storeys FILE` writes one.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from gaze_core import Level
from gaze_core.level.appearance import Appearance
from gaze_core.level.blockout import Blockout
from gaze_core.level.level import Light

STOREY_M, ROOM_M = 4.0, 10.0
FURNITURE = {"Stool": (0.3, 0.3, 0.5), "Bench": (1.8, 0.5, 0.45), "Crate": (1.2, 1.2, 1.9)}


def building(area_m2: float, storeys: int = 1, lights: int = 0, seed: int = 1) -> Level:
    """Square storeys of 10 m rooms with doorways at random, joined by stairs along the south wall."""
    random, blockout = np.random.default_rng(seed), Blockout()
    rooms = round(np.sqrt(area_m2 / storeys) / ROOM_M)
    side = rooms * ROOM_M
    for z in np.arange(storeys) * STOREY_M:
        top = blockout.stairs((1.5, 0.1, z), STOREY_M) if z < (storeys - 1) * STOREY_M else 8.0
        for low, high in (
            ((0, 0), (1.5 if z else top, 1.5)),
            ((top - 0.1, 0), (side, 1.5)),
            ((0, 1.5), (side, side)),
        ):
            blockout.box((*low, z - 0.2), (*high, z))
        for across, along in np.ndindex(rooms + 1, rooms):
            for start, end in (
                ((across, along), (across, along + 1)),
                ((along, across), (along + 1, across)),
            ):
                door = random.uniform(2, 7)
                doorway = (door, door + 1.6) if 0 < across < rooms else None
                blockout.wall(
                    np.multiply(start, ROOM_M), np.multiply(end, ROOM_M), z, STOREY_M - 0.2, doorway
                )
    blockout.box((0, 0, storeys * STOREY_M - 0.2), (side, side, storeys * STOREY_M))
    heights = random.integers(storeys, size=lights) * STOREY_M + 3.4
    lamps = np.column_stack([random.uniform(0, side, (lights, 2)), heights])
    return blockout.level(lights=tuple(Light(tuple(lamp), 150.0) for lamp in lamps.tolist()))


def furnished(level: Level, count: int, seed: int = 1) -> Level:
    """With so many objects, of the kinds in FURNITURE, anywhere on the storeys of a building."""
    random, blockout = np.random.default_rng(seed), Blockout()
    blockout.add(level.vertices[level.triangles], "Building")
    high = level.vertices.max(axis=0)
    for number in range(count):
        name = list(FURNITURE)[number % len(FURNITURE)]
        low = *random.uniform(0, high[:2] - 2), random.integers(high[2] // STOREY_M) * STOREY_M
        blockout.box(low, tuple(np.add(low, FURNITURE[name])), f"{name} {number}")
    return blockout.level(lights=level.lights)


def with_one_moved(level: Level, random: np.random.Generator) -> Level:
    """One object of a furnished building, drawn at random, anywhere else on its storey."""
    own = level.triangles[level.part == random.integers(1, len(level.part_names))].ravel()
    vertices = level.vertices.copy()
    to = random.uniform(0, vertices.max(axis=0)[:2] - 2)
    vertices[own, :2] += to - vertices[own, :2].min(axis=0)
    return replace(level, vertices=vertices)


def sculptures(
    level: Level, triangles: int, count: int = 50
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The vertices and triangles of finely meshed, rippled pillars about the ground floor."""
    random, cells = np.random.default_rng(2), round(np.sqrt(triangles / count / 2))
    turn, z = np.meshgrid(
        np.linspace(0, 2 * np.pi, cells + 1), np.linspace(0, 2.2, cells + 1), indexing="ij"
    )
    corner = np.arange(turn.size).reshape(turn.shape)[:-1, :-1].ravel()[:, None]
    faces = (corner + np.array([0, cells + 1, cells + 2, 0, cells + 2, 1])).reshape(-1, 3)
    meshes = []
    for x, y in random.uniform(3, level.vertices[:, 0].max() - 3, (count, 2)):
        radius = 0.4 + 0.08 * np.sin(random.uniform(3, 9) * z + 5 * turn)
        meshes.append(
            (
                np.stack([x + radius * np.cos(turn), y + radius * np.sin(turn), z], 2).reshape(
                    -1, 3
                ),
                faces,
            )
        )
    return meshes


def with_sculptures(level: Level, triangles: int) -> Level:
    meshes = [(level.vertices, level.triangles), *sculptures(level, triangles)]
    starts = np.cumsum([0] + [len(vertices) for vertices, _ in meshes])
    faces = np.concatenate(
        [faces + start for (_, faces), start in zip(meshes, starts, strict=False)]
    )
    added = (0, len(faces) - len(level.triangles))
    per_triangle = {
        name: np.pad(getattr(level, name), added) for name in ("part", "material", "glass")
    }
    return replace(
        level,
        vertices=np.concatenate([mesh[0] for mesh in meshes]),
        triangles=faces,
        appearance=Appearance(),
        **per_triangle,
    )


def write_level(path: Path, level: Level, triangles: int = 0, instances: int = 0) -> Path:
    """Save as .blend or .glb, with sculptures of this many triangles and this many stools that share a mesh."""
    import bpy

    def link(name: str, data: bpy.types.ID, at: object = (0, 0, 0)) -> None:
        obj = bpy.data.objects.new(name, data)
        obj.location = at
        bpy.context.scene.collection.objects.link(obj)

    def mesh_of(vertices: np.ndarray, faces: np.ndarray) -> bpy.types.Mesh:
        mesh = bpy.data.meshes.new("Mesh")
        mesh.from_pydata(vertices.tolist(), [], faces.tolist(), shade_flat=len(faces) < 5000)
        mesh.uv_layers.new().uv.foreach_set(
            "vector", vertices[faces.ravel(), 1:].astype(np.float32).ravel()
        )
        return mesh

    bpy.ops.wm.read_factory_settings(use_empty=True)
    link("Building", mesh_of(level.vertices, level.triangles))
    for number, mesh in enumerate(sculptures(level, triangles) if triangles else ()):
        link(f"Sculpture {number}", mesh_of(*mesh))
    stool = Blockout()
    stool.box((0, 0, 0), (0.3, 0.3, 0.5))
    shared = mesh_of(stool.level().vertices, stool.level().triangles)
    for number, at in enumerate(
        np.random.default_rng(3).uniform(0, level.vertices[:, 0].max(), (instances, 2))
    ):
        link(f"Stool {number}", shared, (*at, 0))
    for number, light in enumerate(level.lights):
        link(f"Lamp {number}", bpy.data.lights.new("Lamp", "POINT"), light.position)
    if path.suffix == ".glb":
        bpy.ops.export_scene.gltf(filepath=str(path))
    else:
        bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


FILES = {
    "dense": lambda path: write_level(path, building(2_500), triangles=5_000_000),
    "instances": lambda path: write_level(path, building(20_000, lights=500), instances=20_000),
    "storeys": lambda path: write_level(path, building(50_000, storeys=5, lights=500)),
}

if __name__ == "__main__":
    FILES[sys.argv[1]](Path(sys.argv[2]))
