"""Approval through the SDK's own client, in both eras of the protocol."""

import json
import threading
from contextlib import contextmanager
from functools import partial

import anyio
import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitResult, ErrorData

from scenewright.serve.client import connect, launch
from scenewright.serve.http import HttpServer
from scenewright.serve.server import SceneServer
from scenewright.tools.tool import Caller
from tests.twin.rig import PATIENCE, RUN, RUN_MESSAGE, audited, record, write_twin

YES = ElicitResult(action="accept", content={"approve": True})
both_eras = pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])


class Person:
    """Gives one answer, once `ready` is set."""

    def __init__(self, answer, ready=True):
        self.answer, self.forms = answer, []
        self.asked, self.ready = threading.Event(), threading.Event()
        if ready:
            self.ready.set()

    async def __call__(self, context, form):
        self.forms.append(form)
        self.asked.set()
        await anyio.to_thread.run_sync(self.ready.wait, PATIENCE, abandon_on_cancel=True)
        return self.answer


@contextmanager
def client_of(tools, mode, person=None):
    with (
        HttpServer(SceneServer(tools.service)) as http,
        connect(Client(streamable_http_client(http.url), mode=mode, elicitation_callback=person)) as client,
    ):
        yield client


@both_eras
def test_a_person_approves_over_stdio(tmp_path, plant, twin_file, field, mode):
    person = Person(YES)
    with launch(tmp_path / "scene.json", {"SCENE_TWIN": twin_file}, mode=mode, elicitation_callback=person) as client:
        tools = client.portal.call(client.client.list_tools).tools
        sent = client.call("set_device_state", **RUN)
        assert client.envelope("set_device_state", name="pump_3", state={"mode": "reverse"})["ok"] is False
    assert sent["status"] == "sent"
    assert field.commands() == [RUN_MESSAGE]
    (form,) = person.forms
    assert all(part in form.message for part in (*RUN_MESSAGE, "pump_3", sent["request"]))
    assert audited(tmp_path, "approve")[0]["arguments"]["by"] == "elicitation"
    (tool,) = [tool for tool in tools if tool.name == "set_device_state"]
    assert len(tool.model_dump_json(by_alias=True, exclude_none=True)) <= 900
    assert (tool.annotations.destructive_hint, tool.annotations.open_world_hint) == (True, True)


@both_eras
def test_only_an_explicit_yes_sends(plant, field, mode):
    person = Person(None)
    with client_of(plant, mode, person) as client:
        for person.answer, status in [
            (ElicitResult(action="decline"), "declined"),
            (ElicitResult(action="decline", content={"approve": True}), "declined"),
            (ElicitResult(action="accept", content={"approve": False}), "declined"),
            (ElicitResult(action="cancel", content={"approve": True}), "pending"),
            (ElicitResult(action="accept"), "pending"),
            (ElicitResult(action="accept", content={"approve": "no"}), "pending"),
        ]:
            assert client.call("set_device_state", **RUN)["status"] == status
        assert field.commands() == []
        person.answer = YES
        assert client.call("set_device_state", **RUN)["status"] == "sent"
    assert field.commands() == [RUN_MESSAGE]


@both_eras
def test_a_client_without_elicitation_gets_a_pending_request(plant, field, mode):
    with client_of(plant, mode) as client:
        assert client.call("set_device_state", **RUN)["status"] == "pending"
    assert field.commands() == []


def test_a_client_whose_form_fails_gets_a_pending_request(plant):
    with client_of(plant, "legacy", Person(ErrorData(code=-32603, message="No dialogs here"))) as client:
        assert client.call("set_device_state", **RUN)["status"] == "pending"


@both_eras
def test_the_operator_can_turn_elicitation_off(tmp_path, plant, broker, open_tools, mode):
    strict = open_tools(SCENE_TWIN=write_twin(tmp_path, broker.port, "[approval]\nelicitation = false"))
    with client_of(strict, mode, person := Person(YES)) as client:
        assert client.call("set_device_state", **RUN)["status"] == "pending"
    assert person.forms == []


