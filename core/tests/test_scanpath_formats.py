"""Made-up searches in the layouts of ViSioNS, COCO-Search18 and EyeLink's fixation reports."""

import json
import re
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image

from gaze_core import BadInput, finish
from gaze_core.brief.vision import SearchSettings
from gaze_core.vision.findings import recordings_for
from gaze_core.vision.photograph import search_photograph
from gaze_core.vision.scanpath_files import read_recordings

SIZE, BOX = (1680, 1050), (1200, 100, 1500, 260)
PEOPLE = {
    "1": (True, [[840.5, 520], [1300, 200.25]], [0.2, 0.3]),
    "2": (False, [[830, 530], [400, 700], [90, 610]], [0.25, 0.12, 0.4]),
}
HALL = [("hall.jpg", SIZE, BOX, PEOPLE)]
PROPERTIES = {"image": "hall.jpg", "image_width": 1680, "image_height": 1050}
PROPERTIES |= {"target_matched_row": 100, "target_matched_column": 1200}
PROPERTIES |= {"target_height": 160, "target_width": 300}
REPORT = """RECORDING_SESSION_LABEL TRIAL_INDEX CURRENT_FIX_X CURRENT_FIX_Y CURRENT_FIX_DURATION image correct
1 1 500.00 500.00 90 UNDEFINED .
1 2 840.50 520.00 200 hall.jpg 1.00
1 2 1300.00 200.25 300 hall.jpg 1
1 3 . . . shop.jpg 0
2 1 830.00 530.00 250 hall.jpg 0E+00
2 1 400.00 700.00 120 hall.jpg 0
2 1 90.00 610.00 400 hall.jpg 0""".replace(" ", "\t")


def fixations(subject):
    """With one more duration than fixations, as the real files have."""
    _, points, seconds = PEOPLE[subject]
    x, y = np.transpose(points).tolist()
    return {"subject": subject, "X": x, "Y": y, "T": [1000 * each for each in (*seconds, 0.9)]}


def visions(subject):
    scene = {"image_height": 1050, "image_width": 1680, "target_bbox": [100, 1200, 260, 1500]}
    return fixations(subject) | scene | {"target_found": PEOPLE[subject][0]}


def coco(subject, **changes):
    scene = {"name": "hall.jpg", "task": "clock", "condition": "present"}
    scene |= {"bbox": [1200, 100, 300, 160], "correct": int(PEOPLE[subject][0])}
    return fixations(subject) | scene | {"subject": int(subject)} | changes


def report(**variables):
    head, *rows = REPORT.splitlines()
    values = list(map(str, variables.values()))
    return "\n".join(["\t".join([head, *variables]), *("\t".join([row, *values]) for row in rows)])


def saved(path, content, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding)
    return path


def read(path):
    def plain(each):
        return each.correct, each.points.tolist(), each.seconds.round(6).tolist()

    return [
        (each.image, each.size, each.target_box, {p.subject: plain(p) for p in each.scanpaths})
        for each in read_recordings(path)
    ]


@pytest.mark.parametrize("door", ["", "human_scanpaths", "trials_properties.json"])
def test_a_visions_data_set_is_everyone_in_its_folder(tmp_path, door):
    folder = tmp_path / "human_scanpaths"
    saved(folder / "subj01_scanpaths.json", {"hall.jpg": visions("1")})
    listed = visions("2") | {"image": "hall.jpg", "target_found": "False"}
    del listed["target_bbox"]
    saved(folder / "subj02_scanpaths.json", [listed])
    saved(folder / "._subj01_scanpaths.json", "what macOS leaves behind")
    saved(tmp_path / "trials_properties.json", [PROPERTIES])
    saved(tmp_path / "dataset_info.json", {"dataset_name": "Hall"})
    assert read(tmp_path / door) == HALL


def test_coco_has_a_recording_for_each_target_that_was_present(tmp_path):
    absent = coco("1", task="tv", condition="absent", bbox=None)
    trials = [coco("1"), absent, coco("2", task="cup", bbox=[10, 20, 30, 40]), coco("2")]
    path = saved(tmp_path / "split1.json", trials)
    assert read(path) == [*HALL, ("hall.jpg", SIZE, (10, 20, 40, 60), {"2": PEOPLE["2"]})]
    saved(tmp_path / "split2.json", trials[:1])
    assert [len(each.scanpaths) for each in read_recordings(tmp_path)] == [2, 1]


def test_cocos_reduced_files_are_known_by_where_searches_start(tmp_path):
    trial = coco("1", X=[250, 400], Y=[160, 50], T=[200], bbox=[380, 30, 60, 40])
    (recording,) = read_recordings(saved(tmp_path / "a.json", [trial]))
    assert (recording.size, recording.scanpaths[0].seconds) == ((512, 320), None)


