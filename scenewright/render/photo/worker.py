"""The child process of a photo: Mitsuba traces it, and Open Image Denoise smooths it."""

from typing import Any

import numpy as np

from scenewright.child import Channel, serve_parent
from scenewright.render.photo.job import Job, Plugin, ShadedMesh
from scenewright.render.vectors import Array

_PATHS_IN_A_BAND = 300_000
_BOUNCES = 5


class _Tracer:
    def __init__(self, job: Job) -> None:
        import mitsuba

        self._mitsuba: Any = mitsuba
        self._mitsuba.set_variant("scalar_rgb")  # The LLVM variant needs a system library, and may abort.
        self._job = job
        self._bsdfs = [self._load(each) for each in job.bsdfs]
        members = [*map(self._load, job.emitters), *(shape for each in job.surfaces for shape in self._shapes(each))]
        # Unlike `path`, it sees lights through glass. The parent paints in what glows, so lights are hidden.
        integrator = {"type": "volpath", "max_depth": _BOUNCES + 1, "rr_depth": 2, "hide_emitters": True}
        named = {f"member_{number}": each for number, each in enumerate(members)}
        self._scene = self._load({"type": "scene", "integrator": integrator, **named})

    def _load(self, plugin: Plugin) -> Any:
        return self._mitsuba.load_dict(self._native(plugin), parallel=False, optimize=False)

    def _native(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self._native(each, name) for name, each in value.items()}
        if key == "to_world":
            return self._mitsuba.ScalarTransform4f(value.tolist())
        return self._mitsuba.Bitmap(value.astype(np.float32)) if key == "bitmap" else value

    def _shapes(self, surface: ShadedMesh) -> list[Any]:
        properties = self._mitsuba.Properties()
        properties["bsdf"] = self._bsdfs[surface.bsdf]
        if surface.emitter:
            properties["emitter"] = self._load(surface.emitter)
        has_normals, has_uvs = surface.normals is not None, surface.uvs is not None
        mesh = self._mitsuba.Mesh("mesh", len(surface.vertices), len(surface.faces), properties, has_normals, has_uvs)
        if surface.colors is not None:
            mesh.add_attribute("vertex_color", 3, surface.colors.ravel())
        buffers = self._mitsuba.traverse(mesh)
        buffers["vertex_positions"], buffers["faces"] = surface.vertices.ravel(), surface.faces.ravel()
        buffers.update()  # It computes normals of its own, so ours must follow.
        for name, values in (("vertex_normals", surface.normals), ("vertex_texcoords", surface.uvs)):
            if values is not None:
                buffers[name] = values.ravel()
        buffers.update()
        if surface.copies is None:
            return [mesh]
        group = self._load({"type": "shapegroup", "mesh": mesh})
        return [group, *(self._load({"type": "instance", "group": group, "to_world": at}) for at in surface.copies)]

    def rows(self, top: int, count: int) -> Array:
        job = self._job
        film = {"type": "hdrfilm", "width": job.width, "height": job.height, "rfilter": {"type": "box"}}
        film |= {"crop_offset_y": top, "crop_height": count, "crop_offset_x": 0, "crop_width": job.width}
        sensor = self._load({**job.sensor, "film": film, "sampler": {"type": "multijitter"}})
        return np.array(self._mitsuba.render(self._scene, sensor=sensor, spp=job.samples, seed=job.seed + top))


def _take(parent: Channel) -> None:
    import pyoidn

    job: Job = parent.receive()
    tracer = _Tracer(job)
    step = max(1, _PATHS_IN_A_BAND // (job.width * job.samples))
    for top in range(0, job.height, step):
        parent.send(tracer.rows(top, min(step, job.height - top)))
    del tracer
    light, albedo, normal = parent.receive()
    parent.send(pyoidn.denoise(light, albedo, normal, hdr=True, clean_aux=True, quality="high"))


if __name__ == "__main__":
    serve_parent(_take)
