"""The site of a small league of one's own, whose editions are written here so that every figure is known."""

import codecs
import re
import shutil
from datetime import date, datetime, timedelta
from xml.etree import ElementTree

import polars as pl
import pytest

from league_assets.finding import STATE
from shared.home import Home
from shared.publishing.editions import publish
from shared.publishing.reports import store_report
from shared.publishing.site import write_site
from shared.publishing.site.pages import LeaguePages
from shared.publishing.site.view import slug
from shared.sport import find_sport
from tests.support.site import assert_links_lead_somewhere, assert_readable, one_of_each_kind, pages, text

LEAGUE = "Café 联赛"
NAMES = {"1": "Michigan St", "2": "Connecticut", "3": "Saint Mary's", "4": "Félix Auger Aliassime", "5": "北京国安"}
FIRST, SECOND, TUESDAY = date(2025, 1, 6), date(2025, 1, 13), date(2025, 1, 14)
SCREENS = [(width, scheme) for width in (320, 390, 1280) for scheme in ("light", "dark")]


def put(home, day, order="12345", p_home=0.5, replay=False, daily=False, league=LEAGUE):
    ranked = pl.DataFrame({"id": list(order)}).with_row_index("rank", 1).cast({"rank": pl.Int32})
    ranked = ranked.with_columns(name=pl.col("id").replace(NAMES), previous_rank=pl.col("id").cast(pl.Int32))
    rank = pl.col("rank")
    ranked = ranked.with_columns(movement=pl.col("previous_rank") - rank, rating=3.0 - rank, place=rank, losses=rank)
    odds = ranked.with_columns(
        p_first=pl.Series([1.0, 0, 0, 0, 0]), p_last=0.2, projected_points=9.0, likely_places=pl.lit("1 to 3")
    )
    games = pl.DataFrame({"date": [SECOND + timedelta(days=2), SECOND + timedelta(days=40)], "home_id": "1"})
    games = games.with_columns(
        away_id=pl.Series(["2", "5"]), neutral=False, home_team_prob_win=p_home, draw_prob=0.3, home_margin=0.4
    ).with_columns(home_team=pl.col("home_id").replace(NAMES), away_team=pl.col("away_id").replace(NAMES))
    state = {STATE: ranked, "spellings": pl.DataFrame({"id": ["2"], "spelling": ["UConn"]})}
    moved = {"id": [order[0]], "detail": [f"Beat {NAMES[order[1]]} on {day}"], "change": [0.5]}
    weekly = {"rankings": ranked, "movement": pl.DataFrame(moved)}
    findings = [{"check": "unfinished events", "detail": "Later rounds are not in yet."}]
    return publish(
        home, league, day, charts=dict, daily=daily,
        tables={"predictions": games.head(1) if daily else games, "title_odds": odds, **({} if daily else weekly)},
        state=state | ({"rankings": ranked} if daily else {}),
        provenance={"replay": replay, "data_through": day - timedelta(days=1), "findings": findings},
    )  # fmt: skip


def write(home):
    write_site(home, find_sport("leagues", home))
    return home / "site" / LEAGUE


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("site"))
    put(home, FIRST)
    put(home, FIRST, "54321", replay=True)
    put(home, SECOND, "21345")
    put(home, TUESDAY, "21345", p_home=0.6, daily=True)
    graded = {"date": FIRST, "a_id": "1", "b_id": ["2", "2", "3"], "kind": ["live", "replayed", "live"]}
    graded |= {"edition": [FIRST, FIRST, TUESDAY], "revision": [1, 2, 1], "daily": [False, False, True]}
    record = pl.DataFrame(graded).with_columns(
        a_name=pl.lit(NAMES["1"]),
        b_name=pl.col("b_id").replace(NAMES),
        p_a=0.1,
        p_draw=0.3,
        a_won=True,
        a_score=2,
        b_score=1,
    )
    store_report(home, LEAGUE, "record", record)
    write(home)
    return home


@pytest.fixture
def site(built):
    return built / "site" / LEAGUE


@pytest.fixture
def home(built, tmp_path):
    return Home(shutil.copytree(built.root, tmp_path / "home"))


def test_links_lead_somewhere_whatever_the_league_is_called(built):
    assert_links_lead_somewhere(built)


