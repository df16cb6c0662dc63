"""Fit the search prior's constants: `python -m benchmarks.fit_prior FOLDER`.

FOLDER holds the Interiors set (Bujia et al. 2022), as `interiors.json` and `pictures/`. What is
printed goes into `SHIPPED` in gaze_core/vision/prior.py and `GUIDANCE` in conspicuity.py.
"""

import argparse
import math
from pathlib import Path

from gaze_core.vision.appearance import Appearance
from gaze_core.vision.picture_files import read_picture
from gaze_core.vision.prior_fit import fit_prior
from gaze_core.vision.scanpath_files import read_recordings

FIELD_OF_VIEW = 30.0  # degrees


def main() -> None:
    """Print the constants."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, searched = parser.parse_args().folder, []
    for recording in read_recordings(folder / "interiors.json"):
        picture = read_picture(folder / "pictures" / recording.image)
        assert recording.target_box
        appearance = Appearance.of_box(picture, recording.target_box, FIELD_OF_VIEW)
        searched.append((appearance, recording.scaled_to(appearance.spots.grid.size).scanpaths))
    constants = fit_prior(searched)
    for name, weight in constants.items():
        print(f'    "{name}": {weight:.3f},')
    print(f"GUIDANCE = {math.exp(constants['likeness']):.1f}")


if __name__ == "__main__":
    main()
