"""The inventory: a sheet of the panels as they are sold, for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

from ..brief.venues import format_of, shape_of
from ..level.level import HungPanel
from ..outcome import Panel
from .engines import as_text

FILE = "inventory.csv"
PLAYS = 1000
BASIS = "model-labelled forecast, not a measurement"
OUTDATED = "changed since its forecast: score it again"
COLUMNS = (
    *("name", "id", "group", "mount", "sides", "width_m", "height_m", "format", "shape"),
    *("near", "x_m", "y_m", "z_m"),
    *("impressions_per_1000_plays", "impressions_low", "impressions_high"),
    *("seconds_in_view_per_play", "reach", "rules", "basis"),
)


def listing(panel: Panel) -> dict[str, Any]:
    """What the sheet says of a panel beside its rectangle, in values that an object can store."""
    low, high = panel.impressions_range or ("", "")
    return {
        "name": panel.name,
        "near": panel.near,
        "impressions": panel.impressions,
        "impressions_low": low,
        "impressions_high": high,
        "in_view_s": panel.in_view_s,
        "reach": panel.reach,
        "rules": str(panel.rules),
    }


def inventory_csv(rows: Iterable[tuple[str, Panel | HungPanel, Mapping[str, Any]]]) -> bytes:
    """From each panel's id, rectangle and `listing`, in order of group and name.

    Direction signs are not for sale. A listing without impressions is out of date. The byte order
    mark tells Excel that it is UTF-8.
    """
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    sold = (_cells(id, panel, facts) for id, panel, facts in rows if not panel.lines)
    writer.writerows(sorted(sold, key=lambda row: (row[2], row[:2])))
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _cells(id: str, panel: Panel | HungPanel, facts: Mapping[str, Any]) -> list[str]:
    def figure(key: str, times: float, digits: int) -> str:
        value = facts.get(key)
        return _number(value * times, digits) if isinstance(value, float) else ""

    size = panel.width, panel.height
    return [
        *(as_text(str(text)) for text in (facts.get("name") or id, id, panel.group, panel.mount)),
        str(1 + panel.two_sided),
        *(_number(side, 3) for side in size),
        format_of(size),
        shape_of(size).replace(":", "x"),  # a spreadsheet takes 16:9 for a time
        as_text(str(facts.get("near", ""))),
        *(_number(along, 2) for along in panel.center),
        *(figure(f"impressions{end}", PLAYS, 0) for end in ("", "_low", "_high")),
        figure("in_view_s", 1, 2),
        figure("reach", 1, 4),
        as_text(str(facts.get("rules", ""))),
        BASIS if "impressions" in facts else OUTDATED,
    ]


def _number(value: float, digits: int) -> str:
    return f"{round(value, digits) + 0.0:.{digits}f}"
