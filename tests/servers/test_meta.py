"""What a server says in `_meta`, and what its configuration says of loading it."""

import json

from tests.servers.fixtures import local_server
from tests.support import definition, write_json
from toolsift.catalogue.tool import SEARCH_HINT_KEY
from toolsift.project.arguments import ServerOptions
from toolsift.project.opening import Opener
from toolsift.project.recovery import Recovery

TOKEN = "s3cr3t-value-0123"


def test_meta_and_always_load_outlast_listing_saving_and_listing_again(tmp_path, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", TOKEN)
    meta = {SEARCH_HINT_KEY: "money back", "links": [f"/view?key={TOKEN}"], "size": 3}
    listing = json.dumps({"tools": [definition("refund") | {"_meta": meta}]}).replace(TOKEN, "${MY_TOKEN}")
    server = local_server("result", listing)
    entry = {"command": server.command, "args": server.arguments}
    servers = {"pinned": entry | {"alwaysLoad": True}, "plain": entry | {"env": {"A": "b"}, "alwaysLoad": "true"}}
    configuration = write_json(tmp_path / "mcp.json", {"mcpServers": servers})
    path = tmp_path / "a.toolsift"

    listed = Opener([configuration], ServerOptions(allow_all=True)).finish()
    recovery = Recovery(tmp_path / "recovery")
    recovery.keep(listed)
    listed.save(path)
    reopened = Opener([path], ServerOptions()).finish()
    listed_again = Opener([path], ServerOptions(allowed=["pinned"])).finish()

    for project in (listed, reopened, listed_again):
        assert [source.always_load for source in project.contents.sources] == [True, False]
        assert project.catalogue.tool(0).meta == meta | {"links": ["/view?key=***"]}
    (kept,) = (tmp_path / "recovery").iterdir()
    for text in (path.read_text(), kept.read_text()):
        assert ("money back" in text, "always_load" in text, TOKEN in text) == (True, True, False)
