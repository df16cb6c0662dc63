"""The command line from start to exit, against what Blender alone needs for the same file."""

import json
import sys
import tempfile
from pathlib import Path

from .measure import Row, process, shared_folder

COMMAND = [sys.executable, "-m", "gaze_placement_addon.cli"]
OPEN_AND_SAVE = (
    "import bpy, sys; bpy.ops.wm.open_mainfile(filepath=sys.argv[1]); "
    "bpy.ops.wm.save_as_mainfile(filepath=sys.argv[2])"
)
IMPORT = "import bpy, sys; bpy.ops.import_scene.gltf(filepath=sys.argv[1])"


def compare(
    what: str, level: Path, script: str, flags: list[str], repeats: int, bar: float | None = None
) -> list[Row]:
    place = [*COMMAND, "place", level, "--out", level.with_suffix(""), "--previews", 0, *flags]
    blender = [sys.executable, "-c", script, level, level.with_name("copy.blend")]
    ours, theirs = map(
        min, zip(*[(process(place), process(blender)) for _ in range(repeats)], strict=True)
    )
    detail = f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s"
    return [
        Row(f"`place`, {what}", ours.seconds / theirs.seconds, at_most=bar, detail=detail),
        Row("  memory above Blender's own", ours.megabytes - theirs.megabytes, "MB", at_most=4000),
    ]


def other_commands(museum: Path) -> list[Row]:
    placed, report, out = (
        museum.with_suffix("") / "placed.blend",
        museum.with_suffix("") / "report.json",
        museum.parent,
    )
    commands = {
        "score": ["score", placed, "--panels", "Panel*", "--out", out / "scored", "--previews", 0],
        "check": ["check", museum, report],
    }
    return [timed(f"`{name}`, sample museum", arguments) for name, arguments in commands.items()]


def shared_levels(out: Path) -> list[Row]:
    folder = shared_folder() / "levels"
    rows = []
    for entry in json.loads((folder / "index.json").read_text()) if folder.is_dir() else ():
        flags = [
            "--scale",
            entry["metres_per_unit"],
            "--size",
            "0.8x0.6",
            "--count",
            entry["panels"],
            "--previews",
            0,
        ]
        rows.append(
            timed(
                f"`place`, {entry['name']}", ["place", folder / entry["file"], "--out", out, *flags]
            )
        )
    return rows


def timed(what: str, arguments: list[object]) -> Row:
    usage = process([*COMMAND, *arguments])
    return Row(what, usage.seconds, "s", detail=f"{usage.megabytes:.0f} MB")


def generated(path: Path) -> Path:
    """Built in another process, since a child's peak memory starts from its parent's."""
    process([sys.executable, "-m", "benchmarks.large_levels", path.stem, path])
    return path


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        museum, station = folder / "museum.blend", folder / "station.blend"
        for sample in museum, station:
            process([sys.executable, "-m", "sample_scenes", sample.stem, sample])
        rows = compare("sample museum, over open and save", museum, OPEN_AND_SAVE, [], 5, bar=4)
        rows += compare(
            "sample station, over open and save", station, OPEN_AND_SAVE, ["--venue", "transit"], 3
        )
        rows += other_commands(museum) + shared_levels(folder / "shared")
        dense = generated(folder / "dense.glb")
        rows += compare("5 million triangles, over Blender's import", dense, IMPORT, [], 1, bar=3)
        many = generated(folder / "instances.blend")
        return rows + compare(
            "20,000 instances on 20,000 m2, over open and save", many, OPEN_AND_SAVE, [], 1
        )
