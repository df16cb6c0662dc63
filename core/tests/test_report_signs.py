import csv
import io
import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from page_checks import assert_suits_a_phone_at_night, broken_links

from benchmarks.mazes import corridors, lines
from gaze_core.brief.brief import Brief
from gaze_core.brief.overrides import overlay
from gaze_core.errors import BadInput
from gaze_core.pipeline import Pipeline
from gaze_core.progress import finish
from gaze_core.report import document
from gaze_core.report.check import check
from gaze_core.report.engines import Pose, sign_facts, transforms_csv
from gaze_core.report.plans import wayfinding_marks as marks
from gaze_core.report.plans.wayfinding import wayfinding_plans
from gaze_core.report.write import report_of, write_report
from gaze_core.signage import Distraction, SignLine

NAME = "=<b id='loose'>夜</b>"
# North from the entrance to a T: the goal is round a corner to the east, a dead end to the west.
CELLS = lines([(0, 0), (0, 4)], [(-4, 2), (-4, 4), (4, 4), (4, 2)])
SETTINGS = {"visitors": {"simulated": 20}, "signs": {"to": ["*夜*"], "direct": 0.8}}


def tee(cells=CELLS):
    return corridors(cells, (0, 0), {NAME: (4, 2)})


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline()


@pytest.fixture(scope="module")
def signed(pipeline):
    return finish(pipeline.signs(tee(), overlay(Brief(), SETTINGS)))


def halves(result):
    """The drawings without and with signs, of a sheet that has them side by side."""
    (plan,) = wayfinding_plans(result)
    image = cv2.imdecode(np.frombuffer(plan.png, np.uint8), cv2.IMREAD_COLOR)[130:-112, :, ::-1]
    return np.split(image, 2, axis=1)


def inked(image, colour):
    return (np.abs(image.astype(int) - colour) < 12).all(axis=2)


def test_the_report_says_what_each_sign_says_and_reads_back(signed):
    text = document.dumps(report_of(signed))
    data, read = json.loads(text), document.loads(text, "report.json")
    assert data["wayfinding"]["direct"] > 0.8 > 0.65 > data["wayfinding"]["direct_unsigned"]
    assert data["groups"][0]["target_direct"] == 0.8
    for row in data["panels"]:
        toward = {"right": np.cross((0, 0, 1), row["normal"]), "ahead": np.negative(row["normal"])}
        assert toward[row["points"]][0] > 0.7 and row["lines"][0]["to"] == NAME
    assert document.dumps(read) == text
    assert overlay(Brief(), read.settings).signs == signed.brief.signs
    with pytest.raises(BadInput, match="points cannot be 'sideways'"):
        document.loads(text.replace(f': "{row["points"]}"', ': "sideways"'), "report.json")


def test_check_says_when_fewer_arrive_directly(pipeline, signed):
    report = document.loads(document.dumps(report_of(signed)), "report.json")
    brief = overlay(Brief(), report.settings)
    assert check(report, finish(pipeline.rescore(tee(), brief, report.outcome))) == []
    forked = tee(CELLS | lines([(0, 0), (-6, 0), (-6, -3)]))
    (finding,) = check(report, finish(Pipeline().rescore(forked, brief, report.outcome)))
    assert (finding.panel, finding.fault) == ("Wayfinding", "worse")
    assert f"down from {signed.wayfinding.direct:.0%}" in finding.detail
    renamed = corridors(CELLS, (0, 0), {"Elsewhere": (4, 2)})
    (finding,) = check(report, finish(pipeline.rescore(renamed, brief, report.outcome)))
    assert finding.detail == f"no way leads to {NAME} any more"


def test_an_engine_gets_the_arrow_and_the_words_as_text():
    facts = sign_facts([SignLine("=Exit", "left", "up"), SignLine("Trains", "back")])
    pose = Pose("Sign", np.zeros(3), np.array([0.0, 1, 0]), 1, 1, facts)
    (row,) = csv.DictReader(io.StringIO(transforms_csv([pose], "unity").decode()))
    assert (row["points"], row["says"]) == ("left", "'=Exit: left, up; Trains: back")


