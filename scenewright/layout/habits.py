"""What a designer does with each sort of piece. This is data: the search knows no bed and no sofa.

A key is the name of a kind, or of a sort that `recognition` tells by name or shape.
"""

from collections.abc import Mapping
from dataclasses import replace

from scenewright.layout.habit import AISLE, DOOR, WINDOW, Habit, Liking, Tie, Variant

_RUN = ("sink", "dishwasher", "counter", "stove", "fridge", "washing_machine")
_WORKTOPS = ("counter", "dishwasher", "sink", "washing_machine")
_TOPS = ("table", "desk", "dresser", "cabinet", "coffee_table", "counter", "nightstand", "workbench", "shelf")

_IN_THE_RUN = Liking("joined", _RUN, weight=4)
_IN_A_CORNER = Liking("corner", distance=0.12)
_OFF_WINDOWS = Liking("far_from", (WINDOW,), 0.25, 1.2)
_SCREEN_OFF_WINDOWS = Liking("beyond", (WINDOW,), weight=6)
_OUT_OF_THE_KITCHEN = Liking("far_from", _RUN, 1.5, 2)
_FAR_FROM_THE_KITCHEN = Liking("far_from", _RUN, 3.2, 1.5)
_OPPOSITE_THE_BED = Liking("opposite", ("bed",), weight=2, unless="sofa")
_COOKS_ROOM = {"front": 1.07}
_AT_A_TABLE = (Tie("seat", "desk"), Tie("around", "table", 24), Tie("seat", "workbench"), Tie("seat", "dresser"))
_STORAGE = Habit(
    40, likings=(_IN_A_CORNER._replace(weight=0.5), Liking("joined", ("wardrobe", "shelf"), weight=0.4), _OFF_WINDOWS)
)


def _on(*leads: str, most: int = 1) -> tuple[Tie, ...]:
    return tuple(Tie("on", lead, most) for lead in leads)


def _above(*leads: str) -> tuple[Tie, ...]:
    return tuple(Tie("above", lead, weight=2) for lead in leads)


