"""What the pages' terms mean, for a reader who has seen nothing else of the product."""

TERMS = {
    "Gaze": "Seconds that one visitor is expected to look in one visit, "
    "counting those who never look.",
    "Gaze per visit": "Seconds that one visitor is expected to look at the panels, all together.",
    "Over even spacing": "What this hang gains, with its range, over the same panels at even steps "
    "along the usable walls or the visitors' route. It is not known if they fit nowhere else.",
    "Look at it": "The share of visitors who look at it at all.",
    "Impressions": "Times in one visit that an ad is in view as the IAB/MRC rules for games ask: "
    "half of it or more, on 1.5% of the screen, for an unbroken second (two for video). "
    "It need not be looked at.",
    "In view": "Seconds in one visit that it is in view by those rules.",
    "Reach": "The share of visitors who get at least one impression.",
    "Cautious": "A guarantee is judged on a figure below the forecast, "
    "which allows for error but takes the visitors' routes as given.",
    "Achievable": "The least and the most that could be had in this level.",
    "Cool-down": "A cool-down is the time before one visitor counts again for one panel.",
    "Arrive directly": "The share of first-time visitors who get there without a wrong turn.",
    "Decision point": "A place where a visitor can go wrong.",
    "Pass it": "The share of all first-time visitors who come there.",
    "Choose rightly": "The share of those who take a right way at their first try. "
    "The others follow a wrong way for a while and come back.",
    "Says": "Arrows are as someone who faces the sign sees them.",
    "Read by": "The share who read it, of those who come by and need it.",
    "Worth": "How many percentage points fewer would arrive directly without this one sign. "
    "Two signs that stand in for each other are each worth little.",
    "Mount": "What holds it: a wall, posts, hangers or a barrier.",
    "Edges": "Heights above the nearest way.",
    "X, Y, Z": "The middle of the face, in Blender's world axes.",
    "Faces": "Its direction, in degrees from +X toward +Y.",
    "Space": "A connected stretch of floor. Visitors use those that are taken.",
    "Height": "Of its floor.",
    "Likelihood": "How sure it is that the space is meant for visitors.",
}
