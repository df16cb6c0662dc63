"""`evaluate-search`: score the search models on recorded scanpaths."""

import argparse
import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

from ..exit_codes import DONE
from .options import number
from .terminal import run_with_bar

SCREEN_DEG = 30.0  # a picture on a desk's screen, as in the Interiors set
_NEW_PEOPLE = {
    "chance": "Chance",
    "popularity": "Most popular region",
    "nearest": "Nearest region",
    "spatial": "Spatial, as in the thesis",
    "semantic_unsmoothed": "Semantic, as in the thesis",
    "semantic_without_memory": "Semantic, smoothed, no memory",
    "semantic": "Semantic, smoothed",
    "combined_unmatched": "Combined, share not built in",
    "combined": "Combined, target's share built in",
    "people": "People",
}
_NEW_PICTURES = {
    "nearness": "Nearness to the centre",
    "saccades": "Centre bias and saccades",
    "refitted": "Prior, refitted",
    "shipped": "Prior, as shipped",
    "people": "People",
}
# Each column's heading, and the form of its figure.
_COLUMNS = {
    "next_object_accuracy": ("Next object", "{:.3f}"),
    "bits_over_density": ("Bits over density", "{:+.2f}"),
    "bits_over_centre_bias": ("Bits over centre", "{:+.2f}"),
    "bits_over_saccades": ("over saccades", "{:+.2f}"),
    "found_within": (
        "Found within 3, 5, 10, 13",
        "{0[2]:4.0%} {0[4]:4.0%} {0[9]:4.0%} {0[12]:4.0%}",
    ),
    "largest_gap": ("Gap to 10", "{:.1%}"),
    "spearman": ("Spearman", "{:.2f}"),
    "spearman_interval": (" 95% interval", "{0[0]:.2f} to {0[1]:.2f}"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The recordings, their pictures, and the forms of output."""
    parser.add_argument(
        "scanpaths", type=Path, metavar="SCANPATHS", help="recorded searches: a file or a folder"
    )
    parser.add_argument(
        "--pictures",
        type=Path,
        metavar="DIR",
        help="the pictures that were searched (default: pictures/ or images/ beside the file)",
    )
    parser.add_argument(
        "--fov",
        type=number,
        default=SCREEN_DEG,
        metavar="DEGREES",
        help=f"their width as an angle, as people saw them (default: {SCREEN_DEG:g})",
    )
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument(
        "--plot",
        type=Path,
        metavar="FILE.png",
        help="also plot the share found against the people's",
    )


def run(args: argparse.Namespace) -> int:
    """Print each model's scores, as tables or as JSON."""
    from gaze_core.errors import BadInput
    from gaze_core.ledger import write_output
    from gaze_core.vision.evaluation.evaluate import evaluate
    from gaze_core.vision.evaluation.plot import found_plot
    from gaze_core.vision.scanpath_files import read_recordings

    if args.plot and args.plot.suffix.lower() != ".png":
        raise BadInput(f"The plot cannot be written as {args.plot.name}: end its name in .png.")
    if args.pictures and not args.pictures.is_dir():
        raise BadInput(f"There is no folder {args.pictures}: check the path after --pictures.")
    pictures = args.pictures or _pictures_beside(args.scanpaths)
    scores = run_with_bar(evaluate(read_recordings(args.scanpaths), pictures, args.fov))
    if args.plot:
        write_output(args.plot, found_plot(scores), partial(print, file=sys.stderr))
    print(json.dumps(scores, indent=1) if args.json else "\n".join(_lines(scores)))
    return DONE


def _pictures_beside(scanpaths: Path) -> Path | None:
    """ViSioNS calls the folder images, and its scanpaths are a folder too."""
    homes = (scanpaths, scanpaths.parent)
    folders = (home / name for home in homes for name in ("pictures", "images"))
    return next((folder for folder in folders if folder.is_dir()), None)


def _lines(scores: dict[str, Any]) -> list[str]:
    lines = [
        f"{scores['scenes']} scenes and {scores['participants']} people, "
        f"in {scores['folds']} folds by person",
        *_table(scores, _NEW_PEOPLE),
    ]
    if new := scores["new_pictures"]:
        low, high = new["refitted"]["lead_over_nearness_interval"]
        verdict = "better" if low > 0 else "worse" if high < 0 else "not clearly better or worse"
        lines += [
            "",
            f"{new['scenes']} scenes, {new['field_of_view']:g} degrees wide, "
            "without recordings: pictures and people held out",
            *_table(new, _NEW_PICTURES),
            f"The refitted prior ranks difficulty {verdict} than nearness to the centre "
            f"({low:+.2f} to {high:+.2f}).",
            f"The reliability of the people's own ranking is {new['people']['reliability']:.2f}.",
        ]
    return [*lines, "", *scores["notes"]]


def _table(scores: dict[str, Any], models: dict[str, str]) -> list[str]:
    columns = [[name.ljust(max(map(len, models.values()))) for name in ("", *models.values())]]
    for key, (heading, form) in _COLUMNS.items():
        cells = [
            form.format(scores[model][key]) if key in scores[model] else "" for model in models
        ]
        if any(cells):
            columns.append([cell.rjust(len(heading)) for cell in (heading, *cells)])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
