from datetime import UTC, date, datetime
from types import SimpleNamespace

import polars as pl
import pytest

from shared.cli.games import games
from shared.cli.options import Format
from shared.data.build import Stamp, Table, in_parts
from shared.errors import PressboxError
from shared.evaluation import prices, slate
from shared.home import Home
from shared.publishing.editions import publish
from shared.ratings.pricing import price_scheduled
from shared.sport import League

SCHEDULE = pl.DataFrame(
    [
        (
            date(2024, 1, 12),
            "3",
            "1",
            "Navy",
            "Harbour City",
            True,
            0.2,
            -9.0,
            44.0,
            datetime(2024, 1, 13, 0, 30, tzinfo=UTC),
            "A. Hurt",
        ),
        (date(2024, 1, 20), "3", "2", "Navy", "Uplands", False, 0.75, 7.0, 51.0, None, None),
    ],
    [
        "date",
        "home_id",
        "away_id",
        "home_team",
        "away_team",
        "neutral",
        "home_team_prob_win",
        "home_margin",
        "total",
        "start_time",
        "away_out",
    ],
    orient="row",
)


@pytest.fixture
def extras():
    """More columns of every price."""
    return {}


@pytest.fixture
def priced(tmp_path, monkeypatch, extras):
    def from_ratings(pairings):
        """At home, side a wins 60% of games, and by three points on average."""
        p_a, margin = pl.when("neutral").then(0.5).otherwise(0.6), 3.0 * ~pl.col("neutral")
        return pairings.with_columns(p_a=p_a, margin=margin, margin_sd=10.0, **extras)

    pricing = SimpleNamespace(price=lambda edition, pairings: price_scheduled(edition, pairings, from_ratings))
    sport = SimpleNamespace(name="x", has=lambda _: True, module=lambda _: pricing)
    for module in (prices, slate):
        monkeypatch.setattr(module, "find_league", lambda name, home: (sport, League(name, "X")))
    tables = {
        "rankings": pl.DataFrame({"id": ["1", "2", "3"], "name": ["Harbour City", "Uplands", "Navy"]}),
        "predictions": SCHEDULE,
    }
    state = {"spellings": pl.DataFrame({"id": ["1"], "spelling": ["HBR"]})}
    publish(
        Home(tmp_path),
        "x",
        date(2024, 1, 8),
        tables=tables,
        state=state,
        charts=dict,
        provenance={"replay": False, "data_through": "2024-01-07"},
    )

    def call(text, cap=1.0, league="x"):
        (tmp_path / "lines.csv").write_text(text)
        return prices.price_lines(Home(tmp_path), tmp_path / "lines.csv", league, None, 0.5, cap)[0]

    return call


@pytest.mark.parametrize("odds", ["+100,-125", "2.0,1.8", "evens,4/5"])
def test_a_moneyline_in_any_notation(priced, odds):
    home, away = priced(f"home,away,home_odds,away_odds\nhbr,UPLANDS,{odds}\n").to_dicts()
    assert (home["pick"], away["pick"]) == ("Harbour City", "Uplands")
    assert (home["fair_probability"], home["edge"], home["stake"]) == pytest.approx((9 / 19, 0.2, 0.1))
    assert (away["fair_price"], away["edge"], away["stake"]) == pytest.approx((1.9, -0.28, 0))


def test_the_stake_is_capped(priced):
    assert priced("home,away,home_odds,away_odds\nHBR,Uplands,2.0,1.8\n", cap=0.02)["stake"].max() == 0.02


def test_a_whole_spread_can_push_and_a_push_costs_nothing(priced):
    table = priced(
        "home,away,spread\nHBR,Uplands,-2.5\nHBR,Uplands,-3\nHBR,Uplands,-3.5\nHBR,Uplands,-3.25\nHBR,Uplands,0\n"
    )
    low, whole, high, quarter, level = table.filter(pick="Harbour City").to_dicts()
    assert whole["push"] == pytest.approx(0.04, abs=0.002) and low["push"] == high["push"] == 0
    assert whole["our_probability"] == high["our_probability"] == pytest.approx(low["our_probability"] - whole["push"])
    lost = table.filter(line=3)["our_probability"].item()
    assert whole["edge"] == pytest.approx(whole["our_probability"] * 100 / 110 - lost)
    assert quarter["edge"] == pytest.approx((whole["edge"] + high["edge"]) / 2)
    assert level["our_probability"] == pytest.approx(0.6)


@pytest.mark.parametrize("extras", [{"total": 200.0, "total_sd": 20.0}])
def test_totals_are_priced(priced):
    over, under = priced("home,away,total,under_odds\nHBR,Uplands,180,+105\n").to_dicts()
    assert (over["pick"], over["line"], under["pick"], under["price"]) == ("Over", 180, "Under", 2.05)
    assert (over["our_probability"], over["push"], under["our_probability"]) == pytest.approx(
        (0.835, 0.013, 0.152), abs=0.002
    )


