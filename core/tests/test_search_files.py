import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

from gaze_core import BadInput
from gaze_core.vision.labelme import read_labels
from gaze_core.vision.scanpath_files import read_recordings

TRIALS = [
    {"subject": 1, "correct": True, "x": [10.5, 20], "y": [30, 40], "dur_ms": [200, 300]},
    {"subject": 2, "correct": False, "x": [50], "y": [60], "dur_ms": [250]},
]
SCENE = {
    "image": "hall",
    "width": 640,
    "height": 480,
    "target_box": [1, 2, 30, 45],
    "trials": TRIALS,
}
CLEAN = """image,subject,fixation,x,y,dur_ms,correct,width,height,target_x0,target_y0,target_x1,target_y1
hall,1,1,10.5,30,200,true,640,480,1,2,30,45
hall,1,2,20,40,300,true,640,480,1,2,30,45
hall,2,1,50,60,250,false,640,480,1,2,30,45
"""
SPREADSHEET = """\ufeffPilot study\r\n\r
Stimulus;Participant;Order;X [px];Y [px];Duration (s);Found;Width;Height;Target X0;Target Y0;Target X1;Target Y1\r
hall;1;2;20;40;0,3;Yes;640;480;1;2;30;45\r
hall;2;1;50;60;0,25;No;640;480;1;2;30;45\r
Hall ;1;1;10,5;30;0,2;Yes;640;480;1;2;30;45\r
"""


