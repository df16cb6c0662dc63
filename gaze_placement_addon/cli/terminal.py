"""The terminal: keep Blender's chatter off it, and draw progress on it."""

import ctypes
import errno
import io
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any, NoReturn

from gaze_core.errors import BadInput
from gaze_core.progress import Progress, Result, Work, finish

BAR = "|{bar:24}| {percentage:3.0f}%  {desc}"
_BAR_LOCK = threading.RLock()
STREAMS = {"stdout": 1, "stderr": 2}
READER_GONE = (errno.EPIPE, errno.EINVAL)  # Windows gives the second for a closed pipe
# A name from a file could command the terminal with these. The progress bar starts with a return.
_CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|(?<!\A)\r")
# Ctrl-C is also noted here, as Blender swallows a KeyboardInterrupt during an import or a render.
interrupted = threading.Event()


class ProgressBar:
    """One line that redraws itself. Into a pipe or a log it writes nothing."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, progress: Progress) -> None:
        if interrupted.is_set():
            raise KeyboardInterrupt
        if not sys.stderr.isatty():
            return
        fraction = min(max(progress.fraction, 0.0), 1.0)
        if self._bar is not None and self._bar.desc == progress.stage:
            self._bar.update(fraction - self._bar.n)
            return
        from tqdm import tqdm

        self.clear()
        # Its default lock is a semaphore of the system, which `end_process` would leave behind.
        tqdm.set_lock(_BAR_LOCK)
        tqdm.monitor_interval = 0
        self._bar = tqdm(
            desc=progress.stage, total=1, initial=fraction, miniters=0, leave=False, bar_format=BAR
        )

    def clear(self) -> None:
        """Wipe the line, so that other text can be printed. The next progress draws it again."""
        if self._bar is not None:
            self._bar.close()
        self._bar = None


def run_with_bar(work: Work[Result]) -> Result:
    """Finish the work, showing its progress."""
    bar = ProgressBar()
    try:
        return finish(work, bar)
    finally:
        bar.clear()


@contextmanager
def own_terminal(mute_blender: bool) -> Iterator[None]:
    """Let `print` reach the user and Ctrl-C raise KeyboardInterrupt, also inside Blender."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGINT, _interrupt)
            stack.callback(interrupted.clear)
            stack.callback(signal.signal, signal.SIGINT, before or signal.SIG_DFL)
            if sys.platform != "win32":  # Python does this for itself, but not inside every Blender
                signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        for name, descriptor in STREAMS.items():
            if getattr(sys, name) is None:  # closed from the start, as by >&-
                _point_at_nothing(descriptor)
        for name in STREAMS:
            stack.enter_context(_own_stream(name, mute_blender))
        yield


def end_process(code: int) -> NoReturn:
    """End without tearing Blender's module down, in which it can wait for ever."""
    for descriptor in STREAMS.values():  # on Windows it would call its unfreed memory an error
        _point_at_nothing(descriptor)
    os._exit(code)


def _interrupt(signal_number: int, frame: FrameType | None) -> None:
    interrupted.set()
    # Raised within Cycles, it would keep a dead render engine alive. The progress bar raises it.
    if not (frame and frame.f_globals.get("__name__", "").startswith("cycles")):
        raise KeyboardInterrupt


class _Output(io.TextIOWrapper):
    """A reader that leaves, as `head` does, stops neither the work nor its exit code.

    Control characters are spelt out as in JSON, so that JSON keeps its meaning.
    """

    holds_results = False

    def write(self, text: str) -> int:
        try:
            super().write(_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text))
            self.flush()
        except OSError as error:
            _point_at_nothing(self.fileno())
            if self.holds_results and error.errno not in READER_GONE:
                raise BadInput(
                    f"Cannot print ({error.strerror}): send the output elsewhere."
                ) from error
        return len(text)


@contextmanager
def _own_stream(name: str, mute_blender: bool) -> Iterator[None]:
    """Blender writes from C, straight to the descriptor; so Python gets a duplicate of it."""
    stream, descriptor = getattr(sys, name), STREAMS[name]
    duplicate = os.fdopen(os.dup(descriptor), "wb")
    with _Output(duplicate, stream and stream.encoding, "backslashreplace") as output:
        output.holds_results = name == "stdout"
        if stream:
            stream.flush()
        if mute_blender:
            _point_at_nothing(descriptor)
        if stream is getattr(sys, f"__{name}__"):
            setattr(sys, name, output)
        try:
            yield
        finally:
            ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
            if stream:
                stream.flush()
            setattr(sys, name, stream)
            os.dup2(output.fileno(), descriptor)


def _point_at_nothing(descriptor: int) -> None:
    nothing = os.open(os.devnull, os.O_WRONLY)
    if nothing != descriptor:  # a closed descriptor is the first to be given out
        os.dup2(nothing, descriptor)
        os.close(nothing)
