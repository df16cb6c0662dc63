"""Where recorded tracks are, and how to read their columns, axes and units."""

from dataclasses import dataclass

from .settings import Settings, setting


@dataclass(frozen=True)
class TrackSettings(Settings):
    file: str = setting(
        "",
        "Tracks",
        "A CSV of recorded positions, or a folder of them, in place of generated routes",
        unit="file",
    )
    axes: str = setting(
        "blender",
        "Axes",
        "The program in whose world axes the tracks were recorded; Godot uses glTF's",
        choices=("blender", "gltf", "unity", "unreal"),
    )
    length_unit: str = setting(
        "auto",
        "Length Unit",
        "Unit of the positions; auto takes it from the header, or else centimetres for Unreal and metres for the rest",
        choices=("auto", "m", "cm", "mm", "ft", "in", "level"),
    )
    time_unit: str = setting(
        "auto",
        "Time Unit",
        "Unit of times and durations; auto takes it from the header or the data",
        choices=("auto", "s", "ms", "us", "ns", "ticks"),
    )
    positions: str = setting(
        "auto",
        "Positions",
        "Whether the positions are those of the eyes or of the feet; auto judges by their height above the floor",
        choices=("auto", "eyes", "feet"),
    )
    columns: str = setting(
        "",
        "Columns",
        "Headers that are not recognized by themselves, such as: visitor=Player, x=HeadX, time=Clock",
    )
