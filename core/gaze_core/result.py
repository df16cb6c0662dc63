"""What one run gives back: its outcome, with all that reports, overlays and checks need beside it."""

from dataclasses import dataclass, field, replace

from .attention.forecast import Forecast
from .attention.forecaster import Forecaster
from .brief.brief import Brief
from .comparison.changes import Comparison
from .level.level import HungPanel
from .level.survey import Survey
from .outcome import Outcome


@dataclass(frozen=True, kw_only=True)
class Result(Outcome):
    """Nothing in it changes when the pipeline runs again."""

    brief: Brief = field(compare=False, repr=False)
    forecaster: Forecaster = field(
        compare=False, repr=False
    )  # the level, its visitors and the model
    candidates: Forecast | None = field(compare=False, repr=False)  # the free sites, if known
    since: Comparison | None = field(default=None, compare=False, repr=False)  # the last run
    # The ids of pinned panels whose objects go: their works are withdrawn, or are to be made again.
    taken_down: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @property
    def survey(self) -> Survey:
        """The level, with the floor that the visitors walked."""
        return self.forecaster.survey


def as_rectangles(outcome: Outcome) -> list[HungPanel]:
    """An outcome's panels as panels that hang already."""
    return [
        HungPanel(
            *(panel.id, panel.center, panel.normal, panel.width, panel.height, panel.group),
            mount=panel.mount,
            two_sided=panel.two_sided,
            prefab=panel.prefab,
            listed_as=panel.name,
            lines=panel.lines,
            look=panel.look,
        )
        for panel in outcome.panels
    ]


def as_placed(outcome: Outcome) -> list[HungPanel]:
    """An outcome's panels as the last run, which placing again revises. None is pinned."""
    groups = [group.name for group in outcome.groups]
    rows = enumerate(zip(outcome.panels, as_rectangles(outcome), strict=True), 1)
    return [
        replace(
            rectangle,
            title=panel.title,
            image=panel.image,
            section=panel.section,
            hook_drop=panel.hook_drop,
            inventory_number=panel.inventory_number,
            artist=panel.artist,
            series=panel.series,
            priority=panel.priority,
            brief_key=outcome.brief_key,
            number=number,
            group_number=groups.index(panel.group) if panel.group in groups else -1,
        )
        for number, (panel, rectangle) in rows
    ]
