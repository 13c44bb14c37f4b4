import ssl
import subprocess
from contextlib import closing

import pytest

from examples.plant.mosquitto import find_program
from scenewright import SceneError
from scenewright.tools.tool import Caller
from tests.support import eventually, require
from tests.twin.rig import RUN, RUN_MESSAGE, Field, state, status, write_twin

PASSWORD = "cörrect horse"
LOGIN = 'username_env = "PLANT_USER"\npassword_env = "PLANT_PASSWORD"\n'
TLS = 'tls = true\nca_file = "broker.pem"\ncert_file = "client.pem"\nkey_file = "client.key"\n'


def certify(folder, name, address="IP:127.0.0.1"):
    """A certificate that is its own authority."""
    require(find_program("openssl"), "openssl is not installed")
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", f"{name}.key"]
    subject = ["-subj", f"/CN={name}", "-addext", f"subjectAltName={address}", "-days", "2", "-out", f"{name}.pem"]
    subprocess.run(
        [find_program("openssl"), "req", "-x509", *key, *subject], cwd=folder, check=True, capture_output=True
    )


@pytest.fixture
def secure_broker(tmp_path, start_broker, monkeypatch):
    """Starts one that wants TLS, a client certificate and a password, and lets only pump_3 be commanded."""
    monkeypatch.setenv("PLANT_USER", "twin")
    monkeypatch.setenv("PLANT_PASSWORD", PASSWORD)

    def start(address="IP:127.0.0.1"):
        certify(tmp_path, "broker", address)
        certify(tmp_path, "client")
        subprocess.run([find_program("mosquitto_passwd"), "-c", "-b", tmp_path / "users", "twin", PASSWORD], check=True)
        rules = ("read #", "write marker", "write plant/+/state", "write plant/pump_3/set")
        (tmp_path / "rules").write_text("user twin\n" + "".join(f"topic {rule}\n" for rule in rules), encoding="utf-8")
        files = {"cafile": "client.pem", "certfile": "broker.pem", "keyfile": "broker.key"}
        files |= {"password_file": "users", "acl_file": "rules"}
        return start_broker("require_certificate true" + "".join(f"\n{k} {tmp_path / v}" for k, v in files.items()))

    return start


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_state_and_commands_over_tls_with_a_password(tmp_path, secure_broker, open_tools, protocol):
    def log_in(client):
        client.tls_set(*(str(tmp_path / name) for name in ("broker.pem", "client.pem", "client.key")))
        client.username_pw_set("twin", PASSWORD)

    port = secure_broker().port
    tools = open_tools(SCENE_TWIN=write_twin(tmp_path, port, f'{LOGIN}{TLS}protocol = "{protocol}"'))
    tools.call("add_primitive", name="pump_3")
    with closing(Field(port, log_in)) as field:
        for number in range(20):
            field.report("plant/pump_3/state", {"number": number, "padding": "x" * 11_000})
        eventually(lambda: (state(tools, "pump_3") or {}).get("number") == 19)
        request = tools.call("set_device_state", **RUN)["request"]
        assert tools.service.twin.approvals.approve(request, Caller(), "test").data["status"] == "sent"
        assert field.commands() == [RUN_MESSAGE]
    assert PASSWORD not in (tmp_path / "audit.log").read_text(encoding="utf-8") + str(status(tools))
    with pytest.raises(SceneError, match="belongs to the server"):
        tools.scene.workspace.writable("broker.pem")


def test_a_command_that_the_broker_refuses_is_not_called_sent(tmp_path, secure_broker, open_tools):
    tools = open_tools(SCENE_TWIN=write_twin(tmp_path, secure_broker().port, LOGIN + TLS))
    tools.call("add_primitive", name="pump_1")
    request = tools.call("set_device_state", name="pump_1", state={"mode": "running"})["request"]
    reply = tools.service.twin.approvals.approve(request, Caller(), "test")
    assert (reply.ok, reply.data["error"]) == (False, "request_refused")
    assert "Not authorized" in reply.message


@pytest.mark.parametrize(
    ("address", "tls", "password", "words"),
    [
        ("IP:127.0.0.1", TLS, "wrong", "refused the connection (Not authorized)"),
        ("IP:127.0.0.1", TLS.replace("broker.pem", "client.pem"), PASSWORD, "certificate verify failed"),
        ("IP:127.0.0.1", "tls = true", PASSWORD, "certificate verify failed"),
        ("DNS:another.invalid", TLS, PASSWORD, "mismatch"),
        ("IP:127.0.0.1", "", PASSWORD, "tls"),
        ("IP:127.0.0.1", TLS.replace("client.key", "broker.key"), PASSWORD, "cert_file"),
    ],
    ids=["password", "other authority", "system authorities", "other host", "no tls", "wrong key"],
)
def test_a_failed_connection_says_why(tmp_path, secure_broker, open_tools, monkeypatch, address, tls, password, words):
    port = secure_broker(address).port
    monkeypatch.setenv("PLANT_PASSWORD", password)
    tools = open_tools(SCENE_TWIN=write_twin(tmp_path, port, LOGIN + tls))
    eventually(lambda: "yet" not in status(tools)["error"])
    assert status(tools)["connected"] is False
    assert words in status(tools)["error"]


def test_a_plain_private_authority_passes_where_python_is_strict(tmp_path, start_broker, open_tools, monkeypatch):
    """Python 3.13 sets the flag by itself. Such an authority has no key usage, and its certificates no key ids."""
    certify(tmp_path, "authority")
    certify(tmp_path, "broker")
    signing = ["x509", "-in", "broker.pem", "-CA", "authority.pem", "-CAkey", "authority.key", "-CAcreateserial"]
    (tmp_path / "names").write_text("subjectAltName=IP:127.0.0.1", encoding="utf-8")
    extensions = ["-clrext", "-extfile", "names", "-out", "signed.pem"]
    subprocess.run([find_program("openssl"), *signing, *extensions], cwd=tmp_path, check=True, capture_output=True)
    lenient = ssl.create_default_context

    def strict(**options):
        context = lenient(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)
    files = f"certfile {tmp_path / 'signed.pem'}\nkeyfile {tmp_path / 'broker.key'}"
    port = start_broker(f"allow_anonymous true\n{files}").port
    assert status(open_tools(SCENE_TWIN=write_twin(tmp_path, port, 'tls = true\nca_file = "authority.pem"')))[
        "connected"
    ]
