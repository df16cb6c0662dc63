"""Damaged glTF, flags, names and custom properties give a result or a refusal."""

import shlex
from contextlib import suppress
from random import Random

import bpy
import mangling
import pytest
from mangling import assert_read_or_refused
from props import read
from sidebar_scene import add_box, ask_for, build_rooms, enabled, panels
from test_gltf_files import by_draco, by_meshopt, write

from gaze_core import finish
from gaze_placement_addon import cli
from gaze_placement_addon.cli import options
from gaze_placement_addon.scene.data.roles import is_under_helper, role_of
from gaze_placement_addon.scene.data.sign_lines import lines_given
from gaze_placement_addon.scene.files.export import export_panels
from gaze_placement_addon.scene.files.gltf.compression import unpack
from gaze_placement_addon.scene.files.gltf.document import MALFORMED, Document
from gaze_placement_addon.scene.files.inventory import export_inventory
from gaze_placement_addon.scene.files.levels import open_level
from gaze_placement_addon.scene.panels.hang import write_panels
from gaze_placement_addon.ui.operators.place import placement
from gaze_placement_addon.ui.runtime import session

CODECS = {"meshopt": lambda: by_meshopt("EXT_meshopt_compression"), "draco": by_draco}
FLAGS = """--size 0.8x0.6 --start -1,2.5,0 --take "(1,5; 2; 0)" --count 4 --share-of-time 25%
--mount standing --to "Gate *" --prefab-file kit/frame.glb --speed 1,5 --columns x=HeadX"""


def opened(path):
    open_level(path)
    return read()


@pytest.mark.parametrize("codec", CODECS)
def test_the_json_of_a_compressed_level(tmp_path, codec):
    tree, data = CODECS[codec]()
    hidden = {"KHR_node_visibility": {"visible": False}, "MSFT_lod": {"ids": [2]}}
    tree["nodes"] += [{"children": [2], "extensions": hidden, "mesh": 0}, {"scale": [1, 2, 1]}]
    tree["scenes"][0]["nodes"].append(1)
    buffers = tree.pop("buffers")
    assert_read_or_refused(
        lambda damaged: opened(write(tmp_path, damaged | {"buffers": buffers}, data)),
        mangling.trees(tree, 8),
    )


def test_the_container_of_a_glb(tmp_path):
    path = write(tmp_path, *CODECS["meshopt"]())
    assert_read_or_refused(
        lambda data: path.write_bytes(data) and opened(path),
        [path.read_bytes(), *mangling.blobs(path.read_bytes(), 8)],
    )


@pytest.mark.parametrize("codec", CODECS)
def test_the_data_that_we_decode(tmp_path, codec):
    def decode(data):
        with suppress(*MALFORMED):  # which opening a level refuses as damaged
            unpack(Document.read(write(tmp_path, CODECS[codec]()[0], data)), tmp_path)

    assert_read_or_refused(decode, mangling.blobs(CODECS[codec]()[1], 60))


def test_flags():
    parser = cli._parser(["place"])

    def parse(line):
        with suppress(ValueError):  # a quote that is left open is the shell's to refuse
            line = shlex.split(line.replace("\0", ""))
        if isinstance(line, list):
            words = cli._join_negatives(["place", "level.glb", "--out", "out", *line[:50]])
            options.overrides_from(parser.parse_args(words))

    assert_read_or_refused(parse, mangling.texts(FLAGS, 40))


@pytest.mark.parametrize("name", ["Sign Gate_B left.001", "UCX_Wall_LOD1-convcolonly.2 $noimp"])
def test_the_name_of_an_object(scene, name):
    obj, child = (add_box("Box", (0, 0, 0), (1, 1, 1)) for _ in range(2))
    child.parent = obj

    def rename(text):
        obj.name = text.replace("\0", "")
        return role_of(obj), lines_given(obj), is_under_helper(child)

    assert_read_or_refused(rename, mangling.texts(name, 100))


def test_the_custom_properties_of_a_panel(tmp_path):
    """Blender lets a designer give each of them any type and value."""
    values = [True, -1, 2**31 - 1, 0.5, float("nan"), 1e300, "", "x", "x" * 5000, b"x", {"x": 1}]
    values += [[1, 2], [0.0] * 8, [float("nan")] * 8, ["x"] * 8, None]
    build_rooms()
    with enabled():
        ask_for(2)
        bpy.ops.gaze_placement.place()
        bpy.ops.wm.save_as_mainfile(filepath=(path := str(tmp_path / "level.blend")))
        keys = sorted({*panels()[0].keys(), "gaze_to", "gaze_role", "gaze_known_as", "gaze_part"})
        pipeline, random = session.current().pipeline, Random(0)

        def use(damage):
            bpy.ops.wm.open_mainfile(filepath=path)
            session.current().pipeline = pipeline
            obj, (changes, moved) = panels()[0], damage
            for key, value in changes.items():
                obj.pop(key, None) if value is None else obj.id_properties_ensure().update(
                    {key: value}
                )
            obj.location.z += 0.1 * moved
            for export in export_panels, export_inventory:
                export(bpy.context, tmp_path / f"{export.__name__}.csv")
            export_panels(bpy.context, tmp_path / "panels.glb")
            write_panels(bpy.context, finish(placement(bpy.context)))

        cases = [
            ({key: random.choice(values) for key in random.sample(keys, 4)}, random.random() < 0.5)
            for _ in range(8 * mangling.EFFORT)
        ]
        assert_read_or_refused(use, cases)
