"""MTL materials, with the extension for roughness and metal. Colours are linear, as Blender reads and writes them."""

import math
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from scenewright.core.color import from_linear, to_linear
from scenewright.core.errors import SceneError, shown
from scenewright.core.material import Image, Material, Texture, TextureSlot, Wrap
from scenewright.formats.images import load_named_image
from scenewright.formats.job import Job
from scenewright.formats.memo import remembered
from scenewright.formats.meshes import TWO_SIDED
from scenewright.formats.source import SourceFile
from scenewright.formats.stamp import GENERATOR

_SLOTS: dict[str, TextureSlot] = {"map_kd": "color", "map_ke": "emissive", "norm": "normal"}
_MAPS: dict[TextureSlot, str] = {"color": "map_Kd", "emissive": "map_Ke", "normal": "norm"}
_RUN = re.compile(r"(\S+) ?(.*(?:\n\1 .*)*+)")  # Long runs of vertices or faces then cost no Python for each line.
_BACKSLASH_AT_END = re.compile(r"\\ *\n(?= *([-+.0-9])?)")
_OPTION = re.compile(r"-(?:(o|s|t|mm|bm|boost|texres)((?:\s+[-+.0-9eE]+(?=\s)){1,3})|([a-z]+)\s+(\S+))\s+")


