"""From a point on a triangle to what the surface is like there."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scenewright.core.material import Texture
from scenewright.finishes.projection import coordinates
from scenewright.geometry.triangles import crosses, dots
from scenewright.render.camera import Camera
from scenewright.render.fast import raster
from scenewright.render.fast.detail import Meshes
from scenewright.render.fast.materials import Materials
from scenewright.render.fast.textures import Mipmaps, transformed
from scenewright.render.shapes import Shapes
from scenewright.render.vectors import Array, groups, unit


@dataclass(frozen=True)
class Model:
    """All that is drawn."""

    shapes: Shapes
    meshes: Meshes
    materials: Materials
    mipmaps: Mipmaps


class Fragments:
    """The points that some fragments stand for. Vectors follow the world's axes, from the camera's eye."""

    def __init__(self, model: Model, camera: Camera, x: Array, y: Array, keys: Array, textured: bool = True) -> None:
        self._model = model
        self.depth = camera.depth(raster.closeness_of(keys)).astype(np.float32)
        self.position = camera.points(x, y, self.depth)
        self.pixel_size = camera.pixel_size(self.depth)
        self.to_eye: Array = -(camera.ahead.astype(np.float32)[:, None] if camera.orthographic else unit(self.position))
        triangles, self._which = _distinct(raster.triangle_of(keys))
        shape = model.meshes.shape_of(triangles)
        self.shape = shape.take(self._which)
        self._corners = model.meshes.corners(triangles, shape)
        self._place(shape, camera)
        self._triangle_shape = shape
        if not textured:
            return

        materials = model.materials
        self.color = materials.color.take(self.shape, axis=1)
        self.alpha = materials.opacity.take(self.shape)
        self.roughness = materials.roughness.take(self.shape)
        self.metallic = materials.metallic.take(self.shape)
        self.emission = materials.emission.take(self.shape, axis=1)
        self.openness = np.ones_like(self.alpha)
        if materials.vertex_colors and model.meshes.colors is not None:
            tint = self._blend(model.meshes.colors.take(self._corners, axis=1))
            self.color *= np.clip(tint[:3], 0, 1)
            self.alpha *= tint[3]
        if len(materials.texture_sets) > 1:
            for number, points in groups(materials.texture_set.take(self.shape)):
                for texture in materials.texture_sets[number]:
                    self._apply(texture, points)

    def _place(self, shape: Array, camera: Camera) -> None:
        """Find each point's weights within its triangle, and its normals."""
        shapes, meshes = self._model.shapes, self._model.meshes
        matrices = shapes.matrices.take(shape, axis=2)
        linear = matrices[:, :3]
        corners = np.einsum("ijn,jcn->cin", linear, meshes.vertices.take(self._corners, axis=1))
        origin = corners[0] + (matrices[:, 3] - camera.eye[:, None])
        u, v = corners[1] - corners[0], corners[2] - corners[0]
        face = crosses(u, v)
        area = np.maximum(dots(face, face), 1e-70)
        self._gradients = np.stack([crosses(v, face) / area, crosses(face, u) / area]).astype(np.float32)
        self._area = np.sqrt(area).astype(np.float32)
        offset = self.position - origin.astype(np.float32).take(self._which, axis=1)
        self._weights = [np.clip(dots(offset, each.take(self._which, axis=1)), 0, 1) for each in self._gradients]

        side = np.where(dots(face, camera.ahead if camera.orthographic else origin) > 0, -1, 1)
        face = unit(face * side).astype(np.float32)
        self.face = face.take(self._which, axis=1)
        """The normal of the flat triangle, on the side that is seen."""
        # The cofactors take normals to the world, and turn them over in a mirror just as they do `face`.
        cofactors = np.stack([crosses(linear[a], linear[b]) for a, b in ((1, 2), (2, 0), (0, 1))])
        normals = unit(np.einsum("ijn,jcn->icn", cofactors * side, meshes.normals.take(self._corners, axis=1)))
        self.normal = unit(self._blend(normals.astype(np.float32) + 1e-4 * face[:, None]))

    def _blend(self, corners: Array, points: Array | slice = slice(None)) -> Array:
        """Values at the triangles' corners, shaped (K, 3, triangles), as they are at the points."""
        which = self._which[points]
        blended: Array = corners[:, 0].take(which, axis=1)
        for corner, weight in enumerate(self._weights, 1):
            blended += (corners[:, corner] - corners[:, 0]).take(which, axis=1) * weight[points]
        return blended

    @cached_property
    def _uvs(self) -> list[Array]:
        """The two sets of coordinates at the triangles' corners."""
        model = self._model
        uvs = [each.take(self._corners, axis=1) for each in model.meshes.uvs]
        projected = np.flatnonzero(model.materials.projected.take(self._triangle_shape))
        if len(projected):
            shapes, which = np.unique(self._triangle_shape[projected], return_inverse=True)
            rows = np.array([model.shapes.projection(each).row() for each in shapes.tolist()]).T[:, which]
            uvs[0][..., projected] = coordinates(model.meshes.vertices.take(self._corners[:, projected], axis=1), rows)
        return uvs

    def _apply(self, texture: Texture, points: Array) -> None:
        mipmap = self._model.mipmaps.get(texture.image)
        if mipmap is None:
            return
        which = self._which[points]
        uv = transformed(texture, self._uvs[min(texture.uv_set, 1)])
        steps = uv[:, 1:] - uv[:, :1]
        density = np.abs(steps[0, 0] * steps[1, 1] - steps[0, 1] * steps[1, 0]) / self._area
        slant = np.maximum(np.abs(dots(self.face, self.to_eye)[points]), 0.05)
        texel = mipmap.read(texture, self._blend(uv, points), density[which] * self.pixel_size[points] ** 2 / slant)
        match texture.slot:
            case "color":
                self.color[:, points] *= texel[:3]
                self.alpha[points] *= texel[3]
            case "emissive":
                self.emission[:, points] *= texel[:3]
            case "metallic_roughness":
                self.roughness[points] *= texel[1]
                self.metallic[points] *= texel[2]
            case "occlusion":
                self.openness[points] = 1 + texture.strength * (texel[0] - 1)
            case "normal":
                # Red points the way that u grows, and green up the image, which is the way that v falls.
                right, down = (unit(np.einsum("cn,cin->in", step, self._gradients))[:, which] for step in steps)
                red, green, blue = texel[:3] * 2 - 1
                bent = (right * red - down * green) * texture.strength + self.normal[:, points] * blue
                self.normal[:, points] = unit(bent)


def _distinct(values: Array) -> tuple[Array, Array]:
    """`np.unique` with its inverse, quicker where equal values come in runs."""
    heads = np.flatnonzero(np.diff(values, prepend=-1))
    distinct, which = np.unique(values[heads], return_inverse=True)
    return distinct, np.repeat(which, np.diff(heads, append=len(values)))
