import csv
import io
import json
import shutil
import subprocess

import bpy
import numpy as np
import pytest
from mathutils import Euler, Vector
from PIL import Image
from studio import QUICK, command, save_room

from gaze_placement_addon.scene.files.export import export_panels
from gaze_placement_addon.scene.panels.custom_properties import set_state
from gaze_placement_addon.scene.panels.hang import panel_objects

VALIDATE = """
require("gltf-validator").validateBytes(new Uint8Array(require("fs").readFileSync(process.argv[1])))
  .then(report => console.log(JSON.stringify(report.issues.messages)));
"""


@pytest.fixture(
    scope="module", params=[(1.0, "museum"), (0.001, "transit")], ids=["metres", "millimetres"]
)
def folder(request, tmp_path_factory):
    """A placement and its export. The one in metres shows a photograph that was taken on its side."""
    (unit, venue), folder = request.param, tmp_path_factory.mktemp("export")
    (images := folder / "images").mkdir()
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (30, 40), "teal").save(images / "photo.jpg", exif=exif)
    flags = ["--images", images] if unit == 1 else ["--venue", venue]
    assert (
        command(
            "place", save_room(folder / "room.blend", unit=unit), "--out", folder, *QUICK, *flags
        )
        == 0
    )
    assert command("export", folder, "--out", folder / "engine") == 0
    return folder


def report_panels(folder):
    return {
        panel["id"]: panel for panel in json.loads((folder / "report.json").read_text())["panels"]
    }


def corners(obj):
    """Rows of world position in metres, UV and normal, for the corners of the picture."""
    mesh, scale = obj.data, bpy.context.scene.unit_settings.scale_length
    turn = obj.matrix_world.to_3x3().inverted().transposed()
    return np.array(
        [
            (*(obj.matrix_world @ mesh.vertices[mesh.loops[loop].vertex_index].co) * scale,
             *mesh.uv_layers[0].uv[loop].vector, *(turn @ face.normal).normalized())
            for face in mesh.polygons if face.material_index == 0 for loop in face.loop_indices
        ]
    )  # fmt: skip


def assert_round_trip(folder, glb, expected):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "room.blend"))
    bpy.ops.import_scene.gltf(filepath=str(glb))
    assert {obj.name for obj in bpy.data.objects} == {"Room", *expected}
    for name, wanted in expected.items():
        apart = np.abs(corners(bpy.data.objects[name])[:, None] - wanted).max(axis=2)
        assert max(apart.min(axis=0).max(), apart.min(axis=1).max()) < 1e-4


def test_the_glb_lands_on_the_level_with_its_pictures_and_forecasts(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "placed.blend"))
    placed = {obj.name: corners(obj) for obj in panel_objects(bpy.context.scene)}
    assert_round_trip(folder, folder / "engine" / "panels.glb", placed)
    for name, panel in report_panels(folder).items():
        obj = bpy.data.objects[name]
        assert (obj["id"], obj["group"], obj["gaze_s"]) == (name, panel["group"], panel["gaze_s"])
        assert any(
            node.image.size[0]
            for node in obj.data.materials[0].node_tree.nodes
            if node.type == "TEX_IMAGE"
        )
    assert str(folder).encode() not in (folder / "engine" / "panels.glb").read_bytes()


def test_panels_go_out_as_they_hang_now(folder, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "placed.blend"))
    moved, mirrored, forbidden = panel_objects(bpy.context.scene)
    moved.location.z *= 1.2
    moved.rotation_euler.z += 0.3
    moved.scale, mirrored.scale = (1.5, 1, 0.7), (-1, 1, 1)
    set_state(forbidden, "forbidden")
    assert export_panels(bpy.context, tmp_path / "edited.glb") == 2
    assert_round_trip(
        folder, tmp_path / "edited.glb", {obj.name: corners(obj) for obj in (moved, mirrored)}
    )


def test_the_glb_passes_the_khronos_validator(folder):
    node = shutil.which("node")
    if (
        not node
        or subprocess.run(
            [node, "-e", "require.resolve('gltf-validator')"], capture_output=True
        ).returncode
    ):
        pytest.skip("needs node, with the npm package gltf-validator on NODE_PATH")
    said = subprocess.run(
        [node, "-e", VALIDATE, folder / "engine" / "panels.glb"], capture_output=True, check=True
    )
    assert [
        issue for issue in json.loads(said.stdout) if issue["severity"] < 2
    ] == []  # errors and warnings


def test_the_csv_is_in_metres_and_blenders_angles(folder):
    rows = list(csv.DictReader(io.StringIO((folder / "engine" / "panels.csv").read_text())))
    assert len(rows) == 3
    for row in rows:
        panel = report_panels(folder)[row["id"]]
        assert [float(row[axis]) for axis in "xyz"] == pytest.approx(panel["center"], abs=1e-5)
        turn = Euler(np.radians([float(row[f"rot_{axis}"]) for axis in "xyz"]))
        assert list(turn.to_matrix() @ Vector((0, -1, 0))) == pytest.approx(
            panel["normal"], abs=1e-5
        )


@pytest.mark.parametrize("name", ["level.glb", "works.csv", "notes.txt"])
def test_only_an_earlier_export_is_replaced(folder, tmp_path, name):
    (tmp_path / name).write_text("the user's own")
    assert command("export", folder, "--out", tmp_path / name) == 2
    assert (tmp_path / name).read_text() == "the user's own"


def test_an_export_can_be_repeated_but_needs_panels(folder, capsys):
    before = (folder / "engine" / "panels.glb").read_bytes()
    assert command("export", folder / "placed.blend", "--out", folder / "engine") == 0
    assert (folder / "engine" / "panels.glb").read_bytes() == before
    assert command("export", folder / "room.blend", "--out", folder / "none.glb") == 2
    assert "no placed panels" in capsys.readouterr().err
