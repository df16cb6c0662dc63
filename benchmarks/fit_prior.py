"""Fit the search prior's constants: `python -m benchmarks.fit_prior FOLDER`.

FOLDER holds the Interiors set (Bujia et al. 2022), as `interiors.json` and `pictures/`. What is
printed goes into `SHIPPED` in gaze_core/vision/prior.py and `GUIDANCE` in conspicuity.py.
"""

import argparse
import math
from pathlib import Path

from gaze_core.vision.appearance import Appearance
from gaze_core.vision.picture_files import as_rgb, read_picture, resized
from gaze_core.vision.prior_fit import fit_prior
from gaze_core.vision.regions import from_clusters
from gaze_core.vision.scanpath_files import read_recordings
from gaze_core.vision.viewpoint import working_size

FIELD_OF_VIEW = 30.0  # degrees


def main() -> None:
    """Print the constants."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, searched = parser.parse_args().folder, []
    for recording in read_recordings(folder / "interiors.json"):
        picture = as_rgb(read_picture(folder / "pictures" / recording.image))
        size = working_size(picture.shape[1] / picture.shape[0])
        scaled = recording.scaled_to(size)
        assert scaled.target_box
        regions = from_clusters([], scaled.target_box, size)
        appearance = Appearance.of(resized(picture, size), regions, FIELD_OF_VIEW)
        searched.append((appearance, scaled.scanpaths))
    constants = fit_prior(searched)
    for name, weight in constants.items():
        print(f'    "{name}": {weight:.3f},')
    print(f"GUIDANCE = {math.exp(constants['likeness']):.1f}")


if __name__ == "__main__":
    main()
