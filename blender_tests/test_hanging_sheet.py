"""Follow the sample exhibition's sheet with Blender's own rays, knowing only what the page says."""

import re
from dataclasses import replace

import bpy
import numpy as np
import pytest
from mathutils import Vector
from props import add, box, collection, read, save

import sample_scenes
from gaze_core.brief import brief_toml
from gaze_core.brief.level import LevelSettings
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.drawing.canvas import lettering
from gaze_core.level.survey import survey_level
from gaze_core.progress import finish
from gaze_placement_addon.cli import main
from gaze_placement_addon.samples.exhibition import write_exhibition
from gaze_placement_addon.samples.museum import STOREY
from gaze_placement_addon.scene.files.levels import open_level

UP = Vector((0, 0, 1))
BUILT_OF = {"corner": "Walls", "door frame": "Trim"}
# The museum's plans have Y to the right and X downward.
PLAN_LOW, PLAN_SIZE = np.array([-12.5, 0]), np.array([25, 17])


def cast(origin, direction):
    graph = bpy.context.evaluated_depsgraph_get()
    _, point, _, _, obj, _ = bpy.context.scene.ray_cast(graph, origin, direction)
    return point, obj


def points_in(text):
    return np.array(re.findall(r"-?[\d.]+", text), float).reshape(-1, 2)


def words_in(html):
    return [text.strip() for text in re.split(r"<[^>]*>", html) if text.strip()]


def arrow_of(wall, page):
    """Where the key plan says to stand, and which way to face."""
    storey = int(re.search(r"Storey (\d)", wall)[1]) - 1
    outline = points_in(re.search(rf'id="key-walls-{storey}" d="(.*?)"', page)[1])
    arrow = points_in(re.search(r'<polygon points="(.*?)"', wall)[1])
    arrow = PLAN_LOW + (arrow - outline.min(axis=0)) / np.ptp(outline, axis=0) * PLAN_SIZE
    y, x = np.round((ahead := arrow[0] - arrow.mean(axis=0)) / np.abs(ahead).max())
    return Vector((*arrow[0, ::-1], storey * STOREY + 1.5)), Vector((x, y, 0))


def marks_on(wall, page):
    """For each row: its title, the way to face, and the marks that a tape makes on the bare wall."""
    stand, ahead = arrow_of(wall, page)
    room = re.search(r"<bdi>(.*?)</bdi>", wall)[1]
    assert cast(stand, -UP)[1].name == ("Hall" if "Landing" in room else room) + " Floor"
    right, on_wall = ahead.cross(UP), cast(stand, ahead)[0] - 0.002 * ahead
    (left_end, at_left), (right_end, at_right) = (cast(on_wall, way) for way in (-right, right))
    ends = re.findall(r"From \w+<small>(.*?)<", wall)
    assert [BUILT_OF[end] for end in ends] == [obj.name.split()[-1] for obj in (at_left, at_right)]
    for row in re.findall(r'<tr id="hang-.*?</tr>', wall, re.S):
        _, title, *_, size, from_left, from_right, centre, top, hook = words_in(row)
        spots = (
            left_end + right * float(from_left) / 100,
            right_end - right * float(from_right) / 100,
        )
        feet = [cast(spot - 0.3 * ahead, -UP)[0] + 0.3 * ahead for spot in spots]
        metres = np.array([*size.split("\N{MULTIPLICATION SIGN}"), top, hook], float) / 100
        yield title, ahead, [foot + UP * float(centre) / 100 for foot in feet], feet[0].z, metres


def test_each_measure_of_the_sample_exhibition_finds_its_work(tmp_path):
    write_exhibition(tmp_path)
    brief = brief_toml.load(tmp_path / "brief.toml")
    few = replace(brief, visitors=VisitorSettings(simulated=20))
    (tmp_path / "brief.toml").write_text(brief_toml.dumps(few), "utf-8")
    sample_scenes.build("museum")
    save(level := tmp_path / "museum.blend")
    flags = ["--brief", str(tmp_path / "brief.toml"), "--previews", "0", "--rows", "two"]
    assert main(["place", str(level), "--out", str(tmp_path / "out"), *flags]) == 0
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    open_level(level)
    marks = [mark for wall in page.split('<div class="wall"')[1:] for mark in marks_on(wall, page)]
    assert len({title for title, *_ in marks}) == len(marks) == 40

    open_level(tmp_path / "out" / "placed.blend")
    seasons = [o for o in bpy.data.objects if o.get("gaze_series") == "The Seasons"]
    assert len(seasons) == 4 and len({o.material_slots[1].name for o in seasons}) == 1
    errors = []
    for title, ahead, centres, floor_z, (width, height, top, hook) in marks:
        _, work = cast(centres[0] - 0.5 * ahead, ahead)
        assert work["gaze_title"] == title
        axes = np.array([ahead.cross(UP), UP]).T
        flat = np.array([work.matrix_world @ vertex.co for vertex in work.data.vertices]) @ axes
        low, high = flat.min(axis=0), flat.max(axis=0)
        errors += [*(np.array(centres) @ axes - (low + high) / 2).ravel()]
        errors += [*(high - low - (width, height)), high[1] - floor_z - top]
        errors += [high[1] - work["gaze_hook_drop"] - floor_z - hook]
    print(f"The largest error is {1000 * np.abs(errors).max():.2f} mm.")
    assert np.abs(errors).max() < 0.0015  # a wall's ends and each measure are rounded to 1 mm


@pytest.mark.parametrize("holder", ["collection", "empty"])
def test_a_room_takes_the_name_of_what_holds_its_objects(scene, holder):
    for name, x in (("Salle Molière", 0), ("Collection 2", 7)):
        if holder == "collection":
            box("Cube", (x, 0, 0), (x + 6, 5, 3), into=collection(name))
        else:
            box("Cube", (x, 0, 0), (x + 6, 5, 3)).parent = add(name)
    survey = finish(survey_level(read(), LevelSettings(take=((3, 2, 0), (10, 2, 0)))))
    rooms = survey.network.room_centre[:, 0].argsort()
    assert [survey.room_names[room] for room in rooms] == ["Salle Molière", "Room 1"]


def test_plans_letter_other_scripts_with_blenders_fonts(scene):
    box("Cube")
    read()
    for one, other in (("Зал", "Дом"), ("Salé", "Salè")):
        assert not np.array_equal(lettering(one, 19), lettering(other, 19))
