"""Whatever is done to a good file, its reader gives a sound result or a refusal."""

import io
import json
import math
import zipfile
from dataclasses import asdict, replace
from functools import cache

import mangling
import numpy as np
import openpyxl
import pytest
from mangling import assert_read_or_refused
from reported import brief_with, placed, two_rooms
from test_scanpath_formats import coco, report, visions

from gaze_core import Brief, Pipeline, finish
from gaze_core.brief import brief_toml
from gaze_core.brief.overrides import overlay
from gaze_core.brief.tracks import TrackSettings
from gaze_core.comparison.compare import compare
from gaze_core.level.room_words import tidied
from gaze_core.placement.exhibition.checklist.reader import read_checklist
from gaze_core.report import document
from gaze_core.report.change_document import comparison_document
from gaze_core.report.change_page import comparison_page
from gaze_core.report.change_wording import group_line, panel_line
from gaze_core.report.check import check
from gaze_core.report.earlier import is_of_level, panels_of
from gaze_core.report.outline import outline_of
from gaze_core.report.write import report_of
from gaze_core.signage import Arrival, SignLine, SignScore, Wayfinding
from gaze_core.vision.labelme import read_labels
from gaze_core.vision.scanpath_files import read_recordings
from gaze_core.visitors.playtests.dwell import read_dwell
from gaze_core.visitors.playtests.track_reading import read_recording

CHECKLIST = """Inv. no.,Artist,Title,Dimensions,Section,Order,Priority,Hook drop (cm),Series
1921.4,A. Painter,Harbour,"Unframed: 120 x 200 cm; framed: 140 x 220 cm",Water,1.9,yes,12,
1922.1,B. Etcher,Mill,"25 1/2 x 38 1/8 in. (64.8 x 96.8 cm)",Water,1.10,2,,Mills
1930.7,,Dunes,"Triptych, each: H 1m20 x W 2' 6""\",Land,2.1,,5.5,Mills
"""
SIDES = """Titel;Höhe (cm);Breite (cm);Rahmenhöhe;Rahmenbreite;Order;Einheit
Hafen;120,5;200;140;220;IIa;cm
Raum 2;;;;;;
Mühle;64,8;96,8;;;IV;cm
"""
DWELL = "visitor,panel,dwell (s)\nann,North,1.5\nann,South,0.25\nbo,North,2\nbo,South,3.75\n"
TRACK = "visitor,time (s),x,y,z,yaw,pitch,valid\n" + "".join(
    f"{who},{step / 2},{1 + step * 0.6:.2f},2.5,1.6,{step * 20},-4.5,1\n"
    for who in "ab"
    for step in range(4)
)
HEADSET = "Timestamp;Position;Rotation;Gaze direction world\n" + "".join(
    f"2027.01.04-14.03.2{step};X={step}.5 Y=2 Z=1.6;P=0 Y=9{step} R=0;(0.6, 0.8, 0)\n"
    for step in range(4)
)
FIXATIONS = """subject,image,fixation,x,y,duration (ms),correct,width,height
1,hall.jpg,1,840.5,520,200,true,1680,1050
1,hall.jpg,2,1300,200.25,300,true,1680,1050
2,hall.jpg,1,830,530,250,false,1680,1050
"""
BRIEF = """version = 1
level = { take = [[1, 2, 0]], ground = ["Road*"], cameras = ["Fly"] }
signs = { to = ["Exit", "Gate ?"], direct = 0.8, letter_height = 0.1 }
[visitors]
venue = "street"
journeys = [{ origin = "A", destination = "B", share = 2 }]
[[groups]]
name = "Cola"
sizes = ["0.8x0.6", [2, 1]]
mounts = ["standing"]
prefab_file = "kit/frame.glb"
[levels."town*".groups.Cola]
count = 4
"""
SCENES = {"format": 1, "scenes": [{"image": "hall", "width": 90, "height": 60}]}
SCENES["scenes"][0] |= {"target_box": [5, 5, 20, 20]}
SCENES["scenes"][0] |= {"trials": [{"subject": 1, "x": [4, 9], "y": [5, 7], "dur_ms": [90, 80]}]}
SHAPES = [
    {"label": "clock", "shape_type": kind, "points": [[5, 5], [40, 30], [9, 50]][:corners]}
    for kind, corners in (("polygon", 3), ("rectangle", 2), ("circle", 2), ("mask", 2))
]


def checklist(path, mapping=""):
    found = read_checklist(path, path.parent, mapping)
    assert all(0 < side < math.inf for work in found.works for side in work.size)
    return found


def dwell(path):
    seconds = finish(read_dwell(TrackSettings(str(path)), ["North", "South"])).seconds.toarray()
    assert np.isfinite(seconds).all() and (seconds >= 0).all()
    return seconds


def track(path, columns=""):
    found = finish(read_recording(path, TrackSettings(str(path), columns=columns)))
    assert np.isfinite(found.time_s).all() and np.isfinite(found.position).all()
    return found


def scanpaths(path):
    found = read_recordings(path)
    assert all(each.fixation_count and np.isfinite(each.points).all() for each in found)
    return found


