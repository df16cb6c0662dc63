"""`search`, `foveate` and `evaluate-search`, and the sidebar's search, on real scenes."""

import json
import math

import bpy
import numpy as np
import props
import pytest
from mathutils import Vector
from PIL import Image
from sidebar_scene import add_box, build_rooms, enabled

from gaze_core import Foveator, finish
from gaze_core.brief.brief import Output
from gaze_core.vision.sighting import Sighting
from gaze_placement_addon.cli import main
from gaze_placement_addon.scene.panels.hang import write_panels
from gaze_placement_addon.scene.render.cameras import camera_viewpoint, photograph
from gaze_placement_addon.scene.render.visual_search import target_parts
from gaze_placement_addon.ui.properties import visual_search

QUICK = ["--preview-width", "64", "--samples", "1", "--searches", "200"]


def add_camera(name, at, toward):
    camera = props.add(name, bpy.data.cameras.new(name), at)
    camera.rotation_euler = (Vector(toward) - Vector(at)).to_track_quat("-Z", "Y").to_euler()
    camera.data.lens = 20
    return camera


def rooms_with_a_sign(unit=1.0):
    build_rooms(unit)
    material = bpy.data.materials.new("Green")
    material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0, 1, 0, 1)
    add_box("Sign", (11.9, 2, 1.8), (12, 3, 2.3), unit).data.materials.append(material)
    add_camera(
        "Near", np.divide((8, 1, 1.6), unit), np.divide((12, 2, 1.6), unit)
    ).data.clip_end = 100 / unit
    add_camera("Far", np.divide((1, 1, 1.6), unit), np.divide((12, 2, 1.6), unit)).data.clip_end = (
        100 / unit
    )


def sighted(pattern, camera, scale=1.0):
    viewpoint = camera_viewpoint(bpy.context, bpy.data.objects[camera], scale)
    return viewpoint, Sighting(
        props.read(as_seen=True), target_parts(bpy.context, pattern), pattern
    ).objects(viewpoint)


@pytest.mark.parametrize(
    ("unit", "resolution", "shift"), [(1.0, (1920, 1080), (0, 0)), (0.01, (600, 800), (-0.1, 0.08))]
)
def test_outlines_agree_with_blenders_camera_and_with_the_render(unit, resolution, shift):
    from bpy_extras.object_utils import world_to_camera_view

    rooms_with_a_sign(unit)
    scene, camera = bpy.context.scene, bpy.data.objects["Near"]
    scene.render.resolution_x, scene.render.resolution_y = resolution
    camera.data.shift_x, camera.data.shift_y = shift
    camera.rotation_euler.rotate_axis("Z", math.radians(10))
    viewpoint, regions = sighted("Sign", "Near", unit)
    sign = regions.labels() == regions.target
    corners = [
        world_to_camera_view(scene, camera, vertex.co)
        for vertex in bpy.data.objects["Sign"].data.vertices
    ]
    pixels, shown = np.array([(1 - v, u) for u, v, _ in corners]) * sign.shape, np.argwhere(sign)
    assert [*shown.min(axis=0), *shown.max(axis=0) + 1] == pytest.approx(
        [*pixels.min(0), *pixels.max(0)], abs=1.5
    )

    (picture,) = finish(photograph(bpy.context, [viewpoint], Output(width=128, samples=1), unit))
    green = picture[..., 1].astype(int) - picture[..., 0] > 80
    assert (green & sign).sum() / (green | sign).sum() > 0.7


def test_panels_instances_and_children_can_be_targets():
    rooms_with_a_sign()
    write_panels(
        bpy.context, props.outcome(props.panel("Poster", (11.97, 1, 1.5), (-1.0, 0.0, 0.0)))
    )
    kit = props.collection("Kit", linked=False)
    props.box("Plate", (0, 0, 0), (0.1, 0.3, 0.3), into=kit)
    props.instance("Notice", kit, (11, 1.5, 0.5))
    props.instance("Other Notice", kit, (11, 2.5, 0.5))
    add_box("Lettering", (11.8, 2.2, 1.9), (11.9, 2.8, 2.2)).parent = bpy.data.objects["Sign"]
    names = sighted("Sign", "Near")[1].names
    assert {"Poster", "Notice", "Other Notice"} <= set(names)
    assert "Lettering" not in names
    assert "Other Notice" in sighted("Notice", "Near")[1].names
    assert sighted("Poster", "Near")[1].names[0] == "Poster"


