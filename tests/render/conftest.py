import json
import os
import shutil
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from hillock.errors import ModelError
from hillock.evidence import Evidence
from hillock.render.ollama import local_models
from hillock.results import Citation, Fact
from hillock.settings import Settings

MODELFILE = '''FROM ./weights
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
'''


@pytest.fixture
def fact():
    def make(text, subject="", object_="", *, id=1, stance="affirmed", retired=None):
        day = "2026-01-01"
        return Fact(
            id, subject, "", object_, (), stance, text, None, None, day, retired, day, 1, ()
        )

    return make


@pytest.fixture
def evidence(fact):
    def make(statement, values, subject="", object_="", *, question="Well?", quote=None):
        citations = (Citation(quote or statement, "user"),)
        facts = (fact(statement, subject, object_),)
        return Evidence(question, tuple(values.split("|")), statement, citations, "fact", 1, facts)

    return make


class Scripted(BaseHTTPRequestHandler):
    """Ollama's three routes. The server's `script` answers a chat, given this handler."""

    def do_GET(self):
        self.server.paths.append(self.path)
        self.begin().line(models=self.server.models)

    def do_POST(self):
        self.server.paths.append(self.path)
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show" and "broken" in request["model"]:
            self.begin(500).line(error="invalid file magic")
        elif self.path == "/api/show":
            self.begin().line(
                capabilities=["embedding" if "embed" in request["model"] else "completion"]
            )
        else:
            self.server.chats.append(request)
            self.server.script(self)

    def begin(self, status=200, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        return self

    def line(self, **fields):
        self.wfile.write(json.dumps(fields).encode() + b"\n")
        return self

    def say(self, text, done=True):
        return self.line(message={"role": "assistant", "content": text}, done=done)

    def log_message(self, *_):
        pass


@pytest.fixture
def scripted():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Scripted)
    server.paths, server.chats, server.over = [], [], threading.Event()
    server.models = [{"name": "tiny:latest", "size": 5}]
    server.handle_error = lambda *_: None  # the client hangs up on a script that stalls
    server.host = f"127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.over.set()
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="session")
def real_ollama(tmp_path_factory):
    """The address of a private Ollama that holds SmolLM2-135M."""
    program = shutil.which("ollama")
    if not program:
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing("These tests need `ollama` on PATH.")
    from huggingface_hub import snapshot_download

    home = tmp_path_factory.mktemp("ollama")
    files = ["*.json", "model.safetensors"]
    snapshot = snapshot_download(
        "HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=files, ignore_patterns=["*/*"]
    )
    (home / "weights").mkdir()
    for pattern in files:
        for file in Path(snapshot).glob(pattern):
            shutil.copy(file, home / "weights")  # Ollama does not follow the cache's links
    (home / "Modelfile").write_text(MODELFILE)

    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    env = os.environ | {
        "HOME": str(home),
        "OLLAMA_HOST": host,
        "OLLAMA_MODELS": str(home / "models"),
        "OLLAMA_NO_CLOUD": "1",
    }
    with (home / "log").open("w") as log:
        server = subprocess.Popen([program, "serve"], env=env, stdout=log, stderr=log)
    try:
        for _ in range(600):
            assert server.poll() is None, (home / "log").read_text()
            try:
                local_models(Settings(ollama_host=host))
                break
            except ModelError:
                time.sleep(0.1)
        create = [program, "create", "smollm2", "-f", "Modelfile"]
        subprocess.run(create, env=env, cwd=home, check=True, capture_output=True)
        yield host
    finally:
        server.terminate()
        server.wait()
        shutil.rmtree(home)
