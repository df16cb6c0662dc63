"""Ids for panels. They become the names of objects, so they are short, unique, and never read as a role."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, count

from ..brief.brief import Brief, Group
from .panels import Panels

LABEL_BYTES = 32


def named(panels: Panels, brief: Brief, taken: Iterable[str]) -> Panels:
    """Give each panel without an id one made from its slot, which no unrelated edit changes."""
    used, tags = {*taken, *(tag.id for tag in panels.tags)}, []
    for tag, slot in zip(panels.tags, panels.sites.names, strict=True):
        if not tag.id:
            group = brief.groups[tag.group].name
            stem = "_".join(
                filter(None, ("Panel", _label(tag.title or ("" if group == Group().name else group)), slot))
            )
            tag = replace(
                tag, id=next(name for name in chain([stem], (f"{stem}_{n}" for n in count(2))) if name not in used)
            )
            used.add(tag.id)
        tags.append(tag)
    return panels.tagged(tags)


def _label(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).encode()[:LABEL_BYTES].decode(errors="ignore").strip("-")
