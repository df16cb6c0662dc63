"""`python -m gaze_placement_addon.cli` is the same command line."""

from . import run_as_process

run_as_process()
