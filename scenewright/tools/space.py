"""The tools that place, check, measure and combine objects."""

from operator import itemgetter
from typing import Annotated, Any, Literal

from pydantic import WithJsonSchema

from scenewright.core import limits
from scenewright.core.errors import SceneError, counted
from scenewright.graph.results import SceneObject
from scenewright.graph.space import MAX_PROBLEMS
from scenewright.spatial.lengths import length_text, position_text, size_text, solid_texts
from scenewright.spatial.move import ALIGNMENTS
from scenewright.spatial.placement import RELATIONS
from scenewright.spatial.printing import verdict
from scenewright.spatial.survey import Kind
from scenewright.tools.arguments import Carry, Target, Triple, Where, doc
from scenewright.tools.define import tool
from scenewright.tools.objects import name_note, numbers
from scenewright.tools.reply import Reply
from scenewright.tools.tool import Call, Effect, Tool
from scenewright.usage.request import REASONS, WALKWAY, AdviceKind, Walker

_LENGTH = {"ge": 0, "le": limits.MAX_SIZE}
_NOTES_SHOWN = 3
_LEAST = {
    "narrowest": "The narrowest gap is {narrowest:g} m, on the way to {target!r}.",
    "turning": "The least turning circle is {turning:g} m, in {target!r}.",
}


@tool(Effect.EDIT, destructive=True)
def place_object(
    call: Call,
    name: Target = None,
    relation: Annotated[
        str | None,
        WithJsonSchema({"type": "string", "enum": list(RELATIONS)}),
        doc(
            "on: the free spot nearest the middle of its top, seat or shelf. ground: drop onto what is below; no "
            "target. left_of to behind: beside it, by its own sides (front is +Z, left -X). against: back to a wall "
            "or window, clear of doors and furniture. above: centred over it; with a gap it is tagged 'fixed'. under: "
            "on the floor beneath, at the wall for a window. inside: in a room or container. around: all matches "
            "spread about it, facing it."
        ),
    ] = None,
    target: Annotated[str | None, doc("An object, wall or room.")] = None,
    gap: Annotated[
        float | None,
        doc("Metres from the target, or from others with on and inside. Default 0; around 0.05.", **_LENGTH),
    ] = None,
    align: Annotated[
        str | None,
        WithJsonSchema({"type": "string", "enum": list(ALIGNMENTS)}),
        doc(
            "Flush with this end of the target's side, e.g. back for a nightstand by a bed's head; keep: stay where it "
            "is along it. A wall's left is as seen from the room. With around, center sets chairs square."
        ),
    ] = None,
    elevation: Annotated[
        float | None, doc("With against: metres from the floor to its underside. Default: its usual.", **_LENGTH)
    ] = None,
    offset: Annotated[Triple | None, doc("Shift [x, y, z] in metres, along the target's own axes.")] = None,
    facing: Annotated[str | None, doc("Turn it toward this; needs no relation.")] = None,
    level: Annotated[int | None, doc("With on or inside: which shelf, from 1 at the bottom.", ge=1)] = None,
    attach: Annotated[bool, doc("Make it the target's child.")] = False,
    where: Where = None,
    carry: Carry = False,
) -> Reply:
    """Move objects by relation instead of coordinates: 'cup on table', 'bed against wall', 'chair* around table'. It is
    solved on the real surfaces, so the result overlaps nothing, or the call says what is in the way."""
    notes: list[str] = []
    placed = call.scene.place(
        name,
        relation,
        target,
        gap=gap,
        align=align,
        elevation=elevation,
        offset=offset,
        facing=facing,
        level=level,
        attach=attach,
        where=where,
        notes=notes,
        carry=carry,
    )
    how = (
        f" {relation.replace('_', ' ')} {call.scene.get(target)}"
        if relation and target and relation != "ground"
        else ""
    )
    at = f" at {position_text(placed.position, placed.dimensions)}" if isinstance(placed, SceneObject) else ""
    if len(notes) > _NOTES_SHOWN:
        notes[_NOTES_SHOWN:] = [f"{len(notes) - _NOTES_SHOWN:,} more shifted."]
    return Reply(
        " ".join([f"{'Placed' if relation else 'Turned'} {placed}{how}{at}.", *notes, *placed.notes]), placed.to_dict()
    )


