"""Blender's real window on a virtual screen. Keys and clicks arrive from the X server, as a user's do."""

import json
import os
import select
import struct
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import bpy
import numpy as np
from PIL import Image

PATIENCE_S = 90


class Window:
    def __init__(self, questions, answers, environment, height, log):
        self._questions, self._answers, self._environment, self._height = (
            questions,
            answers,
            environment,
            height,
        )
        self.log = log

    def ask(self, code, kind="eval"):
        os.write(self._questions, json.dumps([kind, code]).encode())
        line = select.select([self._answers], [], [], PATIENCE_S)[0] and self._answers.readline()
        assert line, f"Blender does not answer:\n{self.log.read_text()}"
        reply = json.loads(line)
        assert "error" not in reply, reply["error"]
        return reply["value"]

    def do(self, code):
        self.ask(code, "exec")
        self.settle()

    def settle(self):
        """Between two answers, Blender handles its events and redraws."""
        for _ in range(3):
            self.ask("None")

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not self.ask(f"bool({condition})"):
            log = self.log.read_text()
            assert time.monotonic() < deadline and "Traceback" not in log, (
                f"Never true: {condition}\n{log}"
            )

    def pixels(self):
        """The screen as the user sees it: (rows from the bottom, columns, RGB)."""
        dump = self.log.with_name("Xvfb_screen0").read_bytes()  # XWD, which ends in its BGRX pixels
        width, height = struct.unpack_from(">2I", dump, 16)
        rows = np.frombuffer(dump[-4 * width * height :], np.uint8).reshape(height, width, 4)
        return rows[::-1, :, 2::-1]

    def screenshot(self, name):
        """For people to look at."""
        if folder := os.environ.get("GAZE_SCREENSHOTS"):
            self.settle()
            Image.fromarray(self.pixels()[::-1]).save(Path(folder, f"{name}.png"))

    def send(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self._environment, check=True)

    def point(self, x, y):
        """In Blender's pixels, from the bottom left. A button wakes when the pointer moves within it."""
        for nudge in (2, 0):
            self.send("mousemove", round(x) + nudge, self._height - round(y))
            self.settle()

    def point_at_level(self):
        self.point(*self.ask("view().x + view().width / 3, view().y + view().height / 2"))

    def point_at_sidebar(self, down):
        self.point(
            *self.ask(
                f"sidebar().x + sidebar().width * 0.4, sidebar().y + sidebar().height - {down}"
            )
        )

    def press(self, keys):
        self.send("key", keys)
        self.settle()

    def open_sidebar(self):
        self.point_at_level()
        if not self.ask("view().spaces.active.show_region_ui"):
            self.press("n")
        self.wait_for("sidebar().active_panel_category != 'UNSUPPORTED' and sidebar().width > 100")
        self.do("sidebar().active_panel_category = 'Gaze'; sidebar().tag_redraw()")


@contextmanager
def open_window(level, folder, width=1000, height=700):
    with ExitStack() as stack:
        log = stack.enter_context((folder / "window.log").open("wb"))

        def start(*command, **options):
            process = subprocess.Popen([str(word) for word in command], stderr=log, **options)
            stack.callback(process.wait)
            stack.callback(process.terminate)
            return process

        screen = f"{width}x{height}x24"
        server = start(
            "Xvfb",
            "-displayfd",
            1,
            "-nolisten",
            "tcp",
            "-screen",
            0,
            screen,
            "-fbdir",
            folder,
            stdout=subprocess.PIPE,
        )
        display = stack.enter_context(server.stdout).readline().decode().strip()
        environment = os.environ | {
            "DISPLAY": f":{display}",
            "BLENDER_USER_RESOURCES": str(folder / "user"),
        }
        (hears, questions), (answers, speaks) = os.pipe(), os.pipe()
        options = [
            "--factory-startup",
            "--python-use-system-env",
            "--window-geometry",
            0,
            0,
            width,
            height,
        ]
        probe = ["--python", Path(__file__).with_name("window_probe.py"), "--", hears, speaks]
        start(
            bpy.app.binary_path,
            *options,
            level,
            *probe,
            env=environment,
            stdout=log,
            pass_fds=(hears, speaks),
        )
        os.close(hears)
        os.close(speaks)
        stack.callback(os.close, questions)
        yield Window(
            questions, stack.enter_context(os.fdopen(answers)), environment, height, Path(log.name)
        )
