"""build.py, without the network."""

import importlib.util
import io
import re
import tomllib
import zipfile
from pathlib import Path

import pytest

spec = importlib.util.spec_from_file_location(
    "build_script", Path(__file__).parent.parent / "build.py"
)
build = importlib.util.module_from_spec(
    spec
)  # by its path, since "build" is also a well-known package
spec.loader.exec_module(build)


def test_the_cores_version_follows_its_content(tmp_path):
    (tmp_path / "__init__.py").write_text("a = 1")
    first = build.core_wheel(tmp_path)
    (tmp_path / "__pycache__").mkdir()
    (tmp_path / "__pycache__" / "stale.pyc").write_text("")
    assert build.core_wheel(tmp_path) == first
    (tmp_path / "__init__.py").write_text("a = 2")
    assert build.core_wheel(tmp_path).keys() != first.keys()


def test_the_core_wheel_has_the_models_and_the_reports_files():
    (wheel,) = build.core_wheel().values()
    names = set(zipfile.ZipFile(io.BytesIO(wheel)).namelist())
    assert {
        "gaze_core/attention/models/museum.npz",
        "gaze_core/report/templates/page.css",
        "gaze_core/pipeline.py",
    } < names


@pytest.mark.parametrize("python", build.BLENDERS)
def test_every_dependency_is_pinned_but_those_that_blender_brings(python):
    needed = {re.match(r"[\w-]+", line).group() for line in build.PROJECT["dependencies"]}
    assert needed - set(build.PINS["all"] | build.PINS[python]) == {"bpy", "numpy"}


def test_each_python_has_its_own_range_of_blenders():
    spans = build.BLENDERS["3.11"], build.BLENDERS["3.13"]
    old, new = (tomllib.loads(build.manifest("linux-x64", *span, {}).decode()) for span in spans)
    assert (old["blender_version_min"], old["blender_version_max"]) == (
        "4.5.0",
        new["blender_version_min"],
    )
    assert "blender_version_max" not in new


def test_a_distributions_blender_on_python_3_14_gets_a_zip(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "library_wheels", lambda platform, python: {})  # the network
    monkeypatch.setattr("sys.argv", ["build.py", "--python", "3.14", "--out", str(tmp_path)])
    build.main()
    (path,) = tmp_path.iterdir()
    assert path.name.endswith("-py314-linux-x64.zip")
    with zipfile.ZipFile(path) as archive:
        manifest = tomllib.loads(archive.read("blender_manifest.toml").decode())
    assert manifest["blender_version_min"] <= "5.2.0" and "blender_version_max" not in manifest
