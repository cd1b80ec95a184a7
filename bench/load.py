"""Load the HTTP server while another process ingests: `python -m bench.load`.

Eight clients ask, chat and tell on loopback. The run fails if any gets an error or a wrong answer,
or if anything that was told or ingested is missing afterwards.
"""

from __future__ import annotations

import argparse
import json
import os
import secrets
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import requests

from bench import report
from hillock import Memory
from hillock.serve.api import listen

CLIENTS = 8
TOKEN = secrets.token_urlsafe()
TELL_EVERY = 10  # requests
SENTENCES_A_FILE = 200
KNOWN, QUESTION, ANSWER = "Ines Varga lives in Porto.", "Where does Ines Varga live?", ["Porto"]


@dataclass
class Tally:
    """What the clients saw. They only append, which threads can do safely."""

    ask_ms: list[float] = field(default_factory=list)
    told: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def post(session: requests.Session, url: str, **body: object) -> Any:
    response = session.post(url, json=body, timeout=120)
    response.raise_for_status()
    return response.json()


def direct() -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    session.headers["Authorization"] = f"Bearer {TOKEN}"
    return session


def client(number: int, url: str, stop: threading.Event, tally: Tally) -> None:
    with direct() as session:
        for turn in count(1):
            if stop.is_set():
                return
            started = time.perf_counter()
            try:
                if turn % TELL_EVERY == 0:
                    statement = f"Locker {turn * CLIENTS + number} holds skis."
                    post(session, f"{url}/tell", statement=statement)
                    tally.told.append(statement)
                    continue
                if turn % 2:
                    verdict = post(session, f"{url}/ask", question=QUESTION)
                else:
                    chat = [{"role": "user", "content": QUESTION}]
                    verdict = post(session, f"{url}/v1/chat/completions", messages=chat)["hillock"]
                tally.ask_ms.append((time.perf_counter() - started) * 1000)
                if verdict["answers"] != ANSWER:
                    tally.errors.append(f"wrong answer: {verdict['text']}")
            except requests.RequestException as error:
                tally.errors.append(str(error))


def ingest(memory: Memory, folder: Path, stop: threading.Event, tally: Tally) -> list[str]:
    """Ingest one new file after another until told to stop, and return their sentences."""
    written: list[str] = []
    while not stop.is_set():
        numbers = range(len(written), len(written) + SENTENCES_A_FILE)
        sentences = [f"Crate {n} contains {n + 2} lanterns." for n in numbers]
        path = folder / f"crates-{len(written)}.txt"
        path.write_text("\n\n".join(sentences), encoding="utf-8")
        tally.errors.extend(file.detail for file in memory.ingest(path).failed)
        written += sentences
    return written


def load(memory: Memory, url: str, seconds: float, during_ingest: bool) -> tuple[Tally, list[str]]:
    tally, stop = Tally(), threading.Event()
    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        # Each phase tells about other lockers, so that neither can cover for the other's losses.
        offset = 10**6 if during_ingest else 0
        clients = [pool.submit(client, offset + n, url, stop, tally) for n in range(CLIENTS)]
        folder = Path(memory.path).parent
        reading = pool.submit(ingest, memory, folder, stop, tally) if during_ingest else None
        try:
            time.sleep(seconds)
        finally:
            stop.set()
        for finished in clients:
            finished.result()
        return tally, reading.result() if reading else []


def start_server(db: Path) -> tuple[subprocess.Popen[bytes], str]:
    with listen("127.0.0.1", 0) as free:
        port = free.getsockname()[1]
    command = ["-m", "hillock", "--db", str(db), "serve", "--no-llm", "--port", str(port)]
    server = subprocess.Popen([sys.executable, *command], env=os.environ | {"HILLOCK_TOKEN": TOKEN})
    url = f"http://127.0.0.1:{port}"
    with direct() as session:
        while server.poll() is None:
            try:
                session.get(f"{url}/v1/models", timeout=120)
                return server, url
            except requests.RequestException:
                time.sleep(0.2)
    raise SystemExit("The server did not start.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--no-report", action="store_true", help="print the figures and save none")
    options = parser.parse_args()
    seconds = options.seconds
    with tempfile.TemporaryDirectory() as folder, Memory(Path(folder, "load.db")) as memory:
        memory.tell(KNOWN)
        server, url = start_server(Path(memory.path))
        try:
            quiet, _ = load(memory, url, seconds / 6, during_ingest=False)
            busy, ingested = load(memory, url, seconds, during_ingest=True)
        finally:
            server.terminate()
            server.wait()
        stored = {json.loads(line).get("text") for line in memory.export()}
        errors = quiet.errors + busy.errors + memory.check()
    lost = {*quiet.told, *busy.told, *ingested} - stored

    figures = {
        "clients": CLIENTS,
        "seconds": seconds,
        "questions": len(busy.ask_ms),
        "statements": len(busy.told),
        "sentences_ingested": len(ingested),
        "errors": dict(Counter(errors)),
        "lost_writes": len(lost),
        "median_ms": round(median(busy.ask_ms), 1),
        "p99_ms": round(quantiles(busy.ask_ms, n=100, method="inclusive")[-1], 1),
        "median_over_median_without_ingest": round(median(busy.ask_ms) / median(quiet.ask_ms), 2),
    }
    if options.no_report:
        print(json.dumps(figures, indent=2))
    else:
        report.write("load", figures)
    if errors or lost:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