def brief(path):
    found = brief_toml.load(path, path.with_name("town.blend"))
    return brief_toml.dumps(found).encode(), brief_toml.fingerprint(found)


def labels(path):
    return read_labels(path).regions("clock", (90, 60), (90, 60))


def through(path, read):
    def saved_and_read(content):
        content = json.dumps(content) if isinstance(content, dict | list) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path)

    return saved_and_read


TEXT_FILES = {
    "checklist.csv": (CHECKLIST, checklist),
    "sides.csv": (SIDES, checklist),
    "dwell.csv": (DWELL, dwell),
    "track.csv": (TRACK, track),
    "headset.csv": (HEADSET, track),
    "fixations.csv": (FIXATIONS, scanpaths),
    "eyelink.xls": (report(image_width=1680, image_height=1050, image_left=0), scanpaths),
    "brief.toml": (BRIEF, brief),
}
JSON_FILES = {
    "scenes": (SCENES, scanpaths),
    "coco": ([coco("1"), coco("2")], scanpaths),
    "visions": ({"hall.jpg": visions("1")}, scanpaths),
    "labelme": ({"shapes": SHAPES, "imageWidth": 90, "imageHeight": 60}, labels),
}


@pytest.mark.parametrize("name", TEXT_FILES)
def test_a_table_or_a_brief(tmp_path, name):
    text, read = TEXT_FILES[name]
    (read := through(tmp_path / name, read))(text)
    assert_read_or_refused(read, mangling.texts(text, 30))


@pytest.mark.parametrize("name", JSON_FILES)
def test_scanpaths_and_outlines_in_json(tmp_path, name):
    tree, read = JSON_FILES[name]
    (read := through(tmp_path / "file.json", read))(tree)
    assert_read_or_refused(read, mangling.trees(tree, 60))


def test_the_sheet_of_a_workbook(tmp_path):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in ("Title", "Height (cm)", "Width (cm)"), ("Harbour", 120.5, 200), (None, 64, 96):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"

    def read(text):
        with zipfile.ZipFile(tmp_path / "list.xlsx", "w") as archive:
            for name, content in (parts | {sheet: text}).items():
                archive.writestr(name, content)
        checklist(tmp_path / "list.xlsx")

    assert_read_or_refused(read, mangling.texts(parts[sheet].decode(), 30))


@pytest.mark.parametrize(
    ("name", "mapping"),
    [("sides.csv", "title=Titel, height=Höhe (cm)#1; order="), ("track.csv", "x=y#1, y=x; z=z")],
)
def test_a_map_of_columns(tmp_path, name, mapping):
    text, read = TEXT_FILES[name]
    (path := tmp_path / name).write_text(text, "utf-8")
    assert_read_or_refused(
        lambda typed: read(path, TrackSettings(columns=typed).columns), mangling.texts(mapping, 40)
    )


def test_every_key_of_a_brief():
    every = json.loads(json.dumps(asdict(Brief())))
    assert_read_or_refused(
        lambda tree: brief_toml.dumps(overlay(Brief(), tree)), mangling.trees(every, 100)
    )


def test_the_name_of_a_room():
    names = mangling.texts("SM_RedRoom_4x2m_LOD0 (2).003#1", 100)
    assert_read_or_refused(lambda name: tidied(name[:255]), names)


@cache
def whole_report():
    """With a sign and a listed work, so that every field is there."""
    result, line = placed(count=3), SignLine("Exit", "left")
    sign = replace(result.panels[0], lines=(line,))
    work = replace(result.panels[1], title="Harbour", inventory_number="7", hook_drop=0.1)
    score = SignScore(sign.id, sign.center, sign.normal, 0, (line,), 0.1, 0.9, 0.2)
    ways = Wayfinding(0.9, 0.5, destinations=(Arrival("Exit", (1, 1, 0), 0, 0.9, 0.5),))
    panels, ways = (sign, work, result.panels[2]), replace(ways, signs=(score,))
    result = replace(result, panels=panels, wayfinding=ways, costs=result.costs[:2])
    outline = outline_of(result)
    return replace(report_of(result), outline=replace(outline, routes=outline.routes[:1]))


def test_a_report_that_is_compared_checked_or_revised():
    good, pipeline, level = whole_report(), Pipeline(), two_rooms().level()

    def use(tree):
        read = document.loads(json.dumps(tree), "report.json")
        for pair in (read.outcome, good.outcome), (good.outcome, read.outcome):
            found = compare(*pair)
            json.dumps(comparison_document(found), allow_nan=False)
            "".join([*map(panel_line, found.panels), *map(group_line, found.groups)]).encode()
        comparison_page(*pair, ("A", "B"), read.outline)
        is_of_level(read, good.outcome.survey)
        hung = [replace(each, lines=()) for each in panels_of(read, brief_with(count=3))]
        if hung:
            check(read, finish(pipeline.score(level, brief_with(), hung, against_even=False)))

    tree = json.loads(document.dumps(good))
    use(tree)
    assert_read_or_refused(use, mangling.trees(tree, 25))
