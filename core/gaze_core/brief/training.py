"""What to train on, and where the model goes."""

from dataclasses import dataclass

from .settings import Settings, setting


@dataclass(frozen=True)
class TrainSettings(Settings):
    log: str = setting(
        "",
        "Log",
        "A dwell table or a gaze track (CSV) from a playtest of this level, or a folder of them",
        unit="file",
    )
    panels: str = setting(
        "",
        "Panels",
        "Names of the objects that hung in the playtest, such as Painting*; by default the placed ones",
    )
    compare: bool = setting(
        False, "Compare Regressors", "Also try SVR, a tree and a forest, as the paper does"
    )
