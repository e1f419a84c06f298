"""Helpers for tests that start servers on loopback."""

import socket
import time
from contextlib import suppress

import httpx


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.HTTPError):
            if result := condition():
                return result
        time.sleep(0.3)
    raise AssertionError("it did not happen in time")
