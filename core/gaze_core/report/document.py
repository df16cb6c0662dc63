"""`report.json`: an outcome and the settings behind it, as text that is the same for equal runs."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, fields, is_dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from ..brief.brief import MOST_PANELS
from ..brief.settings import NOT_TEXT
from ..brief.venues import MOUNT_NAMES
from ..comparison.changes import Comparison
from ..errors import BadInput
from ..files import read_text
from ..impression_rules import LEAST_SECONDS
from ..outcome import GroupResult, Mounting, Outcome, Panel
from ..signage import ARROWS, DIRECT
from .change_document import comparison_document, difference_row

FORMAT = 1
LIMIT_MB = 50
REPORT = "report.json"
MOST_READ = 2 * MOST_PANELS  # panels, signs and copies; comparing weighs each pair of them
MOST_COSTS = 300
# No measure of a level comes near it, and single-precision rays stay finite below it.
LARGEST = 1e15
TARGET_KEYS = {
    "gaze": "target_s",
    "impressions": "target_impressions",
    "reach": "target_reach",
    DIRECT: "target_direct",
}


Line = tuple[int, ...]  # x and y of each corner in turn, in decimetres


@dataclass(frozen=True)
class Outline:
    """Enough of a level to draw a plan without it."""

    angle: float  # radians about Z, by which its walls are turned
    floors: tuple[tuple[Line, ...], ...]  # for each storey, the rings round its floor and holes
    routes: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Report:
    """What report.json holds."""

    outcome: Outcome
    settings: Mapping[str, Any]  # those that a forecast depends on, laid out as in a brief
    mountings: tuple[Mounting, ...]  # one for each panel
    trails: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # to "model", "tracks"
    outline: Outline | None = None


def dumps(report: Report, since: Comparison | None = None) -> str:
    """The text of report.json. `since` is what changed since the last run; it is not read back."""
    outcome = report.outcome
    document = {
        "format": FORMAT,
        "metres_per_unit": outcome.metres_per_unit,
        "outdoors": outcome.outdoors,
        "warnings": outcome.warnings,
        "groups": [_group_row(group) for group in outcome.groups],
        "since": since and comparison_document(since, only_changed=True),
        "wayfinding": _plain(outcome.wayfinding),
        "panels": [
            _panel_row(*pair) for pair in zip(outcome.panels, report.mountings, strict=True)
        ],
        "unhung": [{"title": title, "reason": reason} for title, reason in outcome.unhung],
        "visit_s": _plain(outcome.visit_s),
        "visitors": outcome.visitors,
        "range_advice": outcome.range_advice,
        "model": _plain(outcome.model),
        "basis": _plain(outcome.basis),
        "brief_key": outcome.brief_key,
        "settings": report.settings,
        "trails": report.trails,
        "outline": _plain(report.outline),
        "costs": [
            [int(step), float(f"{now:.6g}"), float(f"{best:.6g}")]
            for step, now, best in downsampled(outcome.costs)
        ],
    }
    return (
        "{\n"
        + ",\n".join(f' "{key}": {_by_line(value)}' for key, value in document.items())
        + "\n}\n"
    )


def load(path: Path) -> Report:
    """Read a report.json of this or an earlier release."""
    return loads(read_text(path, LIMIT_MB), path.name)


def loads(text: str, name: str) -> Report:
    """Read a report's text. `name` is the file's, for a refusal."""
    try:
        document = json.loads(text)
        version = msgspec.convert(document["format"], int, strict=False)
        if version > FORMAT:
            raise BadInput(
                f"{name} has format {version}, from a newer Gaze Placement: update to read it."
            )
        if len(document["panels"]) > MOST_READ:
            raise BadInput(f"{name} is over the limit of {MOST_READ:,} panels: split the level.")
        return _report(document)
    except BadInput:
        raise
    except (KeyError, TypeError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise BadInput(
            f"{name} is not a whole report ({_cause(error)}): give the report.json of a placement."
        ) from error


def downsampled(costs: tuple[tuple[int, float, float], ...]) -> list[tuple[int, float, float]]:
    """Evenly spaced points of a search's costs, with its last: enough to plot."""
    finite = [point for point in costs if math.isfinite(point[1] + point[2])]
    return finite[: -1 : max(1, math.ceil(len(finite) / MOST_COSTS))] + finite[-1:]


