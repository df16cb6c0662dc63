"""Panels with posts and a second side: built, read back, and refitted where they are pinned."""

import bpy
import numpy as np
import pytest
from mathutils import Vector
from props import inventory, outcome, panel, read, room

from gaze_core.level.faces import TWO_SIDED_DEPTH_M
from gaze_core.outcome import Support
from gaze_placement_addon.scene.panels.hang import clear_panels, read_panels, write_panels

pytestmark = pytest.mark.usefixtures("scene")


def standing(center=(3.0, 2.0, 2.5), width=2.0, height=1.0, **more):
    """It faces +X, with one post down to z = 0 on the viewer's right, which is +Y."""
    post = Support((0.5, 0.05, -center[2]), (0.7, 0.15, -height / 2))
    more = {"mount": "standing", "two_sided": True, "supports": (post,)} | more
    return panel("Board", center, (1.0, 0.0, 0.0), width, height, **more)


def hang(*panels, scale=1.0):
    written = write_panels(bpy.context, outcome(*panels, scale=scale, venue="transit"))
    bpy.context.view_layer.update()
    return [bpy.data.objects[each.id] for each in written.panels]


def foot(obj, scale=1.0):
    """The lowest and highest corner of where it ends below."""
    points = np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices]) * scale
    lowest = points[points[:, 2] < points[:, 2].min() + 1e-3]
    return [*lowest.min(axis=0), *lowest.max(axis=0)]


@pytest.mark.parametrize("scale", [1.0, 0.01])
def test_a_post_stands_where_the_result_says_and_is_no_part_of_face_or_level(scale):
    room()
    (obj,) = hang(standing(), scale=scale)
    assert foot(obj, scale) == pytest.approx((2.85, 2.5, 0, 2.95, 2.7, 0), abs=1e-4)
    (back,) = read_panels(bpy.context, scale)
    assert (back.center, back.width, back.height) == ((3, 2, 2.5), 2, 1)
    assert (back.mount, back.two_sided, back.state) == ("standing", True, "free")
    assert read().part_names == ("Room",)


@pytest.mark.parametrize("side", [1, -1])
def test_each_side_shows_the_picture_the_right_way_round(side):
    (obj,) = hang(standing())
    depsgraph = bpy.context.evaluated_depsgraph_get()
    eye, ahead = Vector((3 + 5 * side, 2, 2.5)), Vector((-side, 0, 0))
    _, at, normal, index, *_ = bpy.context.scene.ray_cast(depsgraph, eye, ahead)
    assert at.x == pytest.approx(3 if side > 0 else 3 - TWO_SIDED_DEPTH_M, abs=0.01)
    face = obj.data.polygons[index]
    assert (face.material_index, normal.x) == (0, pytest.approx(side))
    for vertex, loop in zip(face.vertices, face.loop_indices, strict=True):
        corner = obj.matrix_world @ obj.data.vertices[vertex].co - at
        right = corner.dot(ahead.cross((0, 0, 1)))
        assert obj.data.uv_layers[0].uv[loop].vector[:] == (right > 0, corner.z > 0)


def test_a_moved_and_scaled_copy_is_read_by_its_face_and_gets_posts_of_its_own():
    before = inventory()
    (obj,) = hang(standing())
    copy = obj.copy()  # it shares the mesh
    obj.users_collection[0].objects.link(copy)
    copy.location, copy.scale = (8, 2, 4), (2, 1, 3)
    back = read_panels(bpy.context, 1.0)[1]
    assert (*back.center, back.width, back.height) == pytest.approx((8, 2, 4, 4, 3), abs=1e-5)
    pinned = standing((8.0, 2.0, 4.0), 4.0, 3.0, pinned=True)
    obj["gaze_state"] = "pinned"
    hang(standing(pinned=True), type(pinned)(**vars(pinned) | {"id": copy.name}))
    assert foot(copy) == pytest.approx((7.85, 2.5, 0, 7.95, 2.7, 0), abs=1e-4)
    assert foot(obj) == pytest.approx((2.85, 2.5, 0, 2.95, 2.7, 0), abs=1e-4)
    assert (clear_panels(bpy.context), inventory()) == (2, before)


def test_a_post_that_the_user_reshaped_is_kept():
    (obj,) = hang(standing())
    obj.data.vertices[-1].co.z -= 7
    mine = foot(obj)
    hang(standing(pinned=True))
    assert foot(obj) == mine
