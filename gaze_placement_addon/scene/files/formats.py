"""The kinds of level file. This needs no Blender, so a bad path is refused before Blender loads."""

from contextlib import suppress
from pathlib import Path

from gaze_core.errors import BadInput

IMPORTERS = {
    ".glb": "import_scene.gltf",
    ".gltf": "import_scene.gltf",
    ".fbx": "import_scene.fbx",
    ".obj": "wm.obj_import",
    ".ply": "wm.ply_import",
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), "wm.usd_import"),
}
LEVEL_SUFFIXES = (".blend", *IMPORTERS)
MAX_FILE_GB = 8
# Kinds that the supported Blenders do not all import, and how each is brought in.
_THEN = "then save the level as a .blend"
WAYS_IN = {
    **dict.fromkeys(
        (".ifc", ".ifczip", ".ifcxml"),
        "convert it to .glb with IfcOpenShell (IfcConvert level.ifc level.glb), "
        f"or open it with Blender's Bonsai extension, {_THEN}",
    ),
    ".dae": f"import it in Blender 4.5 (File > Import > Collada), {_THEN}; Blender 5 cannot",
    ".skp": "export it from SketchUp as .glb, .fbx or .obj (File > Export > 3D Model)",
    ".dxf": f"import it with Blender's extension Import AutoCAD DXF Format, {_THEN}",
    ".dwg": "export it from its CAD program as .fbx or .obj",
}


def check_level_file(path: Path) -> None:
    """Refuse a file that is missing, empty, too large, cut off or of an unknown kind."""
    try:
        size = path.stat().st_size
    except OSError as error:
        raise BadInput(f"Cannot read {path} ({error.strerror}): check the path.") from error
    if path.is_dir():
        raise BadInput(f"{path} is a folder: name one level file, or use the batch command.")
    if way := WAYS_IN.get(path.suffix.lower()):
        raise BadInput(f"{path.name} cannot be read as it is: {way}.")
    if path.suffix.lower() not in LEVEL_SUFFIXES:
        raise BadInput(
            f"{path.name} is not a kind of level that can be read: use {', '.join(LEVEL_SUFFIXES)}."
        )
    if size == 0:
        raise BadInput(f"{path.name} is empty: save or export the level again.")
    if size > MAX_FILE_GB * 1e9:
        raise BadInput(
            f"{path.name} is over the limit of {MAX_FILE_GB} GB: "
            "split the level, or unpack its textures."
        )
    if path.suffix.lower() == ".obj" and _ends_mid_statement(path, size):
        raise BadInput(f"{path.name} is cut off in the middle of a line: copy or export it again.")


def _ends_mid_statement(path: Path, size: int) -> bool:
    """Whether an OBJ is cut off.

    It has no end mark, and Blender would import the first part as if it were all.
    """
    with suppress(OSError), path.open("rb") as file:
        file.seek(max(size - 4096, 0))
        keyword, *corners = file.read().rpartition(b"\n")[2].split() or [b""]
        forms = {tuple(map(bool, corner.split(b"/"))) for corner in corners}
        return keyword in (b"v", b"vt", b"vn") or (
            keyword == b"f" and (len(corners) < 3 or len(forms) > 1)
        )
    return False
