"""Write all that a placement hands over."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from ..mounts.mounting import mountings
from ..placement.whereabouts import hung_walls
from ..progress import Progress, Work
from ..result import Result
from ..signage import DIRECT
from . import document, inventory
from .change_page import changes_section
from .cost_plot import cost_plot
from .outline import outline_of
from .page import report_page
from .plans.plan import Plans
from .plans.wayfinding import wayfinding_plans
from .previews import read_previews
from .trails import trails_to
from .wayfinding import wayfinding_section

FORECAST_SETTINGS = ("seed", "level", "walls", "visitors", "camera", "tracks", "signs")
FILE_SETTINGS = {"model": ("visitors", "model"), "tracks": ("tracks", "file")}
STAGE = "Writing the report"


def write_report(
    folder: Path,
    result: Result,
    previews: Sequence[Path] = (),
    title: str = "",
    home: Path | None = None,
    summary: str = "",
) -> Work[None]:
    """Write the report's files into `folder`, the stage of a `staged_folder`.

    `previews` are picture files. `summary` is the address of a batch's page, to link back to.

    `home` is the folder that the report is meant for, if not the one that holds the stage.
    """
    yield Progress(STAGE)
    (folder / "plans").mkdir(exist_ok=True)
    shown = _without_signs(result)
    walls = hung_walls(shown.panels, result.survey)
    plans, drawn = Plans(shown, walls=walls), []
    for plan in () if result.signs_only else plans:
        (folder / "plans" / plan.file_name).write_bytes(plan.png)
        drawn.append(plan)
        yield Progress(STAGE, len(drawn) / (len(result.survey.floor.storey_z) + 1))
    ways = []
    for plan in wayfinding_plans(result):
        name = plan.file_name if result.signs_only else f"wayfinding_{plan.file_name}"
        (folder / "plans" / name).write_bytes(plan.png)
        ways.append(plan)
        yield Progress(STAGE)
    costs = document.downsampled(result.costs)
    plot = cost_plot(costs) if len(costs) > 1 else None
    if plot:
        (folder / "cost.svg").write_bytes(plot.encode())
    title = title or "Placement report"
    shots = list(read_previews(previews, shown))
    signs = wayfinding_section(result, ways, shots)
    report = replace(report_of(result, home or folder.parent), outline=outline_of(result))
    changes = changes_section(result.since, result, report.outline) if result.since else None
    page = report_page(
        title,
        shown,
        drawn,
        plans.scale_s[-1],
        shots,
        plot,
        signs,
        summary=summary,
        changes=changes,
        walls=walls,
    )
    (folder / "report.html").write_bytes(page.encode(errors="replace"))
    if result.brief.sells_ads and not result.signs_only:
        rows = ((panel.id, panel, inventory.listing(panel)) for panel in result.panels)
        (folder / inventory.FILE).write_bytes(inventory.inventory_csv(rows))
    (folder / document.REPORT).write_bytes(document.dumps(report, result.since).encode())


def _without_signs(result: Result) -> Result:
    """Signs have their own plans and tables: gaze is no measure of them."""
    panels = tuple(panel for panel in result.panels if not panel.lines)
    groups = tuple(group for group in result.groups if group.metric != DIRECT)
    return replace(result, panels=panels, groups=groups)


def report_of(result: Result, home: Path = Path()) -> document.Report:
    """The report that is to lie in the folder `home`."""
    settings = {
        name: value for name, value in asdict(result.brief).items() if name in FORECAST_SETTINGS
    }
    trails = {}
    for key, (part, name) in FILE_SETTINGS.items():
        if path := settings[part][name]:
            settings[part][name], trails[key] = Path(path).name, trails_to(Path(path), home)
    mounted = mountings(result.panels, result.survey)
    return document.Report(result, settings, mounted, trails)
