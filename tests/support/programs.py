"""Runs the project's programs, and talks to those that serve."""

import contextlib
import http.client
import os
import re
import select
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from support.page import Page

ROOT = Path(__file__).resolve().parents[2]

# Seconds. Only a hang takes this long, even on a loaded machine.
PATIENCE = 120


def wait_for(probe, what):
    """Polls until `probe()` gives something true, and returns it."""
    deadline = time.monotonic() + PATIENCE
    while not (result := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def run(*command, **options):
    """Runs a command that must succeed, and returns what it printed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=5 * PATIENCE, **options)
    assert done.returncode == 0, f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes


@dataclass
class Server:
    process: subprocess.Popen
    host: str
    port: int

    @property
    def address(self):
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def url(self):
        return f"http://{self.address}"

    def request(self, path="/metrics", headers=None, method="GET"):
        with contextlib.closing(http.client.HTTPConnection(self.host, self.port, timeout=PATIENCE)) as connection:
            connection.request(method, path, headers=headers or {})
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())

    def page(self, path="/metrics"):
        reply = self.request(path)
        assert reply.status == 200, reply.body
        return Page(reply.body.decode())

    def stop(self, how=signal.SIGTERM):
        """Signals the program's whole process group, as a terminal does, and returns its exit status."""
        os.killpg(self.process.pid, how)
        return self.process.wait(PATIENCE)


@contextlib.contextmanager
def serving(*command, **options):
    """Starts a program and waits for its `listening on http://HOST:PORT`. Gives a `Server`, and ends it afterwards."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0, start_new_session=True, **options) as process:
        try:
            found = None
            while not found:
                assert select.select([process.stdout], [], [], PATIENCE)[0], f"{command} never said where it listens"
                line = process.stdout.readline().decode()
                assert line, f"{command} ended with {process.wait()} before it listened"
                found = re.fullmatch(r"listening on http://\[?(.+?)]?:(\d+)\n", line)
            yield Server(process, found[1], int(found[2]))
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


class Replay:
    """A replay program. `events` is the text or bytes of a log, and `options` go before the file name."""

    def __init__(self, program):
        self.program = ROOT / program

    def run(self, events, *options):
        """Gives the finished process, whatever its exit status, with its output as bytes."""
        command = [self.program, *options, "-"]
        return subprocess.run(command, input=_as_bytes(events), capture_output=True, timeout=PATIENCE)

    def page(self, events, *options):
        done = self.run(events, *options)
        assert done.returncode == 0, done.stderr
        return Page(done.stdout.decode())

    @contextlib.contextmanager
    def listen(self, events, *options, address="127.0.0.1:0"):
        with tempfile.NamedTemporaryFile() as log:
            log.write(_as_bytes(events))
            log.flush()
            with serving(self.program, *options, "--listen", address, log.name) as server:
                yield server


def _as_bytes(events):
    return events.encode() if isinstance(events, str) else events
