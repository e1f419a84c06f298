"""All four sports from download to edition, with real and simulated files served under the feeds' own paths."""

import gzip
import io
import json
from datetime import date

import httpx
import polars as pl
import pytest

from ncaa_assets import demo
from shared.cli import jobs
from shared.data import inputs
from shared.orchestration import standard_steps
from shared.sport import find_sport
from tests.support.commands import pressbox
from tests.support.feed_server import serving

pytestmark = pytest.mark.real_data
SPORTS = ["nba", "tennis", "ncaa", "cfb"]
LEAGUES = ["nba", "atp", "wta", "ncaam", "ncaaw", "cfb"]
MONDAY, NEXT_MONDAY = date(2024, 11, 18), date(2024, 11, 25)


def stock(server, sport, folder, only=""):
    held = {path.name.partition(".")[0]: path for path in folder.rglob("*.*")}
    for feed in find_sport(sport).module("assets").graph.feeds:
        for url in (httpx.URL(feed.url(file)).path for file in feed.files(MONDAY)):
            if only in url and (path := held.get(url.rpartition("/")[2].partition(".")[0])):
                server.files[url] = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def republish(server, name, change):
    (url,) = (url for url in server.files if url.endswith(name))
    out = io.BytesIO()
    change(pl.read_parquet(server.files[url])).write_parquet(out)
    server.files[url] = out.getvalue()
    return url


def test_two_weeks_of_feeds(reference, tmp_path, monkeypatch):
    home, men = tmp_path / "home", tmp_path / "men"
    men.mkdir()
    demo.write(men)
    (men / "mbb_schedule.parquet").rename(men / "mbb_schedule_2025.parquet")

    def run(today, exit_code=0):
        for module in (inputs, standard_steps):
            monkeypatch.setattr(module, "today", lambda: today)
        server.answers.clear()
        return pressbox("run", "--home", home, exit_code=exit_code)

    def published(day):
        return {league for league in LEAGUES if (home / "editions" / league / f"rankings_{day}.csv").exists()}

    # In this process, where the date is ours to set.
    monkeypatch.setattr(jobs, "side_by_side", lambda work, sports: [work(sport) for sport in sports])
    with serving(monkeypatch) as server:
        for sport in ("nba", "tennis", "cfb"):
            stock(server, sport, reference / "data" / sport)
        stock(server, "ncaa", reference / "samples" / "ncaa" / "espn_women", only="espn_womens")
        stock(server, "ncaa", men, only="espn_mens")
        run(MONDAY)
        assert published(MONDAY) == set(LEAGUES)
        assert not json.loads((home / "editions" / "nba" / f"manifest_{MONDAY}.json").read_text())["replay"]
        assert {
            row["sport"]
            for row in json.loads(pressbox("sources", "--home", home, "--format", "json"))
            if row["last_fetch"] != "never"
        } == set(SPORTS)

        changed = {
            republish(server, "nba_schedule_2015.parquet", lambda rows: rows.reverse().with_columns(added=1)),
            republish(server, "mbb_schedule_2025.parquet", lambda rows: rows.filter(pl.col("season") < 2025)),
        }
        output = run(NEXT_MONDAY, exit_code=1)
        assert {url for url, status in server.answers if status == 200} == changed
        assert published(NEXT_MONDAY) == set(LEAGUES) - {"ncaam"}
        assert "Error in ncaa: ncaam: The newest result is from 2024-0" in output
