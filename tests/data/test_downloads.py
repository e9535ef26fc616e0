"""Downloads, against a loopback server that misbehaves on request."""

import hashlib
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from time import time
from types import SimpleNamespace

import pytest

from faultda import InputError
from faultda.data import builtin, download
from faultda.data.catalog import Download, Recording
from faultda.data.files import ensure_present

CONTENT = random.Random(0).randbytes(200_000)
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault = self.server.faults.pop(0) if self.server.faults else None
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        if isinstance(fault, tuple):
            self.send_response(fault[0])
            self.send_header("Retry-After", fault[1])
            self.end_headers()
            return
        if isinstance(fault, int) or "python-requests" in self.headers["User-Agent"]:
            self.send_error(fault or 403)
            return
        start *= fault != "no ranges"
        body = bytes(len(CONTENT) - start) if fault == "corrupt" else CONTENT[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[:20_000] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("FAULTDA_OFFLINE")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.faults, server.starts, server.pauses = [], [], []
        monkeypatch.setattr(download, "time", SimpleNamespace(sleep=server.pauses.append))
        server.url = f"http://127.0.0.1:{server.server_port}/a.mat"
        published = Download(server.url, len(CONTENT), SHA256)
        server.recording = Recording("a.mat", Path("data/a.mat"), "x", 1, download=published)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    "faults", [[], [503, 500], ["corrupt"], ["cut", "corrupt"], ["cut", "no ranges"]]
)
def test_a_download_survives(server, faults):
    server.faults = list(faults)
    ensure_present([server.recording])
    assert Path("data/a.mat").read_bytes() == CONTENT


def test_a_server_that_limits_requests_is_waited_for(server):
    in_two_minutes = formatdate(time() + 120, usegmt=True)
    server.faults = [(429, "30"), (503, in_two_minutes), (403, "5"), (429, "soon"), *[429] * 8]
    ensure_present([server.recording])
    assert server.pauses[:6] == [30, pytest.approx(120, abs=30), 5, 8, 16, 32]
    assert Path("data/a.mat").read_bytes() == CONTENT


@pytest.mark.parametrize("faults", [[(429, "86400")], [429] * 99])
def test_patience_has_an_end(server, faults):
    server.faults = list(faults)
    with pytest.raises(InputError, match=r"429.*try again later"):
        ensure_present([server.recording])
    assert sum(server.pauses) <= download.PATIENCE_SECONDS


def test_many_cuts_are_resumed_and_not_restarted(server):
    server.faults = ["cut"] * 9
    ensure_present([server.recording])
    assert len(server.starts) == 10
    assert server.starts == sorted(set(server.starts))


@pytest.mark.parametrize(
    ("fault", "message"), [("corrupt", "checksum"), (404, "404"), (500, "500")]
)
def test_a_failed_download_leaves_no_file_and_gives_the_address(server, fault, message):
    server.faults = [fault] * 20
    with pytest.raises(InputError, match=message) as caught:
        ensure_present([server.recording])
    assert server.url in str(caught.value)
    assert not Path("data/a.mat").exists()


def test_a_later_call_resumes_an_abandoned_download(server):
    server.faults = ["cut", 404]
    with pytest.raises(InputError):
        ensure_present([server.recording])
    ensure_present([server.recording])
    assert server.starts[-1] > 0
    assert Path("data/a.mat").read_bytes() == CONTENT


def test_two_downloads_of_one_file_transfer_it_once(server):
    server.faults = ["cut"] * 3
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(ensure_present, [[server.recording]] * 2))
    assert server.starts.count(0) == 1
    assert Path("data/a.mat").read_bytes() == CONTENT


def test_the_data_commands_fetch_and_never_touch_the_users_copy(server, cli, monkeypatch):
    lines = [f"{name},x,1,1,{len(CONTENT)},{SHA256},{server.url}" for name in ("a.mat", "b.mat")]
    Path("gear.csv").write_text("\n".join(["file,label,rate_hz,rpm,bytes,sha256,url", *lines]))
    monkeypatch.setattr(builtin, "CATALOGS", Path.cwd())
    monkeypatch.setenv("FAULTDA_DATA", "data")
    assert "0 of 2 files" in cli("data", "list", "gear").stdout
    cli("data", "fetch", "gear")
    assert "2 ok" in cli("data", "check", "gear").stdout

    Path("data/gear/b.mat").write_text("mine")
    cli("data", "fetch", "gear")
    assert "gear/b.mat: differs" in cli("data", "check", "gear", status=2).stdout
    assert Path("data/gear/b.mat").read_text() == "mine"


def test_offline_lists_every_missing_file_at_once(cli):
    message = cli(
        "run", "cwru_imbalanced", "--data-dir", "empty", "--tasks", "A->B", status=2
    ).stderr
    assert message.count("https://") == 20
    assert str(Path.cwd() / "empty" / "cwru") in message
    assert not Path("results").exists()