def test_the_target_chooses_among_the_searches_of_one_photograph(tmp_path):
    trials = [coco("1", task="cup", bbox=[10, 20, 300, 400]), coco("1"), coco("2")]
    settings = SearchSettings(searches=100, recordings=str(saved(tmp_path / "a.json", trials)))
    Image.new("RGB", (168, 105), "grey").save(picture := tmp_path / "hall.png")
    (view,) = finish(search_photograph(picture, None, "Clock", 54, settings, 0, tmp_path)).views
    regions = view.view.regions
    assert regions.centers[regions.target] / regions.size == pytest.approx(
        [1350 / 1680, 180 / 1050]
    )
    for target in "", "tv", "c*":
        with pytest.raises(BadInput, match="for 'cup' or 'clock'"):
            recordings_for(settings, {"hall": SIZE}, target)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("mark", ".,")
def test_an_eyelink_report_is_read_as_data_viewer_writes_it(tmp_path, encoding, mark):
    text = re.sub(r"(?<=\d)\.(?=\d)", mark, report(x=7, y=9, duration=3000, trial_index=0))
    path = saved(tmp_path / "report.xls", text.replace("\n", "\r\n"), encoding)
    assert read(path) == [("hall.jpg", None, None, PEOPLE)]
    saved(tmp_path / "trials_properties.json", [PROPERTIES])
    assert read(tmp_path) == HALL


@pytest.mark.parametrize(
    "place", [{"screen_width": 1920, "screen_height": 1080}, {"image_left": 120, "image_top": 15}]
)
def test_the_screens_pixels_become_the_pictures(tmp_path, place):
    text = report(image_width=1680, image_height=1050, **place)
    (recording,) = read_recordings(saved(tmp_path / "report.txt", text))
    assert recording.scanpaths[0].points.tolist() == [[720.5, 505], [1180, 185.25]]


def test_a_plain_table_is_in_the_pictures_pixels_whatever_else_it_holds(tmp_path):
    text = "subject,x,y,image_left,target\n1,10,20,5,no\n1,30,40,5,yes"
    (recording,) = read_recordings(saved(tmp_path / "a.csv", text))
    assert recording.points.tolist() == [[10, 20], [30, 40]]


def test_a_report_from_a_larger_screen_is_not_taken_for_the_picture(tmp_path):
    text = REPORT.replace("hall.jpg", r"images\Hall.jpg")
    settings = SearchSettings(recordings=str(saved(tmp_path / "report.xls", text)))
    assert recordings_for(settings, {"shop": SIZE, "hall": SIZE}, "")[1].fixation_count == 5
    with pytest.raises(BadInput, match="beyond its 960 x 540"):
        recordings_for(settings, {"hall": (960, 540)}, "")


def test_a_person_may_have_several_sessions_and_a_picture_several_targets(tmp_path):
    path = saved(tmp_path / "a.xls", report(subject="Ann", target="t1.png"))
    (recording,) = read_recordings(path)
    assert [each.subject for each in recording.scanpaths] == ["ann", "ann"]
    assert not recording.target
    saved(path, re.sub(r"(?m)^(1\t.*)cup", r"\1clock", report(target="cup")))
    assert [(each.target, each.fixation_count) for each in read_recordings(path)] == [
        ("clock", 2),
        ("cup", 3),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", [coco("1", condition="absent")], "only target-absent"),
        ("a.json", [coco("1"), coco("2", bbox=[5, 5, 0, 9])], "trial 2, has an empty 'bbox'"),
        ("a.json", {"hall.jpg": visions("1") | {"Y": [1]}}, "'hall.jpg', has a wrong 'Y'"),
        ("a.json", [coco("1"), *[0] * 200_000], "limit of 200,000 trials"),
        ("trials_properties.json", [PROPERTIES], "holds no scanpaths"),
        ("a.xls", REPORT.replace("image", "shown"), "which picture"),
        ("a.xls", report(screen_width=1920, screen_height=1080), "add image_width"),
        ("a.xls", REPORT.replace("CURRENT_FIX_DURATION", "x"), "two x columns"),
        ("a.xls", REPORT.replace("hall.jpg", "."), "a value for image"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_is_unclear_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(BadInput, match=cause):
        read_recordings(saved(tmp_path / name, content))


ODD = ["null", "[]", "{}", '""', "-1", "0", "1e999", "NaN", "true", "[[1]]", ".", "\t", "\n", ""]


def test_a_damaged_folder_gives_sound_recordings_or_a_message(tmp_path):
    files = {
        "coco.json": json.dumps([coco("1"), coco("2")]),
        "subj01.json": json.dumps({"hall.jpg": visions("1"), "shop.jpg": visions("2")}),
        "trials_properties.json": json.dumps([PROPERTIES]),
        "report.xls": report(image_width=1680, image_height=1050, image_left=0, target="cup"),
    }
    random, readable = np.random.default_rng(0), 0
    for name, text in files.items():
        parts = re.split(r'(\[[^][{}]*\]|"[^"]*"|[\w.]+)', text)
        for _ in range(60):
            damaged = parts.copy()
            damaged[1 + 2 * random.integers(len(parts) // 2)] = random.choice(ODD)
            saved(tmp_path / name, "".join(damaged))
            with suppress(BadInput):
                for each in read_recordings(tmp_path):
                    assert each.fixation_count and np.isfinite(each.points).all()
                    assert not each.target_box or each.target_box[0] < each.target_box[2]
                readable += 1
        saved(tmp_path / name, text)
    assert 20 < readable < 200
