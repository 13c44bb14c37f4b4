import os
import select
import shlex
import subprocess
import sys
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from scenewright.cli import main
from tests.support import ROOT
from tests.twin.rig import PATIENCE, RUN, RUN_MESSAGE, audited, record


@pytest.fixture
def shell(tmp_path, twin_file):
    env = {"SCENE_FILE": str(tmp_path / "scene.json"), "SCENE_TWIN": twin_file}
    return lambda *words, **options: CliRunner(env=env).invoke(main, words, **options)


@contextmanager
def at_the_prompt(message):
    """Runs the command line that a pending reply gives, on a real terminal. Yields its screen and a way to answer."""
    pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals")
    words = shlex.split(message[message.index("scenewright approve") : message.index(" (or decline)")])
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", *words], stdin=theirs, stdout=theirs, stderr=theirs, cwd=ROOT
    ) as process:
        os.close(theirs)
        try:
            screen = b""
            while b"[y/N]" not in screen:
                assert select.select([ours], [], [], PATIENCE)[0], screen
                screen += os.read(ours, 4096)

            def answer(typed):
                os.write(ours, f"{typed}\n".encode())
                return process.wait(PATIENCE)

            yield screen.decode(), answer
        finally:
            process.kill()
            os.close(ours)


def test_two_terminals_that_both_say_yes_send_once(tmp_path, plant, field):
    message = plant.envelope("set_device_state", **RUN)["message"]
    with at_the_prompt(message) as (screen, answer), at_the_prompt(message) as (_, answer_too):
        assert all(part in screen for part in RUN_MESSAGE)
        plant.call("set_material", name="pump_3", color="red")
        assert field.commands() == []
        assert (answer("y"), answer_too("y")) == (0, 0)
    assert field.commands() == [RUN_MESSAGE]
    assert record(plant, "pump_3")["last_request"]["status"] == "sent"
    (approval,) = audited(tmp_path, "approve")
    assert approval["arguments"]["by"].startswith("terminal")


def test_enter_alone_sends_nothing(plant, field):
    with at_the_prompt(plant.envelope("set_device_state", **RUN)["message"]) as (_, answer):
        assert answer("") == 1
    assert field.commands() == []
    assert record(plant, "pump_3")["last_request"]["status"] == "pending"


def test_a_piped_yes_is_no_person(plant, field, shell):
    result = shell("approve", plant.call("set_device_state", **RUN)["request"], input="y\n")
    assert result.exit_code == 1
    assert "at a terminal" in result.output
    assert field.commands() == []


def test_listing_and_declining(plant, shell):
    assert "No requests wait" in shell("approvals").output
    request = plant.call("set_device_state", **RUN)["request"]
    (line,) = shell("approvals").output.splitlines()
    assert line.startswith(request)
    assert line.endswith("  ".join(RUN_MESSAGE))
    assert shell("decline", request.upper()).exit_code == 0
    assert record(plant, "pump_3")["last_request"]["status"] == "declined"
    assert "No requests wait" in shell("approvals").output
    assert f"{request}  declined" in shell("approvals", "--all").output
    for verb in ("approve", "decline"):
        again, unknown = shell(verb, request), shell(verb, "nothing")
        assert (again.exit_code, unknown.exit_code) == (1, 1)
        assert "it is declined" in again.output
        assert "There is no request 'nothing'" in unknown.output


@pytest.mark.parametrize("words", [["serve"], ["approvals"], ["call", "query_scene"]])
def test_a_bad_file_is_a_message_not_a_traceback(tmp_path, shell, words):
    (tmp_path / "twin.toml").write_text("[broker]\nhots = 'a'", encoding="utf-8")
    result = shell(*words)
    assert isinstance(result.exception, SystemExit)
    assert result.exit_code != 0
    assert "Did you mean 'host'" in result.output
