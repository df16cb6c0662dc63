"""Who visits a level, and the game camera through which ads are judged."""

from dataclasses import dataclass

from ..errors import BadInput
from .settings import Settings, setting
from .venues import VENUES, VIEW_NAMES, Venue

MOST_SIMULATED = 2000


@dataclass(frozen=True)
class Journey(Settings):
    origin: str = setting(
        "", "From", "Name of the place where the journey starts; * matches anything"
    )
    destination: str = setting(
        "", "To", "Name of the place where the journey ends; * matches anything"
    )
    share: float = setting(
        1.0, "Share", "How common this journey is beside the others", low=0.0, high=1e9
    )


@dataclass(frozen=True)
class VisitorSettings(Settings):
    venue: str = setting(
        next(iter(VENUES)),
        "Venue",
        "The kind of place, which sets how visitors move and look, and how it is hung",
        choices=tuple(VENUES),
    )
    model: str = setting(
        "", "Model", "A model trained on your playtests, in place of the shipped one", unit="file"
    )
    visit_length: float | None = setting(
        None,
        "Visit Length",
        "How long a visit lasts; by default a match, or as long as the level needs",
        unit="min",
        low=0.1,
        high=240.0,
    )
    eye_height: float | None = setting(
        None,
        "Eye Height",
        "Height of a visitor's eyes; by default the venue's",
        unit="m",
        low=0.5,
        high=5.0,
        usual=Venue.eye_height_m,
    )
    speed: float | None = setting(
        None,
        "Speed",
        "How fast visitors move; by default the venue's",
        unit="m/s",
        low=0.1,
        high=150.0,
    )
    field_of_view: float = setting(
        120.0,
        "Field of View",
        "Width of the view within which a panel can be noticed",
        unit="deg",
        low=20.0,
        high=220.0,
    )
    wait: float = setting(
        90.0,
        "Wait",
        "Mean time that a departing visitor waits on a platform",
        unit="s",
        low=0.0,
        high=3600.0,
    )
    simulated: int = setting(
        160,
        "Simulated Visitors",
        "More are steadier and slower; on journeys four times as many walk, up to 2,000",
        low=10,
        high=MOST_SIMULATED,
    )
    journeys: tuple[Journey, ...] = setting(
        (), "Journeys", "Journeys between places and their shares; by default all alike"
    )
    attention: str = setting(
        "auto",
        "Attention",
        "Free visitors look about, and busy ones keep to a task; auto suits the venue",
        choices=("auto", "free", "busy"),
    )
    view: str = setting(
        "auto",
        "View",
        "Whose eyes or camera to place for, where the venue has several; auto is its usual one",
        choices=VIEW_NAMES,
    )
    direction: str = setting(
        "both",
        "Direction",
        "The way that a circuit is lapped, as seen from above",
        choices=("both", "clockwise", "anticlockwise"),
    )

    @property
    def eye_m(self) -> float:
        """The height of the eyes: as given, or else the venue's."""
        return self.eye_height or self.usual.eye_height_m

    @property
    def settled_view(self) -> str:
        """The view, with "auto" replaced by the first of the venue's."""
        return self.usual.views[0] if self.view == "auto" else self.view

    def refuse_wrong_view(self) -> None:
        """Checked before a run, since the venue and the view may be set one after the other."""
        if self.settled_view not in self.usual.views:
            choices = ", ".join(dict.fromkeys(("auto", *self.usual.views)))
            raise BadInput(
                f"The venue {self.venue} has no view {self.view!r}: choose from {choices}."
            )

    @property
    def is_busy(self) -> bool:
        """Whether visitors keep to a task."""
        return self.settled_attention == "busy"

    @property
    def settled_attention(self) -> str:
        """The attention with "auto" settled: "free" or "busy"."""
        return self.usual.habits.attention if self.attention == "auto" else self.attention

    @property
    def usual(self) -> Venue:
        """The venue's row of defaults."""
        return VENUES[self.venue]

    @property
    def pace(self) -> float:
        """Metres of route per second of the visit, stops included."""
        return (self.speed or self.usual.habits.speed) * self.usual.habits.moving_share

    @property
    def visit_s(self) -> float | None:
        """The visit's length in seconds, if it is given or the venue has one."""
        minutes = self.visit_length or self.usual.visit_min
        return minutes and minutes * 60


@dataclass(frozen=True)
class Camera:
    """The game's camera, with nothing left to a default."""

    field_of_view: float = Venue.camera_deg  # horizontal, in degrees
    aspect: float = 16 / 9


@dataclass(frozen=True)
class CameraSettings(Settings):
    field_of_view: float | None = setting(
        None,
        "Camera View",
        "Horizontal field of view of the game's camera; by default the venue's",
        unit="deg",
        low=10.0,
        high=170.0,
        usual=Camera.field_of_view,
    )
    aspect: float = setting(
        Camera.aspect, "Aspect", "Width of the game's screen over its height", low=0.25, high=4.0
    )
