"""`summary.json` and `summary.html`: how each level of a batch came out."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gaze_core.errors import BadInput
from gaze_core.files import read_text
from gaze_core.ledger import output_folder
from gaze_core.report.templating import render
from gaze_core.signage import DIRECT

from ..exit_codes import BAD_INPUT, DONE
from .jobs import STATUS, WORST_FIRST, Job, Result

FORMAT = 1


def write_summary(out: Path, results: Mapping[Job, Result]) -> int:
    """Gives the worst level's exit code."""
    rows = [_row(job, results[job]) for job in sorted(results, key=lambda job: job.name)]
    code = min((row["code"] for row in rows), key=WORST_FIRST.index)
    with output_folder(out, print) as stage:
        (stage / "summary.html").write_bytes(_page(rows).encode(errors="replace"))
        (stage / "summary.json").write_bytes(
            json.dumps({"format": FORMAT, "code": code, "levels": rows}, indent=1).encode()
        )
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


def _page(rows: list[dict[str, Any]]) -> str:
    counts = {
        status.capitalize(): sum(row["code"] == code for row in rows)
        for code, status in STATUS.items()
    }
    worst_first = sorted(rows, key=lambda row: WORST_FIRST.index(row["code"]))
    return render(
        Path(__file__).with_suffix(".html"),
        title="Batch summary",
        figures={"Levels": len(rows)} | counts,
        rows=worst_first,
        DONE=DONE,
    )
