"""What an alpha texture makes clear is seen through and takes no panel; light blocks nothing."""

import bpy
import numpy as np
import pytest
from PIL import Image
from props import add, box, mesh, read

from gaze_core import Brief, Group, Pipeline, finish
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.rays import Rays
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.scene.panels.objects import new_material

pytestmark = pytest.mark.usefixtures("scene")
ROW, COLUMN = np.mgrid[:60, :120]
PANE, OPAQUE = np.full(ROW.shape, 0.25), np.ones(ROW.shape)
FENCE = 1.0 * (COLUMN % 2 == 0)
CLOUD = (0.6 - np.hypot(ROW / 30 - 1, COLUMN / 60 - 1) * 0.6).clip(0)
WINDOW = 1.0 * ~((abs(ROW - 30) < 10) & (abs(COLUMN - 30) < 10))  # 1 m square, at y = 2.5


@pytest.fixture
def card(tmp_path):
    """Makes a 6 x 3 m partition in a hall, with 5 cm texels. Gives its shader and image node."""

    def make(alpha, x=5.0, lean=0.0, framed=False, channel="Alpha"):
        box("Hall", high=(10, 8, 3))
        for y in (0.9, 7) * framed:
            box("Post", (x - 0.05, y, 0), (x + 0.05, y + 0.1, 3))
        grey = np.rint(alpha * 255).astype(np.uint8)
        texels = np.dstack([grey * 0 + 200] * 3 + [grey]) if channel == "Alpha" else grey
        Image.fromarray(texels).save(tmp_path / "card.png")
        material, shader = new_material("Card", (1, 1, 1))
        node = material.node_tree.nodes.new("ShaderNodeTexImage")
        node.image = bpy.data.images.load(str(tmp_path / "card.png"))
        link(node.outputs[channel], shader.inputs["Alpha"])
        corners = [(x, 1, 0), (x, 7, 0), (x + lean, 7, 3), (x + lean, 1, 3)]
        obj = mesh("Card", corners, [(0, 1, 2, 3)])
        obj.data.materials.append(material)
        obj.data.uv_layers.new().uv.foreach_set("vector", [0, 0, 1, 0, 1, 1, 0, 1])
        return shader, node

    return make


def link(source, target):
    source.id_data.links.new(source, target)


def kind():
    level = read()
    glass = level.glass[level.part == level.part_names.index("Card")]
    return {(): "nothing", (True,): "glass", (False,): "wall"}.get(tuple(set(glass.tolist())))


@pytest.mark.parametrize("channel", ["Alpha", "Color"])
@pytest.mark.parametrize(
    ("alpha", "expected"), [(PANE, "glass"), (FENCE, "glass"), (OPAQUE, "wall")]
)
def test_alpha_or_an_opacity_map_makes_glass(card, alpha, expected, channel):
    card(alpha, channel=channel)
    assert kind() == expected


def test_a_mostly_clear_card_is_glass_all_over(card):
    card(1.0 * (ROW > 35))
    assert kind() == "glass"


def test_alpha_that_is_not_used_means_nothing_and_is_not_decoded(card):
    shader, node = card(PANE)
    node.id_data.links.remove(shader.inputs["Alpha"].links[0])
    link(node.outputs["Color"], shader.inputs["Base Color"])
    level = read()
    (texture,) = {paint.texture for coat in level.appearance.coats for paint in coat.paints} - {
        None
    }
    assert not level.glass.any()
    assert not {"texels", "alphas", "greys"} & set(vars(texture))


@pytest.mark.parametrize(("cutoff", "expected"), [(0.1, "wall"), (0.4, "glass")])
def test_alpha_clip_comes_through_gltf(card, tmp_path, cutoff, expected):
    shader, node = card(PANE)
    clip = node.id_data.nodes.new("ShaderNodeMath")
    clip.operation, clip.inputs[1].default_value = "GREATER_THAN", cutoff
    link(node.outputs["Color"], shader.inputs["Base Color"])
    link(node.outputs["Alpha"], clip.inputs[0]), link(clip.outputs[0], shader.inputs["Alpha"])
    assert kind() == expected
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "level.glb"))
    open_level(tmp_path / "level.glb")
    assert kind() == expected


@pytest.mark.parametrize(("clear_input", "expected"), [(1, "wall"), (2, "glass")])
def test_a_mix_with_a_transparent_shader_counts_either_way_round(card, clear_input, expected):
    shader, node = card(OPAQUE)
    mix, clear = map(node.id_data.nodes.new, ("ShaderNodeMixShader", "ShaderNodeBsdfTransparent"))
    link(mix.outputs[0], shader.outputs[0].links[0].to_socket)
    link(node.outputs["Alpha"], mix.inputs[0]), link(clear.outputs[0], mix.inputs[clear_input])
    link(shader.outputs[0], mix.inputs[3 - clear_input])
    assert kind() == expected


