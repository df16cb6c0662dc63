"""A prefab's face is found, however the prefab is made, parked and turned."""

import json

import bpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from prefabs import HEIGHT, POSTS_M, WIDTH, board, painted, sheet
from props import add, box, instance, inventory, outcome, panel, read, room, values

from gaze_core.errors import BadInput
from gaze_placement_addon.scene.files.export import export_panels
from gaze_placement_addon.scene.panels.custom_properties import set_state
from gaze_placement_addon.scene.panels.hang import clear_panels, read_panels, write_panels
from gaze_placement_addon.scene.panels.objects import new_material
from gaze_placement_addon.scene.prefabs.source import measured

pytestmark = pytest.mark.usefixtures("scene")


def measure(name="Board", scale=1.0):
    return measured(bpy.context, [name], scale)[name]


def hang(*panels, scale=1.0):
    written = write_panels(bpy.context, outcome(*panels, scale=scale, venue="transit"))
    bpy.context.view_layer.update()
    return [bpy.data.objects[each.id] for each in written.panels]


def placed(name="Ad", **more):
    """At (3, 2, 2), facing +X."""
    return panel(name, (3.0, 2.0, 2.0), (1.0, 0.0, 0.0), WIDTH, HEIGHT, prefab="Board", **more)


def box_around(objects, scale=1.0):
    points = [obj.matrix_world @ each.co * scale for obj in objects for each in obj.data.vertices]
    return [*np.min(points, axis=0), *np.max(points, axis=0)]


def test_an_instance_stands_behind_its_picture_wherever_the_prefab_is_parked():
    root = add("Board")
    for obj in board("Parts").objects:
        obj.parent = root

    @settings(derandomize=True, max_examples=12, deadline=None, database=None)
    @given(
        st.floats(0, 7),
        st.sampled_from([0.0, 0.1, 0.7, np.pi / 2]),
        st.sampled_from([1.0, 0.01]),
        st.sampled_from([1, -1]),
    )
    def check(turn, tilt, scale, mirror):
        root.location, root.rotation_euler = (40, -7, 3), (tilt, 0, turn)
        root.scale = mirror / scale, 1 / scale, 1 / scale
        (obj,) = hang(placed(), scale=scale)
        wanted = 2.89, 1.15, 2 - HEIGHT / 2 - POSTS_M, 3, 2.85, 2.5
        assert box_around(obj.children, scale) == pytest.approx(wanted, abs=0.005)
        assert {part.data for part in obj.children} == {part.data for part in root.children}
        (back,) = read_panels(bpy.context, scale)
        assert (back.center, back.state, back.prefab) == ((3, 2, 2), "free", "Board")

    check()


@pytest.mark.parametrize("posts", [False, True])
@pytest.mark.parametrize("two_sided", [False, True])
def test_its_posts_and_second_side_are_known(posts, two_sided):
    board(posts=posts, two_sided=two_sided)
    prefab = measure()
    assert (prefab.size, prefab.stands, bool(prefab.back)) == ((WIDTH, HEIGHT), posts, two_sided)
    (obj,) = hang(placed())
    graph = bpy.context.evaluated_depsgraph_get()
    for side in 1, -1:
        first = bpy.context.scene.ray_cast(graph, (3 + side, 2, 2), (-side, 0, 0))[4]
        assert (first == obj) == (side > 0 or two_sided)


@pytest.mark.parametrize("mark", ["role", "material", "object"])
def test_a_mark_beats_a_larger_rectangle(mark):
    small = sheet("AdScreen" if mark == "object" else "E", -0.01, 5, into=board())
    small.scale = 0.5, 1, 0.5
    painted(small, "M_Poster_01" if mark == "material" else "Paper")
    small["gaze_role"] = "face" * (mark == "role")
    assert measure().size == (WIDTH / 2, HEIGHT / 2)


def test_one_mesh_with_modifiers_is_measured_and_instanced_as_it_renders():
    obj = box("Board", (0, 0, 0), (1, 0.1, 1))
    modifier = obj.modifiers.new("", "MIRROR")
    modifier.mirror_object, modifier.show_viewport = add("Middle"), False
    before = inventory()
    assert (measure().size, inventory()) == ((2, 1), before)
    one, other = (each.children[0] for each in hang(placed("One"), placed("Other")))
    assert one.data == other.data
    assert box_around([one])[1::3] == pytest.approx([2 - WIDTH / 2, 2 + WIDTH / 2])
    assert (clear_panels(bpy.context), inventory()) == (2, before)


