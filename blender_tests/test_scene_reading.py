"""A level is read as it renders."""

import bpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils import Euler, Matrix
from props import add, bounds, box, collection, instance, inventory, mesh, read, save, values

from gaze_core.brief.level import LevelSettings
from gaze_core.errors import BadInput
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.scene.level import capture
from gaze_placement_addon.scene.level.read import read_level
from gaze_placement_addon.scene.panels.objects import new_material

pytestmark = pytest.mark.usefixtures("scene")


def volume(level):
    """Positive if all faces look outward."""
    return np.linalg.det(level.vertices[level.triangles]).sum() / 6


def test_any_transform_keeps_faces_outward_and_the_volume_right():
    cube = box("Cube")
    stretch = st.floats(0.2, 5) | st.floats(-5, -0.2)

    @settings(derandomize=True, max_examples=25, deadline=None, database=None)
    @given(st.tuples(stretch, stretch, stretch), st.tuples(*[st.floats(-4, 4)] * 3))
    def check(scale, turn):
        cube.matrix_world = Matrix.LocRotScale(turn, Euler(turn), scale)
        assert volume(read()) == pytest.approx(abs(np.prod(scale)), rel=1e-4)

    check()


def test_modifiers_count_as_they_render():
    cube = box("Cube")
    rendered, edited = (cube.modifiers.new(name, "ARRAY") for name in "ab")
    rendered.count, rendered.show_viewport, edited.show_render = 3, False, False
    assert bounds(read())[1] == pytest.approx((3, 1, 1))


def test_what_is_hidden_for_editing_counts_and_what_is_hidden_from_the_render_does_not():
    box("Eye").hide_set(True)
    box("Screen").hide_viewport = True
    roofs, cutters, excluded = (collection(name) for name in ("Roofs", "Cutters", "Excluded"))
    box("Roof", into=roofs), box("Cutter", into=cutters), box("Old", into=excluded)
    roofs.hide_viewport = cutters.hide_render = box("Guide").hide_render = True
    box("Light blocker").visible_camera = False
    bpy.context.view_layer.layer_collection.children["Excluded"].exclude = True
    assert read().part_names == ("Eye", "Roof", "Screen")


def test_collection_instances_bring_their_meshes_and_lights():
    kit = collection("Kit", linked=False)
    box("Crate", into=kit)
    add("Lamp", bpy.data.lights.new("Lamp", "SPOT"), at=(0, 0, 2), into=kit).data.energy = 40
    instance("First", kit, (10, 0, 0)), instance("Second", kit, (20, 0, 0))
    level = read()
    assert level.part_names == ("Crate", "Crate")
    assert np.bincount(level.part).tolist() == [12, 12]
    assert [(light.position, light.watts, light.kind) for light in level.lights] == [
        ((10, 0, 2), 40, "spot"),
        ((20, 0, 2), 40, "spot"),
    ]
    assert sorted(read(as_seen=True).part_names) == ["First", "Second"]


def test_geometry_nodes_instances_are_all_there_and_their_mesh_is_copied_once(monkeypatch):
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    kinds = (
        "GeometryNodeMeshLine",
        "GeometryNodeMeshCube",
        "GeometryNodeInstanceOnPoints",
        "NodeGroupOutput",
    )
    line, cube, scatter, output = (tree.nodes.new(kind) for kind in kinds)
    line.inputs["Count"].default_value = 300
    tree.links.new(line.outputs[0], scatter.inputs["Points"])
    tree.links.new(cube.outputs[0], scatter.inputs["Instance"])
    tree.links.new(scatter.outputs[0], output.inputs[0])
    box("Scatter").modifiers.new("Nodes", "NODES").node_group = tree
    copied, copy = [], capture.shape_of
    monkeypatch.setattr(capture, "shape_of", lambda data: copied.append(1) or copy(data))
    level = read()
    assert (len(level.part_names), len(copied), volume(level)) == (300, 1, pytest.approx(300))


