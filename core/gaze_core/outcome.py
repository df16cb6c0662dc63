"""What placing or scoring gives back: plain values, ready for the scene and the report."""

from dataclasses import dataclass, field

from .arrays import Point
from .impression_rules import ImpressionRules
from .signage import SignLine, Wayfinding

Range = tuple[float, float]


@dataclass(frozen=True)
class Support:
    """A box that helps to hold a panel: a post, plinth, hanger, beam or case.

    Its corners are in metres from the middle of the face, for someone who looks at it: x to the
    right, y away from them, z up.
    """

    low: Point
    high: Point


@dataclass(frozen=True)
class Shot:
    """How the visitor's camera is set at a panel's `eye`."""

    heading: Point
    field_of_view: float  # horizontal, in degrees
    aspect: float


@dataclass(frozen=True)
class Panel:
    id: str  # the name of its object
    group: str
    center: Point  # the middle of the visible face
    normal: Point
    width: float
    height: float
    gaze_s: float
    gaze_low_s: float
    gaze_high_s: float
    looked: float  # share of visitors who look at it
    reasons: tuple[str, ...]
    impressions: float  # viewable impressions per visit
    in_view_s: float  # viewable seconds per visit
    reach: float  # share of visitors with a viewable impression
    slot: str  # stays the same across runs and unrelated edits
    storey: int
    room: int
    floor_z: float  # of the floor in front of it
    eye: Point  # where a visitor stands to see the whole of it
    wall_left: float  # from its centre to the wall's left end, seen from the front
    wall_right: float
    pinned: bool = False
    title: str = ""
    image: str = ""  # a path; empty for generated artwork
    section: str = ""
    hook_drop: float | None = None
    objects: tuple[str, ...] = ()  # the designer's own that make it, if it was scored
    impressions_range: Range | None = None  # None if a report does not say
    reach_range: Range | None = None
    mount: str = "wall"
    two_sided: bool = False  # its back, TWO_SIDED_DEPTH_M behind, shows the same, and counts too
    supports: tuple[Support, ...] = ()
    prefab: str = ""  # the studio's own model, in place of the generated panel
    name: str = ""  # for people to read; it stays with the panel. Empty if a report has none
    near: str = ""  # the named place that it is near, or else its quarter of the level
    rules: ImpressionRules = field(default_factory=ImpressionRules)  # those of its group
    shot: Shot | None = None  # if `eye` is a pose on a visitor's route
    lines: tuple[SignLine, ...] = ()  # what it says, from the top, if it is a direction sign
    inventory_number: str = ""  # of a listed work, by which it is known
    artist: str = ""
    series: str = ""  # its works hang side by side
    priority: float = 0.0  # of a listed work: 1 for the first rank, less for later ones
    room_name: str = ""  # the level's own, or such as "Room 3"; empty outdoors
    look: int | None = None  # the number of its generated picture and its frame, which stays too
    wall: int = 0  # its wall on the hanging sheet: 3 for W3; 0 if it is on none


@dataclass(frozen=True)
class Mounting:
    """How a panel sits on its wall. A report keeps this, so that `check` can tell what changed."""

    backed: float = 1.0  # share of the face with wall just behind it
    clear: float = 1.0  # share of the face with nothing just in front of it
    view_m: float = 0.0  # how far straight ahead nine tenths of the face can be seen from
    footholds: int = 0  # the ends of its supports that meet the ground or a ceiling


@dataclass(frozen=True)
class Difference:
    """One figure in two hangs. `low` and `high` are the range of the difference between them."""

    before: float
    after: float
    low: float
    high: float

    @property
    def value(self) -> float:
        """What was gained; below 0 for a loss."""
        return self.after - self.before

    @property
    def is_clear(self) -> bool:
        """Whether all of the range is a gain, or all a loss."""
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class Basis:
    """What a forecast rests on. Two forecasts share their errors if the three keys are equal.

    A spread is the factor by which one panel's figure may err, for one cause.
    """

    level: str = ""
    visitors: str = ""
    model: str = ""
    model_spread: float = 1.0
    shared_spread: float = 1.0  # the part of the model's that all panels of a level share
    gaze_route_spread: float = 1.0
    view_route_spread: float = 1.0


@dataclass(frozen=True)
class GroupResult:
    name: str
    goal: str  # "most", "target" or "guarantee"; "score" for an existing hang
    metric: (
        str  # "gaze", "impressions" or "reach": the unit of target, value, low, high and achievable
    )
    target: float | None
    value: float
    low: float
    high: float
    met: bool
    count: int
    gaze_s: float
    impressions: float
    in_view_s: float
    reach: float
    achievable: tuple[float, float] | None = None
    shortfall: str = ""  # one sentence on why the goal is not met
    sure: float = 0.0  # what a guarantee is judged on: unlike `low`, it takes the routes as given
    gaze_range_s: Range | None = None  # these three are None if a report does not say
    impressions_range: Range | None = None
    reach_range: Range | None = None
    rules: ImpressionRules = field(default_factory=ImpressionRules)
    over_even: Difference | None = None  # from the same panels evenly spaced, to these


@dataclass(frozen=True)
class ModelCard:
    """Where a model's numbers come from. Show `tested_on` wherever they appear."""

    name: str
    venue: str
    trained_on: str
    tested_on: str
    range_coverage: float = 0.8  # the share of true values that a range is meant to hold
    human_tested: bool = False  # whether real people's gaze has been compared with it
    revision: int = 1  # of the visitors and the features; forecasts of two revisions do not compare


@dataclass(frozen=True)
class Outcome:
    panels: tuple[Panel, ...]
    groups: tuple[GroupResult, ...]
    model: ModelCard
    metres_per_unit: float
    visit_s: float  # the mean length of a visit
    brief_key: str = ""
    warnings: tuple[str, ...] = ()
    unhung: tuple[tuple[str, str], ...] = ()  # a work's title, and why it does not hang
    costs: tuple[tuple[int, float, float], ...] = field(
        default=(), repr=False
    )  # step, current cost, best cost
    visitors: int = 0  # whose visits the forecast rests on; 0 if a report does not say
    range_advice: str = ""  # what would narrow the ranges, if the routes are guessed
    outdoors: bool = False  # then the panels' storeys, rooms and wall ends say nothing
    wayfinding: Wayfinding | None = None  # if there are signs, or destinations were asked for
    basis: Basis | None = None  # None if a report does not say

    @property
    def signs_only(self) -> bool:
        """Whether it is about wayfinding alone, with no ad or painting."""
        return self.wayfinding is not None and all(panel.lines for panel in self.panels)

    @property
    def met(self) -> bool:
        return all(group.met for group in self.groups)
