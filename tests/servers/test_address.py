"""What is secret in an address is neither saved nor shown, and can be put back exactly."""

import json
import shlex
from unittest import mock

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from toolsift.catalogue.source import LocalServer, RemoteServer
from toolsift.errors import ToolsiftError
from toolsift.secrets import storage
from toolsift.secrets.redaction import Redactor
from toolsift.servers.address import filled, left_out_values, location_of, without_secrets
from toolsift.servers.consent import describe, fingerprint

# Each is the arguments as they are typed into a shell, with <> round what must be left out.
SECRET_ARGUMENTS = r"""
--api-key <hunter2> --port 80
--api-key <-hunter2>
'--token=<a hunter2>'
--oauth2Bearer <hunter2>
--header X-API-Key:<hunter2>
--header 'X-API-Key: <hunter2>'
--header=X-Team:<hunter2>
-H 'X-Team: <hunter2>'
-HX-Team:<hunter2>
--header 'Authorization:Bearer <hunter2>'
--header 'Cookie: <a=1; b=hunter2>'
--headers X-API-Key <hunter2> https://crm.invalid
--headers '{"X-Team": "<hunter2>", "Accept": "text/plain"}'
--config '{"apiKey":"<hunter2>"}'
--config='{"a": [{"b": {"password": "<x \"hunter2\" \\>"}}], "maxTokens": 5}'
--config '{"apiKeys": ["<hunter2>", "<swordfish>"], "port": 80}'
--config '{"auth": {"type": "jwt", "value": "<hunter2>"}, "sortKey": "name"}'
--config '{"inner": "{\"token\": \"<hunter2>\"}"}'
--config '"{\"token\":\"<hunter2>\"}"'
--config '{"args": ["--token", "<hunter2>", "--auth"], "port": 80}'
--config '{"env": [{"key": "API_KEY", "value": "<hunter2>"}]}'
--config '{"url": "https:\/\/me:<hunter2>@db.invalid", "mail": "a@b"}'
--config "{'apiKey': '<hunter2>'}"
--config '{apiKey:<hunter2>,port:80}'
run -i -e TOKEN=<hunter2> -e API_KEY image
run --env=TOKEN=<hunter2> image
run -e 'HEADERS={"X-Api-Key":"<hunter2>"}' image
-c 'TOKEN=<hunter2> server'
-c 'cd x;TOKEN=<hunter2> server'
-lc "export TOKEN='<a hunter2>' && server --api-key <swordfish> --port 80"
-c "server --config \"{\\\"token\\\":\\\"<hunter2>\\\"}\" -H 'X-Team: <swordfish>'"
-Dcrm.api.key=<hunter2>
-u me:<hunter2>
postgres://me:<hunter2>@db.invalid/notes?sslmode=require
postgres://me:<a/hunter2>@db.invalid/notes
mongodb://me:<hunter2>@db.invalid/notes?authSource=admin
redis://:<p@hunter2>@db.invalid
https://x-access-token:<hunter2>@git.invalid/a.git
https://<hunter2>@git.invalid/a.git
'https://crm.invalid/mcp?team=a&api_key=<hunter2>&b=1'
'https://crm.invalid/mcp?config=%7B%22apiKey%22%3A%22<hunter2>%22%7D'
https://crm.invalid/s/<Zm9vYmFyhunter2QmF6UXV4MTIz>/mcp
'Server=db;User Id=me;Password=<a hunter2>;Encrypt=true'
'host=db password=<hunter2> user=me'
'me:<hunter2>@tcp(db:3306)/notes'
jdbc:oracle:thin:me/<hunter2>@db:1521/notes
<ghp_hunter2hunter2hunter2>
--token <hunter2-swordfish> https://crm.invalid/<hunter2-swordfish>/mcp
""".strip().splitlines()

ORDINARY_ARGUMENTS = r"""
--max-tokens 100 --maxOutputTokens=5 --tokens 9 --token-limit 3
--key-file path --token-path=a/b --password-stdin x --api-key-env CRM
--no-auth server.js --auth none --auth-type jwt --sort-key name --tokenizer bert
--credentials ./client.json --token --verbose
--config '{"maxTokens": 100, "keyFile": "a", "auth": false, "token": null, "keywords": ["a"]}'
-H localhost:8080 -H tcp://docker:2375 --header 'Accept: text/plain'
run -e API_KEY -u 1000:1000 -v secrets:/run/secrets ghcr.io/crm/auth:1.2 auth:latest
https://auth.crm.invalid:8443/mcp?team=a git+ssh://git@git.invalid/a.git @scope/secret-server@1.2
-c 'TOKEN=$CRM_TOKEN server --api-key "$KEY" --password "$(pass crm)"'
--token '${CRM}' -H 'Authorization: Bearer ${env:CRM}' 'https://${USER}:${CRM}@crm.invalid'
""".strip().splitlines()


def command(line):
    return LocalServer("run", tuple(shlex.split(line)))


def filled_from(values, server, redactor=None):
    with mock.patch.object(storage, "lookup", values.get):
        return filled(server, redactor or Redactor())


@pytest.mark.parametrize("line", SECRET_ARGUMENTS)
def test_a_secret_in_the_arguments_is_left_out_and_nothing_else_is(line):
    server = command(line.replace("<", "").replace(">", ""))
    saved, values = without_secrets(server, "crm"), left_out_values(server, "crm")
    assert filled_from({name: f"<{value}>" for name, value in values.items()}, saved) == command(line)
    assert without_secrets(saved, "crm") == saved
    assert not left_out_values(saved, "crm")
    assert "hunter2" not in location_of(server)
    redactor = Redactor()
    assert filled(server, redactor) == server
    assert {redactor.clean(value) for value in values.values()} == {"***"}


