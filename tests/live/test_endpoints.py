import asyncio
import logging
from types import SimpleNamespace

import pytest

from tests.live.scripted import HANG, Raw, calls, in_turn, plan_for, says, scripted_model
from tests.support import closed_port
from toolsift.errors import ToolsiftError
from toolsift.live import client
from toolsift.live.batch import run_batch
from toolsift.live.client import ChatClient
from toolsift.live.endpoints import PRESETS, endpoint_for, key_for
from toolsift.live.extra_fields import parse_extra_fields
from toolsift.secrets import storage

KEY = "sk-made-up-0123456789"


@pytest.fixture(autouse=True)
def _no_real_keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENROUTER_API_KEY", raising=False)
    monkeypatch.setattr(storage, "stored", lambda _: None)


async def ask(server, key=None):
    async with ChatClient(endpoint_for(server.url), key) as model:
        return await model.reply([{"role": "user", "content": "Hi"}])


def test_a_key_belongs_to_its_presets_url_alone():
    assert endpoint_for() == next(iter(PRESETS.values()))
    assert endpoint_for("https://api.openai.com/v1/").key_name == "OPENAI_API_KEY"
    for url in ("http://openrouter.ai/api/v1", "https://openrouter.ai.example/api/v1"):
        assert key_for(endpoint_for(url)) is None


@pytest.mark.parametrize(
    "given", [{"base_url": f"http://me:{KEY}@127.0.0.1"}, {"base_url": KEY}, {"base_url": ""}, {"key_name": KEY}]
)
def test_a_key_in_the_wrong_place_is_refused_and_not_repeated(given):
    with pytest.raises(ToolsiftError) as raised:
        endpoint_for(**given)
    assert KEY not in str(raised.value)


def test_where_a_key_is_found(tmp_path, monkeypatch):
    with pytest.raises(ToolsiftError, match="OPENROUTER_API_KEY has no value"):
        key_for(endpoint_for())
    monkeypatch.setattr(storage, "stored", lambda _: "keyring")
    assert key_for(endpoint_for()) == "keyring"
    (tmp_path / ".env").write_text("OPENROUTER_API_KEY=file\n")
    assert key_for(endpoint_for()) == "file"
    monkeypatch.setenv("OPENROUTER_API_KEY", "environment\n")
    assert key_for(endpoint_for()) == "environment"


def test_a_custom_endpoint_gets_nothing_from_the_environment(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Key: {KEY}\nAuthorization: {KEY}\nUser-Agent: {KEY}")
    with scripted_model() as server, scripted_model() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        assert asyncio.run(ask(server)).text == "Done."
    assert not other.requests
    assert "authorization" not in server.requests[0].headers
    assert KEY not in repr(server.requests)


def test_a_request_is_json_posted_to_chat_completions():
    with scripted_model() as server:
        asyncio.run(ask(server))
    (request,) = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["content-type"] == request.headers["accept"] == "application/json"
    assert request.headers["user-agent"].startswith("toolsift/")


def test_a_model_that_does_not_answer_is_tried_again_and_then_named(monkeypatch):
    monkeypatch.setattr(client, "RETRY_WAITS", (0,))
    monkeypatch.setattr(client, "_REPLY_SECONDS", 0.3)
    with scripted_model(in_turn(HANG)) as server, pytest.raises(ToolsiftError) as raised:
        asyncio.run(ask(server))
    assert str(raised.value) == f"{server.url} did not answer in time."
    assert len(server.requests) == 2


def test_a_model_that_is_not_running_is_named(monkeypatch):
    monkeypatch.setattr(client, "RETRY_WAITS", ())
    server = SimpleNamespace(url=f"http://127.0.0.1:{closed_port()}/v1")
    with pytest.raises(ToolsiftError, match="/v1 could not be reached: All connection attempts failed"):
        asyncio.run(ask(server))


def test_a_redirect_is_not_followed():
    with scripted_model() as other, scripted_model() as server:
        server.script = in_turn(Raw(307, "", {"Location": f"{other.url}/chat/completions"}))
        with pytest.raises(ToolsiftError, match="redirects"):
            asyncio.run(ask(server, KEY))
    assert not other.requests


def test_the_key_is_in_no_file_log_or_error(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("MY_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    echoes = [calls((KEY, {"a": KEY})), says(KEY), Raw(200, {"error": {"code": 401, "message": KEY}}), Raw(401, KEY)]
    with scripted_model(in_turn(*echoes)) as server:
        runs = asyncio.run(run_batch(plan_for(server, tmp_path, key_name="MY_KEY", concurrency=1)))
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert "401: ***" in runs[-1].error
    assert KEY not in "".join([repr(runs), caplog.text, *(path.read_text() for path in tmp_path.glob("*.json"))])


@pytest.mark.parametrize(
    "text",
    [
        '{"api_key": "hunter2"}',
        '{"extra_headers": {"X-Team": "hunter2"}}',
        '{"metadata": {"tags": [{"password": "hunter2"}]}}',
        '{"user": "hunter2Zx81LmQ0pTb7Rw3Ke"}',
        '{"user": "hunter2", "user": 1, "id": "123e4567-e89b-12d3-a456-426614174000"}',
        '{"user": "hunter2"',
        '["hunter2"]',
        '{"user": "hunter2", "seed": NaN}',
        '{"messages": "hunter2"}',
    ],
)
def test_extra_fields_that_hold_a_key_or_are_unusable_are_refused_and_not_repeated(text):
    with pytest.raises(ToolsiftError, match="extra fields") as raised:
        endpoint_for(extra_fields=parse_extra_fields(text))
    assert "hunter2" not in str(raised.value)


def test_the_endpoints_own_key_is_refused_in_any_field():
    with pytest.raises(ToolsiftError, match="seem to hold a key"):
        ChatClient(endpoint_for(extra_fields={"user": "open sesame"}), "open sesame")


def test_ordinary_extra_fields_are_taken():
    fields = {
        "thinking": {"type": "enabled", "budget_tokens": 1024},
        "stop_token_ids": [1, 2],
        "models": ["anthropic/claude-haiku-4-5-20251001"],
        "prompt_cache_key": "toolsift",
    }
    assert endpoint_for(extra_fields=fields).extra_fields == fields


def test_every_presets_key_stays_with_its_url():
    for preset in PRESETS.values():
        assert endpoint_for(preset.base_url).key_name == preset.key_name
        assert endpoint_for("http://127.0.0.1:1/v1", preset.model, api=preset.api).key_name == ""
