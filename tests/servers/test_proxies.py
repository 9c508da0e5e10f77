import datetime
import json
import ssl
import sys

import httpx2
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.servers.fixtures import http_server
from tests.servers.proxies import proxy, use_proxies
from tests.servers.test_remote import Browser, canned, failure, listing
from tests.support import closed_port
from toolsift.catalogue.source import RemoteServer
from toolsift.io.loopback import is_loopback
from toolsift.io.network import _proxy_for
from toolsift.servers import token_store

# Only the test's own proxies know this name.
FAR = "tools.invalid"


def one_tool(request):
    message = json.loads(request.body)
    about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "far", "version": "1"}}
    result = {
        "initialize": {"protocolVersion": "2025-11-25", **about},
        "tools/list": {"tools": [{"name": "a", "inputSchema": {"type": "object"}}]},
    }.get(message["method"])
    if result is None:
        return (400 if "id" in message else 202), {}, ""
    return 200, {}, {"jsonrpc": "2.0", "id": message["id"], "result": result}


@pytest.mark.parametrize(
    "host", ["localhost", "LOCALHOST.", "app.localhost", "127.8.0.1", "127.1", "0.0.0.0", "::1", "::ffff:127.0.0.1"]
)
def test_what_is_loopback(host):
    assert is_loopback(host)
    assert not is_loopback(f"{host.strip('.')}.example.com")


@pytest.mark.parametrize(
    ("variable", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks5"), ("all_proxy", "socks")]
)
def test_other_hosts_go_through_the_proxy_and_loopback_never(monkeypatch, variable, scheme):
    with proxy(scheme) as (address, hosts), canned(one_tool) as (origin, _):
        use_proxies(monkeypatch, **{variable: address})
        assert (
            len(listing(RemoteServer(origin.replace("127.0.0.1", "localhost"), headers=(("X-Key", "k"),))).tools) == 1
        )
        assert hosts == []
        assert len(listing(RemoteServer(origin.replace("127.0.0.1", FAR))).tools) == 1
        assert set(hosts) == {FAR}


def test_a_sign_in_on_loopback_goes_through_no_proxy(monkeypatch):
    monkeypatch.setattr(token_store, "_tokens_in_memory", {})
    with proxy("http") as (address, hosts), http_server("good", "--oauth") as url:
        use_proxies(monkeypatch, HTTP_PROXY=address)
        assert len(listing(RemoteServer(url), open_browser=Browser()).tools) == 2
    assert hosts == []


@pytest.mark.parametrize(
    ("url", "is_direct"), [("http://a.corp.invalid", True), ("http://10.1.2.3", True), ("http://11.1.2.3", False)]
)
def test_no_proxy_takes_names_and_ranges(monkeypatch, url, is_direct):
    use_proxies(monkeypatch, HTTP_PROXY="127.0.0.1:1", NO_PROXY=".corp.invalid, 10.0.0.0/8")
    assert _proxy_for(httpx2.URL(url)) == (None if is_direct else "http://127.0.0.1:1")


def test_a_bad_proxy_is_blamed_without_its_password_and_spares_loopback(monkeypatch):
    with canned(one_tool) as (origin, _):
        place = f"127.0.0.1:{closed_port()}"
        for scheme, cause in (
            ("http", f"the proxy at {place} did not connect it"),
            ("socks4", "not an http, https or socks5"),
        ):
            use_proxies(monkeypatch, ALL_PROXY=f"{scheme}://me:hunter2@{place}")
            said = failure(RemoteServer(f"http://{FAR}/mcp"))
            assert (cause in said, "hunter2" in said) == (True, False)
            assert listing(RemoteServer(origin)).tools


def certified(path):
    """A server's context, with a certificate for FAR that signs itself, and is written to the path."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, FAR)])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(FAR)]), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def test_a_companys_certificate_is_trusted_once_the_system_has_it(monkeypatch, tmp_path):
    with proxy("http") as (address, _), canned(one_tool, certified(tmp_path / "ca.pem")) as (origin, _):
        use_proxies(monkeypatch, HTTPS_PROXY=address)
        server = RemoteServer(origin.replace("http://127.0.0.1", f"https://{FAR}"))
        for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
            monkeypatch.delenv(name, raising=False)
        assert "its certificate is not trusted" in failure(server)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
        assert "SSL_CERT_FILE names cannot be read" in failure(server)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert listing(server).tools
        monkeypatch.delenv("SSL_CERT_FILE")
        system = ssl.get_default_verify_paths()._replace(openssl_cafile=str(tmp_path / "ca.pem"))
        monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: system)
        assert sys.platform != "linux" or listing(server).tools
