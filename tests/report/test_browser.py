import os
import shutil
import subprocess
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.report.reviews import mail_review
from toolsift.report.assessment import Assessment
from toolsift.report.render import html_report


@pytest.fixture
def chromium():
    if path := shutil.which("chromium") or shutil.which("chromium-browser"):
        return path
    if os.environ.get("CI"):
        pytest.fail("needs chromium", pytrace=False)
    pytest.skip("needs chromium")


def opened(chromium, folder, html):
    """The page as Chromium built it, the paths that it asked for, and its log."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(html.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        # The sandbox cannot start as root, which CI is. No name resolves, so the browser's own traffic stays here.
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
        flags += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
        flags += ["--enable-logging=stderr", f"--user-data-dir={folder}"]
        try:
            url = f"http://127.0.0.1:{server.server_port}/report.html"
            result = subprocess.run([chromium, *flags, url], capture_output=True, check=True, timeout=120)
        finally:
            server.shutdown()
    return result.stdout.decode(), requests, result.stderr.decode(errors="replace")


def test_chromium_finds_the_edit_and_the_verdict_and_asks_for_nothing(chromium, tmp_path):
    review = mail_review(note="<img src=/note>")
    review.change("Edit Notes", replace(review.contents, notes="<script src=/notes></script>"))
    page, requests, log = opened(chromium, tmp_path, html_report(Assessment(review)))
    assert "<h1>1 draft: 1 fixed, 1 broken (1 unconfirmed) on Hermes 0.16</h1>" in page
    assert "<ins>an invoice in mail</ins>" in page
    assert "<del>letters</del>" in page
    assert requests == ["/report.html"]
    # The policy logs whatever it stops, so silence means that the page tried no other server either.
    assert "Content Security Policy" not in log


def test_the_policy_stops_and_logs_a_request(chromium, tmp_path):
    html = html_report(Assessment(mail_review())).replace("<main>", "<main><img src=/picture>")
    _, requests, log = opened(chromium, tmp_path, html)
    assert requests == ["/report.html"]
    assert "Content Security Policy" in log
