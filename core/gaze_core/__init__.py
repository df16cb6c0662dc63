"""Gaze forecasts, panel placement and visual search on plain arrays: metres, seconds, Z up."""

from importlib import import_module
from typing import Any

__version__ = "2.0.0"

# Imported on first use, so that reading a setting does not load scipy or OpenCV.
_HOMES = {
    "Appearance": "vision.appearance",
    "BadInput": "errors",
    "Brief": "brief.brief",
    "Foveator": "vision.foveation",
    "Group": "brief.brief",
    "HungPanel": "level.level",
    "Level": "level.level",
    "Pipeline": "pipeline",
    "PriorModel": "vision.prior",
    "finish": "progress",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
