"""The panels that a run finds hanging, held against what the brief and its lists say today."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath

import numpy as np

from ..brief.brief import Brief, Group
from ..brief.terms import can_stay
from ..level.level import HungPanel
from ..mounts.sites import SAME_SIZE_M
from .content import Content
from .exhibition.artwork import Artwork
from .exhibition.recognition import Showing, matched
from .existing import as_numbered, held_by_place, regrouped
from .hang import Hang


@dataclass(frozen=True)
class Earlier:
    """Groups go by their numbers in the brief."""

    hung: list[HungPanel]  # all of them, as they are
    pins: list[HungPanel]  # those that do not move, as their lists describe them
    free: dict[int, list[HungPanel]]  # those that may stay, of groups that are no exhibitions
    shown: dict[int, list[Showing]]  # those of exhibitions, pinned too, in their last order
    taken_down: tuple[str, ...]  # pins that are withdrawn, or have to be made again
    key: str  # of this run
    warnings: tuple[str, ...]

    @classmethod
    def of(
        cls, hung: Sequence[HungPanel], brief: Brief, content: Content, key: str, afresh: bool
    ) -> "Earlier":
        """`key` is that of this run."""
        hung = regrouped(hung, brief.groups)
        hanging = [each for each in as_numbered(hung) if each.state != "forbidden"]
        free, shown, warnings = {}, {}, []
        changed: dict[str, HungPanel | None] = {}
        for number, group in enumerate(brief.groups):
            own = [each for each in hanging if each.group == group.name and not each.lines]
            placed = [each for each in own if each.state == "free" and each.brief_key]
            keys = () if afresh else {each.brief_key for each in placed}
            on_terms = {each for each in keys if can_stay(each, brief, group)}
            free[number] = [each for each in placed if each.brief_key in on_terms]
            if number in content.works:
                works, staying = content.works[number], set(free.pop(number))
                work_of = {row: work for work, row in matched(own, works).items()}
                shown[number] = [
                    (each, work_of.get(row))
                    for row, each in enumerate(own)
                    if each.title and (each.state == "pinned" or each in staying)
                ]
                for pin, work in shown[number]:
                    if pin.state == "pinned":
                        changed[pin.name] = None if work is None else _as_listed(pin, works[work])
            else:
                pictures = {each.path.name: each.path for each in content.pictures.get(number, ())}
                plain = (each for each in free[number] if not each.title)  # no work without a list
                free[number] = [_with_picture(each, pictures) for each in plain]
        pins, taken_down = [], []
        for pin in held_by_place(hung):
            listed = changed.get(pin.name, pin)
            pins += [listed] if listed else []
            if note := _note(pin, listed):
                taken_down.append(pin.name)
                warnings.append(note)
        return cls(hung, pins, free, shown, tuple(taken_down), key, tuple(warnings))

    @property
    def staying(self) -> list[HungPanel]:
        """All the free panels that may stay."""
        works = (each for own in self.shown.values() for each, _ in own if each.state == "free")
        return [*(each for own in self.free.values() for each in own), *works]

    @property
    def unchanged(self) -> bool:
        """Whether there are such panels, and this very brief placed them all."""
        keys = {each.brief_key for each in self.staying}
        return bool(keys) and all(self.key.split()[0] in key.split() for key in keys)

    def count_of(self, number: int, group: Group) -> int:
        """How many panels a group was given the last time, if its hang is to be kept."""
        own = [each for each in self.hung if each.group == group.name]
        made_up_for = [each for each in own if each.state == "forbidden" and not each.brief_key]
        return len(self.free[number]) and len(own) - len(made_up_for)

    def without_free(self) -> "Earlier":
        """As for a first run."""
        pinned = {
            number: [pair for pair in own if pair[0].state == "pinned"]
            for number, own in self.shown.items()
        }
        return replace(self, free={number: [] for number in self.free}, shown=pinned)

    def is_same_as(self, hang: Hang) -> bool:
        """Whether a hang has just the free panels. An id tells a place, if the panel is in it."""
        now = {label.id: (row, label) for row, label in enumerate(hang.labels)}
        if now.keys() != {each.name for each in self.staying}:
            return False
        return all(
            np.allclose(hang.sites.center[row], each.center, rtol=0, atol=SAME_SIZE_M)
            and PureWindowsPath(label.image).name == PureWindowsPath(each.image).name
            for each in self.staying
            for row, label in [now[each.name]]
        )


def _as_listed(pin: HungPanel, work: Artwork) -> HungPanel:
    width, height = work.size if _is_resized(pin, work.size) else (pin.width, pin.height)
    return replace(
        pin,
        width=width,
        height=height,
        title=work.title,
        image=work.image,
        inventory_number=work.inventory_number,
    )


def _is_resized(panel: HungPanel, size: tuple[float, float]) -> bool:
    return not np.allclose((panel.width, panel.height), size, rtol=0, atol=SAME_SIZE_M / 2)


def _note(pin: HungPanel, listed: HungPanel | None) -> str:
    """Why a pin's object cannot stay, if it cannot."""
    if listed is None:
        return f"The pinned {pin.title!r} is taken down, as the list has no row for it."
    if _is_resized(pin, (listed.width, listed.height)):
        size = f"{listed.width:g} x {listed.height:g} m"
        return f"The pinned {listed.title!r} takes the size in the list, {size}."
    if PureWindowsPath(pin.image).name != PureWindowsPath(listed.image).name:
        return f"The pinned {listed.title!r} takes the picture in the list."
    return ""


def _with_picture(panel: HungPanel, pictures: Mapping[str, object]) -> HungPanel:
    """Its picture where that lies today. One that has left the folder makes way for another."""
    return replace(panel, image=str(pictures.get(PureWindowsPath(panel.image).name, "")))
