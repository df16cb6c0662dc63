"""One level's work and its result, as plain values that can travel to another process or machine."""

from dataclasses import dataclass
from pathlib import Path

from ..exit_codes import BAD_INPUT, DONE, GOAL_NOT_MET, OUR_FAULT

RECORDS = ".batch"  # in the output folder: each level's log, and what its result was made from
WORST_FIRST = (OUR_FAULT, BAD_INPUT, GOAL_NOT_MET, DONE)
STATUS = {DONE: "done", OUR_FAULT: "failed", BAD_INPUT: "bad input", GOAL_NOT_MET: "goal not met"}


@dataclass(frozen=True)
class Job:
    name: str  # of its folder in `out`
    level: str  # every path is absolute
    out: str
    overrides: str  # JSON
    time_limit_s: float
    force: bool = False

    @property
    def folder(self) -> Path:
        return Path(self.out, self.name)

    def record(self, suffix: str) -> Path:
        return Path(self.out, RECORDS, self.name + suffix)


@dataclass(frozen=True)
class Result:
    code: int
    message: str = ""
    skipped: bool = False

    @property
    def written(self) -> bool:
        return self.code in (DONE, GOAL_NOT_MET)
