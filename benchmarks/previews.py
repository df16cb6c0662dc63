"""Three previews of the sample museum against release 1.0's: their time and their error.

Both render the same placed level from the same eyes. The error is taken at half the size, against
the release's own renderer with many samples.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from .commands import COMMAND
from .measure import TOP, Row, process
from .release import checkout

SCRIPT = Path(__file__).with_name("preview_script.py")
WIDTH, CONVERGED_SAMPLES = 960, 64


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        level, results = Path(scratch, "museum.blend"), Path(scratch, "results")
        process([sys.executable, "-m", "sample_scenes", "museum", level])
        process([*COMMAND, "place", level, "--out", results, "--previews", 0])
        tops = TOP, checkout()
        (now, now_cpu), (then, then_cpu) = (_render(top, results, WIDTH)[0] for top in tops)
        converged = _render(checkout(), results, WIDTH // 2, CONVERGED_SAMPLES)[1]
        ours, theirs = (
            float(np.sqrt(np.mean((_render(top, results, WIDTH // 2)[1] - converged) ** 2)))
            for top in tops
        )
    return [
        Row(
            "Three previews, over release 1.0's time",
            now / then,
            at_most=0.5,
            detail=f"{now:.1f} s against {then:.1f} s",
        ),
        Row(
            "  in CPU time", now_cpu / then_cpu, detail=f"{now_cpu:.1f} s against {then_cpu:.1f} s"
        ),
        Row(
            "  RMS error from a converged render, over the release's",
            ours / theirs,
            at_most=1,
            detail=f"{ours:.2f} against {theirs:.2f} levels of 255",
        ),
    ]


def _render(top: Path, results: Path, *settings: int) -> tuple[list[float], np.ndarray]:
    """The seconds and CPU seconds, and the pictures."""
    with tempfile.TemporaryDirectory() as out:
        said = process([sys.executable, "-P", SCRIPT, results, out, *settings], top=top).said
        pictures = [np.array(Image.open(path), float) for path in sorted(Path(out).iterdir())]
    return [float(word) for word in said.split()], np.array(pictures)
