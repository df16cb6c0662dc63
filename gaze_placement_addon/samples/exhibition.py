"""Forty generated works for the sample museum, their list and their brief."""

import csv
from pathlib import Path
from typing import NamedTuple

from gaze_core.artwork import artwork
from gaze_core.brief import brief_toml
from gaze_core.brief.brief import Brief, Group
from gaze_core.errors import BadInput
from gaze_core.files import staged_folder

COLUMNS = (
    *("inventory number", "title", "artist", "width", "height", "unit", "image"),
    *("priority", "section", "series", "order", "hook drop"),
)


class Entry(NamedTuple):
    """One work, with its size in centimetres."""

    title: str
    width: int
    height: int
    priority: str = ""
    series: str = ""
    photographed: bool = True


# By section: its makers, named as a catalogue names those who are unknown, and its works.
SECTIONS = {
    ("Beginnings", "Unknown artist"): (
        Entry("First Light", 80, 60),
        Entry("The Orchard", 100, 80),
        Entry("Harvest", 220, 140, priority="1"),
        Entry("Morning", 70, 100, series="Morning and Evening"),
        Entry("Evening", 70, 100, series="Morning and Evening"),
        Entry("Low Meadow", 120, 90),
        Entry("The Lane", 65, 65),
        Entry("Thaw", 90, 70),
    ),
    ("By the Water", "Dutch School"): (
        Entry("Estuary", 150, 100),
        Entry("Tide Study I", 40, 30),
        Entry("Tide Study II", 30, 40),
        Entry("Tide Study III", 40, 30),
        Entry("The Harbour", 200, 150, priority="1"),
        Entry("Slack Water", 100, 80),
        Entry("The Ferry", 80, 60),
        Entry("Salt Marsh", 120, 90),
    ),
    ("Travels", "Venetian School"): (
        Entry("The Pass", 90, 120),
        Entry("Spring", 60, 80, series="The Seasons"),
        Entry("Summer", 60, 80, series="The Seasons"),
        Entry("Autumn", 60, 80, series="The Seasons"),
        Entry("Winter", 60, 80, series="The Seasons"),
        Entry("Hill Town", 100, 80, photographed=False),
        Entry("The Lagoon", 180, 130, priority="1"),
        Entry("Way Home", 80, 60),
    ),
    ("The Studio", "French School"): (
        Entry("North Window", 70, 100),
        Entry("The Red Room", 200, 150, priority="1"),
        Entry("Table with Jug", 80, 60),
        Entry("Colour Note I", 30, 24),
        Entry("Colour Note II", 24, 30),
        Entry("Colour Note III", 35, 35),
        Entry("Colour Note IV", 30, 24),
        Entry("The Easel", 90, 120),
    ),
    ("Late Works", "Unknown artist"): (
        Entry("Field", 120, 90),
        Entry("Passage, left", 60, 120, series="Passage"),
        Entry("Passage, centre", 110, 120, series="Passage"),
        Entry("Passage, right", 60, 120, series="Passage"),
        Entry("Embers", 65, 65),
        Entry("Last Light", 220, 140, priority="1"),
        Entry("Dusk", 100, 80),
        Entry("Stillness", 80, 80),
    ),
}


def write_exhibition(folder: Path) -> None:
    """The list, the pictures and the brief."""
    (folder / "images").mkdir()
    entries = [(*heading, entry) for heading, own in SECTIONS.items() for entry in own]
    with (folder / "works.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS)
        for number, (section, artist, work) in enumerate(entries, 1):
            image = f"images/{number:02}.jpg" * work.photographed
            if image:
                (folder / image).write_bytes(artwork(False, 0, number, work.width / work.height))
            named = f"P.{100 + 7 * number}", work.title, artist
            placed = work.priority, section, work.series, number, work.height // 6
            table.writerow([*named, work.width, work.height, "cm", image, *placed])
    brief = Brief(groups=(Group("Exhibition", works="works.csv"),))
    (folder / "brief.toml").write_text(brief_toml.dumps(brief), encoding="utf-8")


def save_exhibition(folder: Path) -> Path:
    """Write it whole or not at all, and give the list's path. An earlier one is never replaced."""
    if any((folder / name).exists() for name in ("works.csv", "brief.toml", "images")):
        raise BadInput(f"{folder} already holds a list, a brief or images: choose another folder.")
    with staged_folder(folder) as stage:
        write_exhibition(stage)
    return folder / "works.csv"