def test_text_is_read_once():
    sign = add("Sign", bpy.data.curves.new("Sign", "FONT"))
    area, level = sum(face.area for face in sign.to_mesh().polygons), read()
    sides = np.diff(level.vertices[level.triangles], axis=1)
    assert np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum() / 2 == pytest.approx(
        area, rel=1e-4
    )


@pytest.mark.parametrize("modifier", [None, "MIRROR"])
def test_edit_mode_gives_the_mesh_being_edited(modifier):
    cube = bpy.context.view_layer.objects.active = box("Cube")
    if modifier:
        cube.modifiers.new("Modifier", modifier)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 0, 5))
    assert bounds(read())[:, 2] == pytest.approx((5, 6))
    assert cube.mode == "EDIT"


def test_unit_scale_gives_metres_unless_a_scale_is_given(scene):
    box("Cube", high=(1000, 2000, 3000))
    scene.unit_settings.scale_length = 0.001
    assert read().metres_per_unit == 0.001
    assert bounds(read())[1] == pytest.approx((1, 2, 3))
    assert bounds(read(scale=0.01))[1] == pytest.approx((10, 20, 30))


@pytest.mark.parametrize(
    ("socket", "value", "glass"),
    [
        ("Alpha", 0.49, True),
        ("Alpha", 0.5, False),
        ("Transmission Weight", 1, True),
        ("Roughness", 0, False),
    ],
)
def test_glass_is_told_face_by_face(socket, value, glass):
    cube = box("Cube")
    pane, shader = new_material("Pane", (1, 1, 1))
    shader.inputs[socket].default_value = value
    cube.data.materials.append(new_material("Brick", (1, 0, 0))[0])
    cube.data.materials.append(pane)
    cube.data.polygons[2].material_index = 1
    level = read()
    assert level.glass.sum() == 2 * glass
    assert [level.material_names[index] for index in level.material].count("Pane") == 2


def test_glass_is_found_inside_a_node_group_and_fog_is_no_wall():
    group = bpy.data.node_groups.new("Pane", "ShaderNodeTree")
    group.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    group.links.new(
        group.nodes.new("ShaderNodeBsdfGlass").outputs[0],
        group.nodes.new("NodeGroupOutput").inputs[0],
    )
    for name, kind, socket in (
        ("Pane", "ShaderNodeGroup", "Surface"),
        ("Fog", "ShaderNodeVolumeScatter", "Volume"),
    ):
        material, shader = new_material(name, (1, 1, 1))
        tree = material.node_tree
        tree.nodes.remove(shader)
        node = tree.nodes.new(kind)
        if name == "Pane":
            node.node_tree = group
        tree.links.new(node.outputs[0], tree.get_output_node("ALL").inputs[socket])
        box(name).data.materials.append(material)
    assert read().glass.tolist() == [True] * 12


def test_colliders_and_further_lods_are_left_out():
    for name in (
        "Wall_LOD0",
        "Wall_LOD1",
        "UCX_Wall",
        "Wall-colonly",
        "Wall-convcolonly.001",
        "Wall-col",
    ):
        box(name)
    assert read().part_names == ("Wall-col", "Wall_LOD0")


def test_damaged_geometry_is_dropped_and_the_rest_is_kept():
    box("Sound")
    mesh("NaN", [(0, 0, 0), (1, 0, 0), (np.nan, 0, 0), (np.inf, 1, 1)], [(0, 1, 2), (0, 1, 3)])
    mesh("Sliver", [(0, 0, 0), (50, 0, 0), (100, 0, 0)], [(0, 1, 2)])
    box("Shrunk", at=(70, 0, 0)).scale = (0, 0, 0)
    mesh("Flattened", [(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)]).scale.z = 0
    level = read()
    assert len(level.triangles) == 13
    assert bounds(level).tolist() == [[0, 0, 0], [1, 1, 1]]
    assert "2 vertices" in level.warnings[0]