def statements(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each keyword of an OBJ or MTL file, in lower case, with the rest of every line in a run that begins with it."""
    joined = text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", " ")
    joined = _BACKSLASH_AT_END.sub(_continued, joined)
    for match in _RUN.finditer(joined):
        keyword = match[1]
        yield keyword.lower(), match[2].split(f"\n{keyword} ")


def _continued(end: re.Match[str]) -> str:
    """A backslash joins two lines, unless it ends a comment or a Windows path."""
    line = end.string[end.string.rfind("\n", 0, end.start()) + 1 : end.start()]
    return " " if "#" not in line and (end[1] or line.endswith(" ")) else end[0]


class Library:
    """The materials that an OBJ file names, each built when it is first used."""

    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self._entries: dict[str, tuple[str, dict[str, str]]] = {}
        self._loaded: set[str] = set()
        self._complete = True
        self._is_ours = False

    def load(self, line: str) -> None:
        """Read the files of an mtllib line, whose names may hold spaces."""
        for reference in (name.strip('" ') for name in re.split(r"(?<=\.mtl)\"? ", line, flags=re.IGNORECASE)):
            if reference and reference not in self._loaded:
                self._loaded.add(reference)
                self._load(reference.replace("\\", "/"))

    def _load(self, reference: str) -> None:
        try:
            reference = self._find(reference)
            data = self._source.neighbour(reference)
        except SceneError as error:
            if error.code == "limit_exceeded":
                raise
            self._complete = False
            self._source.warn(f"The materials in {shown(reference)} were left out. {error}")
            return
        self._is_ours = data.startswith(f"# {GENERATOR},".encode())
        entry: dict[str, str] = {}
        for keyword, lines in statements(self._source.text(data, reference)):
            rest = lines[-1].strip()
            if keyword == "newmtl":
                entry = {}
                self._entries[rest] = (posixpath.dirname(reference), entry)
            else:
                entry[keyword] = rest

    def _find(self, reference: str) -> str:
        """People rename a model and its MTL file together, which leaves the old name inside the model."""
        try:
            return self._source.find(reference, guess=True)
        except SceneError:
            with suppress(SceneError):
                namesake = self._source.find(f"{self._source.stem}.mtl")
                self._source.warn(f"{shown(reference)} is missing, so {shown(namesake)} was used in its place.")
                return namesake
            raise

    @remembered
    def material(self, name: str) -> Material:
        if name not in self._entries:
            if name and self._complete and name.lower() not in ("none", "(null)"):
                self._source.warn(f"No MTL file defines the material {shown(name)}, so it is plain grey.")
            return TWO_SIDED
        folder, entry = self._entries[name]

        def numbers(keyword: str, default: float) -> list[float]:
            if keyword not in entry:
                return [default] * 3
            if found := _numbers(entry[keyword].partition("#")[0].removeprefix("-halo")):
                return (found * 3)[:3]
            self._source.warn(f"In the material {shown(name)}, {keyword} {shown(entry[keyword])} was not understood.")
            return [default] * 3

        def share(keyword: str, default: float) -> float:
            return min(max(numbers(keyword, default)[0], 0.0), 1.0)

        textures = []
        for keyword, line in entry.items():
            if keyword in _SLOTS:
                textures += self._texture(_SLOTS[keyword], folder, line)
            elif keyword.startswith("map_") or keyword in ("bump", "disp", "decal", "refl"):
                self._source.warn(f"Textures given as {keyword} were dropped.")
        slots = {texture.slot for texture in textures}
        color, glow = numbers("kd", 1.0 if "color" in slots else 0.6038), numbers("ke", float("emissive" in slots))
        if "map_kd" in entry and not any(color):  # Maya writes black where a texture gives the colour.
            color = [1.0] * 3
        opacity = share("d", 1.0) if "d" in entry else 1 - share("tr", 0.0)
        if not opacity and not self._is_ours:  # Programs disagree on which end of Tr, and even of d, is opaque.
            opacity = 1.0
            if "d" in entry:
                self._source.warn(f"The material {shown(name)} would be invisible (d 0), and was made opaque.")
        strength = max(*glow, 1.0)
        return Material(
            color=from_linear(color),
            roughness=share("pr", round(1 - math.sqrt(max(numbers("ns", 250)[0], 0) / 1000), 6)),
            metallic=share("pm", 0.0),
            opacity=opacity,
            emissive=from_linear([channel / strength for channel in glow]),
            emissive_strength=strength,
            alpha_mode="blend" if opacity < 1 or "map_d" in entry else "opaque",
            double_sided=True,
            name=name,
            textures=tuple(textures),
        )

    @remembered
    def _image(self, reference: str) -> Image | None:
        return load_named_image(self._source, reference)

    def _texture(self, slot: TextureSlot, folder: str, line: str) -> list[Texture]:
        options, start = {}, 0
        while match := _OPTION.match(line, start):
            options[match[1] or match[3]], start = match[2] or match[4], match.end()
        image = self._image(posixpath.join(folder, line[start:].strip('"')))
        if image is None:
            return []
        u, v = [*_numbers(options.get("o", "")), 0.0, 0.0][:2]
        width, height = [*_numbers(options.get("s", "")), 1.0, 1.0][:2]
        wrap: Wrap = "clamp" if options.get("clamp") == "on" else "repeat"
        return [Texture(slot, image, wrap=(wrap, wrap), offset=(u, 1 - height - v), scale=(width, height))]


def _numbers(text: str) -> list[float]:
    try:
        found = [float(word) for word in text.replace(",", ".").split()]
    except ValueError:
        return []
    return found if all(abs(number) < 1e9 for number in found) else []


def kept_textures(material: Material) -> list[Texture]:
    """OBJ has one set of UVs, so it holds the first texture that MTL has a name for, and those that lie like it."""
    named = [texture for slot in _MAPS if (texture := material.texture(slot))]
    placements = [(texture.uv_set, texture.offset, texture.rotation, texture.scale) for texture in named]
    return [texture for texture, placement in zip(named, placements, strict=True) if placement == placements[0]]


def material_text(job: Job, name: str, material: Material) -> str:
    """One entry of an MTL file. Its images join the job's side files."""
    glow = [channel * material.emissive_strength for channel in to_linear(material.emissive)]
    lines = [
        f"newmtl {name}",
        "Kd {:.6f} {:.6f} {:.6f}".format(*to_linear(material.color)),
        "Ks 0.5 0.5 0.5",
        "Ke {:.6f} {:.6f} {:.6f}".format(*glow),
        f"Ns {1000 * (1 - material.roughness) ** 2:.6g}",
        f"Pr {material.roughness:.6g}",
        f"Pm {material.metallic:.6g}",
        f"d {material.opacity:.6g}",
        "illum 2",
    ]
    for texture in kept_textures(material):
        options = "-clamp on " if texture.wrap == ("clamp", "clamp") else ""
        lines.append(f"{_MAPS[texture.slot]} {options}{job.attach(texture.image)}")
        if "mirror" in texture.wrap:
            job.warn("OBJ cannot mirror a texture, so those that do will repeat instead.")
    if len(kept_textures(material)) < len(material.textures):
        job.warn("OBJ holds only colour, glow and normal textures that share their UVs; the others were dropped.")
    return "\n".join(lines) + "\n"
