import re
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pypdfium2
import pytest
from buildings import moved, rectangle
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_core.brief.brief import Brief
from gaze_core.brief.level import LevelSettings
from gaze_core.brief.visitors import VisitorSettings
from gaze_core.level.blockout import Blockout
from gaze_core.pipeline import Pipeline
from gaze_core.placement.whereabouts import hung_walls
from gaze_core.progress import finish
from gaze_core.report.elevation import LONGEST_M, MOST_WORKS, parts_of
from gaze_core.report.hanging import walls_of
from gaze_core.report.write import write_report

SMALL = (0.3, 0.3)
# A work's place and the way that it faces; then its wall's ends, its length and the work's measure.
WALLS = [
    ((2.0, 5.87), (0, -1), ["corner", "pilaster"], 3.9, 1.9),
    ((6.0, 5.87), (0, -1), ["pilaster", "window"], 3.6, 1.6),
    ((11.0, 5.87), (0, -1), ["window", "door frame"], 2.9, 1.5),
    ((16.0, 5.87), (0, -1), ["door frame", "object"], 4.4, 2.4),
    ((22.0, 5.87), (0, -1), ["object", "recess"], 4.0, 3.0),
    ((29.87, 4.5), (-1, 0), ["corner", "doorway"], 2.69, 1.4),
    ((10.0, 2.87), (0, -1), ["open end", "open end"], 3.2, 1.1),
    ((21.0, 2.47), (0, -1), ["outer corner", "outer corner"], 2.0, 1.0),
]
# Two rows, closer than their measures are wide, at the very end of a wall of 40 m.
CROWD = [(0.3 + 0.35 * (n // 2), 0.13, 1.7 - 0.4 * (n % 2)) for n in range(14)] + [
    (39.7, 0.13, 1.5)
]


def building():
    blockout = Blockout()
    for z in (-0.2, 3.2):
        blockout.box((0, 0, z), (40, 7, z + 0.2))
    blockout.wall((0, 0), (40, 0))
    for x in (0, 40):
        blockout.wall((x, 0), (x, 6))
    blockout.box((29.9, 1.0, 0), (30.1, 2.0, 3.2))
    blockout.box((29.9, 2.0, 2.1), (30.1, 3.21, 3.2))
    blockout.box((29.9, 3.21, 0), (30.1, 5.9, 3.2))
    for x in ((0, 8), (9.5, 12.5), (13.5, 23), (24, 40)):
        blockout.box((x[0], 5.9, 0), (x[1], 6.1, 3.2))
    blockout.box((4, 5.75, 0), (4.4, 5.9, 3.2))
    blockout.box((8, 5.9, 0), (9.5, 6.1, 0.9))
    blockout.box((8, 6.0, 0.9), (9.5, 6.02, 3.2), material="glass")
    for x in (12.4, 13.5):
        blockout.box((x, 5.87, 0), (x + 0.1, 5.9, 2.2))
    blockout.box((18, 5.2, 0), (19, 5.9, 1.9))
    blockout.box((23, 6.05, 0), (24, 6.1, 3.2))
    blockout.wall((9, 3), (12, 3))
    blockout.box((20, 2.5, 0), (22, 4, 3.2))
    return blockout.level()


@cache
def scored(degrees=0.0):
    level, move = moved(building(), degrees, (degrees, -2 * degrees, 0))
    spots = [((*at, 1.5), (*facing, 0)) for at, facing, *_ in WALLS]
    spots += [(at, (0, 1, 0)) for at in CROWD]
    hung = [
        replace(rectangle(tuple(move(at)), tuple(move(way) - move((0, 0, 0))), SMALL), name=str(n))
        for n, (at, way) in enumerate(spots)
    ]
    hung.append(replace(hung[0], name="Totem", center=tuple(move((5, 3, 1.5))), mount="standing"))
    brief = Brief(
        level=LevelSettings(start=tuple(move((5, 2, 0)))), visitors=VisitorSettings(simulated=10)
    )
    return finish(Pipeline().score(level, brief, hung))


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder, result = tmp_path_factory.mktemp("sheet"), scored()
    listed = {"title": "Dawn", "artist": "A. Painter", "inventory_number": "N-1", "series": "Hours"}
    panels = [replace(panel, **listed) if panel.id == "9" else panel for panel in result.panels]
    finish(write_report(folder, replace(result, panels=tuple(panels)), title='The "Long" Show'))
    return folder / "report.html"


@pytest.mark.parametrize("degrees", [0.0, 37.0])
def test_walls_are_measured_from_their_true_ends_which_are_named(degrees):
    result = scored(degrees)
    walls = walls_of(result, hung_walls(result.panels, result.survey))
    found = {
        each.panel.id: (wall, each)
        for wall in walls
        for part in wall.parts
        for each in part.hangings
    }
    assert "Totem" not in found and len(walls) == len(WALLS) + 1
    assert [found[str(n)][0].ends for n in range(len(WALLS))] == [row[2] for row in WALLS]
    for number, (*_, length, from_left) in enumerate(WALLS):
        wall, hanging = found[str(number)]
        assert (wall.length, hanging.from_left) == pytest.approx((length, from_left), abs=0.0015)
    assert all(wall.name == f"W{each.panel.wall}" for wall, each in found.values())


@settings(derandomize=True, max_examples=40)
@given(st.lists(st.tuples(st.floats(0.4, 30), st.booleans()), min_size=1, max_size=40))
def test_a_wall_is_drawn_in_legible_parts_that_keep_a_double_hang_together(steps):
    centres = np.cumsum([step for step, _ in steps]).repeat([1 + two for _, two in steps])
    parts = [centres[part] for part in parts_of(centres, np.full(len(centres), 0.3))]
    assert np.concatenate(parts).tolist() == centres.tolist()
    assert all(len(part) <= MOST_WORKS and np.ptp(part) <= LONGEST_M for part in parts)
    assert all(one[-1] < other[0] for one, other in pairwise(parts))


def test_a_row_tells_which_work_it_is_and_in_which_row(page):
    ids = [panel.id for panel in scored().panels]
    row = re.search(rf'id="hang-{ids.index("9") + 1}".*?</tr>', page.read_text("utf-8"), re.S)[0]
    assert [text.strip() for text in re.split("<[^>]*>", row) if text.strip()][2:] == [
        *("Dawn", "A. Painter · N-1", "Series: Hours", f"Below no. {ids.index('8') + 1}"),
        *("30 \N{MULTIPLICATION SIGN} 30", "3960", "20", "130", "145", "\N{EN DASH}"),
    ]


CLASHES = """[...document.querySelectorAll('.elevation, .plan svg')].flatMap((svg) => {
  const all = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll('text')].map((node) => [node, node.getBoundingClientRect()]);
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const isCut = (a) => a.left < all.left - 1 || a.right > all.right + 1 || a.bottom > all.bottom + 1;
  return texts.filter(([, a]) => isCut(a) || texts.some(([, b]) => a !== b && meet(a, b)))
    .map(([node]) => node.textContent);
})"""


def test_no_number_is_covered_and_the_sheet_prints_alone_on_numbered_pages(browser, page):
    browser.open(page, width=390)
    assert browser.evaluate(CLASHES) == []
    browser.click("#place-W2")
    assert browser.texts(".wall:target h3 a") == ["W2"]
    browser.click("#sheet-alone")
    pages = [
        each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(browser.printed())
    ]
    for number, text in enumerate(pages, 1):
        assert 'The "Long" Show' in text and f"Page {number} of {len(pages)}" in text
        assert text.count("cm long") == text.count("Hook") - text.count("Centimetres")
    assert "Goals" not in "".join(pages) and "3960" in "".join(pages)
