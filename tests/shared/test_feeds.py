from datetime import date

import httpx
import pytest

from shared.data import feeds, plain
from shared.errors import PressboxError
from tests.support.feed_server import serving

HEADER = b"date,home,away,home_score,away_score\n"
OLD, NEW = HEADER + b"2024-01-01,A,B,1,2\n", HEADER + b"2024-01-01,A,B,1,2\n2024-01-08,B,A,3,1\n"
FILES = [feeds.RemoteFile("2024.csv"), feeds.RemoteFile("2025.csv", optional=True)]
FEED = feeds.Feed("league", "A league", "CC0", "https://league.example/data/", lambda _: FILES)
PATH = "/data/2024.csv"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(feeds, "BACK_OFF_SECONDS", 0)
    monkeypatch.setattr(feeds, "TIMEOUT", httpx.Timeout(5, read=0.3))
    with serving(monkeypatch) as running:
        running.files[PATH] = OLD
        yield running


def refresh(folder):
    return feeds.refresh(FEED, folder, [plain.RESULTS], date(2024, 6, 1))


def test_only_what_changed_is_fetched_and_a_season_not_begun_is_normal(server, tmp_path):
    assert feeds.last_fetch(tmp_path) is None
    assert refresh(tmp_path) == refresh(tmp_path) == []
    server.files[PATH] = NEW
    refresh(tmp_path)
    assert [status for path, status in server.answers if path == PATH] == [200, 304, 200]
    assert (tmp_path / "2024.csv").read_bytes() == NEW
    assert feeds.last_fetch(tmp_path) is not None


@pytest.mark.parametrize("faults", [["redirect"], [429], [500, 502, 503], ["hang"], ["cut"]])
def test_passing_faults_are_ridden_out(server, tmp_path, faults):
    server.faults[PATH] = list(faults)
    assert refresh(tmp_path) == []
    assert (tmp_path / "2024.csv").read_bytes() == OLD


def test_retry_after_is_obeyed(server, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(feeds._download.retry, "sleep", waits.append)
    monkeypatch.setattr(feeds, "BACK_OFF_SECONDS", 0.25)
    server.faults[PATH] = [503, 503, 429]
    refresh(tmp_path)
    assert waits == [0.25, 0.5, 1]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        *[(403, "403"), (404, "404"), (500, "500"), ("cut", "complete"), (b"<html>Sign in</html>", "web page")],
        *[(HEADER, "empty table"), (b"", "other than"), (NEW.replace(b"away_score", b"x"), "needs: away_score")],
    ],
)
def test_a_bad_download_never_replaces_a_good_file(server, tmp_path, fault, cause):
    refresh(tmp_path)
    server.files[PATH], server.faults[PATH] = NEW, [fault] * feeds.ATTEMPTS
    (warning,) = refresh(tmp_path)
    assert cause in warning
    assert (tmp_path / "2024.csv").read_bytes() == OLD
    assert not list(tmp_path.glob(".*.partial"))


def test_a_season_that_may_exist_but_cannot_be_fetched_stops_the_run(server, tmp_path):
    server.faults["/data/2025.csv"] = [503] * feeds.ATTEMPTS
    with pytest.raises(PressboxError, match=r"2025.csv: the server answered 503"):
        refresh(tmp_path)


def test_without_a_network_the_cache_serves_or_the_error_names_the_ways_out(server, tmp_path):
    refresh(tmp_path / "cached")
    server.shutdown()
    server.server_close()
    assert refresh(tmp_path / "cached") == ["league cannot be reached, so the last download is used."]
    with pytest.raises(PressboxError, match=r"--data DIR.*pressbox demo"):
        refresh(tmp_path / "empty")
