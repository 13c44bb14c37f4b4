"""What must go along when a fix moves a body, and which rooms it may end in."""

from collections.abc import Callable, Sequence

from scenewright.geometry.assembly import Assembly
from scenewright.geometry.bounds import centre
from scenewright.geometry.boxes import covers
from scenewright.geometry.tolerances import CONTACT, NOISE, TOUCHING
from scenewright.spatial import balance, roles
from scenewright.spatial.index import Bodies
from scenewright.spatial.rooms import Face, rooms_of
from scenewright.spatial.survey import Survey

MOST_CARRIED = 40
_MOST_IN_A_ROW = 6


def load_of(survey: Survey, body: int, may_go: Callable[[int], bool]) -> list[int]:
    """The body, what floats with it, and what rests on those. Where that is a whole group, the group."""
    store, index = survey.store, survey.index
    cluster = [body] if survey.is_held(body) else survey.clusters[body]
    if len(cluster) > 1 and not all(map(may_go, cluster)):
        cluster = [body]
    for above in store.ancestors(body) if len(cluster) > 1 else ():
        if len(store.children[above]) > len(cluster) + MOST_CARRIED:
            break
        if sorted(one for one in store.subtree(above) if one in index.boxes and one not in index.volumes) == cluster:
            return [above]
    load = list(cluster) if len(store.outermost(cluster)) <= _MOST_IN_A_ROW else [body]
    for carrier in load:
        shape, neighbours = index.shape(carrier), survey.neighbours(carrier)
        if carrier in survey.crowded or len(load) > MOST_CARRIED:
            break
        if not roles.is_rug(index, carrier, shape.bounds):
            higher = [other for other, box in neighbours if other not in load and box[1] > shape.bounds[1] + NOISE]
            load += [other for other in higher if _rides(index.shape(other), shape) and may_go(other)]
    return store.outermost(load)


def _rides(shape: Assembly, carrier: Assembly) -> bool:
    x, _, z = centre(shape.bounds)
    is_on_top = shape.bounds[1] >= carrier.bounds[4] - TOUCHING and covers(carrier.bounds, (x, 0, z, x, 0, z))
    return (is_on_top and shape.touches(carrier)) or balance.plainly_sits_on(shape, carrier)


def rooms_open_to(index: Bodies, body: int, colliding: Sequence[int]) -> set[int | None]:
    """Its own room, with None for outdoors. What has been pushed into a wall comes back to a room of that wall."""
    model, shape = rooms_of(index.store), index.shape(body)
    if room := model.around(body):
        return {room.id}
    top, middle = shape.bounds[4], centre(shape.bounds)[::2]
    bounded = [room for one in colliding for room in model.bounded_by(one) if top < room.ceiling_height + CONTACT]
    is_furnishing = roles.is_standing_piece(index, body) or roles.is_flat(index.store.nodes[body], shape.bounds)

    def belongs_before(face: Face) -> bool:
        x, z = face.inward
        reaches_in = shape.span((x, 0.0, z))[1] > face.start[0] * x + face.start[1] * z
        return face.locate(middle)[1] >= -face.thickness or (is_furnishing and reaches_in)

    within = [
        room.id for room in bounded if any(face.wall in colliding and belongs_before(face) for face in room.faces)
    ]
    return {*within} or {None, *(room.id for room in bounded)}