def test_totals_without_a_forecast_are_named(priced, tmp_path):
    assert priced("home,away,total,home_odds,away_odds\nHBR,Uplands,38.5,2,1.8\n").height == 2
    assert (
        "no forecast of totals" in prices.price_lines(Home(tmp_path), tmp_path / "lines.csv", "x", None, 1, 1).notes[0]
    )


@pytest.mark.parametrize("extras", [{"p_draw": 0.25}])
def test_a_draw_is_a_third_side_or_a_push(priced):
    header = "home,away,home_odds,away_odds,draw_odds\n"
    assert priced(header + "HBR,Uplands,2,4,4\n")["edge"].to_list() == pytest.approx([0.2, -0.4, 0])
    assert priced(header + "HBR,Uplands,1.5,3,\n")["edge"].to_list() == pytest.approx([0.15, -0.3])
    with pytest.raises(PressboxError, match="Add draw_odds"):
        priced(header + "HBR,Uplands,2,4,\n")


@pytest.mark.parametrize(
    ("row", "day", "chance"),
    [
        (",Navy,HBR,", 12, 0.2),
        (",HBR,Navy,", 12, 0.8),
        ("2024-01-13,Navy,HBR,", 12, 0.2),
        (",Uplands,Navy,", 20, 0.25),
        (",Navy,HBR,no", 8, 0.6),
        (",Uplands,Navy,no", 8, 0.6),
        (",Navy,Uplands,yes", 8, 0.5),
        ("2024-03-01,Navy,HBR,", 1, 0.6),
    ],
)
def test_a_pairing_takes_its_scheduled_game_unless_told_otherwise(priced, row, day, chance):
    first = priced(f"date,home,away,neutral,home_odds,away_odds\n{row},2,1.8\n").row(0, named=True)
    assert (first["date"].day, first["our_probability"]) == (day, pytest.approx(chance))


@pytest.mark.parametrize(
    ("today", "team", "day"), [(1, None, 12), (12, None, 12), (13, None, 20), (25, None, 12), (9, "uplands", 20)]
)
def test_the_slate_is_the_next_day_with_games(priced, tmp_path, monkeypatch, today, team, day):
    monkeypatch.setattr(slate, "today", lambda: date(2024, 1, today))
    assert slate.slate(Home(tmp_path), "x", team=team)[0]["date"].to_list() == [date(2024, 1, day)]


def test_the_slate_shows_our_line_and_the_markets_whichever_side_it_calls_home(priced, tmp_path, capsys):
    line = {"league": "x", "date": date(2024, 1, 12), "home_id": "1", "away_id": "3", "total": 45.5}
    lines = pl.DataFrame(line | {"home_spread": -8.5, "home_price": 1.25, "away_price": 4.2})
    Table(tmp_path / "build" / "x" / "market_lines.json", Stamp(in_parts(lines), "", {}), lines).write()
    games("x", home=tmp_path)
    shown = " ".join(capsys.readouterr().out.split())
    assert (
        "19:30 Navy v Harbour City 20% +400/-400 +9.0 44.0 +320/-400 +8.5 45.5 Out for Harbour City: A. Hurt" in shown
    )
    games("x", date(2024, 1, 14), home=tmp_path, format=Format.csv)
    assert "no games on 2024-01-14" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2024-01-09,Harbor City,Uplands,2,1.8", "Unknown team 'Harbor City'. Nearest: Harbour City"),
        ("2024-01-09,HBR,Harbour City,2,1.8", "both sides are the same"),
        ("2024-01-09,HBR,Uplands,,", "neither odds nor a spread"),
        ("2024-01-09,HBR,Uplands,soon,1.8", "home_odds is not American"),
        ("2024-01-09,HBR,Uplands,150,130", "cannot be two sides of one market"),
        ("2024-01-07,HBR,Uplands,2,1.8", "may know this game's result"),
    ],
)
def test_bad_lines_name_the_row_and_cause(priced, row, message):
    with pytest.raises(PressboxError, match=f"lines.csv, row 2: .*{message}"):
        priced(f"date,home,away,home_odds,away_odds\n{row}\n")


def test_an_unknown_league_names_its_row(tmp_path):
    (path := tmp_path / "lines.csv").write_text("league,home,away,total\nNBA,Celtics,Knicks,220\nnbq,Heat,Magic,210\n")
    with pytest.raises(PressboxError, match=r"lines.csv, row 3: Unknown league 'nbq'"):
        prices.price_lines(Home(tmp_path), path, None, None, 0.25, 0.02)


def test_the_league_must_be_given(priced):
    with pytest.raises(PressboxError, match="--league"):
        priced("home,away,spread\nHBR,Uplands,1\n", league=None)
