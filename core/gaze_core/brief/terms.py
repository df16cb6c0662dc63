"""The terms on which panels were placed: the settings that no revision can change.

A run's `brief_key` is words: its brief's fingerprint, then one for the terms of each group. A
panel can stay if the word for its group's present terms is in the key that it carries.
"""

import hashlib
from dataclasses import replace

from .brief import Brief, Group, Search
from .brief_toml import changes

_GROUP_TERMS = "metric", "sizes", "formats", "mounts", "sides", "prefab", "rows", "label_room"
_MARK, _SIGNS_MARK = "t", "s"  # no fingerprint starts with either


def brief_key(fingerprint: str, brief: Brief, signs: bool = False) -> str:
    """The key of a run that placed the brief's groups, or its `signs`."""
    words = [_word(brief, group, group.aim == "most") for group in brief.groups]
    return joined(fingerprint, *words, _signs_word(brief) * signs)


def joined(*keys: str) -> str:
    """The key of several runs as one."""
    return " ".join(dict.fromkeys(" ".join(keys).split()))


def with_terms(key: str, brief: Brief) -> str:
    """A key from before keys held terms, with the few of them that every report gives.

    Its sizes and its list are not known, so its panels stay wherever they suit today's.
    """
    if not key or has_terms(key):
        return key
    words = [_reported_word(brief, group, group.aim == "most") for group in brief.groups]
    return joined(key, *words, _signs_word(brief))


def has_terms(key: str) -> bool:
    """Whether a key says on what terms its panels were placed."""
    return any(word.startswith((_MARK, _SIGNS_MARK)) for word in key.split()[1:])


def can_stay(key: str, brief: Brief, group: Group | None) -> bool:
    """Whether a panel with this key is on the terms of `group`, or of the signs if that is None.

    Any hang can be bent to a target, but one that was made for a target is not the best there is.
    """
    if not has_terms(key):
        return bool(key)
    if group is None:
        return _signs_word(brief) in key.split()
    aims = {True, group.aim == "most"}
    fitting = {word(brief, group, aim) for word in (_word, _reported_word) for aim in aims}
    return bool(fitting.intersection(key.split()))


def _word(brief: Brief, group: Group, for_the_most: bool) -> str:
    own = {name: value for name, value in changes(group).items() if name in _GROUP_TERMS}
    content = group.is_exhibition, bool(group.images) and not group.is_exhibition
    return _MARK + _digest(brief, own, content, for_the_most, brief.walls.centre_line)


def _reported_word(brief: Brief, group: Group, for_the_most: bool) -> str:
    return _MARK + _digest(replace(brief, search=Search()), group.metric, for_the_most)


def _signs_word(brief: Brief) -> str:
    return _SIGNS_MARK + _digest(brief, brief.signs.mounts, brief.signs.letter_height)


def _digest(brief: Brief, *own: object) -> str:
    """More or fewer steps search for the same thing, so they are no part of it."""
    terms = brief.seed, brief.visitors.venue, changes(replace(brief.search, steps=None)), own
    return hashlib.sha256(repr(terms).encode(errors="replace")).hexdigest()[:7]
