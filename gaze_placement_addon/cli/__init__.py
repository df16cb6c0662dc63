"""The command line.

Each command is a module with `add_arguments(parser)` and `run(args) -> int`.
"""

import argparse
import ctypes
import gc
import os
import re
import sys
import traceback
import warnings
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import NoReturn

from gaze_core.errors import OUT_OF_MEMORY, BadInput
from gaze_core.scratch import scratch_folder

from ..exit_codes import BAD_INPUT, DONE, INTERRUPTED, OUR_FAULT
from .terminal import end_process, interrupted, own_terminal

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4  # from glibc's malloc.h
KEPT_FREE_BYTES = 2**28  # a few of a large level's arrays

# Only the chosen command's module is imported, so a command that needs no Blender never loads it.
COMMANDS = {
    "place": "Hang panels where visitors will look",
    "score": "Forecast attention for panels that hang already",
    "signs": "Place the fewest signs that get first-time visitors to a destination",
    "survey": "Show the scale and the spaces that are found, and any doubt",
    "replay": "Show one simulated visit through the visitor's eyes",
    "batch": "Place panels in many levels",
    "check": "Say which panels of an earlier placement no longer hold",
    "compare": "Say what moved between two runs, and what it gained or lost",
    "export": "Write the placements for a game engine",
    "train": "Train a gaze model on playtest logs",
    "foveate": "Show an image as an eye sees it at one fixation",
    "search": "Simulate visitors looking for an object",
    "evaluate-search": "Score the search models on recorded scanpaths",
    "sample": "Write a sample level, or a sample list of works",
}


class Parser(argparse.ArgumentParser):
    """A parser whose mistakes are `BadInput`, like all others of the user."""

    def format_help(self) -> str:
        """Without the colours of Python 3.14, whose codes the terminal's guard would spell out."""
        self.color = False
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        """Raise one sentence, where argparse would print its usage and exit."""
        advice = "" if message.endswith(".") else f": see '{self.prog} --help'."
        raise BadInput(message.removeprefix("argument ") + advice)


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command in this process, and give its exit code."""
    words = _join_negatives(sys.argv[1:] if argv is None else argv)
    with own_terminal(mute_blender="--verbose" not in words):
        try:
            args = _parser(words).parse_args(words)
            return args.run(args)
        except SystemExit as end:  # from --help; inside Blender it must not reach the program
            return int(end.code or DONE)
        except (Exception, KeyboardInterrupt) as error:
            return _explain(error)


def run_as_process() -> NoReturn:
    """The `gaze-placement` command, which has the process to itself."""
    # A short run would spend a tenth of its time looking for garbage, and on threads for matrices
    # that are small.
    gc.set_threshold(1_000_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _keep_freed_memory()
    # Pillow warns of an attack at any large scan. Pictures have limits of their own.
    warnings.filterwarnings("ignore", ".*decompression bomb")
    with ExitStack() as stack:
        # Blender's temporary files go where a later run can clear them, should this one be killed.
        with suppress(OSError):  # a command may need none
            scratch = str(stack.enter_context(scratch_folder()))
            os.environ.update(TMPDIR=scratch, TEMP=scratch)
        code = main(sys.argv[1:])
    end_process(code)


def _keep_freed_memory() -> None:
    """glibc hands each large array back at once, and the next must be faulted in page by page."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_MMAP_MAX, 0)
        mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES)


def _explain(error: BaseException) -> int:
    if isinstance(error, KeyboardInterrupt) or interrupted.is_set():
        print("Stopped.", file=sys.stderr)
        return INTERRUPTED
    if isinstance(error, BadInput):
        print(" ".join(str(error).splitlines()), file=sys.stderr)
        return BAD_INPUT
    if isinstance(error, MemoryError):
        print(OUT_OF_MEMORY, file=sys.stderr)
        return OUR_FAULT
    traceback.print_exception(error)
    print(
        "This is a fault in Gaze Placement: please report it, with the lines above.",
        file=sys.stderr,
    )
    return OUR_FAULT


def _parser(words: Sequence[str]) -> Parser:
    parser = Parser(
        prog="gaze-placement", description="Hang paintings or ads where visitors will look."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=f"{summary}.", allow_abbrev=False
        )
        if words and words[0] == name:
            module = import_module(f".{name.replace('-', '_')}", __name__)
            module.add_arguments(command)
            command.add_argument(
                "--verbose", action="store_true", help="show Blender's own messages too"
            )
            command.set_defaults(run=module.run)
    return parser


def _join_negatives(words: Sequence[str]) -> list[str]:
    """argparse would take the "-1,2,3" of "--start -1,2,3" for a flag."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-[\d.].*[,;]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
