"""Write docs/accuracy.md and its pictures."""

import sys
from pathlib import Path

from gaze_core.attention.courses import COURSES
from gaze_core.attention.shipped import Examples, simulate

from ..measure import shared_folder
from . import figures, real, surrogate
from .studies import rows_by, table

DOCS = Path(__file__).parents[2] / "docs"


def write(
    shared: Path, training: dict[str, Examples], held: dict[str, tuple[Examples, Examples]]
) -> None:
    floors, drivers = real.floors(shared), real.drivers(shared)
    figures.scatter(floors + drivers, DOCS / "images" / "accuracy.png")
    paths = (shared / "museum" / f"floor{number}_tracks.csv" for number in (0, 2))
    tracks = [list(rows_by(path, "visitor", ("time_s", "x", "y")).values()) for path in paths]
    behaviour = figures.visitors(floors, tracks, DOCS / "images" / "visitors.png")
    unseen = {venue: drawn for venue, (drawn, _) in held.items()}
    page = (
        (Path(__file__).parent / "page.md")
        .read_text(encoding="utf-8")
        .format(
            museum=real.museum_table(floors),
            road=real.road_table(drivers),
            concourse=real.concourse_table(shared),
            agreement=surrogate.agreement_table(held),
            ablation=surrogate.ablation_table(training, unseen, floors + drivers),
            behaviour=table([floor.name for floor in floors], behaviour),
        )
    )
    (DOCS / "accuracy.md").write_text(page, encoding="utf-8")


def main() -> None:
    shared = shared_folder()
    for name in "museum", "billboards", "concourse":
        if not (shared / name).is_dir():
            sys.exit(f"{shared / name} is missing: set GAZE_SHARED to the folder that holds it.")
    training = {venue: simulate(venue, course.count, 0) for venue, course in COURSES.items()}
    write(shared, training, {venue: surrogate.held_out(venue) for venue in COURSES})


if __name__ == "__main__":
    main()
