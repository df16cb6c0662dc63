"""What one run gives back: its outcome, with all that reports, overlays and checks need beside it."""

from dataclasses import dataclass, field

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
        )
        for panel in outcome.panels
    ]
