"""Previews are well exposed in any light, and leave no trace."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from PIL import Image
from props import add, box, inventory, outcome, panel, read, room, values

from gaze_core.brief.brief import Output
from gaze_core.outcome import Shot
from gaze_core.progress import finish
from gaze_placement_addon.scene.panels.hang import write_panels
from gaze_placement_addon.scene.panels.objects import new_material
from gaze_placement_addon.scene.render import studio as render
from gaze_placement_addon.scene.render.antialiasing import antialiased
from gaze_placement_addon.scene.render.previews import render_previews, showcase

pytestmark = pytest.mark.usefixtures("scene")
SMALL = Output(previews=1, width=64, height=36, samples=4)


def preview(folder, output=SMALL, scale=1.0):
    hung = write_panels(bpy.context, outcome(panel(), scale=scale))
    (path,) = finish(render_previews(bpy.context, hung, output, folder))
    with Image.open(path) as image:
        return np.array(image, float)


def assert_shows_a_painting_on_a_pale_wall(pixels):
    wall, painting = pixels[8:28, 4:16], pixels[15:21, 28:36]
    assert 140 < wall.mean() < 240
    assert np.ptp(wall.mean(axis=(0, 1))) < 12
    assert 50 < painting.mean() < wall.mean() - 20


@pytest.mark.parametrize(("watts", "scale"), [(0, 1.0), (0, 0.001), (2, 1.0), (50_000, 1.0)])
def test_exposure_suits_any_light(tmp_path, watts, scale):
    room(1 / scale)
    if watts:
        add("Lamp", bpy.data.lights.new("Lamp", "POINT"), at=(3, 2, 2.5)).data.energy = watts
    assert_shows_a_painting_on_a_pale_wall(preview(tmp_path, scale=scale))


def test_glass_is_seen_through_and_a_missing_texture_is_not_magenta(tmp_path):
    paper, shader = new_material("Paper", (0.8, 0.8, 0.8))
    texture = paper.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("Lost", 4, 4)
    texture.image.source, texture.image.filepath = "FILE", str(tmp_path / "lost.png")
    paper.node_tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    room().data.materials.append(paper)
    glass, shader = new_material("Glass", (1, 1, 1), roughness=0)
    shader.inputs["Transmission Weight"].default_value = 1
    box("Pane", (0, 3, 0), (6, 3.02, 3)).data.materials.append(glass)
    assert_shows_a_painting_on_a_pale_wall(preview(tmp_path))
    assert not texture.mute


def test_bands_join_into_the_same_picture(tmp_path, monkeypatch):
    room()
    output = Output(previews=1, width=64, height=131, samples=4)
    whole = preview(tmp_path, output)
    monkeypatch.setitem(render.BAND_SAMPLES, "background", 1)
    assert np.abs(preview(tmp_path, output) - whole)[4:-4].mean(axis=(1, 2)).max() < 4


def test_the_scene_is_left_as_it_was_also_when_cancelled(scene, tmp_path):
    room()
    scene.render.film_transparent, scene.view_settings.exposure, scene.cycles.film_exposure = (
        True,
        -5,
        0.01,
    )
    if hasattr(scene.render.image_settings, "media_type"):
        scene.render.image_settings.media_type = "VIDEO"
    scene.render.image_settings.file_format, scene.render.use_border = "FFMPEG", True
    hung = write_panels(bpy.context, outcome(panel()))

    def state():
        render = scene.render
        return inventory(), values(
            scene, render, render.image_settings, scene.cycles, scene.view_settings
        )

    before = state()
    work = render_previews(bpy.context, hung, SMALL, tmp_path)
    next(work), next(work)
    work.close()
    assert read().part_names == ("Room",)
    assert state() == before
    assert_shows_a_painting_on_a_pale_wall(preview(tmp_path))
    assert state() == before


def test_previews_visit_every_room_before_any_twice():
    panels = [
        panel("best", gaze_s=9),
        panel("second", gaze_s=8),
        panel("elsewhere", gaze_s=1, room=1),
    ]
    assert [each.id for each in showcase(panels, 5)] == ["best", "elsewhere", "second"]


def test_outdoors_the_visitor_s_camera_sees_a_sunlit_day_to_the_horizon(scene, tmp_path):
    scene.world = bpy.data.worlds.new("World")
    box("Field", (-9000, -9000, -1), (9000, 9000, 0))
    box("Mountain", (-4000, 5000, 0), (-1000, 5100, 2000))
    board = panel(
        center=(5.0, 10.0, 4.0),
        width=4.0,
        height=2.0,
        eye=(0.0, 0.0, 1.5),
        shot=Shot((0, 1, 0), 90, 16 / 9),
    )
    hung = write_panels(bpy.context, replace(outcome(board), outdoors=True))
    before = inventory()
    (path,) = finish(render_previews(bpy.context, hung, SMALL, tmp_path))
    with Image.open(path) as image:
        pixels = np.array(image, float)
    blueness = pixels[..., 2] - pixels[..., 0]
    assert blueness[2].min() > 50
    assert blueness[11:14, 12:22].max() < 30  # the mountain
    assert 130 < pixels[28:].mean() < 245
    # Half of 64 pixels is 10 m at the board's distance, so it spans columns 42 to 54.
    assert np.abs(pixels[10, 44:53] - pixels[10, 36]).sum(axis=1).min() > 40
    assert np.abs(pixels[10, 57:] - pixels[10, 36]).max() < 25
    assert inventory() == before


def test_an_edge_of_two_samples_comes_near_its_true_coverage():
    rng = np.random.default_rng(0)

    def rendered(samples, spread):
        y, x = np.indices((48, 48))[..., None] + spread((2, 48, 48, samples))
        light = np.where(y > 0.3 * x + 15, 0.8, 0.1).mean(axis=2)
        return np.dstack([255 * light ** (1 / 2.2)] * 3).round().astype(np.uint8)

    true = rendered(400, lambda shape: rng.normal(0, 0.42, shape)).astype(float)
    ragged = rendered(2, lambda shape: rng.uniform(-0.5, 0.5, shape))
    before, after = ((each - true).std() for each in (ragged, antialiased(ragged, 2)))
    assert after < 0.45 * before
