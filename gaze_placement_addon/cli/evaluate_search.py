"""`evaluate-search`: score the search models on recorded scanpaths."""

import argparse
import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

from ..exit_codes import DONE
from .terminal import run_with_bar

_MODELS = {
    "chance": "Chance",
    "popularity": "Most popular region",
    "nearest": "Nearest region",
    "spatial": "Spatial, as in the thesis",
    "semantic_unsmoothed": "Semantic, as in the thesis",
    "semantic_without_memory": "Semantic, smoothed, no memory",
    "semantic": "Semantic, smoothed",
    "combined": "Combined",
    "people": "People",
}
_FOUND_WITHIN = (3, 5, 9, 13)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The recordings, and the forms of output."""
    parser.add_argument(
        "scanpaths", type=Path, metavar="SCANPATHS", help="recorded searches: a file or a folder"
    )
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument(
        "--plot",
        type=Path,
        metavar="FILE.png",
        help="also plot the share found against the people's",
    )


def run(args: argparse.Namespace) -> int:
    """Print each model's scores, as a table or as JSON."""
    from gaze_core.errors import BadInput
    from gaze_core.ledger import write_output
    from gaze_core.vision.drawings import found_plot
    from gaze_core.vision.models.evaluation import evaluate
    from gaze_core.vision.scanpath_files import read_recordings

    if args.plot and args.plot.suffix.lower() != ".png":
        raise BadInput(f"The plot cannot be written as {args.plot.name}: end its name in .png.")
    scores = run_with_bar(evaluate(read_recordings(args.scanpaths)))
    if args.plot:
        write_output(args.plot, found_plot(scores), partial(print, file=sys.stderr))
    print(json.dumps(scores, indent=1) if args.json else _table(scores))
    return DONE


def _table(scores: dict[str, Any]) -> str:
    lines = [
        f"{scores['scenes']} scenes and {scores['participants']} people, "
        f"in {scores['folds']} folds by person",
        f"{'':30}{'Next object':>12}{'Bits over density':>19}   Found within "
        f"{', '.join(map(str, _FOUND_WITHIN))}",
    ]
    for model, name in _MODELS.items():
        figures = scores[model]
        accuracy, bits = figures.get("next_object_accuracy"), figures.get("bits_over_density")
        found = [
            f"{figures['found_within'][n - 1]:5.0%}"
            for n in _FOUND_WITHIN
            if "found_within" in figures
        ]
        cells = (
            "" if accuracy is None else f"{accuracy:.3f}",
            "" if bits is None else f"{bits:+.2f}",
        )
        lines.append(f"{name:30}{cells[0]:>12}{cells[1]:>19}   {' '.join(found)}".rstrip())
    return "\n".join(lines)
