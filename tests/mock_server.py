"""A real HTTP server on the loopback interface, which answers as a test tells it to."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Answer:
    body: object = b""
    """Bytes, text, or anything else as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    manner: str = ""
    """It may "stall" before the headers, "drip" without end, or be "cut" in half."""

    @property
    def content(self):
        if isinstance(self.body, bytes):
            return self.body
        return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()


class Request(NamedTuple):
    path: str
    query: dict
    agent: str
    time: float
    login: str | None


class MockServer(ThreadingHTTPServer):
    daemon_threads = False

    def __init__(self, clock):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.clock = clock
        self.requests = []
        self.answers = [Answer(status=404)]
        self.closing = threading.Event()
        self._thread = threading.Thread(target=self.serve_forever, args=[0.005])

    def answer(self, *answers):
        """Give these in turn, and then the last for ever. Each may be a function of the query."""
        self.answers = list(answers)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self._thread.join()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        agent, login = self.headers["User-Agent"], self.headers["Authorization"]
        server.requests.append(Request(address.path, query, agent, server.clock.now, login))
        answer = server.answers.pop(0) if len(server.answers) > 1 else server.answers[0]
        with suppress(OSError):  # The client may have gone.
            self._send(answer(query) if callable(answer) else answer)

    def _send(self, answer):
        if answer.manner == "stall":
            self.server.closing.wait()
            return
        self.send_response(answer.status)
        content = answer.content
        length = {} if answer.manner == "drip" else {"Content-Length": len(content)}
        for name, value in {**length, **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if answer.manner == "cut" else content)
        while answer.manner == "drip" and not self.server.closing.wait(0.01):
            self.wfile.write(b" ")

    def log_message(self, *_):
        pass