def saved(folder, name, content):
    (folder / name).write_bytes(
        (content if isinstance(content, str) else json.dumps(content)).encode()
    )
    return folder / name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", [SCENE]),
        ("a.JSON", {"format": 1, "scenes": [SCENE]}),
        ("a.csv", CLEAN),
        ("a.csv", SPREADSHEET),
    ],
)
def test_every_form_gives_the_same_scanpaths(tmp_path, name, content):
    (recording,) = read_recordings(saved(tmp_path, name, content))
    assert (recording.image, recording.size, recording.target_box) == (
        "hall",
        (640, 480),
        (1, 2, 30, 45),
    )
    assert [
        (p.subject, p.correct, p.points.tolist(), p.seconds.round(6).tolist())
        for p in recording.scanpaths
    ] == [
        ("1", True, [[10.5, 30], [20, 40]], [0.2, 0.3]),
        ("2", False, [[50, 60]], [0.25]),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", {"format": 2, "scenes": []}, "update"),
        ("a.json", "[{]", "line 1"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.json", [], "no fixations"),
        ("a.json", [SCENE | {"target_box": [100, 100, 72, 72]}], "not a width"),
        ("a.json", [SCENE | {"width": 1e6}], "sides"),
        ("a.json", [SCENE | {"trials": [TRIALS[0] | {"y": [1]}]}], "trial 1, has a wrong 'y'"),
        ("a.json", [SCENE | {"trials": [TRIALS[0] | {"x": [1, None]}]}], "wrong 'x'"),
        (
            "a.json",
            [SCENE | {"trials": [{"subject": 1, "x": [0] * 50_001, "y": [0] * 50_001}]}],
            "limit",
        ),
        ("a.csv", CLEAN.replace("hall,1,2", "hall,1,1"), "line 3.*came before"),
        ("a.csv", CLEAN.replace("false,640", "false,320"), "line 4.*change"),
        ("a.csv", CLEAN.replace("false", "maybe"), "true or false"),
        ("a.csv", CLEAN.replace("dur_ms", "duration"), "needs a unit"),
        ("a.csv", CLEAN.replace(",x,", ",x (deg),"), "convert it to pixels"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_scanpaths_name_the_cause(tmp_path, name, content, cause):
    with pytest.raises(BadInput, match=cause):
        read_recordings(saved(tmp_path, name, content))


def test_recordings_scale_to_another_resolution_but_not_to_another_shape(tmp_path):
    (recording,) = read_recordings(saved(tmp_path, "a.json", [SCENE]))
    doubled = recording.scaled_to((1280, 960))
    assert (doubled.target_box, doubled.scanpaths[1].points.tolist()) == (
        (2, 4, 60, 90),
        [[100, 120]],
    )
    with pytest.raises(BadInput, match="shape"):
        recording.scaled_to((960, 540))


DESKTOP = {
    "imageWidth": 100,
    "imageHeight": 50,
    "shapes": [
        {"label": "cup", "shape_type": "rectangle", "points": [[30, 20], [20, 10]]},
        {"label": "table", "points": [[0, 0], [80, 0], [80, 40], [0, 40]]},
        {"label": "note", "shape_type": "point", "points": [[5, 5]]},
        {"label": "soap", "shape_type": "rectangle", "points": [[60, 10], [70, 20]]},
    ],
}


def web_object(name, x0, y0, x1, y1, deleted=0):
    points = "".join(
        f"<pt><x>\n{x}\n</x><y>{y}</y></pt>" for x, y in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))
    )
    return f"<object><name>\n{name}\n</name><deleted>{deleted}</deleted><polygon>{points}</polygon></object>"


WEB = "".join(
    [
        '<?xml version="1.0" encoding="utf-8"?><annotation>',
        web_object("cup", 20, 10, 30, 20),
        web_object("table", 0, 0, 80, 40),
        web_object("mistake", 0, 0, 9, 9, deleted=1),
        web_object("soap", 60, 10, 70, 20),
        "</annotation>",
    ]
)


@pytest.mark.parametrize(
    ("name", "content"), [("a.json", DESKTOP), ("a.xml", WEB)], ids=["desktop", "web"]
)
def test_labelme_outlines_put_small_things_in_front(tmp_path, name, content):
    regions = read_labels(saved(tmp_path, name, content)).regions("Soap", (100, 50), (200, 100))
    assert regions.names == ("Soap", "cup", "table")
    assert regions.centers == pytest.approx(np.array([(130, 30), (50, 30), (80, 40)]))
    assert regions.locate(
        np.array([(130.0, 30), (50, 30), (90, 60), (190, 90), (-5, 5)])
    ).tolist() == [0, 1, 2, -1, -1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", {"shapes": []}, "outlines nothing"),
        ("a.json", [1], "no 'shapes'"),
        ("a.json", {"shapes": [{"label": "a", "points": [[1, 2], [3, 4]]}]}, "three or more"),
        ("a.json", {"shapes": DESKTOP["shapes"] * 251}, "limit"),
        ("a.xml", WEB[:-5], "not XML"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a/>', "entities"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_outlines_name_the_cause(tmp_path, name, content, cause):
    with pytest.raises(BadInput, match=cause):
        read_labels(saved(tmp_path, name, content))


@pytest.mark.parametrize(
    ("rows", "cause"), [("1,0.5,0.5\n1,0.7,0.2", "shares"), ("1,-40,9\n1,200,-80", "outside")]
)
def test_fixations_that_are_not_pixels_from_the_top_left_are_refused(tmp_path, rows, cause):
    (path := tmp_path / "people.csv").write_text(f"subject,x,y\n{rows}\n")
    with pytest.raises(BadInput, match=cause):
        read_recordings(path)


def test_a_tobii_table_has_a_recording_for_each_stimulus(tmp_path):
    text = "Participant name,Presented Stimulus name,Fixation point X,Fixation point Y\n"
    text += "a,Hall,10,20\na,Hall,30,40\na,Shop,50,60\n"
    found = {
        each.image: each.scanpaths[0].points.tolist()
        for each in read_recordings(saved(tmp_path, "a.csv", text))
    }
    assert found == {"hall": [[10, 20], [30, 40]], "shop": [[50, 60]]}


@pytest.mark.parametrize(("px", "norm"), [("", " (MCSnorm)"), (" [DACS px]", " [MCS norm]")])
def test_tobiis_samples_become_fixations_on_the_picture(tmp_path, px, norm):
    rows = [
        "Participant name,Presented Stimulus name,Presented Media width,Presented Media height,"
        "Presented Media position X (DACSpx),Presented Media position Y (DACSpx),Eye movement type,"
        f"Eye movement event duration,Eye movement type index,Fixation point X{px},Fixation point Y{px},"
        f"Fixation point X{norm},Fixation point Y{norm}",
        "a,Eyetracker Calibration,,,,,Fixation,900,1,960,540,,",
        "a,,,,,,Fixation,100,2,900,500,,",
        *["a,Hall,640,480,100,50,Fixation,200,3,110,70,0.1,0.1"] * 3,
        "a,Hall,640,480,100,50,Saccade,30,3,,,,",
        *["a,Hall,640,480,100,50,Fixation,300,4,130,90,0.1,0.1"] * 2,
        *["a,Shop,800,600,0,0,Fixation,250,5,50,60,0.1,0.1"] * 2,
    ]
    hall, shop = read_recordings(saved(tmp_path, "a.tsv", "\n".join(rows).replace(",", "\t")))
    assert (hall.size, shop.size) == ((640, 480), (800, 600))
    assert [
        (path.points.tolist(), path.seconds.tolist()) for path in hall.scanpaths + shop.scanpaths
    ] == [
        ([[10, 20], [30, 40]], [0.2, 0.3]),
        ([[50, 60]], [0.25]),
    ]


@pytest.mark.parametrize("white", [1, 255])
def test_a_labelme_mask_keeps_its_pixels_with_islands_and_holes(tmp_path, white):
    mask = np.zeros((20, 30), np.uint8)
    mask[:, :18], mask[4:9, 3:8], mask[12:17, 9:15], mask[5:10, 24:] = white, 0, 0, white
    Image.fromarray(mask).save(png := io.BytesIO(), "PNG")
    shape = {"label": "sign", "shape_type": "mask", "points": [[40.0, 10.0], [69.0, 29.0]]}
    document = DESKTOP | {
        "shapes": [*DESKTOP["shapes"], shape | {"mask": base64.b64encode(png.getvalue()).decode()}]
    }
    regions = read_labels(saved(tmp_path, "a.json", document)).regions("sign", (100, 50), (100, 50))
    assert np.array_equal(regions.labels() == 0, np.pad(mask, ((10, 20), (40, 30))) > 0)
    middle = np.argwhere(regions.labels() == 0).mean(axis=0)[::-1] + 0.5
    assert regions.centers[0] == pytest.approx(middle, abs=0.7)
    assert regions.names == ("sign", "cup", "table", "soap")
    with pytest.raises(BadInput, match="no PNG"):
        read_labels(saved(tmp_path, "a.json", {"shapes": [shape | {"mask": "AAAA"}]}))


def test_the_web_tools_mask_is_its_box(tmp_path):
    box = "<xmin>10</xmin><ymin>20</ymin><xmax>30</xmax><ymax>40</ymax>"
    text = (
        f"<annotation><object><name>sign</name><segm><box>{box}</box></segm></object></annotation>"
    )
    regions = read_labels(saved(tmp_path, "a.xml", text)).regions("sign", (100, 50), (100, 50))
    assert regions.centers.tolist() == [[20, 30]]
