"""One level's work and its result, as plain values that can go to another process or machine."""

from dataclasses import dataclass
from pathlib import Path

from ..exit_codes import BAD_INPUT, DONE, GOAL_NOT_MET, OUR_FAULT

RECORDS = ".batch"  # in the output folder: each level's log, and what its result was made from
SUMMARY = "summary.html"
WORST_FIRST = (OUR_FAULT, BAD_INPUT, GOAL_NOT_MET, DONE)
STATUS = {DONE: "done", OUR_FAULT: "failed", BAD_INPUT: "failed", GOAL_NOT_MET: "goal not met"}


@dataclass(frozen=True)
class Job:
    """All that a process needs to place one level."""

    name: str  # of its folder in `out`
    level: str  # every path is absolute
    out: str
    overrides: str  # JSON
    time_limit_s: float
    force: bool = False

    @property
    def folder(self) -> Path:
        """Where this level's results go."""
        return Path(self.out, self.name)

    def record(self, suffix: str) -> Path:
        """The path of this level's log or stamp."""
        return Path(self.out, RECORDS, self.name + suffix)


@dataclass(frozen=True)
class Result:
    """How a job ended: its exit code, and what to tell the user."""

    code: int
    message: str = ""
    skipped: bool = False

    @property
    def written(self) -> bool:
        """Whether the level's files were written, as they are even if a goal is not met."""
        return self.code in (DONE, GOAL_NOT_MET)
