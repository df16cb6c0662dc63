"""python -m sample_scenes.exhibition FOLDER: forty generated works, their list, and the brief that hangs them."""

import argparse
import random
from itertools import product
from pathlib import Path

from gaze_core.artwork import artwork
from gaze_core.brief import brief_toml
from gaze_core.brief.brief import Brief, Group
from gaze_core.errors import BadInput
from gaze_core.files import staged_folder

SECTIONS = ("Beginnings", "By the Water", "Travels", "The Studio", "Late Works")
WORKS_PER_SECTION = 8
PRIORITY_RANK = 2  # each section's third work is its large one
LARGE_CM = ((220, 140), (200, 150), (180, 130))
USUAL_CM = (
    (60, 50),
    (80, 60),
    (100, 80),
    (50, 70),
    (120, 90),
    (150, 100),
    (70, 100),
    (90, 120),
    (65, 65),
)


def write_exhibition(folder: Path) -> None:
    whim, rows = (
        random.Random(0),
        ["title,width,height,unit,image,priority,section,order,hook drop"],
    )
    (folder / "images").mkdir()
    for number, (section, rank) in enumerate(product(SECTIONS, range(WORKS_PER_SECTION)), 1):
        priority = rank == PRIORITY_RANK
        width, height = whim.choice(LARGE_CM if priority else USUAL_CM)
        image = f"images/{number:02}.jpg"
        (folder / image).write_bytes(artwork(False, 0, number, width / height))
        rows.append(
            f"Study {number},{width},{height},cm,{image},{'1' * priority},{section},{number},{height // 6}"
        )
    (folder / "works.csv").write_text("\n".join([*rows, ""]), encoding="utf-8")
    brief = Brief(groups=(Group("Exhibition", works="works.csv"),))
    (folder / "brief.toml").write_text(brief_toml.dumps(brief), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m sample_scenes.exhibition", description="Make forty sample works."
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if any((folder / name).exists() for name in ("works.csv", "brief.toml", "images")):
        parser.exit(
            2, f"{folder} already holds a list, a brief or images: choose another folder.\n"
        )
    try:
        with staged_folder(folder) as stage:
            write_exhibition(stage)
    except BadInput as error:
        parser.exit(2, f"{error}\n")
    print(
        f"Hang them with: gaze-placement place museum.blend --brief {folder / 'brief.toml'} --out exhibition"
    )


if __name__ == "__main__":
    main()
