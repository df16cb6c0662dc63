"""glTF as the web has it opens in every Blender: compressed, with hidden nodes or odd textures."""

import base64
import json
import struct
import tempfile

import bpy
import DracoPy
import meshopt
import numpy as np
import pytest
from props import inventory, read

from gaze_core.errors import BadInput
from gaze_placement_addon.scene.files.gltf.compression import unpack
from gaze_placement_addon.scene.files.gltf.document import Document
from gaze_placement_addon.scene.files.levels import open_level

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.integers(0, 200, (30, 3))
FACES = RANDOM.permutation(30).reshape(10, 3).astype(np.uint32)
DRACO = "KHR_draco_mesh_compression"


def plain(**more):
    """A glTF of one mesh, and the data of its buffer."""
    data = POINTS.astype("<f4").tobytes() + FACES.tobytes()
    bounds = {"min": POINTS.min(axis=0).tolist(), "max": POINTS.max(axis=0).tolist()}
    return {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Shown", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 30, "type": "VEC3", **bounds},
            {"bufferView": 1, "componentType": 5125, "count": 30, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 360},
            {"buffer": 0, "byteOffset": 360, "byteLength": 120},
        ],
        "buffers": [{}],
    } | more, data


def needing(*names):
    return {"extensionsUsed": list(names), "extensionsRequired": list(names)}


def by_meshopt(name):
    """Positions are quantized to shorts, in the newest encoding that the extension allows."""
    tree, data = plain(**needing(name, "KHR_mesh_quantization"))[0], b""
    shorts = np.pad(POINTS, [(0, 0), (0, 1)]).astype("<u2")
    tree["accessors"][0]["componentType"], tree["bufferViews"][0]["byteStride"] = 5123, 8
    tree["buffers"].append({"byteLength": 480, "extensions": {name: {"fallback": True}}})
    parts = (shorts, "ATTRIBUTES", 8), (FACES, "TRIANGLES", 4)
    for view, (values, mode, stride) in zip(tree["bufferViews"], parts, strict=True):
        packed = meshopt.encode_gltf_buffer(values, mode, version=int(name.startswith("KHR")))
        where = {"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)}
        how = {"mode": mode, "count": 30, "byteStride": stride}
        view |= {"buffer": 1, "byteLength": 30 * stride, "extensions": {name: where | how}}
        data += packed + bytes(-len(packed) % 4)
    return tree, data


def by_draco(name=DRACO):
    data = DracoPy.encode(POINTS.astype(np.float32), FACES, quantization_bits=20)
    tree = plain(**needing(name), bufferViews=[{"buffer": 0, "byteLength": len(data)}])[0]
    for accessor in tree["accessors"]:
        del accessor["bufferView"]
    packed = {"bufferView": 0, "attributes": {"POSITION": 0}}
    tree["meshes"][0]["primitives"][0]["extensions"] = {name: packed}
    return tree, data


def write(folder, tree, data, form="glb"):
    data += bytes(-len(data) % 4)
    tree["buffers"][0] = {"byteLength": len(data)}
    if form == "glb":
        text = json.dumps(tree).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(data), b"BIN") + data
        path = folder / "café 100%.glb"
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return path
    (folder / "the data.bin").write_bytes(data)
    embedded = f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}"
    tree["buffers"][0]["uri"] = embedded if form == "embedded" else "the%20data.bin"
    (folder / "level.gltf").write_text(json.dumps(tree))
    return folder / "level.gltf"


def assert_is_the_mesh(level):
    def wound(corners):
        return {min(tuple(np.roll(each, k, 0).ravel()) for k in range(3)) for each in corners}

    upright = POINTS[:, [0, 2, 1]] * (1, -1, 1)
    assert wound(level.vertices[level.triangles].round(2)) == wound(upright[FACES])


CODECS = [
    (by_meshopt, "EXT_meshopt_compression", "glb"),
    (by_meshopt, "KHR_meshopt_compression", "embedded"),
    (by_draco, DRACO, "separate"),
]


@pytest.mark.parametrize(("pack", "name", "form"), CODECS)
def test_a_compressed_level_opens_and_leaves_nothing(tmp_path, monkeypatch, pack, name, form):
    path = write(tmp_path, *pack(name), form)
    before = set(tmp_path.iterdir())
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    open_level(path)
    assert_is_the_mesh(read())
    assert [len(inventory()[kind]) for kind in ("objects", "meshes", "scenes")] == [1, 1, 1]
    assert set(tmp_path.iterdir()) == before


