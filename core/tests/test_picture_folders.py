"""Folders of pictures, and the columns of a curator's list."""

from dataclasses import replace

import pytest
from PIL import ExifTags, Image
from placement_levels import ENTRANCE, as_hung, place, rooms

from gaze_core import BadInput, Group, Pipeline
from gaze_core.brief.brief import Search
from gaze_core.placement.exhibition.works import read_works
from gaze_core.placement.pictures import read_pictures


def listed(folder, text):
    (folder / "works.csv").write_text(text, encoding="utf-8")
    return Group(works=str(folder / "works.csv"))


def test_a_folder_is_read_upright_in_a_file_browsers_order(tmp_path):
    exif = Image.Exif()
    for name, turn in ("b10.jpg", 6), ("B2.JPG", 3), ("a.tif", 8), (".hidden.png", 1), ("c.png", 5):
        exif[ExifTags.Base.Orientation] = turn
        Image.new("RGB", (40, 20)).save(tmp_path / name, exif=exif, dpi=(300, 150))
    (tmp_path / "notes.txt").touch()
    found = read_pictures(tmp_path)
    assert [each.path.name for each in found] == ["a.tif", "B2.JPG", "b10.jpg", "c.png"]
    assert [each.aspect for each in found] == [0.5, 2, 0.5, 0.5]
    assert [round(each.dots_per_inch) for each in found] == [300] * 4


def test_a_folder_without_good_pictures_is_refused(tmp_path):
    for folder, words in (tmp_path / "none", "check the path"), (tmp_path, "holds 0 pictures"):
        with pytest.raises(BadInput, match=words):
            read_pictures(folder)
    (tmp_path / "a.png").write_text("text")
    with pytest.raises(BadInput, match="cannot be read as a picture"):
        read_pictures(tmp_path)


def test_like_pictures_take_turns_and_stay_on_their_panels(tmp_path):
    for name in "abc":
        Image.new("RGB", (40, 30)).save(tmp_path / f"{name}.png")
    groups = Group("a", count=6, images=str(tmp_path)), Group("b", count=1)
    pipeline, level, quick = Pipeline(), rooms(1, 1).level(), Search(steps=0)
    first = place(pipeline, level, *groups, search=quick)
    assert sorted(panel.image[-5:-4] for panel in first.panels) == ["", *"aabbcc"]
    hung = [replace(each, image=first.panels[0].image) for each in as_hung(first)[:6]]
    again = place(pipeline, level, *groups, hung=hung, search=quick)
    assert {panel.image for panel in again.panels} == {first.panels[0].image, ""}


def test_a_list_gives_priority_order_and_hook_drop(tmp_path):
    text = """title,width,height,unit,priority,section,order,hook drop
        A,80,60,cm,no,Late,,
        B,80,60,cm,medium,Late,7,20
        C,80,60,cm,4,Loose,,
        D,80,60,cm,yes,Early,9,0
        ,80,60,cm,,Early,2,60
    """.replace("  ", "")
    works, warnings, _ = read_works(listed(tmp_path, text), ())
    assert not warnings and [(w.title, w.priority, w.order, w.hook_drop) for w in works] == [
        ("Untitled", 0, 2, 0.6),
        ("D", 1, 9, 0),
        ("B", 0.5, 7, 0.2),
        ("A", 0, None, None),
        ("C", 0.25, None, None),
    ]


@pytest.mark.parametrize(
    ("word", "priority"),
    [
        ("y", 1),
        ("X", 1),
        ("true", 1),
        ("High", 1),
        ("low", 0),
        ("n", 0),
        ("false", 0),
        ("2.0", 0.5),
    ],
)
def test_priority_in_words(tmp_path, word, priority):
    text = f"title,width,height,unit,priority\nA,80,60,cm,{word}\n"
    assert read_works(listed(tmp_path, text), ())[0][0].priority == priority


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("A,80,60,cm,,61,", "hook drop"),
        ("A,80,60,cm,,-1,", "hook drop"),
        ("A,80,1,cm,,,", "check its size and unit"),
        ("A,80,60,cubits,,,", "not a unit"),
        ("A,80,60,cm,soon,,", "not a priority"),
        ("A,80,60,cm,,,lost.png", "there is no picture"),
    ],
)
def test_a_row_that_cannot_be_right_is_refused(tmp_path, row, words):
    with pytest.raises(BadInput, match=words):
        read_works(listed(tmp_path, f"title,width,height,unit,priority,drop,image\n{row}\n"), ())


def test_a_work_that_hangs_out_of_order_is_named(tmp_path):
    """Only the first room is high enough for the last work."""
    blockout = rooms(3, 1)
    blockout.box((6, 0, 2.4), (18, 6, 3.2))
    rows = "".join(f"W{n},1.5,{2.4 if n == 13 else 1},m,{n}\n" for n in range(14))
    group = listed(tmp_path, "title,width,height,unit,order\n" + rows)
    result = place(Pipeline(), blockout.level(places=(ENTRANCE,)), group, search=Search(steps=0))
    assert result.met and result.panels[13].center[0] < 6 < result.panels[12].center[0]
    assert ["'W13' hangs out of order" in warning for warning in result.warnings] == [True]