@pytest.mark.parametrize(
    ("alpha", "where", "glows", "expected"),
    [
        (CLOUD, {"framed": True}, True, "nothing"),  # a glow
        (CLOUD, {"lean": 2}, False, "nothing"),  # a sunbeam
        (PANE, {"lean": 2}, True, "nothing"),  # a cone of light
        (CLOUD, {"x": 0.01}, False, "nothing"),  # dirt on a wall
        (CLOUD, {}, False, "nothing"),  # haze
        (CLOUD, {"framed": True}, False, "glass"),  # a smudged pane
        (PANE, {}, True, "glass"),  # stained glass
        (PANE, {"lean": 2}, False, "glass"),  # a sloping window
        (PANE, {"x": 0.01}, False, "glass"),  # a window on a closed house
        (FENCE, {"x": 0.01}, True, "glass"),  # neon letters
        (FENCE * 0.8, {}, False, "glass"),  # wire too thin to be opaque
    ],
)
def test_light_and_dirt_are_told_from_glass(card, alpha, where, glows, expected):
    shader, _ = card(alpha, **where)
    shader.inputs["Emission Color"].default_value = (1, 1, 1, 1)
    shader.inputs["Emission Strength"].default_value = glows
    assert kind() == expected


def test_what_adds_light_is_left_out_unless_it_has_the_role_glass(card):
    shader, node = card(OPAQUE)
    kinds = "ShaderNodeAddShader", "ShaderNodeBsdfTransparent", "ShaderNodeEmission"
    both, clear, light = map(node.id_data.nodes.new, kinds)
    link(both.outputs[0], shader.outputs[0].links[0].to_socket)
    link(clear.outputs[0], both.inputs[0]), link(light.outputs[0], both.inputs[1])
    assert kind() == "nothing"
    bpy.data.objects["Card"]["gaze_role"] = "glass"
    assert kind() == "glass"


def test_a_wall_is_seen_through_its_window_and_takes_panels_beside_it(card):
    card(WINDOW)
    level = read()
    y, z = np.random.default_rng(0).uniform((1, 0), (7, 3), (2000, 2)).T
    points = np.column_stack([np.full(len(y), 5.0), y, z])
    outside_m = np.maximum(abs(y - 2.5), abs(z - 1.5)) - 0.5
    solid, sight = Rays.solid_and_sight(level)
    through = points - np.array([1, 0, 0]), points + np.array([1, 0, 0])
    assert sight.clear(*through)[outside_m < -0.1].all()
    assert not sight.clear(*through)[outside_m > 0.3].any()
    met = solid.first(through[0], np.array([1.0, 0, 0])).triangle
    alpha = level.alpha_at(met, points, blur=0)
    assert (alpha == (outside_m > 0))[abs(outside_m) > 0.06].all()

    brief = Brief(groups=(Group(count=2),), visitors=VisitorSettings(simulated=10))
    sites = finish(Pipeline().place(level, brief)).candidates.sites
    sites = sites.take(abs(sites.center[:, 0] - 5) < 0.1)
    assert len(sites)
    assert (abs(sites.center[:, 1] - 2.5) > 0.45 + sites.size[:, 0] / 2).all()


def test_gltf_says_which_side_is_drawn_also_of_a_mirrored_instance(card, tmp_path):
    card(OPAQUE)
    shown = bpy.data.objects["Card"]
    shown.active_material.use_backface_culling = True
    add("Mirrored", shown.data).scale.x = -1
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "level.glb"))
    open_level(tmp_path / "level.glb")
    level = read()
    first, second, third = level.vertices[level.triangles[level.one_sided]].swapaxes(0, 1)
    assert len(first) == 4
    assert (np.cross(second - first, third - first)[:, 0] * first[:, 0] > 0).all()


def test_a_lost_alpha_texture_is_named(card, tmp_path):
    card(PANE)
    (tmp_path / "card.png").unlink()
    assert kind() == "wall"
    assert "The alpha texture of Card cannot be read" in read().warnings[0]


@pytest.mark.parametrize(("length", "expected"), [(1, "glass"), (4, "glass"), (12, "wall")])
def test_gloss_in_the_alpha_of_an_fbx_makes_no_glass_of_most_walls(
    card, tmp_path, length, expected
):
    shader, node = card(PANE)
    node.id_data.links.remove(shader.inputs["Alpha"].links[0])
    link(node.outputs["Color"], shader.inputs["Base Color"])
    bpy.data.objects["Card"].scale.y = length
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "level.fbx"))
    open_level(tmp_path / "level.fbx")
    assert kind() == expected
    assert any("gloss" in warning for warning in read().warnings) == (length > 1)
