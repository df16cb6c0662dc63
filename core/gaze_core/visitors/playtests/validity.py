"""Which samples an eye tracker vouches for. It often repeats its last gaze in the others."""

import re

import numpy as np

from ...arrays import Bools
from ...tables.header import name_key
from ...tables.numbers import NO_VALUE
from ...tables.table import Table

LEAST_CONFIDENCE = 0.6  # Pupil Labs' own default
_YES = re.compile(r"(valid|true|t|yes|y|ok|good|tracked|tracking|compensated|high|medium)$")
_NO = re.compile(r"(invalid|false|f|no?|.*not.*|.*lost|un.*|bad|blink|closed|adjust|visible|low|)$")


def valid_samples(table: Table, eye: str = "gaze") -> Bools:
    """For `left_gaze` or `right_gaze`, or for the combined `gaze`, to which one eye is enough."""
    valid = np.ones(len(table), bool)
    for column in filter(table.has, ("valid", "confidence")):
        valid &= _flags(table, column)
    if table.has("blink"):
        valid &= ~_flags(table, "blink")
    sides = [f"{side}_valid" for side in ("left", "right") if eye in (f"{side}_gaze", "gaze")]
    if eyes := [_flags(table, column) for column in filter(table.has, sides)]:
        valid &= np.any(eyes, axis=0)
    return valid


def _flags(table: Table, column: str) -> Bools:
    """Where a column says yes, in words or in the numbers of one of the makers."""
    header = name_key(table.header(column))
    if not re.match(r"[-.\d]", table.first(column)):
        words, word = table.labels(column)
        keys = [name_key(each) if each.lower() not in NO_VALUE else "" for each in words]
        if odd := [at for at, key in enumerate(keys) if not (_YES.match(key) or _NO.match(key))]:
            if header == "status":  # of something else than the eyes
                return np.ones(len(table), bool)
            problem = f"'{words[odd[0]][:40]}' is neither true nor false: write one of those"
            raise table.fault(int(np.argmax(word == odd[0])), f"{table.header(column)} {problem}")
        unused = not any(keys) and column != "blink"
        return np.array([unused or bool(_YES.match(key)) for key in keys])[word]
    values = table.numbers(column, blank=np.nan)
    most = np.nanmax(values, initial=0)
    if column == "blink":
        return values > 0
    # Tobii's codes run from 0, which is sure, to 4, which is lost.
    if re.search("validity|status", header) and most in (0, 4):
        return values <= 1
    if column == "confidence" or most <= 1:
        return values >= LEAST_CONFIDENCE * (100 if most > 1 else 1)
    # Varjo's statuses from 2 up are good, and the same bit of Vive's mask stands for the direction.
    return np.nan_to_num(values).clip(0) // 2 % 2 == 1
