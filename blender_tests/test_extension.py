"""The built zip, installed offline into a Blender that has none of our libraries."""

import json
import os
import subprocess

import bpy
import pytest
from sidebar_scene import build_rooms

ZIP = os.environ.get("GAZE_EXTENSION_ZIP")
pytestmark = pytest.mark.skipif(
    not (ZIP and bpy.app.binary_path),
    reason="needs the Blender program and a built zip: run .ci/real-blender",
)
HEAVY = ["scipy", "sklearn", "cv2", "embreex", "PIL"]
PLACE = """
import addon_utils, bpy, json, sys
before = [name for name in [*{heavy}, "numpy"] if name in sys.modules]
bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.import_scene.gltf(filepath={level!r})
state = bpy.ops.gaze_placement.place()
facts = dict(before=before, state=list(state), panels=sum("gaze_s" in obj for obj in bpy.data.objects))
facts["warnings"] = addon_utils._extensions_warnings_get()
facts["homes"] = [sys.modules[name].__file__ for name in ("scipy", "embreex", "gaze_core")]
print("FACTS", json.dumps(facts))
"""


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    return tmp_path_factory.mktemp("user")


def run_blender(user, *arguments):
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(user),
        "BLENDER_USER_RESOURCES": str(user),
        "LANG": "C.UTF-8",
    }
    command = [
        bpy.app.binary_path,
        "--background",
        "--offline-mode",
        "--python-exit-code",
        "1",
        *map(str, arguments),
    ]
    return subprocess.run(
        command, env=environment, cwd=user, capture_output=True, text=True, timeout=300
    )


@pytest.fixture(scope="module")
def blender(user):
    check = f"import importlib.util; assert not any(map(importlib.util.find_spec, {[*HEAVY, 'gaze_core']}))"
    assert run_blender(user, "--python-expr", check).returncode == 0
    done = run_blender(
        user, "--command", "extension", "install-file", "--repo", "user_default", "--enable", ZIP
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return lambda *arguments: run_blender(user, *arguments)


@pytest.fixture(scope="module")
def level(request, user):
    """The outside gallery where it is at hand, and otherwise two plain rooms."""
    try:
        return request.getfixturevalue("shared") / "levels" / "vr_gallery" / "vr_gallery.glb"
    except pytest.skip.Exception:
        build_rooms()
        bpy.ops.export_scene.gltf(filepath=str(user / "rooms.glb"))
        return user / "rooms.glb"


def test_the_zip_is_valid(user):
    done = run_blender(user, "--command", "extension", "validate", ZIP)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_operator_places_with_the_bundled_libraries(blender, level, user):
    done = blender("--python-expr", PLACE.format(heavy=HEAVY, level=str(level)))
    assert done.returncode == 0, done.stdout + done.stderr
    facts = json.loads(done.stdout.partition("FACTS")[2].splitlines()[0])
    assert (facts["before"], facts["state"], facts["warnings"]) == ([], ["FINISHED"], {})
    assert facts["panels"] >= 3
    assert all(home.startswith(str(user)) for home in facts["homes"])


def test_the_command_has_the_command_lines_exit_codes(blender, level, tmp_path):
    def place(source, *flags):
        return blender(
            "--command",
            "gaze_placement",
            "place",
            source,
            "--out",
            tmp_path,
            "--previews",
            0,
            *flags,
        )

    done = place(level, "--count", 8, "--size", "0.8x0.6")
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(json.loads((tmp_path / "report.json").read_text())["panels"]) == 8
    assert place(level, "--count", 2, "--target", 90000).returncode == 3
    missing = place(tmp_path / "missing.glb")
    assert missing.returncode == 2
    assert "missing.glb" in missing.stderr


def test_a_batch_runs_each_level_in_a_blender_of_its_own(blender, level, tmp_path):
    (tmp_path / "cut.glb").write_bytes(level.read_bytes()[:500])
    words = (
        "batch",
        level,
        tmp_path / "cut.glb",
        "--out",
        tmp_path / "out",
        "--previews",
        0,
        "--count",
        3,
    )
    done = blender("--command", "gaze_placement", *words)
    assert done.returncode == 2, done.stdout + done.stderr
    rows = json.loads((tmp_path / "out" / "summary.json").read_text())["levels"]
    assert {row["name"]: row["panels"] for row in rows} == {"cut": None, level.stem: 3}


def test_the_command_outlives_a_closed_pipe(blender):
    reader_leaves = "import os; reader, writer = os.pipe(); os.close(reader); os.dup2(writer, 1)"
    done = blender("--python-expr", reader_leaves, "--command", "gaze_placement", "--help")
    assert (done.returncode, "usage" in done.stdout) == (0, False), done.stderr
    assert "Error" not in done.stderr
