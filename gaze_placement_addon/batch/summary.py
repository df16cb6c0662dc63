"""`summary.json` and `summary.html`: how each level of a batch came out."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gaze_core.errors import BadInput
from gaze_core.files import read_text
from gaze_core.ledger import output_folder
from gaze_core.report.templating import render
from gaze_core.report.wording import counted
from gaze_core.signage import DIRECT

from ..exit_codes import BAD_INPUT, DONE, GOAL_NOT_MET
from .jobs import STATUS, SUMMARY, WORST_FIRST, Job, Result

FORMAT = 1
MEANINGS = {
    STATUS[DONE]: "placed as asked",
    STATUS[GOAL_NOT_MET]: "placed, but short of what was asked",
    STATUS[BAD_INPUT]: "could not be read or placed",
}


def write_summary(out: Path, results: Mapping[Job, Result]) -> int:
    """Write both files, print the counts, and give the worst level's exit code."""
    rows = [_row(job, results[job]) for job in sorted(results, key=lambda job: job.name)]
    code = min((row["code"] for row in rows), key=WORST_FIRST.index)
    counts = {status: sum(row["status"] == status for row in rows) for status in MEANINGS}
    document = {"format": FORMAT, "code": code, "counts": counts, "levels": rows}
    with output_folder(out, print) as stage:
        (stage / SUMMARY).write_bytes(_page(rows, counts).encode(errors="replace"))
        (stage / "summary.json").write_bytes(json.dumps(document, indent=1).encode())
    tally = "; ".join(f"{count} {status}" for status, count in counts.items() if count)
    unchanged = sum(row["skipped"] for row in rows)
    print(f"{counted(len(rows), 'level')}: {tally}." + f" {unchanged} unchanged." * bool(unchanged))
    return code


def _row(job: Job, result: Result) -> dict[str, Any]:
    found: dict[str, Any] = {
        "report": None,
        "panels": None,
        "predicted_s": None,
        "groups": [],
        "direct": None,
        "warnings": [],
    }
    if result.written:
        try:
            found = _from_report(job)
        except (BadInput, ValueError, KeyError, TypeError):
            result = Result(
                BAD_INPUT,
                f"Its report cannot be read from {job.folder}: check that storage is shared.",
            )
    status = {
        "code": result.code,
        "status": STATUS[result.code],
        "skipped": result.skipped,
        "message": result.message,
    }
    return {"name": job.name, "level": job.level} | status | found


def _from_report(job: Job) -> dict[str, Any]:
    report = json.loads(read_text(job.folder / "report.json", limit_mb=50))
    gaze_s = (group["predicted_s"] for group in report["groups"] if group.get("metric") != DIRECT)
    return {
        "report": f"{job.name}/report.json",
        "panels": len(report["panels"]),
        "predicted_s": round(sum(gaze_s, 0.0), 6),
        "groups": report["groups"],
        "direct": (report.get("wayfinding") or {}).get("direct"),
        "warnings": report["warnings"],
    }


def _page(rows: list[dict[str, Any]], counts: dict[str, int]) -> str:
    worst_first = sorted(rows, key=lambda row: WORST_FIRST.index(row["code"]))
    return render(
        Path(__file__).with_suffix(".html"),
        title="Batch summary",
        figures={"Levels": len(rows)} | {name.capitalize(): n for name, n in counts.items()},
        meanings={name.capitalize(): meaning for name, meaning in MEANINGS.items()},
        rows=worst_first,
        DONE=DONE,
    )
