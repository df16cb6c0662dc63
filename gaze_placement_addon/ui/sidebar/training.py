# mypy: disable-error-code="valid-type"
"""The Training section: fit a model to a playtest of the open level, and use it."""

from pathlib import Path
from typing import TYPE_CHECKING

import bpy

from gaze_core.brief.training import TrainSettings
from gaze_core.progress import Work

from ...scene.data.paths import whole_path
from ..layout.widgets import SubPanel, draw_settings, draw_text
from ..operators.base import WorkOperator
from ..operators.file_browser import FileSaver, only
from ..properties.derived import property_group, settings_of
from ..properties.scene import brief_of

if TYPE_CHECKING:
    from gaze_core.attention.training.train import Training

_Settings = property_group(TrainSettings)
# The last one, by its model's path: shown while that model is in use.
_results: dict[str, "Training"] = {}


class GAZE_OT_train(FileSaver, WorkOperator):
    """Train a model on the playtest's log, save it, and use it for this scene's forecasts"""

    bl_idname = "gaze_placement.train"
    bl_label = "Train"
    filter_glob: only("*.npz")
    suffix = ".npz"

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """It needs a log."""
        return "" if context.scene.gaze_training.log else "Choose the log of a playtest first"

    def work(self, context: bpy.types.Context) -> Work["Training"]:
        """Train from the venue's shipped model, and save the new one."""
        from gaze_core.attention.model_file import save_model, shipped_model
        from gaze_core.attention.training.train import train

        from ...scene.scoring.playtest import playtest_of

        path, brief, wanted = (
            self.path_to_write(),
            brief_of(context.scene),
            settings_of(context.scene.gaze_training),
        )
        name = Path(bpy.data.filepath).stem or context.scene.name
        playtest = yield from playtest_of(context, name, brief, wanted.panels or None, wanted.log)
        start = shipped_model(brief.visitors.venue)
        training = yield from train(start, [playtest], path.stem, brief.seed, wanted.compare)
        with self.saving() as staged:
            save_model(training.model, staged)
        return training

    def apply(self, context: bpy.types.Context, result: "Training") -> None:
        """Put the new model into the brief, and keep its scores to show."""
        path = context.scene.gaze_placement.brief.visitors.model = str(self.path_to_write())
        _results.clear()
        _results[whole_path(path)] = result
        self.report({"INFO"}, result.lesson)


class GAZE_PT_train(SubPanel):
    """Fit a model to a playtest of this level"""

    bl_label = "Training"
    bl_order = 70

    def draw(self, context: bpy.types.Context) -> None:
        """The settings, and the scores while the trained model is in use."""
        layout, brief = self.layout, context.scene.gaze_placement.brief
        draw_settings(layout, context.scene.gaze_training)
        layout.operator(GAZE_OT_train.bl_idname, text="Train...", icon="EXPERIMENTAL")
        if training := _results.get(whole_path(brief.visitors.model)):
            _draw_result(layout.box(), training)


class GAZE_PT_train_format(SubPanel):
    """The axes, units and columns of the log"""

    bl_label = "Log Format"
    bl_parent_id = "GAZE_PT_train"

    def draw(self, context: bpy.types.Context) -> None:
        """These are the settings of Recorded Tracks too."""
        tracks = context.scene.gaze_placement.brief.tracks
        draw_settings(
            self.layout, tracks, "axes", "length_unit", "time_unit", "positions", "columns"
        )


def _draw_result(layout: bpy.types.UILayout, training: "Training") -> None:
    layout.label(text=f"On held-out {training.held_out}")
    scores = [
        (each.name, f"{each.spearman:.2f}", f"{each.rmse_s:.1f} s") for each in training.scores
    ]
    _draw_table(layout, [("", "Rank", "RMSE"), *scores])
    if training.regressors:
        errors = [
            (each.name, f"{each.folds_rmse_s:.1f} s", f"{each.test_rmse_s:.1f} s")
            for each in training.regressors
        ]
        _draw_table(layout, [("RMSE", "Folds", "Test"), *errors])
    draw_text(layout, training.lesson)
    for note in training.notes:
        draw_text(layout, note, "INFO")


def _draw_table(layout: bpy.types.UILayout, rows: list[tuple[str, str, str]]) -> None:
    column = layout.column(align=True)
    for name, *numbers in rows:
        split = column.split(factor=0.42, align=True)
        split.label(text=name)
        for number in numbers:
            split.label(text=number)


CLASSES = [GAZE_OT_train, GAZE_PT_train, GAZE_PT_train_format]


def register() -> None:
    """Give scenes their `gaze_training`."""
    bpy.types.Scene.gaze_training = bpy.props.PointerProperty(type=_Settings)


def unregister() -> None:
    """Take `gaze_training` off scenes, and forget the last scores."""
    _results.clear()
    del bpy.types.Scene.gaze_training