@tool(Effect.READ)
def check_scene(
    call: Call,
    pattern: Annotated[str, doc("Only of this name, group or glob.")] = "*",
    kinds: Annotated[list[Literal[Kind, AdviceKind]] | None, doc("Default: all.")] = None,
    limit: Annotated[int, doc("Most problems to list.", ge=0, le=MAX_PROBLEMS)] = 50,
    cursor: Annotated[str | None, doc("The previous next_cursor.")] = None,
    walkway: Annotated[float, doc("Least width of a way, in metres.")] = WALKWAY,
) -> Reply:
    """Find what is physically wrong, by real shapes: overlap (over 1 mm; less for small parts), floating (no chain of
    contacts to the ground y=0; tag 'fixed' if meant), unstable (would tip off), blocked (in a 'keep_clear' volume such
    as a door's swing). Each has a `fix`, a ready tool call, unless `manual`. `advice` is on use: unreachable, narrow,
    no_access, covers_window, outside. Edits report their own; use this last."""
    found = call.scene.check(pattern, kinds, limit=limit, cursor=cursor, walkway=walkway)
    counts = ", ".join(f"{count:,} {kind}" for kind, count in found["counts"].items())
    message = f"Found {counted(found['total'], 'problem')}: {counts}." if counts else "No problems."
    question = next((problem["message"] for problem in found["problems"] if problem.get("manual")), "")
    advice = f"{counted(found['advice_total'], 'piece')} of advice: see data.advice." if found["advice_total"] else ""
    return Reply(" ".join(filter(None, [message, question, found.get("partial"), advice, found.get("remark")])), found)


@tool(Effect.READ)
def measure_scene(
    call: Call,
    kind: Annotated[Literal["distance", "ray", "solid", "print", "route"], doc("What to measure.")] = "distance",
    name: Annotated[str | None, doc("The object.")] = None,
    target: Annotated[str | None, doc("The second. For routes, also a glob; * is every room.")] = None,
    origin: Annotated[Triple | None, doc("Of a ray.")] = None,
    direction: Annotated[Triple | None, doc("Of a ray; [0,-1,0] is down.")] = None,
    width: Annotated[float, doc("Of who takes a route.")] = Walker.width,
    height: Annotated[float, doc("Likewise.")] = Walker.height,
    step: Annotated[float, doc("Highest step; 0.02 for wheels.")] = Walker.step,
    slope: Annotated[float, doc("Steepest, in degrees.")] = Walker.slope,
) -> Reply:
    """Measure real shapes, in metres. distance (name, target): the gap, or the overlap's depth. ray (origin, direction;
    or name, target for a sight line): the first object hit. solid (name): volume, area, watertight. print (name):
    whether it will 3D print: bodies, min_wall, overhang_area. route (name, target: objects, rooms or doors): the
    shortest way on foot or wheels, its narrowest gap and a room's turning circle, or what blocks it."""
    if kind == "route":
        name, target = _given("route", name=name, target=target)
        found = call.scene.measure_route(name, target, width, height, step, slope)
        return Reply(_routes_text(found["routes"]) if "routes" in found else _route_text(found), found)
    if kind == "print":
        found = call.scene.measure_print(*_given("print", name=name))
        return Reply(verdict(found), found)
    if kind == "solid":
        (name,) = _given("solid", name=name)
        found = call.scene.measure_solid(name)
        volume, area = solid_texts(found["volume"], found["area"])
        size = f"Watertight, with a volume of {volume} and" if found["watertight"] else "Open, with"
        return Reply(" ".join([f"{size} an area of {area}.", *found.get("warnings", ())]), found)
    if kind == "distance":
        found = call.scene.measure_distance(*_given("distance", name=name, target=target))
        amount = (
            f"{length_text(found['depth'])} deep" if found["depth"] else f"{length_text(found['distance'])} between"
        )
        is_flush = not (found["depth"] or found["distance"])
        return Reply(found["verdict"].capitalize() + ("." if is_flush else f": {amount}."), found)
    if origin is None and direction is None:
        found = call.scene.measure_sight_line(*_given("ray without origin and direction", name=name, target=target))
    elif name is None and target is None:
        found = call.scene.measure_ray(*_given("ray", origin=origin, direction=direction))
    else:
        raise SceneError("A ray takes origin and direction, or name and target for a sight line. Send one pair.")
    hit = "" if found["clear"] else f"Hits {found['name']!r} after {length_text(found['distance'])}."
    return Reply(hit or "Clear: nothing is in the way.", found)