def test_draco_unpacks_whether_or_not_this_blender_needs_that(tmp_path):
    document = Document.read(write(tmp_path, *by_draco()))
    unpack(document, tmp_path)
    path = document.save(tmp_path)
    assert DRACO not in path.read_text()
    open_level(path)
    assert_is_the_mesh(read())


@pytest.mark.parametrize(("pack", "name", "form"), CODECS[:2])
def test_damaged_compression_is_refused(tmp_path, pack, name, form):
    tree, data = pack(name)
    with pytest.raises(BadInput, match="export it again"):
        open_level(write(tmp_path, tree, bytes(len(data)), form))


INSTANCED = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}


@pytest.mark.parametrize(
    ("part", "claim", "cause"),
    [
        ("packed", {"count": 2 * 10**9}, "limit of 8 GB"),
        ("packed", {"count": 10**8}, "more than its meshopt data"),
        ("corners", {"count": 2 * 10**8}, "limit of 60,000,000 triangles"),
        ("node", {"extensions": INSTANCED}, "limit of 2,000,000 nodes"),
        ("node", {"children": [0]}, "its own parent"),
    ],
)
def test_a_claim_is_refused_before_anything_is_imported(tmp_path, part, claim, cause):
    tree, data = by_meshopt("EXT_meshopt_compression")
    tree["accessors"].append({"componentType": 5126, "count": 3_000_000, "type": "VEC3"})
    packed = tree["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]
    {"packed": packed, "corners": tree["accessors"][1], "node": tree["nodes"][0]}[part] |= claim
    with pytest.raises(BadInput, match=cause):
        open_level(write(tmp_path, tree, data))


@pytest.mark.parametrize("default_scene", [True, False])
def test_only_what_a_viewer_shows_is_the_level(tmp_path, default_scene):
    off = {"visible": False}
    nodes = [
        {"name": "Shown", "extensions": {"MSFT_lod": {"ids": [1]}}},
        {"name": "Coarse"},
        {"name": "Hidden", "extensions": {"KHR_node_visibility": off}, "children": [3]},
        {"name": "Below", "extensions": {"KHR_node_visibility": {"visible": True}}},
        {"name": "Hubs", "extensions": {"MOZ_hubs_components": {"visible": off}}, "extras": 1},
        {"name": "Elsewhere"},
        {"name": "Orphan"},
        {"name": "Entrance", "extensions": {"KHR_node_visibility": off}},
    ]
    tree, data = plain(
        **needing("KHR_node_visibility"),
        nodes=[node | {"mesh": 0} for node in nodes],
        scenes=[{"nodes": [0, 1, 2, 4, 7]}, {"nodes": [5]}],
    )
    default_scene or tree.pop("scene")
    open_level(write(tmp_path, tree, data))
    level = read()
    assert level.part_names == ("Shown",)
    assert {place.role for place in level.places} == {"entrance"}
    assert not any(obj.keys() for obj in bpy.data.objects)


def test_ktx2_textures_are_left_out_with_a_warning(tmp_path):
    tree, data = plain(
        **needing("KHR_texture_basisu"),
        images=[{"uri": "wall.ktx2"}],
        textures=[{"extensions": {"KHR_texture_basisu": {"source": 0}}}],
        materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    )
    tree["meshes"][0]["primitives"][0]["material"] = 0
    open_level(write(tmp_path, tree, data))
    level = read()
    assert_is_the_mesh(level)
    assert "KTX2" in level.warnings[0]
    assert "TEX_IMAGE" not in {node.type for node in bpy.data.materials[0].node_tree.nodes}


@pytest.mark.parametrize(
    ("name", "way"),
    [("a.IFC", "IfcConvert"), ("a.dae", "Collada"), ("a.skp", "SketchUp"), ("a.dxf", "DXF Format")],
)
def test_a_refusal_names_the_way_in(tmp_path, name, way):
    (tmp_path / name).write_text("a level")
    with pytest.raises(BadInput, match=way):
        open_level(tmp_path / name)
