"""Mirrors public feeds into the home. A bad download never replaces a good file."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from threading import Event

import httpx
import tenacity
from rich.console import Console
from rich.progress import track

from shared import atomic
from shared.data.layouts import Layout
from shared.data.reading import read, recognise
from shared.data.sheets import MAX_FILE_BYTES
from shared.errors import PressboxError
from shared.home import Home

TIMEOUT = httpx.Timeout(30, connect=5)
ATTEMPTS = 4
BACK_OFF_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
CONNECTIONS = 4


@dataclass(frozen=True)
class RemoteFile:
    path: str
    optional: bool = False
    """Whether a 404 is normal, as it is for a season that has not begun."""
    results: bool = True
    """False for extras, such as injury reports, whose loss is only worth a warning."""


@dataclass(frozen=True)
class Feed:
    name: str
    publisher: str
    licence: str
    base_url: str
    files: Callable[[date], Iterable[RemoteFile]]
    """What should exist on a given day."""

    def url(self, file: RemoteFile) -> str:
        address = httpx.URL(f"{self.base_url.rstrip('/')}/{file.path}")
        mirror = os.environ.get("PRESSBOX_FEED_URL")
        return f"{mirror.rstrip('/')}{address.path}" if mirror else str(address)

    def folder(self, home: Home, sport: str) -> Path:
        return home / "downloads" / sport / self.name


def last_fetch(folder: Path) -> datetime | None:
    times = (json.loads(receipt.read_bytes())["fetched_at"] for receipt in folder.rglob(".*.receipt"))
    return max(map(datetime.fromisoformat, times), default=None)


def refresh(feed: Feed, folder: Path, layouts: Sequence[Layout], today: date) -> list[str]:
    """Fetch what changed, and return warnings. Fail if a needed file can be neither fetched nor found in the cache."""
    files = list(feed.files(today))
    unreachable = Event()

    def attempt(file: RemoteFile) -> str | None:
        if unreachable.is_set():
            return "the server cannot be reached"
        try:
            _download(client, feed.url(file), folder / file.path, layouts)
        except httpx.HTTPStatusError as error:
            not_begun = error.response.status_code == 404 and file.optional and not (folder / file.path).exists()
            return None if not_begun else f"the server answered {error.response.status_code}"
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            unreachable.set()
            return "the server cannot be reached"
        except (httpx.HTTPError, PressboxError) as error:
            return str(error).rstrip(".") or type(error).__name__
        return None

    with httpx.Client(follow_redirects=True, timeout=TIMEOUT) as client, ThreadPoolExecutor(CONNECTIONS) as pool:
        console = Console(stderr=True)
        done = track(pool.map(attempt, files), f"Fetching {feed.name}", len(files), console=console, transient=True)
        faults = {file: fault for file, fault in zip(files, list(done), strict=True) if fault}
    cached = unreachable.is_set() and last_fetch(folder)
    for file, fault in faults.items():
        # Going on without a season that exists would publish a wrong ranking.
        if not (folder / file.path).exists() and not (file.optional and (cached or not file.results)):
            raise PressboxError(
                f"Cannot download {feed.url(file)}: {fault}. There is no earlier copy. "
                "Use your own files with --data DIR, or try simulated leagues with `pressbox demo`."
            )
    if unreachable.is_set():
        return [f"{feed.name} cannot be reached, so the last download is used."]
    return [f"{feed.name}/{file.path} was not updated: {fault}." for file, fault in faults.items()]


def _is_passing(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in (408, 429) or error.response.is_server_error
    return isinstance(error, httpx.TransportError)


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    asked = error.response.headers.get("Retry-After", "") if isinstance(error, httpx.HTTPStatusError) else ""
    return (
        min(int(asked), LONGEST_WAIT_SECONDS) if asked.isdigit() else BACK_OFF_SECONDS * 2 ** (state.attempt_number - 1)
    )


@tenacity.retry(
    retry=tenacity.retry_if_exception(_is_passing), stop=tenacity.stop_after_attempt(ATTEMPTS), wait=_wait, reraise=True
)
def _download(client: httpx.Client, url: str, path: Path, layouts: Sequence[Layout]) -> None:
    receipt = path.with_name(f".{path.name}.receipt")
    conditions = json.loads(receipt.read_bytes())["conditions"] if receipt.exists() and path.exists() else {}
    with client.stream("GET", url, headers=conditions) as response:
        if response.status_code != 304:
            response.raise_for_status()
            with atomic.replacing(path) as scratch:
                _save(response, scratch)
                _verify(scratch, path, layouts)
            validators = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
            conditions = {ask: response.headers[told] for ask, told in validators.items() if told in response.headers}
    fetched = {"conditions": conditions, "fetched_at": datetime.now(UTC).isoformat(timespec="seconds")}
    atomic.write_bytes(receipt, json.dumps(fetched).encode())


def _save(response: httpx.Response, path: Path) -> None:
    with path.open("wb") as file:
        for chunk in response.iter_bytes():
            file.write(chunk)
            if max(file.tell(), int(response.headers.get("Content-Length", 0))) > MAX_FILE_BYTES:
                raise PressboxError(f"it is over the limit of {MAX_FILE_BYTES // 10**6} MB a file")


def _verify(new: Path, path: Path, layouts: Sequence[Layout]) -> None:
    layout = recognise(new, layouts, path.name)
    if layout is None:
        raise PressboxError("the server sent something other than the table, such as a web page")
    if read(new, layout, path.name).is_empty() and path.exists() and read(path, layout).height:
        raise PressboxError("the server sent an empty table")