@pytest.mark.parametrize("line", ORDINARY_ARGUMENTS)
def test_ordinary_arguments_stay(line):
    server = command(line)
    assert without_secrets(server, "crm") == server
    assert location_of(server) == str(server)


@pytest.mark.parametrize(
    ("name", "value", "saved"),
    [
        ("API_TOKEN", "hunter2", "${API_TOKEN}"),
        ("AUTH_HEADER", "Bearer hunter2", "${AUTH_HEADER}"),
        ("API_TOKEN", "hunter2-${A}", "${CRM_API_TOKEN}${A}"),
        ("API_TOKEN", "${A:-hunter2}", "${A:-${CRM_API_TOKEN}}"),
        ("DB", "${A:-postgres://me:hunter2@db}", "${A:-${CRM_A}}"),
        ("DB", "postgres://me:hunter2@db", "postgres://me:${CRM_DB_SECRET}@db"),
        ("HEADERS", '{"X-Api-Key":"hunter2"}', '{"X-Api-Key":"${CRM_X_API_KEY}"}'),
        ("OPTIONS", "--token hunter2 --port 80", "--token ${CRM_TOKEN} --port 80"),
    ],
)
def test_a_secret_in_a_variable_is_left_out(name, value, saved):
    server = LocalServer("run", environment=((name, value), ("MAX_TOKENS", "100")))
    assert without_secrets(server, "crm").environment == ((name, saved), ("MAX_TOKENS", "100"))
    assert "A" not in left_out_values(server, "crm")
    assert "hunter2" not in describe(server)


def test_a_name_that_the_user_typed_is_never_reused():
    server = LocalServer("run", ("${TOKEN}", "${CRM_KEY}", "--key", "hunter2"), environment=(("TOKEN", "swordfish"),))
    assert left_out_values(server, "crm") == {"CRM_KEY_2": "hunter2", "CRM_TOKEN": "swordfish"}


def test_every_header_and_query_value_of_a_remote_server_is_left_out():
    server = RemoteServer("https://me:pw@crm.invalid/mcp?team=a&b", headers=(("Authorization", "Bearer c"),))
    assert without_secrets(server, "crm") == RemoteServer(
        "https://${CRM_USERINFO}@crm.invalid/mcp?team=${CRM_TEAM}&${CRM_QUERY}",
        headers=(("Authorization", "Bearer ${CRM_AUTHORIZATION}"),),
    )
    assert list(left_out_values(server, "crm").values()) == ["me:pw", "a", "b", "c"]


def test_the_fingerprint_is_that_of_the_first_release():
    server = LocalServer("run", ("--header", "X-API-Key:abc"), "~/crm", (("TOKEN", "abc"),))
    assert fingerprint(server) == "b663c324ca5887b6b78ac4b2eca906e82ed441e7abf0fac11667063f0c06da90"


def test_every_missing_variable_is_named():
    server = LocalServer("${ONE}", ("${TWO}",), "${THREE}", (("A", "${FOUR}"),))
    with pytest.raises(ToolsiftError, match="ONE, TWO, THREE and FOUR have no value"):
        filled_from({}, server)


def test_a_value_that_was_filled_in_is_masked():
    redactor = Redactor()
    filled_from({"WORD": "swordfish", "HOME": "/home/me"}, LocalServer("${HOME}/run", ("${WORD}",)), redactor)
    assert redactor.clean("swordfish in /home/me") == "*** in /home/me"


PIECES = ["token", "apiKey", "-H", "--header", "-c", "--key", "Bearer ", "https://", "${A}", "${B:-b}", "%22", "é", "a"]
texts = st.lists(st.sampled_from([*PIECES, *"=:;&?@/\\\"' {}[],\n"]), max_size=12).map("".join)
variables = st.lists(st.tuples(st.sampled_from(["TOKEN", "HEADERS", "A", "MY KEY"]), texts), max_size=3).map(tuple)
local_servers = st.builds(LocalServer, texts, st.lists(texts, max_size=4).map(tuple), environment=variables)


@given(local_servers | st.builds(RemoteServer, texts, headers=variables))
@example(LocalServer("run", environment=(("TOKEN", "a"), ("TOKEN", "b"))))
def test_filling_the_names_in_again_gives_the_typed_address(server):
    values = left_out_values(server, "crm")
    assert filled_from({"A": "1", **values}, without_secrets(server, "crm")) == filled_from({"A": "1"}, server)


@given(
    st.text(st.sampled_from("a1 \"'\\/{}[],:;=&#@%é\n"), max_size=6),
    st.lists(st.sampled_from(["object", "list", "string", "script"]), max_size=3),
)
def test_a_secret_is_found_through_any_quoting(punctuation, layers):
    document = {"apiKey": f"hunter2{punctuation}swordfish"}
    for layer in layers:
        text = json.dumps(document)
        script = ["sh", "-c", shlex.join(["server", "--config", text])]
        document = {"object": {"a": document}, "list": [1, document], "string": {"a": text}, "script": script}[layer]
    server = LocalServer("run", ("--config", json.dumps(document)))
    saved = without_secrets(server, "crm")
    for secret in ("hunter2", "swordfish"):
        assert secret not in str(saved) + location_of(server)
    assert filled_from(left_out_values(server, "crm"), saved) == server
