"""`survey.json` and `survey.html`: the scale and the spaces that were found, and every doubt."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .. import __version__
from ..level.floor.listing import Space
from ..level.scale.estimate import ScaleEstimate
from ..level.survey import Survey
from .plans.spaces import space_plans
from .templating import TEMPLATES, render

FORMAT = 1
DOCUMENT, PAGE = "survey.json", "survey.html"


@dataclass(frozen=True)
class Findings:
    """What could be learnt of a level. If its scale is refused, it is surveyed at the estimate."""

    venue: str
    scale: ScaleEstimate
    survey: Survey | None
    refusal: str = ""

    @property
    def spaces(self) -> tuple[Space, ...]:
        """Those taken, the main one first, then the likeliest others."""
        return self.survey.spaces if self.survey else ()

    @property
    def doubts(self) -> tuple[str, ...]:
        """All that a placement would warn of about the level itself."""
        return (*self.survey.level.warnings, *self.survey.doubts) if self.survey else ()

    @property
    def scale_text(self) -> str:
        """The scale and its grounds, in a sentence or two."""
        text = f"At {self.scale.used:g} m per unit, {self.scale.grounds}."
        if self.refusal and self.survey:
            text += f" The spaces were found at {self.scale.best:g} m per unit."
        return text


def write_survey(folder: Path, findings: Findings, title: str) -> None:
    """Write both files into `folder`, the stage of an `output_folder`."""
    text = json.dumps(_document(findings), indent=1, allow_nan=False)
    (folder / DOCUMENT).write_bytes(f"{text}\n".encode())
    taken = [space for space in findings.spaces if space.taken]
    page = render(
        TEMPLATES / "survey.html",
        title=title,
        version=__version__,
        findings=findings,
        plans=list(space_plans(findings.survey)) if findings.survey else [],
        figures={
            "Metres per unit": "refused" if findings.refusal else f"{findings.scale.used:g}",
            "Spaces taken": len(taken),
            "Floor": f"{sum(space.area_m2 for space in taken):,.0f} m²",
            "Doubts": len(findings.doubts),
        },
        meanings={
            "Metres per unit": "the true length of one unit in the file",
            "Spaces taken": "stretches of floor that visitors use",
            "Floor": "the area of those",
            "Doubts": "things to check, listed below",
        },
    )
    (folder / PAGE).write_bytes(page.encode(errors="replace"))


def _document(findings: Findings) -> dict[str, Any]:
    scale, survey = findings.scale, findings.survey
    return {
        "format": FORMAT,
        "venue": findings.venue,
        "refusal": findings.refusal,
        "scale": {
            "used": scale.used,
            "best": scale.best,
            "clues": [asdict(clue) for clue in scale.clues],
        },
        "metres_per_unit": survey and survey.level.metres_per_unit,
        "outdoors": survey and survey.outdoors,
        "spaces": [_row(space) for space in findings.spaces],
        "doubts": findings.doubts,
    }


def _row(space: Space) -> dict[str, Any]:
    return {
        "point": space.point,
        "area_m2": round(space.area_m2, 1),
        "floor_m": round(space.floor_m, 2) + 0.0,
        "taken": space.taken,
        "close_call": space.close_call,
        "likelihood": space.likelihood and round(space.likelihood, 2),
        "reasons": space.reasons,
    }
