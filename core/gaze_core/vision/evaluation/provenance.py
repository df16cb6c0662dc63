"""Which pictures the prior's shipped constants were fitted to: a score on those is no test."""

import zlib

from .scenes import picture_key

# CRC-32 of each one's `picture_key`. They are of the Interiors set (Bujia et al. 2022).
_FITTED = """
0117436b 03101791 0626e763 075a261a 081a7d7b 11215d15 15303f1e 180755a1 232a4625 27de3e91 2be81bc6
2e947cc8 31a3abbe 361c9639 3970b86d 3c655d0e 3e6209f4 40fa731f 5214532e 52a43246 54d12e4d 56b85624
5a2252dc 5bad41e7 5d8a3fc7 5fb56834 62c77651 657c6957 6bca4841 72da5e8b 74428b35 7449b955 74e05efb
78ab7b4b 80fced59 86957a98 8947f7c8 89b04120 89b6af00 8ce45f58 8f984488 9d83ab0c 9fcb3a2f a073c7b2
a07e1bf2 a932b78b ada541c6 b4b5570c bd0c45c5 c83f5f3a cc3250ce cc5a53cb cfba170f e5454fa2 e592e739
e68d78ab e91b4283 e97c905e ec4329eb ec4871b2 ed333e98 ef17347d ef346a62 f2c8096a f3e2ae56 f3e99c36
f5586778
"""


def was_fitted_to(name: str) -> bool:
    """By its name alone."""
    return f"{zlib.crc32(picture_key(name).encode()):08x}" in _FITTED.split()


def caveat(fitted: int, scenes: int) -> str:
    """What the shipped constants' figures are worth, when `fitted` of the scenes were fitted to."""
    if fitted:
        return (
            f"The shipped constants were fitted to {fitted} of these {scenes} scenes, "
            "so their figures are no test: read the refitted ones."
        )
    return (
        f"The shipped constants were fitted to {len(_FITTED.split())} pictures of the Interiors "
        "set. No scene here has the name of one, but they may be the same people, or renamed "
        "pictures."
    )
