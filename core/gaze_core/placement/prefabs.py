"""What a prefab settles for its group: the sizes, the sides, and whether it stands."""

from dataclasses import replace

from ..brief.brief import Brief, Group
from ..errors import BadInput
from ..level.level import Level


def with_prefabs(brief: Brief, level: Level) -> Brief:
    """The brief, with the sizes and the mounts that its prefabs imply."""
    return replace(brief, groups=tuple(_settled(group, level) for group in brief.groups))


def _settled(group: Group, level: Level) -> Group:
    if not group.prefab:
        return group
    if group.prefab not in level.prefabs:
        raise BadInput(f"The level has no prefab {group.prefab!r}: add it to its `prefabs`.")
    prefab = level.prefabs[group.prefab]
    sizes = tuple(dict.fromkeys(map(prefab.fitted, group.given_sizes))) or (prefab.size,)
    mounts = group.mounts or ("standing",) * prefab.stands
    try:
        return replace(group, sizes=sizes, formats=(), mounts=mounts, sides="auto")
    except BadInput as error:
        width, height = sizes[0]
        raise BadInput(
            f"The face of the prefab {prefab.name!r} would be {width:g} x {height:g} m: "
            "give the group a size, or check the level's scale."
        ) from error