HABITS: Mapping[str, Habit] = {
    # Bedrooms
    "bed": Habit(
        10,
        likings=(
            _OFF_WINDOWS._replace(weight=3.5),
            Liking("far_from", (DOOR,), 0.9),
            Liking("centred", weight=0.5),
            _OUT_OF_THE_KITCHEN,
        ),
        elbow_room={"front": 0.7, "left": 0.7, "right": 0.7},
        wall_weight=9,
        has_backrest=True,
    ),
    "single_bed": Habit(
        10,
        likings=(_IN_A_CORNER._replace(weight=2), Liking("far_from", (DOOR,), 0.9)),
        wall_weight=9,
        has_backrest=True,
        like="bed",
        words=("cot", "crib", "bunk"),
    ),
    "nightstand": Habit(
        60,
        ties=(Tie("flank", "bed", 2), Tie("flank", "single_bed"), Tie("end", "sofa", 2)),
        elbow_room={"front": 0.4},
        words=("bedside",),
    ),
    "wardrobe": replace(_STORAGE, rank=20, likings=(_IN_A_CORNER, *_STORAGE.likings[1:]), elbow_room={"front": 0.8}),
    "dresser": Habit(42, likings=(Liking("centred", weight=0.3),), elbow_room={"front": 0.8}),
    # Living and dining
    "tv": Habit(
        14,
        "hung",
        ties=_on("tv_stand", "cabinet", "dresser"),
        likings=(_OFF_WINDOWS, _FAR_FROM_THE_KITCHEN, _OPPOSITE_THE_BED, Liking("far_from", (DOOR,), 0.4)),
        alone=(Liking("centred", weight=0.6),),
        elbow_room={"front": 1.6},
    ),
    "tv_stand": Habit(
        14,
        likings=(
            _SCREEN_OFF_WINDOWS,
            _OUT_OF_THE_KITCHEN,
            _FAR_FROM_THE_KITCHEN,
            _OPPOSITE_THE_BED,
            Liking("far_from", (DOOR,), 0.4),
            Liking("centred", weight=0.3),
        ),
        elbow_room={"front": 1.4},
        like="cabinet",
        words=("tv_unit", "tv_cabinet", "tv_bench", "media_unit", "media_console", "电视柜"),
    ),
    "sofa": Habit(
        15,
        ties=(Tie("view", "tv", weight=12), Tie("view", "tv_stand", weight=12), Tie("across", "sofa", 2, 3)),
        likings=(_OUT_OF_THE_KITCHEN, _FAR_FROM_THE_KITCHEN, Liking("far_from", (DOOR,), 0.5, 0.5)),
        alone=(Liking("centred", weight=0.6),),
        elbow_room={"front": 1.5},
        wall_weight=1.9,
        has_backrest=True,
        words=("sectional",),
    ),
    "coffee_table": Habit(
        50,
        "free",
        ties=(Tie("before", "sofa", weight=5), Tie("before", "armchair"), Tie("end", "sofa", 2)),
        alone=(Liking("middle"),),
    ),
    "side_table": Habit(
        61,
        ties=(Tie("end", "sofa", 2, 2), Tie("end", "armchair", 1, 2), Tie("flank", "bed", 2)),
        wall_weight=1,
        like="coffee_table",
        words=("end_table", "边几"),
    ),
    "armchair": Habit(
        52,
        "free",
        ties=(Tie("across", "sofa", 4, 3),),
        likings=(
            Liking("facing", ("coffee_table", "sofa"), weight=0.8),
            Liking("near", ("sofa",), 1.8),
            _OUT_OF_THE_KITCHEN,
        ),
        alone=(_IN_A_CORNER, Liking("against_wall", distance=0.2, weight=2), Liking("near", (WINDOW,), weight=0.5)),
        elbow_room={"front": 0.6},
        has_backrest=True,
        words=("recliner",),
    ),
    "table": Habit(
        25,
        "free",
        likings=(
            Liking("near", _RUN, 1.8, 1.5),
            Liking("near", (WINDOW,), 2, 0.4),
            Liking("far_from", ("sofa", "tv_stand", "tv", "bed"), 1.0, 1.5),
            Liking("far_from", ("armchair", "coffee_table"), 0.9, 3),
            Liking("middle", weight=0.35),
        ),
        elbow_room={"front": 0.9, "back": 0.9, "left": 0.7, "right": 0.7},
        rows="spaced",
    ),
    "chair": Habit(55, ties=_AT_A_TABLE, elbow_room={"back": 0.4}, wall_weight=2, has_backrest=True),
    "stool": Habit(
        56,
        ties=(Tie("bar", "island", 6), *_AT_A_TABLE, Tie("before", "armchair"), Tie("seat", "counter", weight=1)),
        wall_weight=1,
        words=("ottoman", "footstool", "pouf"),
    ),
    "bench": Habit(45, ties=(Tie("around", "table", 2), Tie("before", "bed", weight=2)), wall_weight=3),
    "cabinet": Habit(41, likings=(Liking("centred", weight=0.3),), words=("console", "shoe_rack", "locker")),
    "shelf": _STORAGE,
    # Kitchens
    "sink": Habit(
        5,
        likings=(_IN_THE_RUN, Liking("under", (WINDOW,), weight=0.8)),
        elbow_room=_COOKS_ROOM,
        wall_weight=9,
        module=0.6,
    ),
    "dishwasher": Habit(6, likings=(_IN_THE_RUN, Liking("joined", ("sink",), weight=2)), wall_weight=9),
    "counter": Habit(
        7,
        likings=(_IN_THE_RUN, _IN_A_CORNER._replace(weight=0.5), Liking("beyond", (WINDOW,), weight=0.8)),
        elbow_room=_COOKS_ROOM,
        wall_weight=9,
        module=0.6,
    ),
    "stove": Habit(
        7,
        likings=(
            _IN_THE_RUN,
            Liking("far_from", ("sink", "fridge"), 0.3, 1.5),
            Liking("far_from", (WINDOW, DOOR), 0.15, 2),
            Liking("off_corners", weight=3.5),
        ),
        between_others=True,
        elbow_room=_COOKS_ROOM,
        wall_weight=9,
        module=0.6,
    ),
    "fridge": Habit(9, likings=(_IN_THE_RUN._replace(weight=2.5), _IN_A_CORNER._replace(weight=0.4)), wall_weight=9),
    "island": Habit(
        12,
        "free",
        likings=(Liking("opposite", _RUN, 1.25, 5),),
        elbow_room={"front": 1.0, "back": 1.0, "left": 0.8, "right": 0.8},
        like="counter",
        words=("kitchen_island", "岛台", "中岛"),
    ),
    "wall_cabinet": Habit(
        70,
        "hung",
        likings=(
            Liking("over", _WORKTOPS, weight=5),
            Liking("joined", ("wall_cabinet", "fridge"), weight=0.5),
            Liking("near", _RUN, 0.05, 3.5),
            Liking("beyond", ("stove",), weight=3),
        ),
    ),
    "hood": Habit(69, "hung", ties=_above("stove")),
    # Bathrooms
    "bathtub": Habit(10, likings=(_IN_A_CORNER._replace(weight=4), Liking("far_from", (DOOR,), 1)), wall_weight=9),
    "shower": Habit(11, likings=(_IN_A_CORNER._replace(weight=4), Liking("far_from", (DOOR,), 1), _OFF_WINDOWS)),
    "toilet": Habit(
        12,
        likings=(Liking("far_from", (DOOR,), 0.7, 0.6),),
        elbow_room={"left": 0.22, "right": 0.22},
        wall_weight=12,
    ),
    "basin": Habit(
        13,
        likings=(
            _OFF_WINDOWS,
            Liking("near", (DOOR,), weight=0.4),
            Liking("joined", ("basin",)),
            Liking("far_from", ("toilet",), 0.7, 0.6),
        ),
        elbow_room={"left": 0.12, "right": 0.12},
        wall_weight=12,
    ),
    "washing_machine": Habit(
        30, likings=(_IN_THE_RUN._replace(weight=2), _IN_A_CORNER._replace(weight=0.6)), wall_weight=9
    ),
    # Work
    "desk": Habit(
        22,
        likings=(Liking("near", (WINDOW,), 0.6, 1.5), Liking("joined", ("desk",), weight=0.4)),
        elbow_room={"front": 1.0},
        wall_weight=2.5,
        rows="joined",
    ),
    "office_chair": Habit(54, ties=_AT_A_TABLE, wall_weight=1, has_backrest=True),
    "machine": Habit(
        10,
        likings=(
            Liking("lining", (AISLE,), weight=3),
            Liking("aligned", ("machine",), weight=0.7),
            Liking("far_from", (DOOR,), 1.5, 3),
        ),
        elbow_room={"front": 1.2, "left": 0.8, "right": 0.8, "back": 0.8},
        wall_weight=1,
        words=("press", "robot", "printer", "compressor"),
    ),
    "workbench": Habit(
        23,
        likings=(Liking("near", (WINDOW,), weight=0.5), Liking("joined", ("workbench",))),
        elbow_room={"front": 1.4},
        rows="joined",
        fewest_in_rows=7,
    ),
    "rack": Habit(
        18,
        likings=(Liking("joined", ("rack",), weight=1.5), _IN_A_CORNER),
        elbow_room={"front": 2.0},
        wall_weight=2,
        rows="joined",
        fewest_in_rows=9,
    ),
    "pallet": Habit(
        45,
        likings=(
            Liking("next_to", ("pallet",), 0.15),
            Liking("aligned", ("pallet",)),
            Liking("near", ("rack",), 3),
            Liking("far_from", (DOOR,), 1.5),
        ),
        elbow_room={"front": 1.2},
        wall_weight=1,
    ),
    "column": Habit(3, "free", likings=(Liking("middle"),), rows="spaced"),
    # What dresses a room
    "curtain": Habit(1, "hung", ties=(Tie("above", WINDOW, weight=20),)),
    "radiator": Habit(35, "hung", ties=(Tie("above", WINDOW, weight=3),)),
    "rug": Habit(
        80,
        "flat",
        ties=tuple(Tie("beneath", lead) for lead in ("coffee_table", "sofa", "bed", "table", "single_bed")),
        alone=(Liking("middle"),),
    ),
    "picture": Habit(
        75,
        "hung",
        ties=_above("sofa", "bed", "dresser", "cabinet", "single_bed", "desk", "bench"),
        likings=(
            Liking(
                "far_from",
                ("picture", "mirror", "tv", "wall_cabinet", "shower", "plant", "floor_lamp", WINDOW, DOOR),
                0.25,
            ),
            Liking("centred", weight=0.6),
            Liking("off_corners", distance=0.35),
            Liking("far_from", _RUN, 1.0),
            Liking("near", ("sofa", "bed", "table"), 1.5, 0.5),
        ),
        elbow_room={"front": 0.8, "left": 0.3, "right": 0.3},
        words=("clock", "whiteboard"),
    ),
    "mirror": Habit(
        72,
        "hung",
        ties=(Tie("above", "basin", weight=6), *_above("dresser", "cabinet", "bench")),
        alone=(Liking("near", (DOOR, "wardrobe")), Liking("beyond", ("bed", "single_bed", "sofa", "bathtub"))),
        elbow_room={"front": 0.7},
    ),
    "lamp": Habit(
        65,
        ties=_on("nightstand", "desk", "side_table", "dresser", "cabinet", "workbench", "table", "coffee_table"),
        alone=(_IN_A_CORNER,),
    ),
    "floor_lamp": Habit(
        62,
        ties=(Tie("end", "sofa", 1, 1.5), Tie("end", "armchair", 1, 1.5)),
        alone=(_IN_A_CORNER,),
        wall_weight=1.5,
        like="lamp",
        words=("standing_lamp", "落地灯"),
    ),
    "plant": Habit(
        66,
        likings=(
            _IN_A_CORNER,
            Liking("near", (WINDOW,), weight=0.5),
            Liking("far_from", ("plant", *_RUN), 1.5, 0.9),
            Liking("far_from", ("coffee_table",), 0.8),
        ),
        wall_weight=2,
    ),
    "monitor": Habit(65, ties=_on("desk", "workbench", "table"), like="tv", words=("laptop", "computer", "keyboard")),
    "appliance": Habit(65, ties=_on("counter", "island", "cabinet"), words=("microwave", "kettle", "toaster")),
    "cup": Habit(67, ties=_on("table", "coffee_table", "desk", "island", "counter", most=8), alone=(_IN_A_CORNER,)),
    # Known by shape alone
    "small_thing": Habit(67, ties=_on(*_TOPS, most=2), alone=(_IN_A_CORNER,), words=("vase", "book", "bowl")),
    "tall_thing": _STORAGE,
    "large_thing": Habit(28, wall_weight=1.5, elbow_room={"front": 0.8}, rows="spaced"),
    "thing": Habit(48, wall_weight=2.5, elbow_room={"front": 0.5}),
}


