"""The manual names the commands, flags and sidebar sections that the product has, and no others."""

import re
import shlex
from pathlib import Path

import pytest

from gaze_placement_addon import cli, ui
from gaze_placement_addon.cli import options
from gaze_placement_addon.ui.layout.widgets import SubPanel

TOP = Path(__file__).parents[1]
PAGES = {
    page.relative_to(TOP).as_posix(): page.read_text(encoding="utf-8")
    for page in [*TOP.glob("README.md"), *TOP.glob("docs/**/*.md")]
}
OF_OTHER_PROGRAMS = {"docs/install.md", "docs/performance.md"}
FLAG = r"(?<![\w-])--[a-z][a-z-]*[a-z]"

pytestmark = pytest.mark.skipif(not PAGES, reason="the real program's tests run without the docs")


def first_column(page):
    return " ".join(re.findall(r"^\| ([^|]*) \|", PAGES[page], re.M))


def test_every_command_line_parses():
    lines = re.findall(r"^ *(?:\$ )?gaze-placement (.*)", "\n".join(PAGES.values()), re.M)
    assert len(lines) > 30
    for line in lines:
        words = shlex.split(line, comments=True)
        cli._parser(words).parse_args(words)


def test_it_names_every_command_and_flag_and_no_other_flag(capfd):
    assert set(cli.COMMANDS) <= set(re.findall(r"`([\w-]+)`", first_column("docs/command-line.md")))
    for command in cli.COMMANDS:
        cli.main([command, "--help"])
    real = set(re.findall(FLAG, capfd.readouterr().out))
    ours = "\n".join(
        line
        for page in PAGES.keys() - OF_OTHER_PROGRAMS
        for line in PAGES[page].splitlines()
        if not re.search(r"python -m |^dask ", line)
    )
    named = set(re.findall(FLAG, ours))
    assert named - real <= {"--no"}
    assert {flag for flag in real - named if not flag.startswith("--no-")} == set()


def test_each_flag_stands_beside_its_key():
    tables = options.PLACING_FLAGS | options.WAY_FLAGS | options.COMMON_FLAGS
    for flags in tables.values():
        for flag, key in flags.items():
            assert f"| `{key.rpartition('.')[2]}` | `{flag}` |" in PAGES["docs/settings.md"]


def test_it_lists_the_sidebars_sections_in_their_order():
    sections = [
        cls
        for cls in ui._classes()
        if issubclass(cls, SubPanel) and getattr(cls, "bl_order", 0) and not hasattr(cls, "poll")
    ]
    labels = [cls.bl_label for cls in sorted(sections, key=lambda cls: cls.bl_order)]
    assert f"Section {' '.join(labels)} Button" in first_column("docs/sidebar.md")
