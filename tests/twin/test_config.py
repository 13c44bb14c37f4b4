import random

import pytest
from paho.mqtt.client import topic_matches_sub

from scenewright import SceneError
from scenewright.twin import config
from scenewright.twin.topics import Topic, subscriptions
from tests.support import ROOT

BROKER = '[broker]\nhost = "broker.invalid"\n'
PUMP = '[devices.pump]\nnames = "pump_*"\nstate_topic = "plant/{name}/state"\n'
COMMANDED = PUMP + 'command_topic = "plant/{name}/set"\n'


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "twin.toml").write_bytes(text.encode(encoding))
    return config.load(tmp_path / "twin.toml")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PUMP, "broker is missing"),
        ("[broker]\nport = 1883\n" + PUMP, "broker.host is missing"),
        ('[broker]\nhost = ""\n' + PUMP, "broker.host must be a bare host"),
        ('[broker]\nhost = "mqtt://plant:1883"\n' + PUMP, "broker.host must be a bare host"),
        (BROKER, "devices is missing"),
        (BROKER + 'port = "1883"\n' + PUMP, "broker.port must be a valid integer, not '1883'"),
        (BROKER + "prot = 1883\n" + PUMP, "broker has no key 'prot'. Did you mean 'port'"),
        (BROKER + 'ca_file = "twin.toml"\n' + PUMP, "needs tls = true"),
        (BROKER + 'tls = true\nca_file = "gone.pem"\n' + PUMP, "broker.ca_file names"),
        (BROKER + 'password_env = "P"\n' + PUMP, "needs username_env"),
        (BROKER + "[approval]\nexpires_after = nan\n" + PUMP, "approval.expires_after must be"),
        (BROKER + "[[devices]]\nnames = 'a'", "devices must be a table"),
        (BROKER + PUMP + "stale = 3", "devices.pump has no key 'stale'. Did you mean 'stale_after'"),
        (BROKER + PUMP + "position = ['x', 'y']", "devices.pump.position must name a field"),
        (BROKER + PUMP.replace("{name}", "{id}"), "devices.pump.state_topic may hold only the placeholders"),
        (BROKER + PUMP.replace("{name}", "+"), "devices.pump needs {name} in state_topic"),
        (BROKER + PUMP.replace("plant", "#"), "devices.pump.state_topic may hold + only"),
        (BROKER + COMMANDED, "devices.pump needs command_topic and commands together"),
        (BROKER + COMMANDED + "commands.mode = 'on'", "devices.pump.commands.mode must be a list"),
        (BROKER + COMMANDED + "commands.speed = { min = 0 }", "devices.pump.commands.speed needs the numbers"),
        (BROKER + COMMANDED + "commands.speed = { min = 0, mx = 1 }", "has no key 'mx'. Did you mean 'max'"),
        (BROKER + COMMANDED.replace("/set", "/#") + "commands.on = [true]", "neither + nor # in command_topic"),
        (BROKER + COMMANDED.replace("/set", "/state") + "commands.on = [true]", "other than its state_topic"),
        (BROKER + PUMP + PUMP.replace("pump]", "big]").replace("p_*", "p_9*"), "never uses devices.big"),
        (BROKER + "port = \n" + PUMP, "line 3"),
    ],
)
def test_a_bad_file_is_refused_by_key(tmp_path, text, words):
    with pytest.raises(SceneError) as refusal:
        load(tmp_path, text)
    assert words in str(refusal.value)
    assert str(tmp_path / "twin.toml") in str(refusal.value)
    assert refusal.value.code == "invalid_twin"


@pytest.mark.parametrize("line", ['password = "hunter2"', 'username_env = "PATH"\npassword_env = "hunter2"'])
def test_a_password_put_in_the_file_is_refused_and_not_echoed(tmp_path, line):
    with pytest.raises(SceneError, match="password_env") as refusal:
        load(tmp_path, f"{BROKER}{line}\n{PUMP}").broker.credentials()
    assert "hunter2" not in str(refusal.value)


def test_files_as_windows_saves_them(tmp_path):
    assert load(tmp_path, (BROKER + PUMP).replace("\n", "\r\n"), "utf-8-sig").broker.url == "mqtt://broker.invalid:1883"
    with pytest.raises(SceneError, match="must be saved as UTF-8"):
        load(tmp_path, BROKER + PUMP, "utf-16")


def test_the_manual_has_a_working_file_and_every_key(tmp_path):
    manual = (ROOT / "docs" / "twin.md").read_text(encoding="utf-8")
    assert list(load(tmp_path, manual.split("```toml")[1].split("```")[0]).devices) == ["pump", "cart"]
    keys = [key for table in (config.Broker, config.Approval, config.Kind) for key in table.model_fields]
    assert [key for key in keys if f"`{key}`" not in manual] == []


def test_a_missing_file_stops_the_server(tmp_path, open_tools):
    with pytest.raises(SceneError, match="cannot be read"):
        open_tools(SCENE_TWIN=str(tmp_path / "gone.toml"))


def test_tls_changes_the_usual_port(tmp_path):
    assert load(tmp_path, '[broker]\nhost = "::1"\ntls = true\n' + PUMP).broker.url == "mqtts://[::1]:8883"


def test_templates_match_what_paho_matches():
    chance = random.Random(8)
    matched = 0
    for _ in range(3000):
        levels = chance.sample(["a", "b.", "+", "+", "{name}", "{field}"], chance.randint(1, 3))
        template = Topic("/".join(levels + ["#"] * chance.randint(0, 1)))
        topic = "/".join(chance.choices(["a", "b.", "bx", "泵"], k=chance.randint(1, 4)))
        found = template.read(topic)
        assert (found is not None) == topic_matches_sub(template.filter, topic), (template.template, topic)
        if found and "name" in found:
            matched += 1
            assert found["name"] == topic.split("/")[levels.index("{name}")]
    assert matched > 100


def test_a_subscription_that_another_covers_is_left_out():
    templates = ["a/{name}/state", "a/{name}/{field}", "a/b/#", "+/c", "$SYS/c", "d/c", "a/b/c/{name}"]
    assert subscriptions(map(Topic, templates)) == ["$SYS/c", "+/c", "a/+/+", "a/b/#"]


def test_a_placeholder_may_be_part_of_a_level():
    topic = Topic("tele/dev-{name}.v1/STATE")
    assert topic.filter == "tele/+/STATE"
    assert topic.read("tele/dev-7.v1/STATE") == {"name": "7"}
    assert topic.read("tele/dev-7xv1/STATE") is None
    assert topic.fill("{field}\\1", "mode") == "tele/dev-{field}\\1.v1/STATE"
