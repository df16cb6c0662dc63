"""`python -m sample_scenes.exhibition FOLDER` is `gaze-placement sample works FOLDER`."""

import sys

from gaze_placement_addon.cli import main

sys.exit(main(["sample", "works", *sys.argv[1:]]))
