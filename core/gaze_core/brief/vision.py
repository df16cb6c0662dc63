"""What a designer can set about a visual search."""

from dataclasses import dataclass

from .settings import Settings, setting


@dataclass(frozen=True)
class SearchSettings(Settings):
    within: int = setting(
        10,
        "Within Fixations",
        "Give the share of searches that find the target within this many fixations",
        low=1,
        high=100,
    )
    points: int = setting(
        3, "Route Points", "How many views to take along the way to the target", low=1, high=20
    )
    fovea: float = setting(
        2.0,
        "Fovea",
        "Radius of sharp vision; a smaller fovea makes searches longer",
        unit="deg",
        low=0.1,
        high=30.0,
    )
    model: str = setting(
        "combined",
        "Model",
        "The combined model is closest to people; the other two never look at an object twice",
        choices=("combined", "semantic", "spatial"),
    )
    searches: int = setting(
        10_000, "Searches", "How many searches to simulate in each view", low=100, high=100_000
    )
    recordings: str = setting(
        "",
        "Recordings",
        "People's scanpaths on this view, as a table, JSON or a folder; they override the prior",
        unit="file",
    )