def _route_text(found: dict[str, Any]) -> str:
    gap = _gap_text(found)
    if found["reachable"]:
        turning = f" The largest turning circle there is {found['turning']:g} m." if "turning" in found else ""
        slope = f", over slopes of up to {found['steepest']:g}°" if "steepest" in found else ""
        return f"Reachable, in {found['length']:.2f} m{slope}.{gap}{turning}"
    names = ", ".join(map(repr, found["blocked_by"])) or "nothing that has a name"
    end = f", at {found['stuck_at']!r}" if "stuck_at" in found else ""
    return f"No way through: blocked by {names} ({REASONS[found['reason']]}{end}).{gap}"


def _gap_text(found: dict[str, Any]) -> str:
    if found["narrowest"] is None:
        return ""
    between, steep = found["narrowest_between"], found.get("too_steep", ())
    where = f"{found['narrowest']:g} m, at ({numbers(found['narrowest_at'])})"
    if steep and len(steep) == len(between):
        return f" The narrowest strip that is not too steep is {where}, on {' and '.join(map(repr, between))}."
    sides = (f"a steep slope of {name!r}" if name in steep else repr(name) for name in between)
    return f" The narrowest gap is {where}, by {' and '.join(sides)}."


def _routes_text(routes: list[dict[str, Any]]) -> str:
    reached = [route for route in routes if route["reachable"]]
    sentences = [f"{len(reached)} of {len(routes)} can be reached."]
    for key, sentence in _LEAST.items():
        if measured := [route for route in reached if route.get(key) is not None]:
            sentences.append(sentence.format_map(min(measured, key=itemgetter(key))))
    if sloping := [route for route in reached if "steepest" in route]:
        steepest = max(sloping, key=itemgetter("steepest"))
        sentences.append("The steepest slope is {steepest:g}°, on the way to {target!r}.".format_map(steepest))
    failed = [f"To {route['target']!r}: {_route_text(route)}" for route in routes if not route["reachable"]]
    return " ".join([*sentences, *failed[:_NOTES_SHOWN]])


def _given(kind: str, **arguments: Any) -> list[Any]:
    if missing := [key for key, value in arguments.items() if value is None]:
        raise SceneError(f"{' and '.join(missing)} missing: kind {kind} needs {' and '.join(arguments)}.")
    return list(arguments.values())


@tool(Effect.EDIT, destructive=True)
def combine_objects(
    call: Call,
    operation: Annotated[Literal["union", "subtract", "intersect"], doc("subtract is the first minus the rest.")],
    names: Annotated[list[str], doc("Names or globs, e.g. ['plate', 'hole*'].", min_length=1, max_length=1000)],
    name: Annotated[str | None, doc("The result's name; may be an operand's. Default: the first's.")] = None,
    keep: Annotated[bool, doc("Do not delete the operands.")] = False,
) -> Reply:
    """Make one watertight mesh from closed solids, to cut holes and openings or to join pieces, e.g. for 3D printing.
    Let a cutter stick out of what it cuts. The result takes the first one's material, parent and tags."""
    notes: list[str] = []
    result = call.scene.combine(operation, names, name, keep=keep, notes=notes)
    size = size_text(result.dimensions)
    message = " ".join([f"Made {result}, {size}.{name_note(name, result.name)}", *notes])
    return Reply(message, result.to_dict() | ({"warnings": notes} if notes else {}))


TOOLS: tuple[Tool, ...] = (place_object, check_scene, measure_scene, combine_objects)
