"""`python -m sample_scenes NAME OUT.blend` is `gaze-placement sample NAME OUT.blend`."""

import sys

from gaze_placement_addon.cli import main

sys.exit(main(["sample", *sys.argv[1:]]))
