"""A pretrained model from a stand-in for Hugging Face on loopback, which fails on demand."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not find_spec("transformers"), reason="needs transformers")

COMMIT = "a" * 40
SHARDS = [f"model-0000{n}-of-00002.safetensors" for n in (1, 2)]
COMMON = {"config.json": b"{}", "tokenizer.json": b"{}" * 500}
MODELS = {
    "single": COMMON | {"model.safetensors": b"w" * 5000},
    "sharded": COMMON
    | {name: name.encode() * 200 for name in SHARDS}
    | {
        "model.safetensors.index.json": json.dumps({"weight_map": dict(enumerate(SHARDS))}).encode()
    },
}
# One process serves all the tests, since the hub's client reads its settings as it is imported.
CLIENT = """
import sys, time
from mtqe import DataError
from mtqe.neural.predictors.hub import locate
time.sleep = lambda seconds: None  # between retries
for name in sys.stdin:
    try:
        print(locate(name.strip())[0], flush=True)
    except DataError as error:
        print(error, flush=True)
"""


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.server.is_down:
            self.connection.shutdown(socket.SHUT_RDWR)
            return
        parts = self.path.partition("?")[0].removeprefix("/api/models").split("/")
        files, name = MODELS.get(parts[1], {}), parts[-1]
        if not files:
            self.send_error(404)
            return
        if "resolve" in parts:
            content = files[name]
        elif "tree" in parts:
            tree = [{"type": "file", "path": x, "size": len(files[x]), "oid": x} for x in files]
            content = json.dumps(tree).encode()
        else:
            siblings = [{"rfilename": x} for x in files]
            content = json.dumps({"id": parts[2], "sha": COMMIT, "siblings": siblings}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content[:100] if name == self.server.breaks_off else content)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.is_down, server.breaks_off = 0, False, None
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def locate(hub, tmp_path_factory):
    home = tmp_path_factory.mktemp("hub")
    kept = {
        key: value
        for key, value in os.environ.items()
        if not key.startswith(("HF_", "HUGGING")) and "proxy" not in key.lower()
    }
    settings = {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(home),
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_HUB_DISABLE_XET": "1",
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", CLIENT]
    with subprocess.Popen(command, text=True, env=kept | settings, cwd=home, **pipes) as client:

        def ask(name, *, is_down=False, breaks_off=None):
            hub.requests, hub.is_down, hub.breaks_off = 0, is_down, breaks_off
            print(name, file=client.stdin, flush=True)
            return client.stdout.readline().strip()

        yield ask


@pytest.mark.parametrize(
    ("kind", "file"),
    [("single", "tokenizer.json"), ("single", "model.safetensors"), ("sharded", SHARDS[1])],
)
def test_a_download_that_breaks_off_never_passes_for_whole(locate, hub, kind, file):
    name = f"{kind}/{file.partition('.')[0]}"
    for fault in ({"breaks_off": file}, {"is_down": True}):
        assert "run the command again" in locate(name, **fault)
    folder = Path(locate(name))
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == MODELS[kind]
    assert (locate(name, is_down=True), hub.requests) == (str(folder), 0)


def test_no_network(locate, hub):
    message = locate("single/new", is_down=True)
    assert message.startswith("single/new: cannot be downloaded") and hub.requests


def test_a_name_that_does_not_exist(locate):
    assert "Check the name" in locate("nobody/nothing")
