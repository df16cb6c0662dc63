"""Users' pictures as they really come, from the folder to the scene, the report and the export."""

import base64
import csv
import io
import json
import re
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image, ImageOps, PngImagePlugin
from sidebar_scene import ask_for, build_rooms, enabled, panels
from studio import command, save_room

from gaze_placement_addon.scene.files.levels import open_level

QUICK = ["--previews", 0, "--visit-length", 0.5]
ops = bpy.ops.gaze_placement


def place(folder, *flags, level="room.blend"):
    assert command("place", save_room(folder / level), "--out", folder / "out", *QUICK, *flags) == 0
    return json.loads((folder / "out/report.json").read_text())["panels"]


def exported(folder):
    """The panels as an importer sees the export."""
    assert command("export", folder / "out", "--out", folder / "panels.glb") == 0
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(folder / "panels.glb"))
    return list(bpy.data.objects)


def image_of(obj):
    return next(
        node.image for node in obj.data.materials[0].node_tree.nodes if node.type == "TEX_IMAGE"
    )


def picture_corners(obj):
    """Each corner of the picture, as across and up on the panel, and its UV."""
    loops = [
        loop for face in obj.data.polygons if face.material_index == 0 for loop in face.loop_indices
    ]
    places = [obj.data.vertices[obj.data.loops[loop].vertex_index].co.xz for loop in loops]
    return np.array(places), np.array([obj.data.uv_layers[0].uv[loop].vector for loop in loops])


def shown(obj, across, up):
    """The texture's grey, of 1, at a point of the picture that is given in shares from its lower left."""
    places, uvs = picture_corners(obj)
    shares = np.column_stack(
        [(places - places.min(axis=0)) / np.ptp(places, axis=0), np.ones(len(places))]
    )
    u, v = np.array([across, up, 1]) @ np.linalg.lstsq(shares, uvs, rcond=None)[0]
    width, height = image_of(obj).size
    return image_of(obj).pixels[4 * (int(v * height) * width + int(u * width))]


def sheet_pictures(page):
    found = re.findall(r'<image [^>]*base64,([^"]+)', page.read_text())
    return [np.array(Image.open(io.BytesIO(base64.b64decode(each))).convert("L")) for each in found]


def test_a_phones_portrait_hangs_upright_in_a_portrait_frame(tmp_path):
    upright = Image.new("RGB", (40, 60), "black")
    upright.paste("white", (0, 0, 20, 30))
    (art := tmp_path / "art").mkdir()
    kinds = [("jpg", 6, 8), ("png", 8, 6), ("tif", 6, 8), ("tiff", 5, 5), ("webp", 7, 7)]
    for suffix, orientation, undoing in kinds:
        upright.getexif()[0x0112] = undoing
        (exif := Image.Exif())[0x0112] = orientation
        ImageOps.exif_transpose(upright).save(art / f"photo 40x60cm.{suffix}", exif=exif)
    (tmp_path / "brief.toml").write_text('[[groups]]\nimages = "art"\neach_once = true')
    rows = place(tmp_path, "--brief", tmp_path / "brief.toml")
    assert [(row["width"], row["height"]) for row in rows] == [(0.4, 0.6)] * 5
    for picture in sheet_pictures(tmp_path / "out/report.html"):
        assert picture.shape == (60, 40) and picture[15, 10] > 200
    for objects in (panels, lambda: exported(tmp_path)):
        corners = [
            [round(shown(obj, x, y)) for y in (0.75, 0.25) for x in (0.25, 0.75)]
            for obj in objects()
        ]
        assert corners == [[1, 0, 0, 0]] * 5


@pytest.mark.parametrize(
    ("ink", "mode", "venue"), [(0, "RGBA", "museum"), (255, "RGBA", "transit"), (0, "P", "transit")]
)
def test_a_logo_on_a_clear_ground_reads_as_a_logo(tmp_path, ink, mode, venue):
    logo = Image.new("RGBA", (64, 64), (ink, ink, ink, 0))
    logo.paste((ink, ink, ink, 255), (24, 24, 40, 40))
    (tmp_path / "art").mkdir()
    logo.convert(mode).save(tmp_path / "art/logo.png")
    (tmp_path / "brief.toml").write_text("[output]\nwidth = 96\nheight = 64\nsamples = 4")
    flags = ["--images", tmp_path / "art", "--count", 1, "--size", "1.4x1.4", "--venue", venue]
    (row,) = place(tmp_path, "--brief", tmp_path / "brief.toml", *flags, "--previews", 1)

    (path,) = (tmp_path / "out/previews").glob("*.png")
    # Along the middle row, the whole picture is about 20 pixels wide, and the ink a quarter of it.
    greys = np.array(Image.open(path).convert("L"), float)[32]
    runs = "".join("i" if abs(grey - ink) < 128 else "g" for grey in greys)
    assert re.search("g{4}i{3,10}g{4}", runs)
    (sheet,) = sheet_pictures(tmp_path / "out/report.html")
    assert (sheet[32, 32], sheet[8, 8]) == pytest.approx((ink, 255 - ink), abs=8)
    (obj,) = exported(tmp_path)
    assert (shown(obj, 0.5, 0.5), shown(obj, 0.1, 0.1)) == pytest.approx(
        (ink / 255, 1 - ink / 255), abs=0.01
    )
    assert row["image"] == "logo.png"


