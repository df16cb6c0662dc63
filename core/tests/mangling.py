"""Seeded damage to good input. GAZE_FUZZ=100 tries a hundred times as many cases."""

import copy
import os
import re
import signal
import traceback
from contextlib import contextmanager
from pathlib import Path
from random import Random

from gaze_core.errors import BadInput

EFFORT = int(os.environ.get("GAZE_FUZZ", "1"))
HUNG_AFTER_S = 10  # of the processor, for one case that takes milliseconds
RUN = 20_000  # characters of one thing, over which a pattern that backtracks hangs
WORDS = [
    *("", " ", "0", "-1", "1e999", "1e308", "1e-320", "nan", "inf", "9" * 400, "1/0", "1,234"),
    *("\N{SUPERSCRIPT TWO}", "\N{ARABIC-INDIC DIGIT THREE}", "\N{VULGAR FRACTION ONE HALF}"),
    *"\0\n\r\t\x1b\x85\u2028\ufeff\u202e\U0001f5bcİß\"'\\/.,;:|=#*?%()[]{}<>-+",
    *("true", "null", "auto", "x", "cm", "..", "1.10", "2027-13-45", "25:61:61", "{0}"),
]
VALUES = [
    *(None, True, 0, -1, 1, 2, 7, 0.5, -0.5, 1e-300, 1e9, 9e14, 1e308, 2**31, 2**63, 10**400),
    *(float("nan"), "", "x", "1", "\0", "\ud800", "x" * RUN, [], [[]], [0], [None], {}, {"x": 1}),
]


def texts(text, count):
    """`count` copies of a text, each with a few of its words replaced, repeated or moved."""
    random, whole = Random(text), re.findall(r"(?s)\d+|[^\W\d]+|.", text)
    for _ in range(count * EFFORT):
        words = whole.copy()
        for _ in range(random.choice((1, 1, 2, 4))):
            at, kind = random.randrange(len(words)), random.random()
            if kind < 0.5:
                words[at] = random.choice(WORDS)
            elif kind < 0.65:
                words[at] += random.choice(WORDS)
            elif kind < 0.8:
                words[at] = random.choice(whole)
            elif kind < 0.92:
                run = "".join(whole[at : at + random.randint(1, 2)]) or " "
                words[at] = run * (RUN // len(run))
            elif kind < 0.97:
                words[at : at + 9] = [""]
            else:
                del words[at + 1 :]
        yield "".join(words)


def trees(tree, count):
    """`count` copies of JSON's values, each with one or two replaced, repeated or left out."""
    random = Random(0)
    for _ in range(count * EFFORT):
        damaged = copy.deepcopy(tree)
        for _ in range(random.choice((1, 1, 2))):
            kinds = {}  # so that a long list is damaged no more often than a lone value
            _list_places(damaged, "", kinds)
            if not kinds:
                break
            holder, key = random.choice(random.choice(list(kinds.values())))
            if (kind := random.random()) < 0.12:
                del holder[key]
            elif kind < 0.3 and isinstance(holder[key], list):
                holder[key] = copy.deepcopy(holder[key] * 2 if kind < 0.21 else holder[key][:1])
            else:
                alike = [each for each in VALUES if isinstance(each, type(holder[key]))]
                holder[key] = copy.deepcopy(random.choice(VALUES + alike * 4))
        yield damaged


def _list_places(holder, path, kinds):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        own = f"{path}.{key if isinstance(holder, dict) else ''}"
        kinds.setdefault(own, []).append((holder, key))
        if isinstance(value, dict | list):
            _list_places(value, own, kinds)


def blobs(data, count):
    """`count` copies of some bytes, each with a few overwritten, or cut off."""
    random = Random(0)
    for _ in range(count * EFFORT):
        damaged = bytearray(data)
        for _ in range(random.choice((1, 2, 6))):
            at = random.randrange(min(len(data), random.choice((32, len(data)))))
            new = random.choice((b"\0", b"\xff", b"\xff\xff\xff\x7f", random.randbytes(1)))
            damaged[at : at + len(new)] = new
        yield bytes(damaged[: len(data) if random.random() < 0.9 else at])


def assert_read_or_refused(read, cases):
    """Each case gives a result or a message that one can read, and some give a result."""
    faults, results = {}, 0
    for case in cases:
        try:
            with _stopped_if_hung():
                read(case)
            results += 1
        except BadInput as refusal:
            if len(str(refusal)) > 1500:
                faults.setdefault(_where(refusal), "an endless message")
        except (Exception, _Hung) as error:
            shown = re.sub(r"(.{1,8}?)\1{20,}", r"\1\1...", repr(case))
            faults.setdefault(_where(error), f"{error!r:.200} for {shown:.300}")
    assert not faults, "\n".join(f"{where}: {what}" for where, what in faults.items())
    assert results, "every case was refused, so the reader was hardly tried"


def _where(error):
    while isinstance(error.__cause__, BadInput):
        error = error.__cause__
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((each for each in frames[::-1] if "gaze_" in each.filename), frames[-1])
    return f"{Path(frame.filename).name}:{frame.lineno}"


class _Hung(BaseException):
    """No reader catches it."""


@contextmanager
def _stopped_if_hung():
    if not hasattr(signal, "setitimer"):  # Windows
        yield
        return

    def stop(*_):
        raise _Hung

    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, HUNG_AFTER_S)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
