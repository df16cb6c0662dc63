from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from placement_levels import ENTRANCE, as_hung, gaps_on_walls, place, rooms

from gaze_core import BadInput, Group, Pipeline
from gaze_core.placement.exhibition.works import read_works

HEADER = "title,width,height,unit,section,order,priority\n"


@pytest.fixture(scope="module")
def enfilade():
    pipeline, level = Pipeline(), rooms(3, 1, side=7.0).level(places=(ENTRANCE,))
    return lambda group, **more: place(pipeline, level, group, **more)


def listed(tmp_path, text):
    (tmp_path / "works.csv").write_text(text, encoding="utf-8")
    return Group(works=str(tmp_path / "works.csv"))


def picture(path, size, **options):
    Image.new("RGB", size).save(path, **options)


def eighteen_works(ordered=True):
    sizes = np.random.default_rng(1).integers(40, 160, (18, 2))
    rows = [
        f"W{n},{w},{h},cm,S{n // 6},{n if ordered else ''},{'1' * (n % 6 == 4)}\n"
        for n, (w, h) in enumerate(sizes)
    ]
    return HEADER + "".join(rows[::-1] if ordered else rows), sizes / 100


def test_each_work_hangs_once_at_true_size_in_even_rows_with_a_room_to_each_section(
    enfilade, tmp_path
):
    text, sizes = eighteen_works()
    outcome = enfilade(listed(tmp_path, text))
    assert outcome.met and [panel.title for panel in outcome.panels] == [f"W{n}" for n in range(18)]
    assert np.allclose([(panel.width, panel.height) for panel in outcome.panels], sizes)
    assert [int(panel.center[0] // 7) for panel in outcome.panels] == [0] * 6 + [1] * 6 + [2] * 6
    assert {panel.center[2] for panel in outcome.panels} == {1.5}
    flanked = {panel.wall for panel in outcome.panels[4::6]}  # priority works take more room
    plain = [panel for panel in outcome.panels if panel.wall not in flanked]
    assert len(plain) > 9 and all(np.ptp(gaps) < 0.01 for gaps in gaps_on_walls(plain))


def test_a_designers_route_sets_the_order(tmp_path):
    level = rooms(3, 1, side=7.0).level(routes=(np.array([(20.0, 3.5, 0), (1.0, 3.5, 0)]),))
    panels = place(Pipeline(), level, listed(tmp_path, eighteen_works()[0])).panels
    x = {panel.title: panel.center[0] for panel in panels}
    assert np.corrcoef([x[f"W{n}"] for n in range(18)], range(18))[0, 1] < -0.9


def test_works_that_do_not_fit_are_listed_with_the_reason(enfilade, tmp_path):
    rows = "Mural,9,2,m,,,\n" + "".join(f"Wide {n},5.5,1,m,,,{'1' * (n == 8)}\n" for n in range(9))
    outcome = enfilade(listed(tmp_path, HEADER + rows))
    reasons = dict(outcome.unhung)
    assert (
        not outcome.met and len(outcome.panels) == 8 and len(reasons) == 2
    )  # eight walls have no doorway
    assert "no free wall" in reasons.pop("Mural") and "is full" in next(iter(reasons.values()))
    assert "Wide 8" not in reasons


def test_placing_again_rehangs_only_the_forbidden_work(enfilade, tmp_path):
    group = listed(tmp_path, eighteen_works(ordered=False)[0])
    hung = as_hung(first := enfilade(group))
    hung[7], hung[2] = replace(hung[7], state="forbidden"), replace(hung[2], state="pinned")
    second = enfilade(group, hung=hung)
    before, after = (
        {(p.title, p.id, p.section) for p in outcome.panels} for outcome in (first, second)
    )
    assert len(after) == 18 and [title for title, *_ in before - after] == [hung[7].title]


@pytest.mark.parametrize(
    "text",
    [
        "title,width,height,unit\nSea,76.2,50.8,cm\n",
        "Height (in);Width (in);Title\r\n20,0;30,0;Sea\r\n",
        "Title,W,H,Unit\nSea,762 mm,0.508 m,\n",
    ],
)
def test_sizes_are_read_by_header_and_unit(tmp_path, text):
    (work,), *_ = read_works(listed(tmp_path, text), ())
    assert (work.title, work.size) == ("Sea", (0.762, 0.508))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("title,year\nSea,1880\n", "no columns for sizes"),
        ("title,width,height\nSea,80,60\n", "line 2: the width has no unit"),
        ("title,width (cm),height (cm),unit\nSea,80,60,in\n", "make them agree"),
        ("title,width,height,unit\nSea,0.8,0.6,cm\n", "check its size and unit"),
        ("title,width,height,unit,image\nSea,80,60,cm,sea.png\n", "there is no picture"),
        ("title,width,height,unit,priority\nSea,80,60,cm,soon\n", "not a priority"),
    ],
)
def test_an_unclear_list_is_refused(tmp_path, text, words):
    with pytest.raises(BadInput, match=words):
        read_works(listed(tmp_path, text), ())


def test_a_picture_that_is_the_other_way_round_is_pointed_out_and_not_turned(tmp_path):
    picture(tmp_path / "sea.png", (30, 40))
    rows = "".join(f"Sea {n},80,60,cm,sea.png\n" for n in range(9))
    works, (warning,), _ = read_works(
        listed(tmp_path, f"title,width,height,unit,image\n{rows}"), ()
    )
    assert {work.size for work in works} == {(0.8, 0.6)}
    assert "other way round" in warning and "'Sea 2' and 6 more" in warning


def test_a_folder_gives_true_sizes_by_name_or_resolution(tmp_path):
    picture(tmp_path / "2 Tall_80x60cm.png", (30, 40))
    picture(tmp_path / "10 Print.jpg", (1200, 600), dpi=(120, 120))
    picture(tmp_path / "11 Plain.png", (40, 10))
    works, (warning,), _ = read_works(Group(images=str(tmp_path), each_once=True), [(1.0, 1.0)])
    assert [(w.title, w.size) for w in works] == [
        ("2 Tall", (0.6, 0.8)),
        ("10 Print", (0.254, 0.127)),
        ("11 Plain", (2, 0.5)),
    ]
    assert warning.startswith("1 of 3")
    picture(tmp_path / "Square 80x40cm.png", (30, 30))
    with pytest.raises(BadInput, match="which of its sizes is the height"):
        read_works(Group(images=str(tmp_path), each_once=True), [(1.0, 1.0)])


def test_pictures_fill_panels_of_their_own_shape(enfilade, tmp_path):
    aspects = {"wide.png": 2.0, "tall.png": 0.75}
    for name, aspect in aspects.items():
        picture(tmp_path / name, (int(40 * aspect), 40))
    panels = enfilade(Group(count=6, images=str(tmp_path))).panels
    assert {(p.image, round(p.width / p.height, 2)) for p in panels} == {
        (str(tmp_path / n), a) for n, a in aspects.items()
    }


def test_a_section_typed_in_several_ways_is_one_section(tmp_path):
    path = tmp_path / "works.csv"
    path.write_text(
        HEADER
        + "".join(f"{n},1,1,m,{name},,\n" for n, name in enumerate(["Sea", "sea.", " SEA", "Land"]))
    )
    assert [work.section for work in read_works(Group(works=str(path)), [])[0]] == [
        "Sea",
        "Sea",
        "Sea",
        "Land",
    ]
