"""The viewport's graph is read in place of the render's only where they give the same level."""

import bpy
import numpy as np
import pytest
from props import add, box, collection, instance, read

from gaze_placement_addon.scene.data.viewport_graph import shows_what_renders
from gaze_placement_addon.scene.level import read as reading


@pytest.fixture
def things(scene):
    kit, wing = collection("Kit", linked=False), collection("Wing")
    made = {
        "part": box("Part", into=kit),
        "wall": box("Wall", at=(3, 0, 0), into=wing),
        "lamp": add("Lamp", bpy.data.lights.new("Lamp", "POINT"), at=(0, 0, 2)),
        "host": box("Host", at=(0, 4, 0)),
        "kit": kit,
        "wing": wing,
    }
    made["copy"] = instance("Copy", kit, at=(6, 0, 0))
    made["copy"].scale = -1, 2, 1
    box("Stud", high=(0.1, 0.1, 0.1)).parent = made["host"]
    add("Entrance", at=(1, 1, 0))
    bpy.context.view_layer.update()
    return made


def facts(level):
    corners = level.vertices[level.triangles].round(5).tolist()
    return corners, level.part_names, level.lights, level.places


def as_rendered(monkeypatch):
    monkeypatch.setattr(reading, "shows_what_renders", lambda context: False)
    return facts(read())


def setting(name, **values):
    return lambda things: [setattr(things[name], key, value) for key, value in values.items()]


def moved_since_its_key(things):
    things["wall"].keyframe_insert("location")
    bpy.context.view_layer.update()
    things["wall"].location.z = 5


def driven_by_the_graph(name, path, of=lambda obj: obj):
    def drive(things):
        driver = of(things[name]).driver_add(*path).driver
        driver.expression = "1 + (depsgraph.mode == 'RENDER')"

    return drive


def finer_in_a_render(things):
    curve = bpy.data.curves.new("Letter", "FONT")
    curve.body, curve.resolution_u, curve.render_resolution_u = "O", 1, 4
    add("Letter", curve)


def hidden_layer(things):
    bpy.context.view_layer.layer_collection.children["Wing"].hide_viewport = True


DIFFERENCES = {
    "an object hidden from the render": setting("wall", hide_render=True),
    "an object closed in the viewport": lambda things: things["wall"].hide_set(True),
    "a part of an instance disabled in the viewport": setting("part", hide_viewport=True),
    "a collection hidden from the render": setting("wing", hide_render=True),
    "an instanced collection disabled in the viewport": setting("kit", hide_viewport=True),
    "a collection closed in the view layer": hidden_layer,
    "an instancer that does not render": setting("copy", show_instancer_for_render=False),
    "copies on vertices": setting("host", instance_type="VERTS"),
    "a modifier": lambda things: things["part"].modifiers.new("Smooth", "SUBSURF"),
    "a key": moved_since_its_key,
    "a driver": driven_by_the_graph("wall", ("location", 2)),
    "a lamp's driver": driven_by_the_graph("lamp", ("energy",), lambda obj: obj.data),
    "text": finer_in_a_render,
}


def test_a_plain_scene_is_read_from_the_viewport_as_it_renders(things, monkeypatch):
    assert shows_what_renders(bpy.context)
    level = read()
    assert len(level.triangles) == 12 * 4 and np.ptp(level.vertices[:, 0]) > 5
    assert facts(level) == as_rendered(monkeypatch)


@pytest.mark.parametrize("difference", DIFFERENCES)
def test_what_the_viewport_shows_otherwise_is_read_as_it_renders(things, difference, monkeypatch):
    DIFFERENCES[difference](things)
    bpy.context.view_layer.update()
    assert not shows_what_renders(bpy.context)
    assert facts(read()) == as_rendered(monkeypatch)