@both_eras
def test_waiting_for_a_person_holds_up_nothing(plant, field, mode):
    with client_of(plant, mode, person := Person(YES, ready=False)) as client:
        waiting = client.portal.start_task_soon(client.client.call_tool, "set_device_state", RUN)
        assert person.asked.wait(PATIENCE)
        client.call("set_material", name="pump_3", color="red")
        assert record(client, "pump_3")["last_request"]["status"] == "pending"
        assert not waiting.done()
        person.ready.set()
        assert waiting.result(PATIENCE).structured_content["data"]["status"] == "sent"
    assert field.commands() == [RUN_MESSAGE]


@both_eras
def test_a_yes_after_a_decision_at_the_terminal_changes_nothing(plant, field, mode):
    approvals = plant.service.twin.approvals
    with client_of(plant, mode, person := Person(YES, ready=False)) as client:
        waiting = client.portal.start_task_soon(client.client.call_tool, "set_device_state", RUN)
        assert person.asked.wait(PATIENCE)
        approvals.decline(approvals.requests.pending()[0].id, Caller(), "test")
        person.ready.set()
        assert waiting.result(PATIENCE).structured_content["data"]["status"] == "declined"
    assert field.commands() == []


def test_a_form_that_nobody_answers_ends_with_its_request(tmp_path, plant, broker, field, open_tools):
    hasty = open_tools(SCENE_TWIN=write_twin(tmp_path, broker.port, "[approval]\nexpires_after = 0.3"))
    with client_of(hasty, "legacy", person := Person(YES, ready=False)) as client:
        assert client.envelope("set_device_state", **RUN)["data"]["error"] == "request_expired"
        person.ready.set()
    assert field.commands() == []


def test_an_answer_counts_once_and_only_for_the_command_that_was_shown(plant, field):
    with client_of(plant, "2026-07-28", Person(None)) as client:

        def call(arguments, **round_trip):
            send = client.client.session.call_tool
            return client.portal.call(
                partial(send, "set_device_state", arguments, allow_input_required=True, **round_trip)
            )

        unasked = call(RUN, input_responses={"approval": YES})
        assert list(unasked.input_requests) == ["approval"]
        request = plant.service.twin.approvals.requests.pending()[0].id
        stop = {"name": "pump_3", "state": {"mode": "stopped"}}
        for arguments, state in ((stop, unasked.request_state), (RUN, request)):
            with pytest.raises(MCPError, match="requestState"):
                call(arguments, input_responses={"approval": YES}, request_state=state)
        assert field.commands() == []
        for _ in range(3):
            result = call(RUN, input_responses={"approval": YES}, request_state=unasked.request_state)
            assert json.loads(result.content[0].text)["data"]["status"] == "sent"
    assert field.commands() == [RUN_MESSAGE]


def test_neither_the_read_token_nor_the_viewer_can_command_or_approve(plant, field, twin_file, open_tools):
    shared = open_tools(SCENE_TWIN=twin_file, SCENE_TOKEN="f" * 32, SCENE_READ_TOKEN="r" * 32)

    def client_with(token):
        transport = streamable_http_client(
            http.url, http_client=httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False)
        )
        return connect(Client(transport, mode="2026-07-28", elicitation_callback=Person(YES)))

    with (
        HttpServer(SceneServer(shared.service)) as http,
        client_with("f" * 32) as full,
        client_with("r" * 32) as reader,
    ):
        assert "set_device_state" not in reader.tool_names()
        assert reader.envelope("set_device_state", **RUN)["data"]["error"] == "read_only"
        form = full.portal.call(
            partial(full.client.session.call_tool, "set_device_state", RUN, allow_input_required=True)
        )
        answer = {"input_responses": {"approval": YES}, "request_state": form.request_state}
        result = reader.portal.call(partial(reader.client.call_tool, "set_device_state", RUN, **answer))
        assert result.structured_content["data"]["error"] == "read_only"
        route = f"{full.call('open_viewer')['url']}call"
        assert (
            httpx2.post(route, json={"tool": "set_device_state", "arguments": RUN}, trust_env=False).status_code == 403
        )
    assert field.commands() == []
