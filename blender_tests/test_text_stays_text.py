"""Names that look like markup, formulas, paths or terminal codes, through every command."""

import csv
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import bpy
import pytest
from studio import command
from test_signs import build_junction

from gaze_placement_addon.cli.terminal import _Output

# The word "evil" must never come out as a tag, an attribute, a script, a style or a formula.
EVIL = """=evil(),"'><evil evil=1></style></script>{{7*7}}{0}%s\\1\x1b[2J"""
FILE = "=evil()'&evil;#%s{0} é"  # what every system allows


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("text")
    (levels := folder / "levels").mkdir()
    build_junction()
    bpy.data.objects["Exit"].name = bpy.data.objects["Passages"].data.name = f"Exit{EVIL}"
    bpy.data.objects["Passages"].name = EVIL
    bpy.ops.wm.save_as_mainfile(filepath=str(level := levels / f"{FILE}.blend"))
    with (folder / f"{FILE}.csv").open("w", newline="", encoding="utf-8") as file:
        head = "Title", "Artist", "Inv. no.", "Section", "Series", EVIL, "Dimensions"
        sizes = "60 x 80 cm", "50 x 50 cm", "900 x 900 cm"
        rows = [(*(f"{EVIL}{at}",) * 6, size) for at, size in enumerate(sizes)]
        csv.writer(file).writerows([head, *rows])
    groups = [
        f"name = {json.dumps(EVIL)}\nworks = {json.dumps(f'{FILE}.csv')}",
        f"name = {json.dumps(f'../{EVIL}')}\ncount = 2\nmetric = 'impressions'",
    ]
    brief = "".join(f"[[groups]]\n{group}\n" for group in groups) + "[visitors]\nsimulated = 10"
    (folder / "brief.toml").write_text(brief, "utf-8")
    out, quick = folder / "out", ("--previews", 0)
    first, signed = out / FILE, out / "signed"
    for words in (
        ("place", level, "--brief", folder / "brief.toml", "--out", first, *quick),
        ("signs", first / "placed.blend", "--to", "Exit*", "--out", signed, *quick),
        ("survey", level, "--out", out / "survey"),
        ("replay", signed / "placed.blend", "--frames", 0, "--out", out / "replay"),
        ("compare", first, signed, "--out", out / "compared"),
        ("export", signed / "placed.blend", "--out", out / "exported"),
    ):
        assert command(*words) in (0, 3), words[0]
    return folder


class Page(HTMLParser):
    """What a browser would act on, and the text that it would show."""

    def __init__(self, path):
        super().__init__()
        self.active, self.text = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.active += [tag, *(name for name, _ in attributes)]
        self.active += [it for name, it in attributes if name.startswith(("on", "style"))]

    def handle_data(self, data):
        is_active = self.cdata_elem in ("script", "style")
        (self.active if is_active else self.text).append(data)


def test_on_pages(folder):
    pages = {path: Page(path) for path in folder.rglob("*.html")}
    assert len(pages) >= 5
    for path, page in pages.items():
        assert not [each[:80] for each in page.active if "evil" in each], path
        assert "evil" in "".join(page.text), path
    shown = "".join(pages[folder / "out" / FILE / "report.html"].text)
    assert "<evil evil=1></style></script>{{7*7}}{0}%s" in shown
    for path in folder.rglob("*.svg"):
        assert not [each for each in ElementTree.parse(path).iter() if "evil" in each.tag]


def test_in_sheets(folder):
    sheets = list((folder / "out").rglob("*.csv"))
    assert {path.name for path in sheets} >= {"inventory.csv", "panels.csv"}
    for path in sheets:
        with path.open(encoding="utf-8-sig", newline="") as file:
            head, *rows = csv.reader(file)
        assert {len(row) for row in rows} == {len(head)}
        named = [cell for row in rows for cell in row if "evil" in cell]
        assert named and not [cell for cell in named if cell.startswith(tuple("=+-@"))]


def test_in_the_names_of_files(folder):
    assert {path.name for path in folder.iterdir()} == {
        "levels",
        "out",
        "brief.toml",
        f"{FILE}.csv",
    }
    for run in (folder / "out").iterdir():
        assert all(re.fullmatch(r"[\w.+-]+", path.name) for path in run.rglob("*"))


def test_on_the_terminal(tmp_path):
    said = {"name": f"{EVIL}\r\x07\x9b"}
    with _Output((tmp_path / "screen").open("wb"), "utf-8", newline="") as screen:
        print(said["name"], json.dumps(said, ensure_ascii=False), sep="\n", file=screen)
    plain, as_json = (tmp_path / "screen").read_bytes().decode().splitlines()
    assert plain.isprintable() and plain.startswith("=evil") and json.loads(as_json) == said
