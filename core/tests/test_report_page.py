import re
from dataclasses import replace

import pytest
from PIL import Image
from reported import placed

from gaze_core.progress import finish
from gaze_core.report.write import write_report

MARKUP = "</title></script><b id='loose'>\"Bold\" & 夜</b><img src=x>"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder, outcome = tmp_path_factory.mktemp("report"), placed()
    Image.new("RGB", (64, 36), "teal").save(picture := folder / f"01_{outcome.panels[2].id}.png")
    first = replace(
        outcome.panels[0],
        id=MARKUP,
        title=MARKUP,
        section=MARKUP,
        image=str(picture),
        hook_drop=0.08,
    )
    outcome = replace(
        outcome,
        panels=(first, *outcome.panels[1:]),
        groups=(
            replace(outcome.groups[0], name=MARKUP, target=999.0, met=False, shortfall=MARKUP),
        ),
        model=replace(outcome.model, trained_on=MARKUP),
        warnings=(MARKUP,),
        unhung=((MARKUP, MARKUP),),
    )
    visitors = replace(outcome.brief.visitors, model=str(folder / "playtests.npz"))
    outcome = replace(outcome, brief=replace(outcome.brief, visitors=visitors))
    finish(write_report(folder, outcome, [picture], MARKUP))
    return (folder / "report.html").rename(tmp_path_factory.mktemp("alone") / "report.html")


@pytest.fixture
def browser(browser, page):
    browser.open(page)
    return browser


def test_the_page_names_no_folder_and_no_address(page):
    text = page.read_text(encoding="utf-8")
    assert "playtests.npz" in text and str(page.parent.parent) not in text
    assert all(
        link.startswith(("#", "data:")) for link in re.findall(r'(?:src|href)="([^"]*)"', text)
    )


def test_it_loads_alone_and_without_complaint(browser):
    assert browser.evaluate("[...document.images].map(image => image.naturalWidth)") == [1400, 64]
    assert browser.evaluate("performance.getEntriesByType('resource').length") == 0
    assert browser.complaints == []
    assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_names_stay_text(browser):
    assert browser.evaluate("document.title") == MARKUP
    assert browser.texts("h1") == [MARKUP] and browser.texts("#loose") == []
    assert browser.texts("#panel-1 .lead b") == [MARKUP]


def test_goals_stand_beside_forecasts(browser):
    group, cells = placed().groups[0], browser.texts("#goals .cards td")
    assert "999.0 s" in cells[1] and cells[3] == "Not met"
    assert cells[2] == f"{group.value:.1f} s {group.low:.1f} to {group.high:.1f} s"
    assert browser.texts("#previews figcaption") == [f"3. {placed().panels[2].name}"]


def test_a_click_sorts_by_number_and_another_reverses(browser):
    rising = [str(n + 1) for n in sorted(range(8), key=lambda n: placed().panels[n].gaze_s)]
    for expected in (rising, rising[::-1]):
        browser.click("#panels th:nth-child(5)")
        assert browser.texts("#panels td:first-child") == expected


def test_plan_and_table_lead_to_each_other(browser):
    browser.click("#place-5")
    assert browser.texts("tr:target td:first-child") == ["5"]
    browser.click("#panel-7 a")
    assert browser.evaluate("document.querySelector(':target').id") == "place-7"
    assert (
        0 < browser.evaluate("document.querySelector(':target').getBoundingClientRect().top") < 900
    )


def test_the_hook_is_the_top_less_the_drop(browser):
    assert browser.texts("#hang-1 td:last-child") == ["172"]  # 150 + 60 / 2 - 8