def test_games_come_from_the_freshest_forecast_and_show_the_draw(site):
    for page in (site / "games.html", site.parent / "index.html"):
        assert "Connecticut 10% 2 at Michigan St by 0.4 60% Draw 30%" in text(page)


def test_a_team_has_its_results_and_the_schedule_beyond_the_daily_forecast(site):
    said = text(site / "profiles" / "1.html")
    assert "Connecticut Home 60% +0.4 30% Sat, Feb 22 北京国安 Home 50%" in said
    assert said.count("W 2\u20131 10%") == 2
    assert "L 1\u20132 60%" in text(site / "profiles" / "2.html")


def test_movers_say_why_and_unfinished_events_follow_the_date(site):
    assert "Connecticut to No. 1 Beat Michigan St on 2025-01-13 +0.50" in text(site.parent / "index.html")
    assert "Results through January 12, 2025. Later rounds are not in yet." in text(site / "index.html")


def test_nobody_has_won_while_games_remain(site):
    assert ">99%" in text(site / "odds.html").partition("What the columns mean")[0]


def test_a_league_without_fixtures_has_its_table_and_no_odds(tmp_path):
    edition = put(Home(tmp_path), FIRST)
    edition.table("title_odds").with_columns(p_first=None, p_last=None).write_parquet(
        edition.folder / "title_odds.parquet"
    )
    site = write(Home(tmp_path))
    assert "1 Michigan St 1" in text(site / "standings.html")
    assert not (site / "odds.html").exists()


def test_an_old_edition_is_whole_and_its_live_revision_is_the_default(site):
    old = site / "editions"
    assert f'href="../editions/{FIRST}-teams.html#t{slug("2")}"' in (old / f"{FIRST}.html").read_text(encoding="utf-8")
    assert "Connecticut No. 2 of 5" in text(old / f"{FIRST}-teams.html")
    assert "Connecticut No. 4 of 5" in text(old / f"{FIRST}-r2-teams.html")
    assert "Michigan St by 0.4 50%" in text(old / f"{SECOND}-games.html")
    assert f"editions/{FIRST}-r2.html" in (site / "archive.html").read_text(encoding="utf-8")


def test_the_records_words_match_its_sums(site):
    assert "3 forecasts of 2 games" in text(site / "record.html")
    assert text(site / "record" / "2025-01.html").count("2\u20131 10%") == 3
    assert "daily_2025-01-14_1.csv" in (site / "record" / "2025-01.html").read_text(encoding="utf-8")


def test_without_a_backtest_the_model_page_shows_the_record(site):
    assert "How the live forecasts have done 2 games graded" in text(site / "model.html")


def test_downloads_are_marked_for_excel_and_the_editions_are_not(built, site):
    stored = (built / "editions" / LEAGUE / f"rankings_{SECOND}.csv").read_bytes()
    assert (site / "files" / f"rankings_{SECOND}.csv").read_bytes() == codecs.BOM_UTF8 + stored
    assert pl.read_csv(site / "top25.csv")["p_first"].to_list() == [1, 0, 0, 0, 0]


def test_a_days_update_leaves_the_archive_alone(home, monkeypatch):
    def times():
        return {path: path.stat().st_mtime_ns for path in (home / "site").rglob("*.*")}

    before = times()
    monkeypatch.setattr(LeaguePages, "_past", lambda *_: pytest.fail("an old edition was made again"))
    write(home)
    assert times() == before
    put(home, TUESDAY + timedelta(days=1), "21345", p_home=0.65, daily=True)
    assert "65%" in text(write(home) / "games.html")
    changed = {path.parent.name for path, time in times().items() if path in before and time != before[path]}
    assert changed == {"site", LEAGUE, "profiles"}


def test_a_new_league_is_linked_as_if_the_site_were_made_afresh(home, monkeypatch):
    def files():
        return {path: path.read_bytes() for path in (home / "site").rglob("*") if path.is_file()}

    put(home, FIRST, league="darts")
    with monkeypatch.context() as patch:
        present = LeaguePages._present
        patch.setattr(LeaguePages, "_present", lambda pages: present(pages) if pages.name == "darts" else [])
        assert b'href="../../darts/index.html"' in (write(home) / "profiles" / "1.html").read_bytes()
    updated = files()
    shutil.rmtree(home / "site")
    write(home)
    assert updated == files()