@pytest.mark.parametrize("parking", ["in the room", "hidden", "excluded", "in no scene"])
def test_the_source_is_no_part_of_the_level_but_the_users_instances_are(parking):
    room()
    made = board(posts=False, linked=parking != "in no scene")
    if parking == "excluded":
        bpy.context.view_layer.layer_collection.children["Board"].exclude = True
    for obj in made.objects if parking == "hidden" else ():
        obj.hide_render = obj.hide_viewport = True
    before = values(*made.objects)
    hang(placed())
    level = read()
    assert (level.part_names, level.prefabs["Board"].size) == (("Room",), (WIDTH, HEIGHT))
    assert bool(level.volumes) == (parking == "in the room")
    assert values(*made.objects) == before
    if parking != "hidden":
        instance("Theirs", made)
        assert read().part_names == ("A", "B", "Room")


def test_copies_get_their_prefab_and_nothing_is_left_behind():
    board()
    before = inventory()
    first, deleted, forbidden = hang(placed(), placed("Deleted"), placed("Forbidden"))
    copy = first.copy()
    first.users_collection[0].objects.link(copy)
    bpy.data.objects.remove(deleted)
    set_state(forbidden, "forbidden")
    assert [part.hide_render for part in forbidden.children] == [True] * 4
    hang(placed(copy.name, pinned=True))
    assert len(copy.children) == 4
    assert len(bpy.data.objects) == len(before["objects"]) + 2 * 5
    assert (clear_panels(bpy.context), inventory()["objects"]) == (2, before["objects"])


def test_a_change_to_a_part_pins_its_panel():
    board()
    (obj,) = hang(placed())
    obj.children[0].location.z = 1
    assert read_panels(bpy.context, 1.0)[0].state == "pinned"


def test_an_export_keeps_the_prefabs_glass_and_tiling_texture(tmp_path):
    made = board()
    (glass, pane), (mesh, wire) = new_material("Pane", (1, 1, 1)), new_material("Mesh", (1, 1, 1))
    pane.inputs["Transmission Weight"].default_value = 1
    Image.new("RGBA", (2, 2), (9, 9, 9, 200)).save(tmp_path / "mesh.png")
    texture = mesh.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(str(tmp_path / "mesh.png"))
    mesh.node_tree.links.new(texture.outputs["Color"], wire.inputs["Base Color"])
    mesh.node_tree.links.new(texture.outputs["Alpha"], wire.inputs["Alpha"])
    cover = sheet("Cover", -0.05, POSTS_M, into=made)
    cover.data.materials.append(glass)
    made.objects["D"].data.materials[0] = mesh
    assert measure().low[1] < -0.03  # the face is the sheet behind the glass
    hang(placed())
    export_panels(bpy.context, tmp_path / "panels.glb")
    text = (tmp_path / "panels.glb").read_bytes()[20:].decode(errors="ignore")
    gltf = json.JSONDecoder().raw_decode(text)[0]
    found = {each["name"]: each for each in gltf["materials"]}
    modes = [found[name]["alphaMode"] for name in ("Iron", "Pane", "Mesh")]
    index = found["Mesh"]["pbrMetallicRoughness"]["baseColorTexture"]["index"]
    wrap = gltf["samplers"][gltf["textures"][index]["sampler"]]["wrapS"]
    assert (modes, wrap) == (["OPAQUE", "BLEND", "MASK"], 10497)  # glTF's code for repeating


def test_a_wrong_name_and_a_prefab_without_a_face_are_refused():
    board(), box("Crate"), add("Nothing")
    bpy.ops.mesh.primitive_uv_sphere_add()
    before = inventory()
    for name, words in (
        ("Bord", "write 'Board'"),
        ("Crate", "has no face that"),
        ("Sphere", "has no face that"),
        ("Nothing", "has no faces"),
    ):
        with pytest.raises(BadInput, match=words):
            measure(name)
    assert inventory() == before
