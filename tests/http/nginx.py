"""nginx on a free loopback port, set up as docs/team.md says."""

import re
import socket
import subprocess
from contextlib import contextmanager

from examples.plant.mosquitto import find_program
from tests.support import ROOT, eventually, require
from tests.twin.test_secure_broker import certify


@contextmanager
def nginx(folder, upstream_port):
    """Gives its address. Its certificate is `folder`/scene.pem."""
    require(find_program("nginx"), "nginx is not installed")
    certify(folder, "scene")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (server,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/team.md").read_text(encoding="utf-8"), re.S)
    ours = {"listen 443": f"listen 127.0.0.1:{port}", ":8000": f":{upstream_port}", "/etc/ssl/": ""}
    for documented, actual in ours.items():
        assert documented in server
        server = server.replace(documented, actual)
    spools = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    config = f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {spools} {server} }}"
    (folder / "nginx.conf").write_text(config, encoding="utf-8")
    with subprocess.Popen([find_program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            eventually(lambda: (folder / "nginx.pid").exists() or process.poll() is not None)
            assert process.poll() is None, "nginx did not start"
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()
