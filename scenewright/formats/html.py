"""The viewer's web page, and the scene inside it as one file that opens anywhere."""

import base64
import hashlib
from collections.abc import Mapping
from importlib import resources
from typing import Any

import orjson

from scenewright.core.errors import SceneError, counted, listed
from scenewright.core.material import Image
from scenewright.core.record import record
from scenewright.formats import page_data
from scenewright.formats.conventions import NATIVE
from scenewright.formats.job import Job
from scenewright.formats.limits import check_limit
from scenewright.geometry.mesh import Mesh

BUILD_COMMAND = "npm --prefix viewer install && npm --prefix viewer run build"
MAX_BYTES = 400 * 2**20
"""The scene is one string in the page, and Chromium's longest is 512 MB."""

_BUNDLE = resources.files(__package__) / "viewer.html"
_OWN_DATA = ("properties", "state", "last_request")
_HEAD_SLOT = b"<!--head-->"


def bundle() -> bytes:
    """The page as built, with all its code inline. As it is, it is the MCP App, whose host sets its policy."""
    try:
        return _BUNDLE.read_bytes()
    except FileNotFoundError:
        raise SceneError(
            f"The viewer's page has not been built. In a checkout, run `{BUILD_COMMAND}`. Installing the project "
            "builds it too, without Node.js, as long as the npm registry can be reached.",
            "viewer_not_built",
        ) from None


def page(source: Mapping[str, Any]) -> bytes:
    """The page for a browser, told where its scene comes from. It can run no other script and reach no other site."""
    built = bundle()
    code = built.partition(b"<script>")[2].rpartition(b"</script>")[0]
    code_hash = base64.b64encode(hashlib.sha256(code).digest()).decode()
    # The page itself never calls eval, but the tools that people drive a browser with do.
    policy = (
        f"default-src 'none'; script-src 'sha256-{code_hash}' 'unsafe-eval'; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'"
    )
    # Without a "<", no text can end the element or open a comment in it.
    data = orjson.dumps(source).replace(b"<", b"\\u003c")
    head = b'<meta http-equiv="Content-Security-Policy" content="%s">' % policy.encode()
    return built.replace(_HEAD_SLOT, b'%s<script id="source" type="application/json">%s</script>' % (head, data), 1)


def write(job: Job) -> bytes:
    bundle()  # Its absence is reported before the long work.
    if job.convention != NATIVE:
        job.warn("A web page always shows metres with Y up, so units and up were not used.")
    assets: dict[str, Mesh | Image] = {}
    records, withheld = {}, []
    for node in job.each(job.nodes):
        assets |= page_data.assets_of(node)
        records[str(node.id)] = fields = record(job.store, node.id)
        if not job.store.is_visible(node.id) and [fields.pop(key) for key in _OWN_DATA if key in fields]:
            withheld.append(node.name)
    if withheld:
        job.warn(
            f"The page leaves out the properties of {counted(len(withheld), 'hidden object')}: {listed(withheld)}. "
            "Hidden objects' names and shapes are in it; export with pattern to leave them out."
        )
    data = page(
        {
            "kind": "file",
            "title": job.stem,
            "nodes": page_data.describe(job.store, (node.id for node in job.nodes)),
            "records": records,
            "assets": {name: base64.b64encode(page_data.asset_bytes(asset)).decode() for name, asset in assets.items()},
        }
    )
    check_limit(len(data), MAX_BYTES, "bytes in one web page", "Export a part with pattern, or use .glb.")
    return data