@pytest.mark.parametrize("venue", ["museum", "transit"])
def test_an_ad_format_is_the_size_of_the_picture(tmp_path, venue):
    for row in place(tmp_path, "--venue", venue, "--format", "6-sheet", "--count", 2):
        obj = bpy.data.objects[row["id"]]
        assert np.ptp(picture_corners(obj)[0], axis=0) == pytest.approx((1.2, 1.8))
        assert obj.dimensions.xz[:] == pytest.approx(
            (row["width"], row["height"])
        )  # all of it was fitted to the wall


def test_a_panel_whose_mesh_was_swapped_exports_as_it_faces(tmp_path):
    rows = {row["id"]: row for row in place(tmp_path, "--count", 3, "--size", "0.8x0.6")}
    for obj, turn, depth in zip(panels(), (0, np.pi, 0), (1.0, 0.04, 0.04), strict=True):
        bpy.ops.mesh.primitive_cube_add(size=1, rotation=(0, 0, turn))
        bpy.ops.object.transform_apply()
        obj.data = bpy.context.object.data
        bpy.data.objects.remove(bpy.context.object)
        obj.scale = (0.8, depth, 0.6)
    bpy.context.view_layer.objects.active = obj
    obj.select_set(True)
    bpy.ops.object.transform_apply(location=False)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "swapped.blend"))
    assert command("export", tmp_path / "swapped.blend", "--out", tmp_path / "panels.csv") == 0
    for line in csv.DictReader(
        io.StringIO((tmp_path / "panels.csv").read_text(encoding="utf-8-sig"))
    ):
        numbers = [
            float(line[key]) for key in ("normal_x", "normal_y", "normal_z", "width", "height")
        ]
        assert numbers == pytest.approx([*rows[line["id"]]["normal"], 0.8, 0.6], abs=1e-5)


@pytest.fixture
def project(tmp_path, released):
    """Every folder in it has "Secret" in its name."""
    folder = tmp_path / "Secret client"
    (art := folder / "Secret art").mkdir(parents=True)
    (notes := PngImagePlugin.PngInfo()).add_text("File", str(folder / "art.blend"))
    Image.new("RGB", (8, 6), "teal").save(art / "sea.png", pnginfo=notes)
    (art / "works.csv").write_text(
        "title,width,height,unit,image,inv,by\nSea,80,60,cm,sea.png,7,=Ann\n"
    )
    shutil.copy(released / "model.npz", art)
    (logs := folder / "Secret logs" / "Secret day").mkdir(parents=True)
    walk = (f"{who},{t},{1 + t / 10},{1.5 + who / 2},1.6" for who in range(4) for t in range(40))
    (logs / "walk.csv").write_text("\n".join(["visitor,time,x,y,z", *walk]))
    return folder


def assert_has_its_pictures(blend):
    open_level(blend)
    assert {image_of(obj).size[:] for obj in panels()} == {(8, 6)}
    assert {obj["gaze_image"] for obj in panels()} == {"sea.png"}


@pytest.mark.parametrize(
    ("level", "tracks"), [("room.blend", "Secret day/walk.csv"), ("room.gltf", "**/*.csv")]
)
def test_a_project_can_move_and_its_folders_stay_private(project, tmp_path, level, tracks, capsys):
    art = project / "Secret art"
    files = [
        "--works",
        art / "works.csv",
        "--work-columns",
        "artist=by",
        "--model",
        art / "model.npz",
        "--tracks",
        project / "Secret logs" / tracks,
    ]
    place(project, *files, level=level)
    assert command("export", project / "out", "--out", project / "out") == 0
    for name in ("report.json", "report.html", "panels.glb", "panels.csv"):
        assert not re.search(
            rb"Secret|" + tmp_path.name.encode(), (project / "out" / name).read_bytes()
        )
    (row,) = csv.DictReader((project / "out/panels.csv").read_text().splitlines())
    assert (row["inventory_number"], row["artist"]) == ("7", "'=Ann")
    alone = Path(shutil.copy(project / "out/report.json", tmp_path))
    assert command("check", project / level, alone) == 0

    moved = project.rename(tmp_path / "Moved")
    assert_has_its_pictures(moved / "out/placed.blend")
    assert command("check", moved / level, moved / "out/report.json") == 0
    assert command("check", moved / level, alone) == 2
    assert "--model" in capsys.readouterr().err


def test_a_project_that_was_first_saved_after_placing_can_move(project, tmp_path):
    with enabled():
        build_rooms()
        ask_for(2).images = str(project / "Secret art")
        ops.place()
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "copy.blend"), copy=True)
        ops.export_glb(filepath=str(project / "panels.glb"))
        bpy.ops.wm.save_as_mainfile(filepath=str(project / "level.blend"))
        moved = project.rename(tmp_path / "Moved")
        assert_has_its_pictures(moved / "level.blend")
        bpy.context.scene.gaze_placement.brief.groups[0].images = "//Secret art"
        ops.score()
        ops.save_report(filepath=str(moved / "report.html"))
        ops.save_json(filepath=str(moved / "report.json"))
        assert len(sheet_pictures(moved / "report.html")) == 1
        assert "Secret" not in (moved / "report.json").read_text()
        ops.place()
        assert [obj["gaze_state"] for obj in panels()] == ["free"] * 2
