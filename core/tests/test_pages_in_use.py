"""The pages as they are read: by keyboard, on a phone, in the dark and on paper."""

import io
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from page_checks import PHONE_PX, assert_suits_a_phone_at_night, broken_links, measure
from PIL import Image
from pypdfium2 import PdfDocument
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE
from reported import placed

from gaze_core.comparison.compare import compare
from gaze_core.progress import finish
from gaze_core.report.survey import Findings, write_survey
from gaze_core.report.write import write_report
from gaze_placement_addon.batch.jobs import Job, Result
from gaze_placement_addon.batch.summary import write_summary

TITLE = "A Sunday Afternoon on the Island of La Grande Jatte, a study for the whole"
A4_PT, UNPRINTABLE_PT = (595, 842), 12  # office printers leave about 4 mm bare
NARROWEST_TABLE_PX = 901  # any narrower, and rows are cards
WORK = 3  # the one with a picture and a preview


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """A batch's folder. Its report has every column, a comparison and a panel on no wall."""
    out, result = tmp_path_factory.mktemp("batch"), placed()
    (folder := out / "hall").mkdir()
    panels = list(result.panels)
    Image.new("RGB", (640, 360), "teal").save(picture := out / f"01_{panels[WORK - 1].id}.png")
    credit = {"title": TITLE, "artist": "Georges Seurat", "inventory_number": "1926.224"}
    credit["reasons"] = (f"crowded by “{panels[1].id}”",)
    panels[WORK - 1] = replace(panels[WORK - 1], image=str(picture), hook_drop=0.083, **credit)
    panels[-1] = replace(panels[-1], mount="hanging", wall=0)
    ads = replace(result.brief.groups[0], metric="impressions")
    promised = replace(result.groups[0], name="Fizz", goal="guarantee", target=1234.5, met=False)
    result = replace(
        result,
        panels=tuple(panels),
        groups=(*result.groups, promised),
        brief=replace(result.brief, groups=(ads,)),
    )
    shifted = replace(panels[0], center=tuple(np.add(panels[0].center, (0.5, 0, 0))))
    result = replace(result, since=compare(replace(result, panels=(shifted, *panels[2:])), result))
    finish(write_report(folder, result, [picture], "Hall", summary="../summary.html"))
    write_survey(out, Findings("museum", result.survey.scale, result.survey), "Hall")
    hall, cut = (Job(name, "", str(out), "", 1) for name in ("hall", "cut_" * 20))
    write_summary(out, {hall: Result(3, skipped=True), cut: Result(2, "It is cut short.")})
    return out


@pytest.fixture
def report(browser, pages):
    browser.open(pages / "hall" / "report.html")
    return browser


def focused(browser):
    return browser.evaluate("document.activeElement.getAttribute('href')")


def follow(browser, link):
    """Tab on to a link and press Enter. Both it and its target must show."""
    for _ in range(12):
        if focused(browser) == link:
            break
        browser.press("Tab")
    assert focused(browser) == link and measure(browser, "isInView", ":focus")
    assert measure(browser, "focusRingPx") >= 2
    browser.press("Enter")
    assert browser.evaluate("location.hash") == link and measure(browser, "isInView", link)


def test_a_row_says_what_its_work_is_and_where(report):
    (row,) = report.texts(f"#panel-{WORK}")
    facts = TITLE, "Georges Seurat", "1926.224", placed().panels[WORK - 1].room_name
    assert all(fact and fact in row for fact in facts) and "crowded by no. 2" in row
    picture = f"document.querySelector('#panel-{WORK} use').getBoundingClientRect().width"
    assert report.evaluate(picture) >= 48
    assert broken_links(report) == [] and report.complaints == []
    assert report.texts("#goals td.result")[0].startswith("No target was set")
    assert "Search" not in report.texts("h2, h3, nav a")