def test_the_command_searches_cameras_and_then_the_route(tmp_path, capfd):
    rooms_with_a_sign()
    level, out = props.save(tmp_path / "level.blend"), tmp_path / "out"
    words, before = (
        ["search", str(level), "--target", "Sign", "--out", str(out), *QUICK],
        level.read_bytes(),
    )
    assert main([*words, "--camera", "Near", "--camera", "Far"]) == 0
    near, far = json.loads((out / "search.json").read_text())["views"]
    assert (near["calibrated"], far["in_view"], far["reason"]) == (
        False,
        False,
        "hidden behind Partition",
    )
    assert near["found"] > 0.5
    assert set(near["pictures"]) == {"view", "objects", "scanpath", "heat", "foveated"}
    assert all(Image.open(out / name).width >= 640 for name in near["pictures"].values())
    assert "Out of view: hidden behind Partition." in capfd.readouterr().out

    assert main([*words, "--points", "1"]) == 0
    (view,) = json.loads((out / "search.json").read_text())["views"]
    assert (view["name"], view["in_view"]) == ("Route 1", True)
    assert not (out / far["pictures"]["view"]).exists()
    assert level.read_bytes() == before


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--target", "sing"], "did you mean 'Sign'"),
        (["--target", "Near"], "no faces"),
        (["--target", "Sign", "--camera", "Middle"], "choose from"),
        (["--target", "Sign", "--eye", "1,1,1"], "both --eye and --toward"),
        (["--target", "Sign", "--eye", "1,1,1", "--toward", "1,1,1"], "no direction"),
        (["--target", "Sign", "--fovea", "0"], "fovea cannot be"),
        (["--target", "Sign", "--camera", "Near", "--recordings", "none.csv"], "check the path"),
    ],
)
def test_a_bad_question_exits_2_and_writes_nothing(tmp_path, capfd, flags, cause):
    rooms_with_a_sign()
    assert (
        main(
            [
                "search",
                str(props.save(tmp_path / "level.blend")),
                "--out",
                str(tmp_path / "out"),
                *flags,
            ]
        )
        == 2
    )
    assert cause in capfd.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_sidebar_searches_saves_and_leaves_the_scene_alone(tmp_path):
    rooms_with_a_sign()
    with enabled():
        question, output = (
            bpy.context.scene.gaze_search,
            bpy.context.scene.gaze_placement.brief.output,
        )
        output.width, output.samples, question.settings.searches = 64, 1, 200
        assert not bpy.ops.gaze_placement.search.poll()
        question.target, question.source, question.camera = (
            bpy.data.objects["Sign"],
            "CAMERA",
            bpy.data.objects["Near"],
        )
        before = props.inventory()
        assert bpy.ops.gaze_placement.search() == {"FINISHED"}
        assert props.inventory() == before
        assert visual_search.last_result().findings.views[0].answer.found_within[9] > 0.5
        question.source, question.settings.points = "ROUTE", 1
        bpy.ops.gaze_placement.search()
        result = visual_search.last_result()
        assert result.findings.route_share > 0
        for name in ("search-Sign", "search-Sign-2"):
            bpy.ops.gaze_placement.save_search(directory=str(tmp_path))
            assert (tmp_path / name / "views" / "1-foveated.gif").exists()
    assert not result.folder.exists()


def test_foveate_writes_a_picture_or_an_animation_and_never_over_its_input(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (60, 90, 3), np.uint8)
    Image.fromarray(pixels).save(source := tmp_path / "in.png")
    assert (
        main(
            [
                "foveate",
                str(source),
                "--at",
                "-5,20",
                "--sigma",
                "3",
                "--out",
                str(tmp_path / "out.png"),
            ]
        )
        == 0
    )
    assert np.array_equal(Image.open(tmp_path / "out.png"), Foveator(pixels, 3).at(-5, 20))
    assert (
        main(
            [
                "foveate",
                str(source),
                "--at",
                "5,5",
                "--at",
                "80,50",
                "--out",
                str(tmp_path / "out.gif"),
            ]
        )
        == 0
    )
    assert Image.open(tmp_path / "out.gif").n_frames == 2
    assert main(["foveate", str(source), "--out", str(source)]) == 2
    assert np.array_equal(Image.open(source), pixels)


def test_evaluate_search_prints_json_or_a_table(tmp_path, capfd):
    trials = [{"subject": n, "x": [20, 120, 20, 120], "y": [20, 20, 100, 100]} for n in range(5)]
    scene = {"width": 160, "height": 128, "target_box": [110, 90, 130, 110], "trials": trials}
    (path := tmp_path / "people.json").write_text(json.dumps([scene]))
    assert main(["evaluate-search", str(path), "--json"]) == 0
    assert json.loads(capfd.readouterr().out)["semantic"]["next_object_accuracy"] == 1
    assert main(["evaluate-search", str(path), "--plot", str(tmp_path / "plot.png")]) == 0
    assert "Most popular region" in capfd.readouterr().out
    assert Image.open(tmp_path / "plot.png").width > 500


def test_evaluate_search_holds_out_the_pictures_beside_the_file(tmp_path, capfd):
    (tmp_path / "pictures").mkdir()
    trials = [{"subject": n, "x": [20, 320, 620], "y": [20, 40, 30]} for n in range(5)]
    scene = {"width": 640, "height": 64, "target_box": [610, 20, 630, 40], "trials": trials}
    for n in range(5):
        Image.new("L", (640, 64), 40 * n).save(tmp_path / "pictures" / f"{n}.png")
    path, plot = tmp_path / "people.json", tmp_path / "plot.png"
    path.write_text(json.dumps([scene | {"image": f"{n}.png"} for n in range(6)]))
    assert main(["evaluate-search", str(path), "--fov", "40", "--plot", str(plot)]) == 0
    said = capfd.readouterr().out
    assert "5 scenes, 40 degrees wide" in said and "Prior, refitted" in said
    assert "no picture named '5.png'" in said and "renamed pictures" in said
    assert Image.open(plot).width > 1000
    assert main(["evaluate-search", str(path), "--pictures", str(tmp_path / "none")]) == 2
