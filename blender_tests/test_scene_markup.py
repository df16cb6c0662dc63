"""Roles, from names and from properties."""

import math

import bpy
import numpy as np
import pytest
from props import add, box, collection, instance, mesh, read, room, save

from gaze_core.errors import BadInput
from gaze_core.level.level import Role
from gaze_placement_addon.scene.data.roles import role_of, set_role
from gaze_placement_addon.scene.files.levels import open_level


@pytest.fixture(autouse=True)
def building(scene):
    room()


def inside(volume, point):
    return bool((np.abs(volume.to_unit @ [*point, 1])[:3] <= 1).all())


def test_places_are_geometry_too_and_other_markup_is_not():
    box("STAIRS.001", (1, 1, 0), (2, 3, 3)), add("entrance hall", at=(1, 2, 0))
    box("KeepOut"), box("Zone A"), box("Zone2_Walls"), box("Path stones")
    level = read()
    assert level.part_names == ("Path stones", "Room", "STAIRS.001", "Zone2_Walls")
    assert [(place.role, place.low, place.high) for place in level.places] == [
        (Role.STAIRS, (1, 1, 0), (2, 3, 3)),
        (Role.ENTRANCE, (1, 2, 0), (1, 2, 0)),
    ]
    assert [volume.role for volume in level.volumes] == [Role.KEEP_OUT, Role.ZONE]


def test_a_name_alone_takes_no_part_of_the_building_for_markup():
    for name in ("Exit sign", "Entrance_Hall_Walls", "Pathway", "Zone1_Crate", "Stairs flight"):
        box(name).data.materials.append(bpy.data.materials.new("Paint"))
    add("Entrance north wall")
    level = read()
    assert (len(level.part_names), level.volumes) == (6, ())
    assert [place.name for place in level.places] == ["Entrance north wall", "Stairs flight"]


def test_an_empty_stands_for_the_meshes_that_it_holds_or_instances():
    box("Object_4", at=(3, 3, 0)).parent = add("Stairs")
    kit = collection("Kit", linked=False)
    box("Cabin", into=kit)
    instance("Elevator", kit, (1, 0, 0))
    box("Leaves").parent = plants = add("Plants")
    set_role(plants, Role.IGNORE)
    level = read()
    assert [(place.low, place.high) for place in level.places] == [
        ((1, 0, 0), (2, 1, 1)),
        ((3, 3, 0), (4, 4, 1)),
    ]
    assert "Leaves" not in level.part_names


def test_a_property_beats_the_name():
    sign, pane = box("Exit door"), box("Pane")
    set_role(sign, None), set_role(pane, Role.GLASS)
    level = read()
    assert (level.places, level.glass.sum(), role_of(sign)) == ((), 12, None)
    pane["gaze_role"] = "window"
    with pytest.raises(BadInput, match="Pane has the unknown gaze_role"):
        read()


def test_markup_with_no_position_is_named():
    add("Exit", at=(math.nan, 0, 0))
    with pytest.raises(BadInput, match="Exit has no valid position"):
        read()


def test_hidden_markup_counts_where_it_is_in_a_file_just_opened(tmp_path):
    markup = collection("Markup")
    add("Exit", at=(1, 1, 0), into=markup).parent = add("Group", at=(2, 0, 0), into=markup)
    markup.hide_render = markup.hide_viewport = True
    open_level(save(tmp_path / "level.blend"))
    assert read(scale=2).places[0].low == (6, 2, 0)


@pytest.mark.parametrize(
    "make",
    ["primitive_bezier_circle_add", "primitive_nurbs_circle_add", "primitive_nurbs_path_add"],
)
def test_a_route_follows_the_curve_that_blender_draws(make):
    getattr(bpy.ops.curve, make)(location=(3, 2, 0))
    path = bpy.context.object
    path.name, path.data.resolution_u = "Path", 64
    if "path" in make:
        path.data.splines[0].points[2].co.y = 2
    drawn = np.array([vertex.co for vertex in path.to_mesh().vertices]) + np.array(path.location)
    path.data.bevel_depth = 0.2
    level = read()
    (route,) = level.routes
    distances = np.linalg.norm(route[:, None] - drawn, axis=2)
    assert distances.min(axis=1).max() < 0.03
    assert distances.min(axis=0).max() < 0.15
    assert level.part_names == ("Room",)


def test_a_candidate_is_its_rectangle_whatever_its_origin():
    plane = mesh("Candidate", [(1, 1, 0), (3, 1, 0), (3, 2, 0), (1, 2, 0)], [(0, 1, 2, 3)])
    plane.rotation_euler = (math.pi / 2, 0, math.pi / 2)
    (candidate,) = read().candidates
    assert (*candidate.center, candidate.width, candidate.height) == pytest.approx(
        (0, 2, 1.5, 2, 1), abs=1e-6
    )
    assert abs(candidate.normal[0]) == pytest.approx(1)


def test_volumes_turn_with_their_objects_and_a_plane_covers_its_storey():
    box("KeepOut", (0, 0, 0), (4, 1, 1)).rotation_euler.z = math.pi / 2
    mesh("Zone", [(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0)], [(0, 1, 2, 3)])
    turned, flat = read().volumes
    assert [inside(turned, point) for point in ((-0.5, 3.5, 0.5), (3.5, 0.5, 0.5))] == [True, False]
    assert [inside(flat, point) for point in ((1, 1, 1.5), (1, 1, 4.5), (3, 1, 1.5))] == [
        True,
        False,
        False,
    ]