@pytest.mark.parametrize("where", [f"#panel-{WORK}", f"#hang-{WORK}", ".elevation"])
def test_a_picture_of_another_shape_than_its_work_is_not_stretched(report, where):
    use = f"document.querySelector('{where} use')"
    report.evaluate(f"{use}.closest('svg').scrollIntoView({{block: 'center'}})")
    box = report.evaluate(f"{use}.closest('svg').getBoundingClientRect()")
    shown = Image.open(io.BytesIO(report.screenshot())).convert("RGB")
    shown = shown.crop([box[side] for side in ("left", "top", "right", "bottom")])
    y, x = np.nonzero(np.abs(np.asarray(shown, int) - (0, 128, 128)).max(axis=2) < 12)
    assert np.ptp(x) > 20 and np.ptp(y) + 1 == pytest.approx((np.ptp(x) + 1) * 360 / 640, abs=2)


@pytest.mark.parametrize("width", [1200, PHONE_PX])
def test_the_keyboard_leads_from_a_row_to_its_place_wall_and_preview_and_back(report, width):
    report.show(width)
    row, wall = f"#panel-{WORK}", placed().panels[WORK - 1].wall
    report.evaluate(f"location.hash = '{row}'")
    for link in f"#place-{WORK}", f"#wall-W{wall}", f"#preview-{WORK}":
        follow(report, link)
        follow(report, row)
    assert measure(report, "isInView", "#panels h2")
    assert width == PHONE_PX or measure(report, "isInView", "#panels th")


def test_a_preview_enlarges_until_escape(report):
    width = "document.querySelector('{} img').getBoundingClientRect().width".format
    report.evaluate(f"location.hash = '#preview-{WORK}'")
    report.press("Tab", "Enter")
    assert report.evaluate(width("dialog")) > 2 * report.evaluate(width("#previews"))
    report.press("Escape")
    assert report.evaluate(width("dialog")) == 0
    assert report.evaluate("document.activeElement.className") == "enlarge"


@pytest.mark.parametrize("name", ["hall/report.html", "survey.html", "summary.html"])
def test_each_page_suits_a_phone_at_night(browser, pages, name):
    browser.open(pages / name, NARROWEST_TABLE_PX)
    assert browser.evaluate("document.documentElement.scrollWidth") <= NARROWEST_TABLE_PX
    assert_suits_a_phone_at_night(browser)


def test_a_batch_and_its_report_lead_to_each_other(report, pages):
    address = "document.querySelector('{} a').href".format
    assert report.evaluate(address(".back")) == (pages / "summary.html").as_uri()
    report.open(pages / "summary.html")
    assert report.evaluate(address("#levels")) == (pages / "hall" / "report.html").as_uri()


def test_on_a4_every_number_is_printed_inside_the_paper(report):
    report.show(1200, dark=True)
    report.evaluate("(rows => rows.innerHTML += rows.innerHTML)(panels.querySelector('tbody'))")
    cells = [
        word["text"]
        for word in measure(report, "words", "#goals, #changes table, #mounts, #hanging")
    ]
    cells += [word["text"] for word in measure(report, "words", "#panels td.n")]
    printed = []
    document = PdfDocument(report.printed())
    for page in document:
        assert page.get_size() == pytest.approx(A4_PT, abs=1.5)
        text = page.get_textpage()
        pictures = [each.get_bounds() for each in page.get_objects([FPDF_PAGEOBJ_IMAGE], 1)]
        for left, bottom, right, top in (*map(text.get_rect, range(text.count_rects())), *pictures):
            assert min(left, bottom, A4_PT[0] - right, A4_PT[1] - top) > UNPRINTABLE_PT
        printed.append(text.get_text_bounded())
    wanted, found = (Counter(re.findall(r"\d+(?:\.\d+)?", " ".join(t))) for t in (cells, printed))
    assert wanted.total() > 150 and wanted - found == Counter()
    assert all(f"Page {n} of {len(printed)}" in text for n, text in enumerate(printed, 1))
    listing = [" ".join(text.split()) for text in printed if re.search(r"Wall\s+W\d", text)]
    assert len(listing) > 1 and all("Where Size, m" in text for text in listing)
    assert "The share of visitors who look" in " ".join(" ".join(printed).split())
    assert document[0].render(scale=0.2).to_numpy().mean() > 200  # light, whatever the screen
