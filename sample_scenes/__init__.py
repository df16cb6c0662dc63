"""Example briefs for the add-on's sample levels, and those levels for tests and benchmarks."""

from gaze_placement_addon.samples import build

__all__ = ["build"]
