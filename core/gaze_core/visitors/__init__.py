"""Routes, simulated gaze, viewability and playtest logs."""
