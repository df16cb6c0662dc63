"""Search each view, and write what was found: search.json and each view's pictures."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ..brief.vision import SearchSettings
from ..errors import BadInput
from ..progress import Progress, Work
from ..tables.header import label_key
from . import drawings
from .picture_files import animated, encoded
from .question import Answer, View, ask
from .scanpath_files import read_recordings
from .scanpaths import Recording, Size

FORMAT = 1
FOLDER = "views"


@dataclass(frozen=True, eq=False)
class Finding:
    """The result for one view, with the pictures that were written of it."""

    view: View
    answer: Answer | None  # None if the target is out of view
    files: dict[str, str]  # by kind of picture, relative to the folder

    @property
    def heading(self) -> str:
        """The view's name, with the distance to the target if that is known."""
        return (
            self.view.name
            if self.view.distance is None
            else f"{self.view.name}, {self.view.distance:.1f} m away"
        )

    def sentences(self, within: int) -> list[str]:
        """The result in words, with the share found `within` so many fixations."""
        if self.answer is None:
            return [f"Out of view: {self.view.unseen}."]
        answer = self.answer
        count = answer.median_fixations
        median = (
            f"Median {answer.median_s:.1f} s, {count} fixation{'s' * (count > 1)}." if count else ""
        )
        worst = sorted(answer.distractors[:3], key=lambda each: -each.fixations)
        distractors = ", ".join(f"{each.name} ({each.fixations:.0%})" for each in worst)
        return [
            f"{answer.found_within[within - 1]:.0%} find it within {within} fixations.",
            median or f"Most have not found it after {len(answer.found_within)}.",
            *([f"Distracted by {distractors}."] if distractors else []),
        ]


@dataclass(frozen=True, eq=False)
class Findings:
    """The results for one target in all views."""

    target: str
    settings: SearchSettings
    views: tuple[Finding, ...]
    route_share: float | None = None  # of visitors who ever have the target in view

    @property
    def notes(self) -> list[str]:
        """Sentences that hold for all views: who sees the target, and what the model rests on."""
        route = (
            []
            if self.route_share is None
            else [f"{self.route_share:.0%} of visitors have it in view on their way."]
        )
        return [*route, *dict.fromkeys(each.answer.basis for each in self.views if each.answer)]


def recording_for(
    recordings: Sequence[Recording], name: str, size: Size, alone: bool, target: str = ""
) -> Recording | None:
    """The recording of this target whose image is named like this view.

    A file's only picture also fits a search's only view.
    """
    own = [each for each in recordings if label_key(name) in (each.image, each.stem)]
    if not own and alone and len({each.image for each in recordings}) == 1:
        own = list(recordings)
    wanted = label_key(target) or "*"
    sought = [
        each for each in own if each.target in ("", wanted) or fnmatchcase(each.target, wanted)
    ]
    if own and len(sought) != 1:
        if targets := " or ".join(dict.fromkeys(f"'{each.target}'" for each in own if each.target)):
            raise BadInput(f"People searched {name} for {targets}: give that as the target.")
        raise BadInput(f"{name} has {len(own)} recordings: give each its own image name.")
    return sought[0].scaled_to(size) if sought else None


def recordings_for(
    settings: SearchSettings, sizes: dict[str, Size], target: str
) -> list[Recording | None]:
    """For views of these names and sizes. It is quick, so call it before rendering."""
    if not settings.recordings:
        return [None] * len(sizes)
    path = Path(settings.recordings)
    recordings = read_recordings(path)
    found = [
        recording_for(recordings, name, size, len(sizes) == 1, target)
        for name, size in sizes.items()
    ]
    if not any(found):
        raise BadInput(
            f"{path.name} has no scanpaths on {' or '.join(sizes)}: "
            "name its images after the views."
        )
    return found


def find(
    view: View,
    recording: Recording | None,
    settings: SearchSettings,
    seed: int,
    folder: Path,
    number: int,
) -> Work[Finding]:
    """Search one view, and write its pictures into `folder`."""
    pictures, answer = {"view.png": encoded(view.picture, ".png")}, None
    if view.regions is not None:
        answer = yield from ask(view, settings, recording.scanpaths if recording else (), seed)
        caption = "Simulated, from recordings" if answer.calibrated else "Simulated, uncalibrated"
        yield Progress("Drawing")
        pictures["objects.png"] = encoded(
            drawings.objects_picture(view.picture, view.regions), ".png"
        )
        scanpath = drawings.scanpath_picture(view.picture, view.regions, answer.typical.points)
        pictures["scanpath.png"] = encoded(drawings.captioned(scanpath, caption), ".png")
        yield Progress("Drawing", 0.3)
        heat = drawings.heat_picture(view.picture, view.regions, answer.fixations)
        pictures["heat.png"] = encoded(drawings.captioned(heat, caption), ".png")
        yield Progress("Drawing", 0.6)
        frames = drawings.foveated_frames(view.picture, answer.sigma, answer.typical.points)
        pictures["foveated.gif"] = animated(drawings.captioned(frame, caption) for frame in frames)
    (folder / FOLDER).mkdir(exist_ok=True)
    for name, content in pictures.items():
        (folder / FOLDER / f"{number}-{name}").write_bytes(content)
    return Finding(
        view, answer, {Path(name).stem: f"{FOLDER}/{number}-{name}" for name in pictures}
    )


def write_findings(folder: Path, findings: Findings) -> None:
    """Write search.json into `folder`."""
    document = {
        "format": FORMAT,
        "target": findings.target,
        "model": findings.settings.model,
        "fovea_deg": findings.settings.fovea,
        "searches": findings.settings.searches,
        "within": findings.settings.within,
        "visitors_with_it_in_view": findings.route_share,
        "views": [_described(finding, findings.settings.within) for finding in findings.views],
    }
    (folder / "search.json").write_text(
        json.dumps(_rounded(document), indent=1, ensure_ascii=False), encoding="utf-8"
    )


def _described(finding: Finding, within: int) -> dict[str, Any]:
    view, answer = finding.view, finding.answer
    common = {
        "name": view.name,
        "distance_m": view.distance,
        "in_view": answer is not None,
        "pictures": finding.files,
    }
    if answer is None:
        return common | {"reason": view.unseen}
    return common | {
        "calibrated": answer.calibrated,
        "recorded_people": answer.people,
        "prior_share": answer.prior_share,
        "basis": answer.basis,
        "found": float(answer.found_within[within - 1]),
        "median_s": answer.median_s,
        "median_fixations": answer.median_fixations,
        "mean_saccade_deg": answer.mean_saccade_deg,
        "distractors": [asdict(each) for each in answer.distractors],
        "found_within": answer.found_within.tolist(),
    }


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return round(value, 4) if isinstance(value, float) else value
