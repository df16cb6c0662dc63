"""The manual's links, anchors and pictures are there, and its Python examples run."""

import re
from pathlib import Path

import pytest

TOP = Path(__file__).parents[2]
PAGES = sorted([*TOP.glob("*.md"), *(TOP / "docs").rglob("*.md")])


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def anchors(page):
    """As GitHub makes them: lower case, without punctuation, and with hyphens for spaces."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link or picture that stays within the project."""
    for target in re.findall(r"\]\((?!https?:)([^)]*)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name}: {path.name}#{anchor}"
        for page in PAGES
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


def test_every_page_and_picture_is_linked_from_another_page():
    linked = {path for page in PAGES for path, _ in links(page) if path != page}
    files = {path.resolve() for path in (TOP / "docs").rglob("[!.]*.*")}
    assert files
    assert [path.name for path in files - linked] == []


@pytest.mark.parametrize("example", range(2))
def test_the_python_examples_run(example):
    text = (TOP / "docs" / "python.md").read_text(encoding="utf-8")
    names = {}
    exec(re.findall(r"```python\n(.*?)```", text, re.S)[example], names)
    if example == 0:
        assert len(names["outcome"].panels) == 6
        assert 40 <= sum(panel.gaze_s for panel in names["other"].panels) <= 60
    else:
        assert names["chances"].shape == (240, 320)
        assert names["chances"].sum() == pytest.approx(1, abs=1e-4)
