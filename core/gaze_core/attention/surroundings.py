"""What surrounds a point on a wall: the placement paper's features of section 5.3, and the light received."""

import numpy as np

from ..arrays import Floats, Ints, dot, length, rightward, unit
from ..cores import cores, in_parallel
from ..level.faces import LIFT_OFF_M
from ..level.graphs import pairs_within, point_tree
from ..level.level import Light, Place, Role
from ..level.rays import BATCH, Rays
from ..level.survey import Survey
from ..progress import slices

NO_PLACE_M = 100.0  # the distance to a kind of place that the level lacks, and the most that counts
LIGHT_RANGE_M = 15.0  # likewise for lights
HEMISPHERE_M, HEMISPHERE_RAYS = 5.0, 100
HALF_LIT = 0.5  # W/m2, as from a 100 W lamp 4 m away
PLACE_FEATURES = {
    "to_entrance": (Role.ENTRANCE, Role.EXIT),
    "to_stairs": (Role.STAIRS,),
    "to_escalator": (Role.ESCALATOR,),
    "to_lift": (Role.LIFT,),
}


def surroundings(center: Floats, normal: Floats, node: Ints, survey: Survey) -> dict[str, Floats]:
    """By the name of the feature."""
    places = survey.level.places
    return {
        **{
            name: _to_nearest(center, [p for p in places if p.role in roles])
            for name, roles in PLACE_FEATURES.items()
        },
        "to_room_centre": length(
            (center - survey.network.room_centre[survey.network.room[node]])[:, :2]
        ),
        "occlusion": occlusion(center, normal, survey.sight),
        **lighting(center + LIFT_OFF_M * normal, normal, survey.level.lights, survey.sight),
    }


def hemisphere() -> Floats:
    """(100, 3) directions spread evenly over a half sphere, as right, up and out."""
    out = (np.arange(HEMISPHERE_RAYS) + 0.5) / HEMISPHERE_RAYS
    turn = np.arange(HEMISPHERE_RAYS) * np.pi * (3 - np.sqrt(5))
    return np.stack(
        [np.sqrt(1 - out**2) * np.cos(turn), np.sqrt(1 - out**2) * np.sin(turn), out], axis=1
    )


def occlusion(center: Floats, normal: Floats, sight: Rays) -> Floats:
    """How many of 100 rays from the centre meet something within 5 m."""
    right = rightward(normal)
    axes = np.hstack([right, np.cross(normal, right), normal]).astype(np.float32)
    fan = np.kron(hemisphere().T * HEMISPHERE_M, np.eye(3)).astype(
        np.float32
    )  # one product turns every fan
    origins = (center + LIFT_OFF_M * normal)[:, None]

    def count(some: slice) -> Ints:
        spans = (axes[some] @ fan).reshape(-1, HEMISPHERE_RAYS, 3)
        return np.count_nonzero(sight.blocked(origins[some], spans), axis=1)

    batches = slices(len(center), BATCH // HEMISPHERE_RAYS)
    return np.concatenate(in_parallel(count, batches, most_threads=cores())).astype(float)


def lighting(
    point: Floats, normal: Floats, lights: tuple[Light, ...], sight: Rays
) -> dict[str, Floats]:
    """The nearest unblocked lamp, how many are in range, and the direct light that falls there, from 0 to 1."""
    lamps = [light for light in lights if light.kind != "sun" and light.watts > 0]
    position = np.array([lamp.position for lamp in lamps]).reshape(-1, 3)
    spot, lamp = pairs_within(point, point_tree(position), LIGHT_RANGE_M)
    to_lamp = position[lamp] - point[spot]
    distance = length(to_lamp)
    # A bulb often sits inside the mesh of its fitting, which does not count as blocking it.
    lit = ~sight.blocked(point[spot], to_lamp * (1 - 0.2 / np.maximum(distance, 0.25))[:, None])
    spot, lamp, distance, to_lamp = spot[lit], lamp[lit], distance[lit], unit(to_lamp[lit])
    nearest = np.full(len(point), LIGHT_RANGE_M)
    np.minimum.at(nearest, spot, distance)

    falling = (
        _intensity(lamps, lamp, -to_lamp)
        * dot(to_lamp, normal[spot]).clip(0)
        / (distance**2 + 0.01)
    )
    received = np.bincount(spot, falling, len(point)).astype(float)
    for sun in (light for light in lights if light.kind == "sun"):
        to_sun = -unit(np.array(sun.direction, float))
        received += (
            max(sun.watts, 0) * (normal @ to_sun).clip(0) * ~sight.blocked(point, 500 * to_sun)
        )
    count = np.bincount(spot, minlength=len(point)).astype(float)
    return {"to_light": nearest, "lights_near": count, "light": received / (received + HALF_LIT)}


def _intensity(lamps: list[Light], lamp: Ints, outward: Floats) -> Floats:
    """Watts per steradian from each lamp in a direction."""
    axis = unit(np.array([light.direction for light in lamps], float).reshape(-1, 3))
    watts = np.array([light.watts for light in lamps])
    edge = np.array(
        [np.cos(np.radians(light.cone_deg / 2)) if light.kind == "spot" else -2 for light in lamps]
    )
    flat = np.array([light.kind == "area" for light in lamps], bool)
    ahead = dot(outward, axis[lamp])
    return watts[lamp] * np.where(
        flat[lamp], ahead.clip(0) / np.pi, (ahead >= edge[lamp]) / (4 * np.pi)
    )


def _to_nearest(center: Floats, places: list[Place]) -> Floats:
    distance = np.full(len(center), NO_PLACE_M)
    for place in places:
        np.minimum(distance, length(place.nearest(center) - center), out=distance)
    return distance
