"""`compare`: what changed from one run to another. It needs their reports, and no level."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from gaze_core.comparison.changes import Comparison
from gaze_core.comparison.compare import compare
from gaze_core.errors import BadInput
from gaze_core.files import read_text
from gaze_core.ledger import write_output
from gaze_core.report import document
from gaze_core.report.change_document import comparison_document
from gaze_core.report.change_wording import group_line, panel_line, tally
from gaze_core.report.document import REPORT

from ..exit_codes import DONE

MOST_KEPT = 5  # of the panels that stayed and yet gained or lost, the most affected are listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The two runs, and where the page goes."""
    for name, which in ("before", "earlier"), ("after", "later"):
        about = f"the {which} run: its results folder, or its {REPORT}"
        parser.add_argument(name, type=Path, metavar=name.upper(), help=about)
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="a folder for comparison.html, with plans"
    )
    parser.add_argument("--json", action="store_true", help="print the comparison as JSON")


def run(args: argparse.Namespace) -> int:
    """Print the comparison. A difference is no failure, so the exit code is 0."""
    paths = [_report_in(path) for path in (args.before, args.after)]
    before, after = map(_load, paths)
    comparison, notes = compare(before.outcome, after.outcome), list[str]()
    if args.out:
        from gaze_core.report.change_page import PAGE, comparison_page

        outline = after.outline or (before.outline if comparison.paired else None)
        page = comparison_page(before.outcome, after.outcome, _names(*paths), outline)
        write_output(args.out / PAGE, page.encode(errors="replace"), notes.append)
        notes.append(f"Open {args.out / PAGE}")
    if args.json:
        print(json.dumps(comparison_document(comparison)))
    else:
        print(*_lines(comparison), sep="\n")
    for note in notes:
        print(note, file=sys.stderr if args.json else sys.stdout)
    return DONE


def _report_in(path: Path) -> Path:
    if not path.is_dir():
        return path
    if not (path / REPORT).is_file():
        raise BadInput(f"{path} has no {REPORT}: give the --out folder of place, signs or score.")
    return path / REPORT


def _load(path: Path) -> document.Report:
    """Both may be called report.json, so a refusal gives the path."""
    return document.loads(read_text(path, document.LIMIT_MB), str(path))


def _names(before: Path, after: Path) -> tuple[str, str]:
    """As short as tells the two apart: the page is handed over, and the folders are private."""
    parts = [
        (path.parent if path.name == REPORT else path.with_suffix("")).parts[1:]
        for path in (before.absolute(), after.absolute())
    ]
    for old, new in zip(*map(reversed, parts), strict=False):
        if old != new:
            return old, new
    return "the earlier run", "the later run"


def _lines(comparison: Comparison) -> Iterator[str]:
    yield f"{tally(comparison).capitalize()}."
    yield from (f"  {group_line(group)}" for group in comparison.groups)
    if comparison.caveats:
        yield " ".join(comparison.caveats)
    yield from map(panel_line, comparison.changed)
    kept = [each for each in comparison.panels if not each.is_changed and each.difference.value]
    kept.sort(key=lambda each: -abs(each.difference.value))
    yield from map(panel_line, kept[:MOST_KEPT])
    if len(kept) > MOST_KEPT:
        yield f"{len(kept) - MOST_KEPT:,} more that were kept gain or lose less: --json lists all."
