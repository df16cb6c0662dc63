"""What a picture shows at each of its spots, as far as it can draw a searcher's eye."""

from dataclasses import dataclass

from ..brief.vision import SearchSettings
from .foveation import sigma_in_pixels
from .models.spots import Spots
from .pyramid import Pixels
from .regions import Regions


@dataclass(frozen=True, eq=False)
class Appearance:
    """One picture with one target. It holds nothing that is fitted."""

    picture: Pixels
    spots: Spots
    sigma: float  # of the fovea, in pixels

    @classmethod
    def of(
        cls,
        picture: Pixels,
        regions: Regions,
        field_of_view: float,
        fovea: float = SearchSettings.fovea,
    ) -> "Appearance":
        """`picture` is 8-bit sRGB, of the regions' size. The angles are in degrees."""
        sigma = sigma_in_pixels(fovea, field_of_view, regions.size[0])
        return cls(picture, Spots.of(regions), sigma)