VARIANTS = (
    Variant("bed", "width", 0, 1.249, "single_bed"),
    Variant("lamp", "height", 0.9, 99, "floor_lamp"),
    Variant("plant", "height", 0, 0.5, "small_thing"),
    Variant("tv", "width", 0, 0.7, "monitor"),
    Variant("cabinet", "height", 0, 0.62, "tv_stand"),
    Variant("cabinet", "height", 1.5, 99, "shelf"),
    Variant("table", "height", 0, 0.56, "coffee_table"),
    Variant("coffee_table", "width", 0, 0.6, "side_table"),
    Variant("counter", "depth", 0.8, 99, "island"),
    Variant("chair", "width", 0.72, 1.2, "armchair"),
    Variant("sofa", "width", 0, 1.15, "armchair"),
)

BECOMES_WHEN_CARRYING = {("cabinet", "tv"): "tv_stand", ("dresser", "tv"): "tv_stand"}
WIDENED_FOR = {"cabinet": "tv"}
"""A new piece whose width was not given is made wide enough for the new piece that it is to carry."""

ALIGNED_ON = {("lamp", "desk"): "left", ("lamp", "dresser"): "left", ("lamp", "cabinet"): "left"} | {
    (sort, lead): "back" for sort in ("tv", "monitor", "appliance") for lead in _TOPS
}
"""Toward which edge of its lead something rests, where not in the middle."""
