"""`python -m gaze_placement_addon.cli` is the same command line."""

import sys

from . import main

sys.exit(main())
