"""One camera's photo: describe the stage, have the child trace it, and develop what comes back."""

import math
from importlib.util import find_spec

import numpy as np

from scenewright import progress
from scenewright.child import Channel, Child, ChildDiedError
from scenewright.core.errors import SceneError, counted
from scenewright.formats.source import missing_extra
from scenewright.render import hours
from scenewright.render.camera import Camera
from scenewright.render.fast.exposure import model_of, texture_warnings
from scenewright.render.fast.fragments import Model
from scenewright.render.lights import Lighting, lighting_of
from scenewright.render.photo.bsdfs import diffuse
from scenewright.render.photo.developing import GROUND, Darkroom
from scenewright.render.photo.emitters import CLEAR_BSDF, MOST_LAMPS, SHADE_BSDF, Emitters
from scenewright.render.photo.guides import Guides
from scenewright.render.photo.job import Job, Plugin, frame, rgb
from scenewright.render.photo.surfaces import MOST_SHAPES, check_size, surfaces_of
from scenewright.render.stage import Shot, Stage
from scenewright.render.vectors import Array

PATHS = 3_000_000
"""In one photo. The denoiser needs fewer to a pixel the more pixels there are."""

SEED = 0

_SAMPLES = (4, 6, 9, 12, 16)  # The sampler lays them out in a grid.
_TRACER = Child(f"{__package__}.worker", {"OPENBLAS_NUM_THREADS": "1"})


def check_extra() -> None:
    if not (find_spec("mitsuba") and find_spec("pyoidn")):
        raise missing_extra('quality="photo"', "photo", "mitsuba pyoidn")


def shoot(stage: Stage, camera: Camera) -> Shot:
    check_size(len(stage.shapes), MOST_SHAPES, "shapes")
    model, drawn = model_of(stage, camera), stage.cast(camera).drawn
    lighting = stage.lighting(camera) or _studio(stage, camera)
    emitters = Emitters(lighting, model, camera.eye, camera.eye + camera.ahead * camera.subject, stage.hour is None)
    ground = _ground(model, drawn, camera)
    with progress.stage(0, 0.03):
        job = _job(stage, model, drawn, camera, lighting, emitters, ground)
    glow = np.zeros((3, len(drawn)), np.float32)
    for lamp in lighting.lamps:
        if lamp.shade in emitters.shades:
            glow[:, lamp.shade] += lamp.candela
    try:
        # The child is not kept, since it holds hundreds of megabytes and starts in a moment.
        with _TRACER.conversation(keep=False) as tracer:
            tracer.send(job)
            guides = Guides(model, stage.materials, camera, drawn, glow)
            darkroom = Darkroom(_traced(tracer, camera.height), guides, lighting, camera, ground)
            progress.report(0.85, "Removing noise")
            tracer.send(darkroom.noisy)
            image = darkroom.print(tracer.receive())
    except ChildDiedError:
        raise SceneError(
            "The process that traces photos ended before it was done, perhaps for lack of memory. The scene is "
            'unharmed. Try again with a smaller width and height or fewer objects, or send quality="fast".',
            "render_failed",
        ) from None
    warnings = texture_warnings(model)
    if emitters.left_out:
        warnings.append(f"A photo has at most {MOST_LAMPS} lights; {counted(emitters.left_out, 'light')} stayed dark.")
    return Shot(image, guides.owners, warnings=warnings)


def _studio(stage: Stage, camera: Camera) -> Lighting:
    return lighting_of(stage.store, stage.shapes, hours.STUDIO, camera, stage.room, own_lights=False)


def _ground(model: Model, drawn: Array, camera: Camera) -> float | None:
    """Under everything, so that it hides nothing. There is none for an eye that would be below it."""
    height = float(model.shapes.span(np.array([0, 1, 0]))[0][drawn].min(initial=0))
    is_above = camera.ahead[1] <= 1e-3 if camera.orthographic else camera.eye[1] > height
    return height - 1e-4 * camera.subject if is_above else None


def _job(
    stage: Stage,
    model: Model,
    drawn: Array,
    camera: Camera,
    lighting: Lighting,
    emitters: Emitters,
    ground: float | None,
) -> Job:
    traced = drawn.copy()
    for lamp in lighting.lamps:  # A bulb's own shape would shut its light in.
        if lamp.shade in emitters.shades:
            traced[lamp.around] = False
    surfaces, bsdfs = surfaces_of(model, stage.materials, traced, camera.eye)
    black, clear = bsdfs.add(SHADE_BSDF), bsdfs.add(CLEAR_BSDF)
    surfaces += [surface._replace(bsdf=clear) for surface in emitters.windows]
    surfaces += [surface._replace(bsdf=black) for shape, surface in emitters.shades.items() if drawn[shape]]
    plugins = list(emitters.plugins)
    if ground is not None and not lighting.indoors:
        drop = ground - camera.eye[1]
        reach = 60 * max(abs(drop), camera.subject, camera.coverage(camera.subject))
        to_world = frame((reach, 0, 0), (0, 0, -reach), (0, 1, 0), (0, drop, 0))
        plugins.append({"type": "rectangle", "to_world": to_world, "bsdf": diffuse(rgb(GROUND))})
    pixels = stage.request.width * stage.request.height
    samples = max(count for count in _SAMPLES if count == _SAMPLES[0] or count * pixels <= PATHS)
    return Job(camera.width, camera.height, samples, _sensor(camera), bsdfs.plugins, surfaces, plugins, SEED)


def _sensor(camera: Camera) -> Plugin:
    """Mitsuba's camera looks along +Z with +X to its left."""
    right, up, ahead = camera.axes
    half = camera.width / camera.zoom / 2
    if camera.far is not None:
        start = ahead * (camera.near - 0.01) - up * camera.drop / camera.zoom
        clip = {"near_clip": 0.01, "far_clip": 1e9}
        return {"type": "orthographic", "to_world": frame(-right * half, up * half, ahead, start), **clip}
    return {
        "type": "perspective",
        "to_world": frame(-right, up, ahead),
        "fov": math.degrees(2 * math.atan(half)),
        "fov_axis": "x",
        "principal_point_offset_y": float(camera.drop / camera.height),
        "near_clip": float(camera.near),
        "far_clip": float(camera.near) * 1e7,
    }


def _traced(tracer: Channel, height: int) -> Array:
    bands: list[Array] = []
    while (done := sum(map(len, bands))) < height:
        progress.report(0.05 + 0.8 * done / height, "Tracing light")
        bands.append(tracer.receive())
    light: Array = np.nan_to_num(np.concatenate(bands), posinf=0).clip(0)
    return light.transpose(2, 0, 1)
