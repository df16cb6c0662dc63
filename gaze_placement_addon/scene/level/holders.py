"""The collections and empties that hold the level's objects, whose names may be those of rooms."""

import bpy


def holders_of(context: bpy.types.Context) -> tuple[tuple[str, frozenset[str]], ...]:
    """Each one's name, with the names of all that is below it."""
    below: dict[str, set[str]] = {}
    for obj in context.view_layer.objects:
        if obj.instance_type == "COLLECTION":  # it stands for a model, and marks no spot
            below.setdefault(obj.name, set())
        above = obj.parent if obj.type == "MESH" else None
        while above:
            below.setdefault(above.name, set()).add(obj.name)
            above = above.parent
    for collection in context.scene.collection.children_recursive:
        below.setdefault(collection.name, set()).update(collection.all_objects.keys())
    return tuple((name, frozenset(below[name])) for name in sorted(below))
