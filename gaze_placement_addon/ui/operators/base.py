"""The two kinds of operator: one that acts at once, and one that drives long `Work`."""

import re
import time
from collections.abc import Callable
from typing import Any, cast

import bpy

from gaze_core.errors import OUT_OF_MEMORY, BadInput
from gaze_core.level.scale.estimate import WrongScale
from gaze_core.progress import Work, finish

from ..runtime import session
from ..view3d import redraw

_FIRST_SLICE_S = 0.3  # a re-solve ends within it, and shows no progress bar
_SLICE_S = 0.04
_FLAGS = re.compile(r"(?<= )--(scale|start)\b")  # the command line's names for two settings
# While work runs the view can be moved, but nothing can be edited under it.
_NAVIGATION = (
    "MOUSEMOVE",
    "MIDDLEMOUSE",
    "WHEEL",
    "TRACKPAD",
    "NDOF_MOTION",
    "MOUSEROTATE",
    "TIMER",
    "WINDOW",
)


class Operator(bpy.types.Operator):
    """Override `run`, and `poll_message` if the button can be disabled.

    The class docstring is the tooltip.
    """

    bl_options = {"UNDO"}

    @classmethod
    def poll_message(cls, context: bpy.types.Context) -> str:
        """Why the button is disabled; empty if it is not."""
        return ""

    def run(self, context: bpy.types.Context) -> None:
        """Do the job. Raise `BadInput` for a mistake of the user's."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        """Disable the button, with the reason as its tooltip, also while other work runs."""
        busy = session.current().running
        reason = (
            "Wait for the running work, or press Esc to cancel it"
            if busy
            else cls.poll_message(context)
        )
        if reason:
            cls.poll_message_set(reason)
        return not reason

    def execute(self, context: bpy.types.Context) -> set[str]:
        """Run, and turn bad input into a report."""
        return self._reporting(context, lambda: self.run(context))

    def _reporting(
        self, context: bpy.types.Context, action: Callable[[], set[str] | None]
    ) -> set[str]:
        """The one place where bad input becomes a report."""
        try:
            with session.current().own_turn(context):
                state = action() or {"FINISHED"}
        except BadInput as error:
            if isinstance(error, WrongScale):
                session.current().scales[context.scene.session_uid] = error.estimate
            self.report(
                {"ERROR"},
                _FLAGS.sub(lambda flag: f"Level and Roles > {flag[1].capitalize()}", str(error)),
            )
            state = {"CANCELLED"}
        except MemoryError:
            self.report({"ERROR"}, OUT_OF_MEMORY)
            state = {"CANCELLED"}
        except KeyboardInterrupt:  # Blender takes an Esc for itself while it renders
            if bpy.app.background:
                raise
            state = {"CANCELLED"}
        redraw(context, sidebar_only="RUNNING_MODAL" in state)
        return state


class WorkOperator(Operator):
    """Long work: modal from a button, where Esc cancels it, and run to the end from a script.

    Override `work` and `apply`. To ask for a file first, override `invoke` to open the file
    browser: the work is still modal afterwards.
    """

    _work = cast("Work[Any] | None", None)  # Blender takes annotations here for properties
    _timer = cast(Any, None)

    def work(self, context: bpy.types.Context) -> Work[Any]:
        """The long part. It may be closed at any yield, and must then leave the scene as it was."""
        raise NotImplementedError

    def apply(self, context: bpy.types.Context, result: Any) -> None:
        """Put the result into the scene, in one go."""

    def run(self, context: bpy.types.Context) -> None:
        """Do all of the work at once, as for a script."""
        self.apply(context, finish(self.work(context)))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Start from a button, without asking for anything first."""
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[str]:
        """Go modal if a button started it, and else run to the end."""
        if bpy.app.background or not self.options.is_invoke:
            return super().execute(context)
        return self._reporting(context, lambda: self._start(context))

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Work for a slice on each timer event. Only Esc and moving the view get through."""
        if (event.type, event.value) == (
            "ESC",
            "PRESS",
        ) or session.current().running is not self._work:
            self.cancel(context)
            self.report({"INFO"}, "Cancelled")
            return {"CANCELLED"}
        if event.type == "TIMER":
            return self._reporting(context, lambda: self._advance(context, _SLICE_S))
        return {"PASS_THROUGH"} if event.type.startswith(_NAVIGATION) else {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        """Close the work, and remove its timer and status text."""
        if self._work is None:  # a file browser was dismissed
            return
        if session.current().running is self._work:
            session.current().stop()
        self._work = None
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
            _show_status(context, None)
        redraw(context)

    def _start(self, context: bpy.types.Context) -> set[str]:
        # The context given to an operator lasts for one call, while bpy.context is always the
        # present one.
        self._work = session.current().running = self.work(bpy.context)
        state = self._advance(context, _FIRST_SLICE_S)
        if "RUNNING_MODAL" in state:
            self._timer = context.window_manager.event_timer_add(0.001, window=context.window)
            context.window_manager.modal_handler_add(self)
        return state

    def _advance(self, context: bpy.types.Context, seconds: float) -> set[str]:
        assert self._work is not None
        until = time.perf_counter() + seconds
        try:
            while time.perf_counter() < until:
                progress = session.current().progress = next(self._work)
        except StopIteration as end:
            self.cancel(context)
            self.apply(context, end.value)
            return {"FINISHED"}
        except BaseException:
            self.cancel(context)
            raise
        if self._timer:
            _show_status(context, f"{progress.stage}: {progress.fraction:.0%}    (Esc to cancel)")
        return {"RUNNING_MODAL"}


def _show_status(context: bpy.types.Context, text: str | None) -> None:
    if context.workspace:  # there is none while a file loads
        context.workspace.status_text_set(text)
