"""A piece of furniture: one object, drawn as parts and stood on its position."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from scenewright import SceneGraph, success_result
from scenewright.tools.objects import name_note

from . import home, props, works
from .kit import Kit, Triple

KINDS: dict[str, tuple[Callable[[Kit], None], Triple]] = {
    "table": (home.table, (1.6, 0.75, 0.9)),
    "desk": (home.desk, (1.3, 0.75, 0.65)),
    "chair": (home.chair, (0.45, 0.88, 0.5)),
    "sofa": (home.sofa, (2.1, 0.85, 0.9)),
    "bed": (home.bed, (1.6, 1.0, 2.1)),
    "nightstand": (home.nightstand, (0.45, 0.55, 0.4)),
    "wardrobe": (home.wardrobe, (1.2, 2.0, 0.6)),
    "shelf": (home.shelf, (0.8, 1.8, 0.3)),
    "lamp": (props.lamp, (0.26, 0.45, 0.26)),
    "plant": (props.plant, (0.6, 1.1, 0.6)),
    "cup": (props.cup, (0.11, 0.095, 0.08)),
    "rack": (works.rack, (2.0, 2.5, 1.0)),
    "pallet": (works.pallet, (1.2, 0.144, 0.8)),
    "stairs": (works.stairs, (1.0, 3.0, 4.5)),
}


def add_furniture(
    scene: SceneGraph,
    kind: str,
    position: Sequence[float],
    name: str | None = None,
    dimensions: Sequence[float] | None = None,
    color: str | None = None,
) -> Mapping[str, Any]:
    draw, usual = KINDS[kind]
    width, height, depth = dimensions or usual
    scale = min(1.0, width / usual[0], height / usual[1], depth / usual[2])
    kit = Kit(width / scale, height / scale, depth / scale, scale)
    draw(kit)
    name = kind if name is None else name
    piece = scene.add_primitive(name, "model", position, tags=[kind])
    main = max(kit.parts, key=lambda part: part.surface).finish  # An object's colour is its largest part's.
    painted = main if color is None else replace(main, color=color, emissive=None)
    totals, seen = Counter(part.name for part in kit.parts), Counter[str]()
    for part in kit.parts:
        seen[part.name] += 1
        scene.add_primitive(
            f"{piece.name}_{part.name}" + (f"_{seen[part.name]}" if totals[part.name] > 1 else ""),
            part.primitive,
            [start + scale * step for start, step in zip(piece.position, part.center, strict=True)],
            dimensions=[max(scale * length, 1e-6) for length in part.dimensions],
            parent=piece.id,
            part=True,
            **vars(painted if part.finish == main else part.finish),
            **part.more,
        )
    message = f"Added {kind} {piece}, {width:g} × {height:g} × {depth:g} m.{name_note(name, piece.name)}"
    return success_result(message, context=scene.get(piece.id).to_dict())
