"""The page of limits says what the code does, and a level past them is refused."""

from pathlib import Path
from pkgutil import resolve_name

import bpy
import pytest
from sidebar_scene import add_box
from studio import command

PAGE = Path(__file__).parents[1] / "docs" / "limits.md"
CORE, SCENE = "gaze_core", "gaze_placement_addon.scene"
# By the start of its row, each module and the constants of it that the row states.
STATED = {
    "Level file": [f"{SCENE}.files.formats MAX_FILE_GB"],
    "Level, counting": [f"{SCENE}.level.capture MAX_TRIANGLES MAX_INSTANCES"],
    "Ground near walls": [f"{CORE}.level.floor.ground MOST_GROUND_M2"],
    "Sites on walls": [f"{CORE}.mounts.wall MOST_SITES"],
    "Cameras": [f"{SCENE}.level.visiting_cameras MOST_CAMERAS"],
    "Prefab": [f"{SCENE}.prefabs.source MOST_TRIANGLES MOST_PARTS"],
    "Panels": [f"{CORE}.brief.brief MOST_PANELS"],
    "Mesh of pictures": [f"{SCENE}.scoring.boards MOST_PARTS"],
    "Signs": [f"{CORE}.brief.signs MOST_SIGNS MOST_DESTINATIONS"],
    "Brief": [
        f"{CORE}.brief.brief MOST_GROUPS MOST_SIZES",
        f"{CORE}.brief.settings MOST_ENTRIES LONGEST_TEXT",
    ],
    "List of works": [f"{CORE}.placement.exhibition.checklist.columns MOST_PICTURES LIMIT_MB"],
    "Workbook": [f"{CORE}.tables.workbook LIMIT_MB LIMIT_GROWTH_MB LIMIT_ROWS LIMIT_CELLS"],
    "Any CSV": [f"{CORE}.tables.table LIMIT_MB LIMIT_ROWS LIMIT_LINE"],
    "Folder of playtest": [f"{CORE}.visitors.playtests.logs MOST_FILES"],
    "Scanpaths": [f"{CORE}.vision.scanpath_values MOST_TRIALS MOST_FIXATIONS"],
    "Model file": [f"{CORE}.attention.model_file MOST_MB"],
    "`report.json`": [f"{CORE}.report.document LIMIT_MB MOST_READ"],
    "Batch": ["gaze_placement_addon.batch.levels MOST_LEVELS"],
    "Facades": [f"{CORE}.mounts.facade MOST_SITES"],
    "Boards on barriers": [f"{CORE}.mounts.barrier MOST_SITES"],
    "Standing": [f"{CORE}.mounts.free MOST_SITES"],
}


@pytest.mark.parametrize("start", STATED)
def test_the_page_states_the_limit(start):
    row = next(row for row in PAGE.read_text("utf-8").splitlines() if row.startswith(f"| {start}"))
    for module, *names in map(str.split, STATED[start]):
        for name in names:
            assert f" {resolve_name(f'{module}:{name}'):,} " in row, name


def test_too_much_ground_is_refused_and_nothing_is_written(tmp_path, capfd):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    add_box("Floor", (0, 0, -0.2), (800, 800, 0))
    add_box("Roof", (0, 0, 3), (800, 800, 3.2))
    for x in range(0, 801, 10):
        add_box("Wall", (x, 2, 0), (x + 0.2, 800, 3))
    bpy.ops.wm.save_as_mainfile(filepath=str(level := tmp_path / "level.blend"), copy=True)
    assert command("place", level, "--scale", 1, "--out", tmp_path / "out") == 2
    assert "more than 600,000 m2" in capfd.readouterr().err
    assert not (tmp_path / "out").exists()
