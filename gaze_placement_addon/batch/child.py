"""The process of one level. It finds its overrides in a folder, and leaves its result there."""

import ctypes
import json
import os
import signal
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

from gaze_core.brief.overrides import Overrides
from gaze_core.errors import BadInput
from gaze_core.progress import finish

from ..background.runs import place_file
from ..exit_codes import BAD_INPUT, DONE, GOAL_NOT_MET, OUR_FAULT
from .jobs import SUMMARY
from .sources import sources

OVERRIDES, RESULT = "overrides.json", "result.json"
PR_SET_PDEATHSIG = 1


def main(level: str, folder: str, scratch: str) -> None:
    """Place one level, leave the result or the error in `scratch`, and end the process."""
    _die_with_parent()
    try:
        result = _place(Path(level), Path(folder), Path(scratch, OVERRIDES))
    except BadInput as error:
        result = {"code": BAD_INPUT, "message": str(error)}
    except Exception as error:
        traceback.print_exc()
        result = {
            "code": OUR_FAULT,
            "message": f"A fault in Gaze Placement ({error!r:.200}): please report it.",
        }
    Path(scratch, RESULT).write_text(json.dumps(result), encoding="utf-8")
    sys.stdout.flush()
    sys.stderr.flush()
    # Blender would spend time freeing the level, and the parent clears the temporary files.
    os._exit(0)


def _place(level: Path, folder: Path, overrides_file: Path) -> dict[str, Any]:
    overrides = Overrides(**json.loads(overrides_file.read_text(encoding="utf-8")))
    notes: list[str] = []
    outcome = finish(place_file(level, folder, overrides, notes.append, "all", f"../{SUMMARY}"))
    message = " ".join(group.shortfall for group in outcome.groups if group.shortfall)
    return {
        "code": DONE if outcome.met else GOAL_NOT_MET,
        "message": message,
        "notes": notes,
        "sources": sources(level, outcome),
    }


def _die_with_parent() -> None:
    """The parent holds the other end of standard input.

    Linux can also end a process that is deep in Blender's code.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    # On Windows, loading a library hangs while a thread waits on standard input itself, so the pipe
    # moves off it.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_end_when_closed, args=(pipe,), daemon=True).start()


def _end_when_closed(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(OUR_FAULT)
