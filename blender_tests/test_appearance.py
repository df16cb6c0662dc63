"""A level's colours are those that Cycles renders, and are read only when they are asked for."""

import bpy
import numpy as np
import pytest
from PIL import Image
from props import add, mesh, read

from gaze_core.arrays import UP
from gaze_core.level.rays import Rays
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.scene.panels.objects import new_material

pytestmark = pytest.mark.usefixtures("scene")
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def ground(texels, path, uvs=SQUARE, metres=2):
    """A textured square, with its shader and its image node."""
    Image.fromarray(np.asarray(texels, np.uint8)).save(path)
    material, shader = new_material("Ground", (1, 1, 1))
    node = material.node_tree.nodes.new("ShaderNodeTexImage")
    node.image, node.interpolation = bpy.data.images.load(str(path)), "Closest"
    material.node_tree.links.new(node.outputs["Color"], shader.inputs["Base Color"])
    obj = mesh("Ground", [(*corner, 0) for corner in SQUARE * metres], [(0, 1, 2, 3)])
    obj.data.materials.append(material)
    obj.data.uv_layers.new().uv.foreach_set("vector", np.ravel(uvs).astype(np.float32))
    return obj, shader, node


def from_above(level, places):
    points = np.column_stack([places, np.zeros(len(places))])
    triangle = Rays.solid_and_sight(level)[0].first(points + UP, -UP).triangle
    assert (triangle >= 0).all()
    return triangle, points


def somewhere(metres=2):
    return np.random.default_rng(0).uniform(0.01, metres - 0.01, (50, 2))


@pytest.mark.parametrize("wrap", ["REPEAT", "EXTEND", "MIRROR"])
def test_colours_are_those_that_cycles_renders(scene, tmp_path, wrap):
    texels = np.random.default_rng(1).integers(0, 256, (3, 4, 3))
    obj, shader, node = ground(texels, tmp_path / "tiles.png")
    node.extension = wrap
    nodes, link = node.id_data.nodes, node.id_data.links.new
    uv, mapping, tint, mix, glow = (
        nodes.new(f"ShaderNode{kind}")
        for kind in ("TexCoord", "Mapping", "VertexColor", "MixRGB", "Emission")
    )
    for name, value in (
        ("Location", (0.3, -0.2, 0)),
        ("Rotation", (0, 0, 0.4)),
        ("Scale", (2, 3, 1)),
    ):
        mapping.inputs[name].default_value = value
    mix.blend_type, mix.inputs[0].default_value = "MULTIPLY", 1
    link(uv.outputs["UV"], mapping.inputs[0]), link(mapping.outputs[0], node.inputs[0])
    link(node.outputs[0], mix.inputs[1]), link(tint.outputs[0], mix.inputs[2])
    (
        link(mix.outputs[0], glow.inputs[0]),
        link(glow.outputs[0], shader.outputs[0].links[0].to_socket),
    )
    tints = obj.data.color_attributes.new("Tint", "FLOAT_COLOR", "POINT")
    tints.data.foreach_set("color", np.random.default_rng(2).uniform(0.3, 1, 16))
    tint.layer_name = "Tint"
    add("Mirrored", obj.data).scale.x = -1
    mesh("A sliver", [(0, 0, 0)] * 3, [(0, 1, 2)])  # is dropped, and comes before the others

    scene.camera = add("Camera", bpy.data.cameras.new("Camera"), at=(0, 1, 5))
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 4
    scene.render.engine, scene.render.filepath = "CYCLES", str(tmp_path / "render.png")
    scene.render.resolution_x, scene.render.resolution_y = 32, 16
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 1, False, 0.01
    scene.view_settings.view_transform = "Standard"
    bpy.ops.render.render(write_still=True)
    with Image.open(scene.render.filepath) as image:
        rendered = np.asarray(image)[::-1, :, :3].reshape(-1, 3) / 255

    places = (np.mgrid[:16, -16:16].reshape(2, -1).T[:, ::-1] + 0.5) / 8
    level = read()
    colours = level.colour_at(*from_above(level, places), blur=False)
    assert (np.abs(colours - rendered).max(axis=1) < 0.02).mean() > 0.97


def test_a_tiled_texture_blurs_to_its_mean(tmp_path):
    ground([[(0, 40, 0), (200, 240, 100)]], tmp_path / "stripes.png", SQUARE * 200 - 77, metres=20)
    level = read()
    where = from_above(level, somewhere(20))
    assert np.abs(level.colour_at(*where) * 255 - (100, 140, 50)).max() < 10
    assert set(np.rint(level.colour_at(*where, blur=False)[:, 0] * 255)) == {0, 200}


@pytest.mark.parametrize("uvs", [np.full((4, 2), 0.5), (SQUARE + 1) / 3])
def test_a_palette_gives_a_face_its_own_swatch(tmp_path, uvs):
    palette = np.zeros((3, 3, 3))
    palette[1, 1] = 250, 120, 30
    ground(palette.repeat(5, 0).repeat(5, 1), tmp_path / "palette.png", uvs)
    level = read()
    assert np.abs(level.colour_at(*from_above(level, somewhere())) * 255 - palette[1, 1]).max() < 1


def test_colour_and_alpha_come_through_gltf_and_change_the_key(tmp_path):
    _, shader, node = ground([[(255, 0, 0, 255), (0, 0, 255, 51)]], tmp_path / "pane.png")
    opaque = read()
    node.id_data.links.new(node.outputs["Alpha"], shader.inputs["Alpha"])
    assert opaque.shape_key != read().shape_key == read().shape_key
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "level.glb"))
    open_level(tmp_path / "level.glb")
    level, places = read(), [(0.3, 1), (1.7, 1)]
    assert level.shape_key
    assert "texels" not in vars(level.appearance.coats[0].paints[0].texture)
    where = from_above(level, places)
    assert np.allclose(level.colour_at(*where), [(1, 0, 0), (0, 0, 1)])
    assert np.allclose(level.alpha_at(*where), [1, 0.2])
    assert np.allclose(opaque.alpha_at(*from_above(opaque, places)), 1)


def test_an_emission_texture_comes_through_gltf(tmp_path):
    _, shader, node = ground([[(0, 0, 0), (0, 255, 0)]], tmp_path / "strip.png")
    dark, places = read(), [(0.3, 1), (1.7, 1)]
    node.id_data.links.remove(shader.inputs["Base Color"].links[0])
    node.id_data.links.new(node.outputs["Color"], shader.inputs["Emission Color"])
    shader.inputs["Emission Strength"].default_value = 2
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "level.glb"))
    open_level(tmp_path / "level.glb")
    level = read()
    assert np.allclose(level.glow_at(*from_above(level, places)), [0, 1])
    assert not dark.glow_at(*from_above(dark, places)).any()


@pytest.mark.parametrize("left", [None, 0, 45])
def test_a_missing_or_broken_image_leaves_the_paint(tmp_path, left):
    path = tmp_path / "lost.png"
    ground(np.full((9, 9, 3), 9), path)
    before = read().shape_key
    path.unlink() if left is None else path.write_bytes(path.read_bytes()[:left])
    level = read()
    assert np.allclose(level.colour_at(*from_above(level, somewhere())), 0.5, atol=0.01)
    assert level.shape_key != before
