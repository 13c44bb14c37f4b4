"""Trees and rocks. They are copied by the thousand, so they have few triangles."""

import colorsys
import math
from collections.abc import Iterator, Sequence

import numpy as np
from manifold3d import Manifold

from scenewright import Part
from scenewright.core.material import Material
from scenewright.finishes import finished
from scenewright.geometry.boxes import Floats
from scenewright.geometry.mesh import Mesh
from scenewright.geometry.sweeps import joined

Chance = np.random.Generator

_BARK = Material("#5d4632", 0.95)
# By type: the crown's usual width as a share of the height, and the hue and lightness of its leaves.
_HABITS = {"broadleaf": (0.6, 0.25, 0.33), "conifer": (0.42, 0.36, 0.24), "bush": (1.3, 0.28, 0.3)}


def tree(height: float, seed: int, type: str, width: float | None) -> Iterator[Part]:
    chance = np.random.default_rng(seed)
    usual, hue, lightness = _HABITS[type]
    wood, leaves = {"broadleaf": _broadleaf, "conifer": _conifer, "bush": _bush}[type](chance)
    trunk, crown = joined(wood), joined(leaves)
    usual *= height * chance.uniform(0.9, 1.1)
    across = (width or usual) / crown.extent[0]
    factors = (across, height / crown.bounds[4], across)
    shade = colorsys.hls_to_rgb(hue + chance.uniform(-0.03, 0.03), lightness + chance.uniform(-0.03, 0.04), 0.42)
    green = Material("#" + "".join(f"{round(255 * value):02x}" for value in shade), 0.9)
    yield Part("", mesh=Mesh(trunk.vertices * factors, trunk.faces), material=_BARK)
    yield Part("crown", mesh=Mesh(crown.vertices * factors, crown.faces), material=green, role="main")


def _broadleaf(chance: Chance) -> tuple[list[Mesh], list[Mesh]]:
    fork = np.array([chance.normal(0, 0.012), chance.uniform(0.26, 0.36), chance.normal(0, 0.012)])
    head = fork * (2, 0, 2) + (0, 0.78, 0)
    wood = [_limb((0, 0, 0), (0, 0.05, 0), 0.042, 0.03), _limb((0, 0.04, 0), fork, 0.03, 0.025)]
    wood.append(_limb(fork - (0, 0.01, 0), head, 0.025, 0.01))
    leaves = [_clump(chance, head, (0.2, 0.21, 0.2), 34)]
    for angle in _around(chance, int(chance.integers(5, 8))):
        out, size = chance.uniform(0.13, 0.2), chance.uniform(0.12, 0.17)
        tip = fork * (1, 0, 1) + (out * math.cos(angle), chance.uniform(0.48, 0.7), out * math.sin(angle))
        wood.append(_limb(fork - (0, 0.02, 0), tip, 0.016, 0.007, 4))
        leaves.append(_clump(chance, tip, (size, 0.85 * size, size), 24))
    return wood, leaves


def _conifer(chance: Chance) -> tuple[list[Mesh], list[Mesh]]:
    tiers, lowest = int(chance.integers(5, 8)), chance.uniform(0.12, 0.2)
    leaves = []
    for share in np.arange(tiers) / tiers:
        base, angles = lowest + (0.92 - lowest) * share, _around(chance, 10)
        radii = 0.21 * (1 - 0.9 * share) * chance.uniform(0.82, 1.12, 10)
        skirt = np.column_stack([radii * np.cos(angles), base + chance.normal(0, 0.01, 10), radii * np.sin(angles)])
        leaves.append(_hull(np.vstack([skirt, (0, min(1.0, base + 0.36 - 0.15 * share), 0)])))
    return [_limb((0, 0, 0), (0, 0.6, 0), 0.028, 0.012)], leaves


def _bush(chance: Chance) -> tuple[list[Mesh], list[Mesh]]:
    leaves = [_clump(chance, (0, 0.58, 0), (0.42, 0.42, 0.42), 30)]
    for angle in _around(chance, int(chance.integers(4, 7))):
        size = chance.uniform(0.26, 0.34)
        leaves.append(_clump(chance, (0.34 * math.cos(angle), 1.2 * size, 0.34 * math.sin(angle)), (size,) * 3, 20))
    return [_limb((0, 0, 0), (0, 0.5, 0), 0.12, 0.04)], leaves


def rock(height: float, seed: int, width: float | None) -> Iterator[Part]:
    chance = np.random.default_rng(seed)
    points = _ball(chance, int(chance.integers(22, 34)), 0.16)
    points[:, 0] += chance.uniform(-0.25, 0.25) * points[:, 1]
    points[:, 1] = np.maximum(points[:, 1], -0.5) + 0.5
    stone = _hull(points)
    usual = height * chance.uniform(1.2, 1.8)
    size = np.array([width or usual, height, (width or usual) * chance.uniform(0.7, 1.0)])
    grey = int(chance.integers(120, 150))
    material = finished("concrete", f"#{grey + 6:02x}{grey + 2:02x}{grey - 4:02x}", roughness=0.95)
    yield Part("", mesh=Mesh(stone.vertices * size / stone.extent, stone.faces), material=material)


def _around(chance: Chance, count: int) -> Floats:
    angles: Floats = (np.arange(count) + chance.uniform(-0.25, 0.25, count) + chance.random()) * math.tau / count
    return angles


def _ball(chance: Chance, count: int, roughness: float) -> Floats:
    """Points spread evenly over a unit sphere, each then moved a little."""
    y = 1 - (2 * np.arange(count) + 1) / count
    angles = np.arange(count) * math.pi * (3 - math.sqrt(5)) + chance.uniform(0, math.tau)
    points = np.column_stack([np.sqrt(1 - y * y) * np.cos(angles), y, np.sqrt(1 - y * y) * np.sin(angles)])
    return np.asarray(points + chance.uniform(-roughness, roughness, (count, 3)))


def _clump(chance: Chance, middle: Floats | Sequence[float], radii: Sequence[float], corners: int) -> Mesh:
    return _hull(_ball(chance, corners, 0.1) * radii + middle)


def _limb(
    start: Floats | Sequence[float], end: Floats | Sequence[float], thick: float, thin: float, sides: int = 7
) -> Mesh:
    angles = np.arange(sides) * math.tau / sides
    ring = np.column_stack([np.cos(angles), np.zeros(sides), np.sin(angles)])
    return _hull(np.vstack([ring * thick + start, ring * thin + end]))


def _hull(points: Floats) -> Mesh:
    solid = Manifold.hull_points(points).to_mesh64()
    return Mesh(np.asarray(solid.vert_properties)[:, :3], solid.tri_verts)
