"""A venue gives the eye height, the camera and the views, unless the user says otherwise."""

import bpy
import pytest
from sidebar_scene import enabled

from gaze_core import BadInput, Brief, Pipeline, finish
from gaze_core.brief.overrides import overlay
from gaze_core.level.blockout import Blockout
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.ui.properties.scene import brief_of
from gaze_placement_addon.ui.properties.versioning import upgrade


@pytest.mark.parametrize(
    ("venue", "eye", "view"),
    [("museum", 1.6, 90), ("transit", 1.6, 90), ("road", 1.2, 90), ("arena", 1.6, 103)],
)
def test_the_venue_fills_in_what_the_user_left_out(venue, eye, view):
    brief = overlay(Brief(), {"visitors": {"venue": venue}})
    assert (brief.visitors.eye_m, brief.game_camera.field_of_view) == (eye, view)
    brief = overlay(brief, {"visitors": {"eye_height": 1.6}, "camera": {"field_of_view": 90}})
    assert (brief.visitors.eye_m, brief.game_camera.field_of_view) == (1.6, 90)


def test_a_view_that_the_venue_lacks_is_refused_with_its_own():
    blockout = Blockout()
    blockout.room((0, 0), (6, 6))
    brief = overlay(Brief(), {"visitors": {"venue": "road", "view": "broadcast"}})
    with pytest.raises(BadInput, match="choose from auto, seat, chase"):
        finish(Pipeline().place(blockout.level(), brief))


def test_a_released_file_keeps_what_was_set_and_leaves_the_rest_to_the_venue(released):
    with enabled():
        open_level(released / "sidebar.blend")
        scene = bpy.context.scene
        assert (brief_of(scene).visitors.eye_height, brief_of(scene).camera.field_of_view) == (
            1.7,
            None,
        )
        scene.gaze_placement.brief.visitors.use_eye_height = False
        upgrade(scene)
        assert brief_of(scene).visitors.eye_height is None
