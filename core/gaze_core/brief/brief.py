"""Everything that a designer asks for. Importing it loads no heavy library."""

from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath

from ..errors import BadInput
from ..impression_rules import LEAST_SECONDS, USUAL_COOL_DOWN_S, USUAL_SLOT_S, ImpressionRules
from .level import LevelSettings, WallSettings
from .settings import Settings, setting
from .signs import SignSettings
from .tracks import TrackSettings
from .venues import FORMATS, MOUNT_NAMES, SHAPES, Size, Venue
from .visitors import Camera, CameraSettings, VisitorSettings

MOST_PANELS = 5000
MOST_GROUPS = 32
MOST_SIZES = 16
USUAL_LABEL_ROOM_M = 0.25  # a label 15 cm wide, with 5 cm of wall on each side
SMALL_WORK_M = 0.5  # a work with no longer side is lost on a wall by itself


@dataclass(frozen=True)
class Group(Settings):
    """Panels that share one goal: an exhibition, or one advertiser's campaign."""

    name: str = setting(
        "Panels", "Name", "Names the group in results, and its panels in the outliner"
    )
    goal: str = setting(
        "auto",
        "Goal",
        "Most attention; hit the target; or guarantee at least the target with the fewest panels. "
        "Auto hits the target if there is one, and otherwise seeks the most",
        choices=("auto", "most", "target", "guarantee"),
    )
    metric: str = setting(
        "gaze",
        "Measure",
        "What the goal counts: gaze seconds or viewable impressions per visit, or the share of visitors reached",
        choices=("gaze", "impressions", "reach"),
    )
    target: float | None = setting(
        None,
        "Target",
        "The total to hit or guarantee: seconds, impressions, or a share up to 1",
        low=0.001,
        high=1e6,
    )
    count: int | None = setting(
        None, "Count", "Exactly this many panels, pinned ones included; by default as many as suit the walls and goal",
        low=1, high=MOST_PANELS,
    )  # fmt: skip
    prior_count: int | None = setting(
        None, "Preferred Count", "About this many panels: unlike Count, it gives way to the goal", low=1,
        high=MOST_PANELS,
    )  # fmt: skip
    sizes: tuple[Size, ...] = setting(
        (), "Sizes", "Width and height of the panels to mix; by default sizes that suit the venue", unit="m", low=0.05,
        high=50.0,
    )  # fmt: skip
    formats: tuple[str, ...] = setting(
        (),
        "Formats",
        "Standard ad formats to mix in. A shape such as 16:9 takes the area of each size, "
        "given or usual",
        choices=(*FORMATS, *SHAPES),
    )
    zones: tuple[str, ...] = setting(
        (), "Zones", "Hang only inside the zones with these names; * matches anything"
    )
    fixed: tuple[str, ...] = setting(
        (),
        "Fixed Locations",
        "Always hang a panel at each: a candidate's name, a place's name, or x, y, z in metres",
    )
    competitors: tuple[str, ...] = setting(
        (), "Competitors", "Names of the groups to keep at a distance"
    )
    images: str = setting(
        "", "Images", "A folder of pictures for the panels; they keep their aspect", unit="folder"
    )
    each_once: bool = setting(
        False, "Hang Each Once", "Treat the pictures as works: hang every one, once"
    )
    works: str = setting(
        "",
        "Works",
        "A CSV or .xlsx list of works to hang once each, at their true size",
        unit="file",
    )
    mounts: tuple[str, ...] = setting(
        (),
        "Mounts",
        "What may hold the panels; by default those that suit the venue",
        choices=MOUNT_NAMES,
    )
    sides: str = setting(
        "auto",
        "Sides",
        "Of standing and hanging panels; auto gives two where visitors also come from behind",
        choices=("auto", "one", "two"),
    )
    prefab: str = setting(
        "",
        "Prefab",
        "Your own object or collection, to instance in place of the generated panel",
        unit="object",
    )
    prefab_file: str = setting(
        "",
        "Prefab File",
        "A .blend or model file that holds the prefab, if the level does not",
        unit="file",
    )
    creative: str = setting(
        "display",
        "Creative",
        "An impression needs one unbroken second in view of a display ad, and two of a video",
        choices=tuple(LEAST_SECONDS),
    )
    cool_down: float | None = setting(
        None,
        "Cool-down",
        "Least time between two impressions of one panel for one visitor; by default the venue's",
        usual=USUAL_COOL_DOWN_S,
        unit="s",
        low=0.0,
        high=86_400.0,
    )
    share_of_time: float = setting(
        1.0,
        "Share of Time",
        "The ad's share of a loop in which it takes turns with others",
        unit="share",
        low=0.01,
        high=1.0,
    )
    slot_length: float = setting(
        USUAL_SLOT_S,
        "Slot Length",
        "How long each of the ad's turns in a loop lasts",
        unit="s",
        low=max(LEAST_SECONDS.values()) + 1,
        high=3600.0,
    )
    rows: str = setting(
        "auto",
        "Rows",
        "Whether works hang one above another; auto does so only if some would be left unhung",
        choices=("auto", "one", "two"),
    )
    label_room: float | None = setting(
        None,
        "Label Room",
        "Bare wall to the right of each work; by default 0.25 m, or the minimum gap if less",
        usual=USUAL_LABEL_ROOM_M,
        unit="m",
        low=0.0,
        high=2.0,
    )
    work_columns: str = setting(
        "",
        "Columns",
        "Headers of the list that are not recognized by themselves, such as: "
        "title=Caption, dimensions=Outer",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.prefab_file and not self.prefab:
            object.__setattr__(self, "prefab", PureWindowsPath(self.prefab_file).stem)
        if len(self.sizes) > MOST_SIZES:
            raise BadInput(
                f"A group can mix up to {MOST_SIZES} sizes: give fewer, or list the works in a CSV."
            )

    @property
    def aim(self) -> str:
        """The goal with "auto" settled: "most", "target" or "guarantee"."""
        if self.goal != "auto":
            return self.goal
        return "most" if self.target is None else "target"

    @property
    def given_sizes(self) -> tuple[Size, ...]:
        return tuple(dict.fromkeys((*self.sizes, *self.standard_sizes)))

    @property
    def standard_sizes(self) -> tuple[Size, ...]:
        """Those of its formats that have a size of their own."""
        return tuple(FORMATS[name] for name in self.formats if name in FORMATS)

    @property
    def shapes(self) -> tuple[float, ...]:
        """The width over height of its other formats."""
        return tuple(SHAPES[name] for name in self.formats if name in SHAPES)

    def impression_rules(self, venue: Venue) -> ImpressionRules:
        """How its impressions are counted."""
        cool_down = venue.cool_down_s if self.cool_down is None else self.cool_down
        return ImpressionRules(self.creative, cool_down, self.share_of_time, self.slot_length)

    def counted_by(self, rules: ImpressionRules) -> "Group":
        """The same group under these rules."""
        return replace(
            self,
            creative=rules.creative,
            cool_down=rules.cool_down_s,
            share_of_time=rules.share_of_time,
            slot_length=rules.slot_s,
        )

    @property
    def is_exhibition(self) -> bool:
        return bool(self.works) or self.each_once

    def label_m(self, min_gap: float | None) -> float:
        """The bare wall that is kept to the right of each of its works."""
        if self.label_room is not None:
            return self.label_room
        return USUAL_LABEL_ROOM_M if min_gap is None else min(min_gap, USUAL_LABEL_ROOM_M)


@dataclass(frozen=True)
class Box(Settings):
    """A zone or keep-out for a level that has no object to mark it."""

    name: str = setting("Zone", "Name", "The name by which a group's zones refer to this box")
    keep_out: bool = setting(False, "Keep Out", "No panel may touch this box")
    low: tuple[float, float, float] = setting(
        (0.0, 0.0, 0.0), "From", "One corner, in world axes", unit="m"
    )
    high: tuple[float, float, float] = setting(
        (1.0, 1.0, 1.0), "To", "The opposite corner", unit="m"
    )


@dataclass(frozen=True)
class Rules(Settings):
    min_gap: float | None = setting(
        None, "Minimum Gap", "Least space between two panels; by default 0.5 m, and less if the count needs it",
        unit="m", low=0.0, high=50.0,
    )  # fmt: skip
    min_gaze: float | None = setting(
        None, "Minimum Gaze",
        "Least gaze of each panel; by default, walls where a lone panel gets under a fifth of the median are left out",
        unit="s", low=0.0, high=3600.0,
    )  # fmt: skip
    competitor_distance: float = setting(
        8.0,
        "Competitor Distance",
        "Least walk between panels of competing groups",
        unit="m",
        low=0.0,
        high=100.0,
    )
    boxes: tuple[Box, ...] = setting(
        (), "Boxes", "Zones and keep-outs, beside those marked in the level"
    )


@dataclass(frozen=True)
class Search(Settings):
    goal_weight: float = setting(1.0, "Goal", "Weight of the goal's cost", low=0.0, high=1000.0)
    spread_weight: float = setting(
        1.0,
        "Spread",
        "Weight of covering the rooms and storeys, by walking distance",
        low=0.0,
        high=1000.0,
    )
    regularity_weight: float = setting(
        0.1, "Regularity", "Weight of even distances from panel to panel", low=0.0, high=1000.0
    )
    prior_weight: float = setting(
        1.0, "Preferred Count", "Weight of the preferred count", low=0.0, high=1000.0
    )
    mix_weight: float = setting(
        1.0, "Size Mix", "Weight of using each size as often", low=0.0, high=1000.0
    )
    add: float = setting(
        0.15, "Add", "How often the search tries adding a panel", low=0.01, high=1.0
    )
    remove: float = setting(
        0.1, "Remove", "How often the search tries removing a panel", low=0.01, high=1.0
    )
    modify: float = setting(
        0.75, "Modify", "How often the search tries moving a panel", low=0.01, high=1.0
    )
    start_temperature: float | None = setting(
        None, "Start Temperature", "How freely the search explores at first; by default hotter when it has more steps",
        low=1e-6, high=1000.0,
    )  # fmt: skip
    end_temperature: float | None = setting(
        None,
        "End Temperature",
        "How freely the search explores at its end; by default far below the start",
        low=1e-6,
        high=1000.0,
    )
    steps: int | None = setting(
        None,
        "Steps",
        "Moves that the annealer tries; by default 450 to 1,200",
        low=0,
        high=10_000_000,
    )


@dataclass(frozen=True)
class Output(Settings):
    previews: int = setting(3, "Previews", "How many eye-level pictures to render", low=0, high=200)
    width: int = setting(960, "Width", "Width of a preview in pixels", low=32, high=8192)
    height: int = setting(540, "Height", "Height of a preview in pixels", low=32, high=8192)
    samples: int = setting(
        2, "Samples", "More samples give cleaner previews and take longer", low=1, high=4096
    )


@dataclass(frozen=True)
class Brief(Settings):
    seed: int = setting(0, "Seed", "Another seed gives another hang", low=0, high=2**31 - 1)
    level: LevelSettings = field(default_factory=LevelSettings)
    walls: WallSettings = field(default_factory=WallSettings)
    visitors: VisitorSettings = field(default_factory=VisitorSettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    tracks: TrackSettings = field(default_factory=TrackSettings)
    groups: tuple[Group, ...] = setting(
        (Group(),), "Groups", "Sets of panels, each with its own goal"
    )
    rules: Rules = field(default_factory=Rules)
    search: Search = field(default_factory=Search)
    output: Output = field(default_factory=Output)
    signs: SignSettings = field(default_factory=SignSettings)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= len(self.groups) <= MOST_GROUPS:
            raise BadInput(
                f"A brief cannot have {len(self.groups)} groups: give from 1 to {MOST_GROUPS}."
            )

    @property
    def prefabs(self) -> tuple[str, ...]:
        """The names of its groups' prefabs."""
        return tuple(sorted({group.prefab for group in self.groups if group.prefab}))

    @property
    def sells_ads(self) -> bool:
        """At a venue with ads, or where a group asks for ad formats, impressions or reach."""
        asked = (group.formats or group.metric != Group.metric for group in self.groups)
        return self.visitors.usual.shows_ads or any(asked)

    @property
    def game_camera(self) -> Camera:
        """The camera as given, or else the venue's."""
        field_of_view = self.camera.field_of_view or self.visitors.usual.camera_deg
        return Camera(field_of_view, self.camera.aspect)