def test_only_the_current_scene_and_view_layer_are_read(scene):
    box("Here"), box("Furniture", into=collection("Furnishing"))
    box("Elsewhere", into=bpy.data.scenes.new("Another").collection)
    bare = scene.view_layers.new("Bare")
    bare.use, bare.layer_collection.children["Furnishing"].exclude = False, True
    assert read().part_names == ("Furniture", "Here")
    with bpy.context.temp_override(view_layer=bare):
        assert read().part_names == ("Here",)


@pytest.fixture
def linked_level(tmp_path):
    box("Wing", into=collection("Kit"))
    library = save(tmp_path / "kit.blend")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(library), link=True) as (_, wanted):
        wanted.collections = ["Kit"]
    instance("Linked", wanted.collections[0], (10, 0, 0))
    overridden = wanted.collections[0].override_hierarchy_create(
        bpy.context.scene, bpy.context.view_layer, do_fully_editable=True
    )
    overridden.objects[0].location.y = 20
    return save(tmp_path / "level.blend")


def test_linked_and_overridden_data_is_read(linked_level):
    open_level(linked_level)
    assert bounds(read())[1] == pytest.approx((11, 21, 1))


def test_a_missing_library_is_named(linked_level):
    linked_level.with_name("kit.blend").unlink()
    open_level(linked_level)
    with pytest.raises(BadInput, match=r"kit\.blend"):
        read()


def test_reading_changes_nothing_even_when_it_is_abandoned(scene):
    roof, marker = box("Roof"), add("Entrance")
    roof.hide_viewport = marker.hide_render = True
    before = inventory(), values(scene, scene.render, roof, marker)
    work = read_level(bpy.context, LevelSettings())
    next(work), next(work)
    assert (inventory(), values(scene, scene.render, roof, marker)) == before
    work.close()


def test_a_level_over_the_limit_or_with_nothing_in_it_is_refused(monkeypatch):
    with pytest.raises(BadInput, match="no faces"):
        read()
    box("One"), box("Two")
    monkeypatch.setattr(capture, "MAX_TRIANGLES", 23)
    with pytest.raises(BadInput, match="limit of 23 triangles"):
        read()
    assert len(bpy.data.scenes) == 1


@pytest.mark.parametrize(
    ("suffix", "export"),
    [
        (".glb", "export_scene.gltf"),
        (".fbx", "export_scene.fbx"),
        (".OBJ", "wm.obj_export"),
        (".ply", "wm.ply_export"),
        (".usdc", "wm.usd_export"),
    ],
)
def test_every_format_gives_the_same_level(tmp_path, suffix, export):
    module, name = export.split(".")
    if name not in dir(getattr(bpy.ops, module)):
        pytest.skip(f"this Blender was built without {export}")
    box("Cube", high=(1, 2, 3), at=(4, 5, 6))
    written = tmp_path / f"level{suffix.lower()}"
    getattr(getattr(bpy.ops, module), name)(filepath=str(written))
    open_level(written.rename(tmp_path / f"étage 二{suffix}"))
    assert bounds(read()) == pytest.approx(np.array([(4, 5, 6), (5, 7, 9)]), abs=1e-5)


@pytest.mark.parametrize("ending", ["v 1.0 2", "f 1 2", "f 1/1 2/1 3/"])
def test_an_obj_may_lack_its_last_newline_but_not_half_a_line(tmp_path, ending):
    path, whole = tmp_path / "level.obj", "v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nvt 0 0\r\nf 1/1 2/1 3/1"
    path.write_bytes(whole.encode())
    open_level(path)
    assert len(read().triangles) == 1
    path.write_bytes(f"{whole}\n{ending}".encode())
    with pytest.raises(BadInput, match="cut off"):
        open_level(path)


def test_scripts_in_a_file_never_run(tmp_path):
    script = bpy.data.texts.new("startup.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    script.use_module = True
    open_level(save(tmp_path / "level.blend"))
    assert not (tmp_path / "ran").exists()
