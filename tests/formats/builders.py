"""Files and scenes for the tests, built without the code under test."""

import base64
import io
import json
import struct

import numpy as np
import PIL.Image

COMPONENT_CODES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


def picture(color="red", size=(4, 4), kind="PNG"):
    data = io.BytesIO()
    PIL.Image.new("RGB", size, color).save(data, kind)
    return data.getvalue()


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


class Gltf:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}
        self.binary = b""

    def add(self, table, **entry):
        self.json.setdefault(table, []).append(entry)
        return len(self.json[table]) - 1

    def view(self, data, **fields):
        offset = len(self.binary)
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **fields)

    def accessor(self, values, kind="float32", **fields):
        array = np.array(values, kind).reshape(len(values), -1)
        entry = {"componentType": COMPONENT_CODES[kind], "count": len(array), "type": TYPES[array.shape[1]]}
        return self.add("accessors", **{"bufferView": self.view(array.tobytes()), **entry, **fields})

    def mesh(self, positions=TRIANGLE, attributes=(), **primitive):
        position = positions if isinstance(positions, int) else self.accessor(positions)
        return self.add("meshes", primitives=[{"attributes": {"POSITION": position, **dict(attributes)}, **primitive}])

    def root(self, **node):
        self.json["scenes"][0]["nodes"].append(self.add("nodes", **node))
        return self

    def save(self, path, uri=None):
        if self.binary:
            self.json["buffers"] = [{"byteLength": len(self.binary)}]
        if path.suffix == ".glb":
            path.write_bytes(glb(self.json, self.binary))
            return path
        if self.binary:
            self.json["buffers"][0]["uri"] = uri or data_uri(self.binary)
        path.write_text(json.dumps(self.json), encoding="utf-8")
        return path


def glb(document, binary):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def triangle_file():
    gltf = Gltf()
    return gltf.root(name="Triangle", mesh=gltf.mesh(indices=gltf.accessor([0, 1, 2], "uint16")))


def rich_file():
    """A little of everything that a glTF file can hold."""
    gltf = Gltf()
    gltf.json["asset"]["copyright"] = "CC0, a test"
    gltf.add("images", bufferView=gltf.view(picture()), mimeType="image/png")
    gltf.add("samplers", wrapS=33071, wrapT=33648, magFilter=9728)
    gltf.add("textures", source=0, sampler=0)
    moved = {"KHR_texture_transform": {"offset": [0.25, 0.5], "rotation": 0.5, "scale": [2, 4]}}
    gltf.add(
        "materials",
        name="Painted",
        pbrMetallicRoughness={
            "baseColorFactor": [0.2159, 1, 0, 0.5],
            "roughnessFactor": 0.25,
            "baseColorTexture": {"index": 0, "texCoord": 1, "extensions": moved},
            "metallicRoughnessTexture": {"index": 0},
        },
        normalTexture={"index": 0},
        occlusionTexture={"index": 0, "strength": 0.5},
        emissiveTexture={"index": 0},
        emissiveFactor=[1, 0, 0],
        alphaMode="MASK",
        alphaCutoff=0.25,
        doubleSided=True,
        extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    )
    attributes = {
        "NORMAL": gltf.accessor([[0, 0, 1]] * 3),
        "TEXCOORD_0": gltf.accessor([[0, 0], [1, 0], [0, 1]]),
        "TEXCOORD_1": gltf.accessor([[0, 0], [255, 0], [0, 255]], "uint8", normalized=True),
    }
    painted = gltf.mesh(attributes=attributes, material=0, indices=gltf.accessor([0, 1, 2], "uint8"))
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(bytes([1])), "componentType": 5121},
        "values": {"bufferView": gltf.view(struct.pack("<3f", 2, 0, 0))},
    }
    colored = gltf.mesh(gltf.accessor(TRIANGLE, sparse=sparse), {"COLOR_0": gltf.accessor(np.eye(3))}, mode=5)
    gltf.add("cameras", type="perspective", perspective={"yfov": 0.8, "aspectRatio": 2, "znear": 0.1, "zfar": 50})
    gltf.add("cameras", type="orthographic", orthographic={"xmag": 2, "ymag": 1, "znear": 0.5, "zfar": 9})
    spot = {
        "type": "spot",
        "intensity": 40,
        "color": [1, 0.5, 0],
        "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5},
    }
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [spot, {"type": "directional", "intensity": 3}]}}
    instances = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": gltf.accessor([[0, 0, 1], [0, 0, 2]])}}}
    child = gltf.add("nodes", name="Colored", mesh=colored, matrix=[-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1])
    gltf.root(name="Painted", mesh=painted, children=[child], rotation=[0, 0.6, 0, 0.8], extras={"price": 40})
    gltf.root(name="Row", mesh=colored, extensions=instances)
    gltf.root(name="Eye", camera=0, translation=[0, 1, 50]).root(name="Plan", camera=1)
    gltf.root(name="Spot", extensions={"KHR_lights_punctual": {"light": 0}})
    return gltf.root(name="Sun", extensions={"KHR_lights_punctual": {"light": 1}})


def furnish(scene):
    """Every kind of node and every field, with the awkward cases: dimensions above children, mirroring, odd text."""
    for place, kind in enumerate(("cube", "sphere", "cylinder", "cone", "torus", "capsule", "plane", "wedge")):
        scene.add_primitive(kind, kind, (2 * place, 1, -3), 1.5, "#808080", rotation=(10 * place, 45, -5))
    scene.add_primitive("prism", "prism", (0, 1, 3), outline=[[0, 0], [1, 0], [1, 1], [0.5, 0.2]])
    scene.add_primitive("vase", "lathe", (2, 1, 3), profile=[[0, 0], [0.3, 0], [0.1, 1], [0, 1]], dimensions=(1, 2, 1))
    properties = {
        "price": 40,
        "note": 'a "b"\n\\ <c> @d@ \x01f',
        "scenewright": 1,
        "odd key": [1, {"a": 2.5}],
        "ok": True,
    }
    table = {"dimensions": (2, 0.1, 1), "rotation": (0, 270, 0), "tags": ["wood"], "properties": properties}
    scene.add_primitive("table", "cube", (0, 1, 0), color="saddlebrown", **table)
    scene.add_primitive("leg", "cylinder", (0, 0.5, 0), dimensions=(0.1, 1, 0.1), parent="table", part=True)
    scene.add_primitive("杯子", "cylinder", (0.2, 1.1, 0), 0.1, "red", parent="table", opacity=0.5, emissive="blue")
    scene.add_primitive("3 shelves", "group", (5, 0, 0))
    scene.add_primitive("box", "cube", (6, 1, 0), rotation=(0, 30, 0), parent="3_shelves", metallic=1, roughness=0.2)
    scene.transform("3_shelves", scale=(2, 1, 1))
    scene.transform("wedge", scale=(-1, 2, 1))
    scene.add_primitive("secret", "sphere", (0, 50, 0))
    scene.add_primitive("swing", "cube", (0, -50, 0), tags=["keep_clear"])
    scene.update("secret", visible=False)
    scene.update("cone", locked=True)
    return scene
