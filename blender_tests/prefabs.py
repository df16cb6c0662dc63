"""Small prefabs, as a studio might model them. Each looks along -Y, with a 1.6 x 0.9 m face."""

import bpy
from props import box, collection, mesh

WIDTH, HEIGHT, POSTS_M = 1.6, 0.9, 1.1


def painted(obj, name):
    obj.data.materials.append(bpy.data.materials.get(name) or bpy.data.materials.new(name))
    return obj


def sheet(name, y, bottom, side=1, **where):
    x, top = side * WIDTH / 2, bottom + HEIGHT
    corners = [(-x, y, bottom), (x, y, bottom), (x, y, top), (-x, y, top)]
    return mesh(name, corners, [(0, 1, 2, 3)], **where)


def board(name="Board", posts=True, two_sided=False, linked=True):
    """A collection: a case 0.1 m deep, a sheet on it and perhaps posts. No name tells the face."""
    made, bottom = collection(name, linked), POSTS_M * posts
    low, high = (-0.85, 0, bottom - 0.05), (0.85, 0.1, bottom + HEIGHT + 0.05)
    painted(box("A", low, high, into=made), "Iron")
    painted(sheet("B", -0.01, bottom, into=made), "Paper")
    if two_sided:
        painted(sheet("C", 0.11, bottom, -1, into=made), "Paper")
    for x in (-0.6, 0.5) * posts:
        painted(box("D", (x, 0, 0), (x + 0.1, 0.1, bottom - 0.05), into=made), "Iron")
    return made