def test_wrong_turns_are_drawn_on_their_side_and_as_wide_as_their_share(signed):
    (turn,) = signed.wayfinding.decisions[0].wrong_turns
    for image, share in zip(halves(signed), (turn.share_unsigned, turn.share), strict=True):
        widths = inked(image, marks.WRONG).sum(axis=0)
        assert np.median(widths[widths > 0]) == pytest.approx(marks.WIDEST_PX * share, abs=2)
        assert not inked(image, marks.WRONG)[:, image.shape[1] * 3 // 4 :].any()


@pytest.mark.parametrize(
    ("arrows", "toward"), [(("right", "left"), (-1, 0)), (("ahead", "back"), (0, -1))]
)
def test_an_arrow_is_drawn_the_way_that_it_sends_people(signed, arrows, toward):
    """Someone who faces west has north, the top of the sheet, on their right."""

    def white(points):
        sign = replace(signed.wayfinding.signs[0], normal=(1, 0, 0), lines=(SignLine("A", points),))
        ways = replace(signed.wayfinding, signs=(sign,))
        return halves(replace(signed, wayfinding=ways))[1][..., 0] > 200

    one, opposite = map(white, arrows)
    heads = np.argwhere(one & ~opposite).mean(axis=0) - np.argwhere(opposite & ~one).mean(axis=0)
    assert heads / np.linalg.norm(heads) == pytest.approx(toward, abs=0.2)


def test_signs_alone_have_no_gaze_plan_and_ads_keep_theirs(signed, tmp_path):
    ad = replace(signed.panels[0], id="Ad", group="Ads", lines=())
    brief = overlay(signed.brief, {"group": {"metric": "reach"}})
    bare = replace(signed.wayfinding, signs=(), decisions=())
    cases = {
        "signs": replace(signed, brief=brief),
        "nothing": replace(signed, panels=(), groups=(), wayfinding=bare),
        "both": replace(signed, brief=brief, panels=(*signed.panels, ad)),
    }
    for name, result in cases.items():
        (folder := tmp_path / name).mkdir()
        finish(write_report(folder, result))
        files = {path.name for path in folder.rglob("*") if path.suffix in (".png", ".csv")}
        more = {"wayfinding_storey_1.png", "inventory.csv"} if name == "both" else set()
        assert files == {"storey_1.png"} | more
        page = (folder / "report.html").read_text("utf-8")
        assert 'id="wayfinding"' in page and ('id="panels"' in page) == (name == "both")
    sold = csv.DictReader(io.StringIO((folder / "inventory.csv").read_text("utf-8-sig")))
    assert [row["id"] for row in sold] == ["Ad"]


def test_the_page_leads_with_wayfinding_and_its_basis(signed, tmp_path, browser):
    ways = signed.wayfinding
    wrong = replace(ways.signs[0], id=NAME, worth=-0.2)
    ways = replace(ways, signs=(*ways.signs, wrong), distractions=(Distraction(NAME, 0.031),))
    finish(write_report(tmp_path, replace(signed, wayfinding=ways)))
    browser.open(tmp_path / "report.html")
    assert browser.texts("h2")[0] == "Wayfinding" and ways.basis in browser.texts(".note")[0]
    assert browser.texts(".figures b")[0] == f"{ways.direct:.0%}"
    assert browser.texts("#loose") == [] and browser.texts("#destinations b") == [NAME]
    point = ways.decisions[0]
    shares = [f"{share:.0%}" for share in (point.passing, point.right_unsigned, point.right)]
    assert browser.texts("#decision-1 td")[1:4] == shares
    assert browser.texts("#signs tr:has(b.bad) td:nth-child(2) small") == [NAME]
    assert browser.texts("#distractions td") == [NAME, "3.1 points"]
    browser.click("#plan-d1")
    assert browser.texts("tr:target td:first-child") == ["1"]
    assert browser.complaints == [] and broken_links(browser) == []
    assert_suits_a_phone_at_night(browser)