def _by_line(value: Any) -> str:
    """One panel or group to a line, so that two reports compare well in version control."""
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(f"  {encode(row)}" for row in value) + "\n ]"
    return encode(value)


def _panel_row(panel: Panel, mounting: Mounting) -> dict[str, Any]:
    image = PureWindowsPath(panel.image).name
    arrow = {"points": panel.lines[0].points} if panel.lines else {}
    return _plain(panel) | arrow | {"image": image, "mounting": _plain(mounting)}


def _group_row(group: GroupResult) -> dict[str, Any]:
    row = _plain(group) | {"over_even": group.over_even and difference_row(group.over_even)}
    head = {
        "name": group.name,
        "goal": group.goal,
        "target_s": None,
        "predicted_s": row.pop("gaze_s"),
    }
    return head | {TARGET_KEYS[group.metric]: row.pop("target")} | row


def _plain(value: Any) -> Any:
    """JSON's own types, with numbers to a millionth: further digits differ between processors."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return round(float(value), 6) + 0.0
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if is_dataclass(value):
        return {item.name: _plain(getattr(value, item.name)) for item in fields(value)}
    return _plain(value.item()) if hasattr(value, "item") else value


def _report(document: dict[str, Any]) -> Report:
    groups = [_group_fields(row) for row in document["groups"]]
    unhung = [[row["title"], row["reason"]] for row in document["unhung"]]
    layout = {
        "outcome": document | {"groups": groups, "unhung": unhung},
        "settings": document["settings"],
        "mountings": [row["mounting"] for row in document["panels"]],
        "trails": document.get("trails", {}),
        "outline": document.get("outline"),
    }
    # Lax, so that 3.0 counts as 3. Unknown keys are passed over: later versions may add some.
    report = msgspec.convert(layout, Report, strict=False)
    _check_values(msgspec.to_builtins((report.outcome, report.mountings, report.outline)), "report")
    for panel in report.outcome.panels:
        if min(panel.width, panel.height) <= 0 or math.hypot(*panel.normal[:2]) < 1e-6:
            raise ValueError(f"panel {panel.id!r} has no size or does not stand upright")
        if panel.mount not in ("", *MOUNT_NAMES):
            raise ValueError(f"mount cannot be {panel.mount!r:.40}")
        for line in panel.lines:
            if line.points not in ARROWS:
                raise ValueError(f"points cannot be {line.points!r:.40}")
    for rules in {item.rules for item in report.outcome.panels + report.outcome.groups}:
        if rules.creative not in LEAST_SECONDS:
            raise ValueError(f"creative cannot be {rules.creative!r:.40}")
    if outline := report.outline:
        for corners in (*outline.routes, *(ring for floor in outline.floors for ring in floor)):
            if len(corners) < 2 or len(corners) % 2:
                raise ValueError("a line of outline has no whole corners")
    if (basis := report.outcome.basis) and min(astuple(basis)[3:]) < 1:
        raise ValueError("a spread of basis is below 1")
    if report.outcome.metres_per_unit <= 0:
        raise ValueError("metres_per_unit is not above zero")
    return report


def _group_fields(row: dict[str, Any]) -> dict[str, Any]:
    if row["metric"] not in TARGET_KEYS:
        raise ValueError(f"metric cannot be {row['metric']!r:.40}")
    renamed = {"gaze_s": row["predicted_s"], "target": row[TARGET_KEYS[row["metric"]]]}
    return {"sure": row["low"]} | row | renamed  # release 1.0 judged a guarantee on `low`


def _check_values(value: Any, name: str) -> None:
    if isinstance(value, dict):
        for key, item in value.items():
            _check_values(item, key)
    elif isinstance(value, tuple | list):
        for item in value:
            _check_values(item, name)
    elif isinstance(value, str) and NOT_TEXT.search(value):
        raise ValueError(f"{name} is not text")
    elif isinstance(value, int | float) and not abs(value) < LARGEST:
        raise ValueError(f"{name} cannot be {value!r:.40}")


def _cause(error: Exception) -> str:
    """What is wrong, with its place as the file has it, such as `panels[0].width`."""
    if isinstance(error, KeyError):
        return f"{error} is missing"
    return re.sub(r" - at `\$\.(outcome\.?)?", " at `", str(error)).removesuffix(" at ``")
