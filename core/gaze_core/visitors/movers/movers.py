"""What a mover is, and which one a level's visitors follow."""

from collections.abc import Callable

from ...brief.visitors import VisitorSettings
from ...level.survey import Survey
from ...progress import Work
from ..trajectories import Trajectories
from .cameras import through_cameras
from .curves import along_curves
from .drive import drive
from .journey import journey
from .match import match
from .roam import roam
from .stroll import stroll
from .tour import tour

# Makes the trajectories of a level's visitors, from a seed. A venue's row names one.
Mover = Callable[[Survey, VisitorSettings, int], Work[Trajectories]]

MOVERS: dict[str, Mover] = {
    "tour": tour,
    "journey": journey,
    "drive": drive,
    "stroll": stroll,
    "roam": roam,
    "match": match,
}


def generate_visits(survey: Survey, settings: VisitorSettings, seed: int) -> Work[Trajectories]:
    """Through the designer's cameras, else along their curves, else as the venue's visitors go."""
    if survey.level.cameras:  # each lasts as long as its animation, unless the brief says
        filmed = yield from through_cameras(survey, settings, seed)
        return filmed.lasting(60 * settings.visit_length) if settings.visit_length else filmed
    mover = along_curves if survey.level.routes else MOVERS[settings.usual.mover]
    trajectories = yield from mover(survey, settings, seed)
    return trajectories.lasting(settings.visit_s) if settings.visit_s else trajectories
