"""Colour scales, lines and lettering, which plans, search pictures and the sidebar share."""
