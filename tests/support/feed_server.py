"""A loopback stand-in for the public feeds, which can be told to misbehave."""

import hashlib
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        faults = self.server.faults.get(self.path)
        fault = faults.pop(0) if faults else None
        body = self.server.files.get(self.path.removeprefix("/moved"))
        tag = f'"{hashlib.sha256(body or b"").hexdigest()}"'
        if isinstance(fault, int):
            self.answer(fault, headers={"Retry-After": "1"} if fault == 429 else {})
        elif fault == "redirect":
            self.answer(302, headers={"Location": f"/moved{self.path}"})
        elif fault == "hang":
            time.sleep(0.5)
        elif fault == "cut":
            self.answer(200, body[: len(body) // 2], {"Content-Length": len(body)})
        elif isinstance(fault, bytes):
            self.answer(200, fault)
        elif body is None:
            self.answer(404)
        elif self.headers["If-None-Match"] == tag:
            self.answer(304)
        else:
            self.answer(200, body, {"ETag": tag})

    def answer(self, status, body=b"", headers=None):
        self.server.answers.append((self.path, status))
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, str(value))
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch):
    """Fill its `files` with bytes by path, and its `faults` with a list by path. `answers` is its log."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.answers = {}, {}, []
        monkeypatch.setenv("PRESSBOX_FEED_URL", f"http://127.0.0.1:{server.server_port}")
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