def test_another_sports_run_leaves_these_pages_unless_they_are_missing(home):
    put(home, TUESDAY + timedelta(days=1), "21345", p_home=0.65, daily=True)
    site = home / "site" / LEAGUE
    assert write_site(home, find_sport("nba", home)).is_empty()
    assert "65%" not in text(site / "games.html")
    shutil.rmtree(site)
    write_site(home, find_sport("nba", home))
    assert "65%" in text(site / "games.html")
    assert "65%" in text(site.parent / "index.html")


def test_the_front_page_drops_a_leagues_games_once_their_day_is_past(tmp_path, monkeypatch):
    home = Home(tmp_path)
    put(home, SECOND)
    for day, sport in ((15, "leagues"), (16, "nba")):
        monkeypatch.setattr("shared.home.now", lambda day=day: datetime(2025, 1, day, 12))
        write_site(home, find_sport(sport, home))
        assert ("Draw 30%" in text(home / "site" / "index.html")) == (day == 15)


def test_names_are_never_markup(tmp_path, monkeypatch):
    for id_ in NAMES:
        monkeypatch.setitem(NAMES, id_, f'<xss {id_}>"\0{{title}}')
    put(Home(tmp_path), SECOND, "21345", league="darts")
    site = write(Home(tmp_path)).with_name("darts")
    assert text(site / "profiles" / "2.html").count('<xss 1>"\0{title}') == 2  # a cause, and a fixture
    for page in (*pages(Home(tmp_path)), site.parent / "feed.xml"):
        assert not re.search(r'<xss|"\0', page.read_text(encoding="utf-8")), page
    assert (site / "top25.png").read_bytes().startswith(b"\x89PNG")


def test_the_feed_and_previews_use_the_sites_address(home, monkeypatch):
    monkeypatch.setenv("PRESSBOX_SITE_URL", "https://example.org/box/")
    site, folder = write(home), "https://example.org/box/Caf%C3%A9%20%E8%81%94%E8%B5%9B"
    entries = ElementTree.parse(site.parent / "feed.xml").findall("{*}entry")
    assert [entry.find("{*}link").get("href") for entry in entries] == [
        f"{folder}/editions/{day}.html" for day in (SECOND, FIRST)
    ]
    assert entries[0].find("{*}summary").text.startswith("1. Connecticut, 2. Michigan St")
    assert f'"og:url" content="{folder}/odds.html"' in (site / "odds.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_every_kind_of_page_is_readable_on_every_screen(built, browser):
    assert_readable(browser, one_of_each_kind(built), SCREENS)


@pytest.mark.slow
def test_the_search_knows_other_spellings_and_survives_going_back(site, browser):
    page = browser.new_page()
    page.goto((site / "odds.html").as_uri())
    asked = ["Michigan State", "uconn", "St. Mary\u2019s", "Auger-Aliassime", "国安", "MSU", "Connecticut Huskies"]
    for words, id_ in zip(asked, "1234512", strict=True):
        page.get_by_role("searchbox").fill(words)
        page.keyboard.press("Enter")
        page.wait_for_url(f"**/profiles/{id_}.html")
        page.go_back()
        assert page.get_by_role("searchbox").input_value() == ""
    page.get_by_role("searchbox").fill("zzz")
    page.get_by_text("Nothing matches").wait_for()


@pytest.mark.slow
def test_on_a_phone_a_reader_sorts_reads_a_chart_copies_and_opens_an_old_team(site, browser):
    page = browser.new_page(viewport={"width": 390, "height": 700}, has_touch=True)
    page.goto((site / "index.html").as_uri())
    page.get_by_role("button", name="L", exact=True).tap()
    assert page.locator(".rankings tbody .name").first.inner_text() == NAMES["2"]  # the fewest losses

    page.goto((site / "profiles" / "1.html").as_uri())
    page.locator(".chart").first.tap(position={"x": 50, "y": 50})
    assert page.locator("figcaption").first.inner_text().startswith("January 6, 2025")

    page.goto((site / "share.html").as_uri())
    page.get_by_role("button", name="Copy").tap()
    page.get_by_text("Copied").wait_for()
    page.locator('a[download="top25.png"][href^="data:image/png"]').wait_for()

    page.goto((site / "editions" / f"{FIRST}.html").as_uri())
    page.locator(".rankings").get_by_text(NAMES["2"]).tap()
    page.wait_for_url("**#t2")
    assert page.locator(".teams h2:visible").all_inner_texts() == [NAMES["2"]]
