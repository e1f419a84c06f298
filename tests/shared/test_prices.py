from datetime import date
from statistics import NormalDist
from types import SimpleNamespace

import polars as pl
import pytest

from shared.data.tables import Predictions
from shared.errors import PressboxError
from shared.evaluation import prices
from shared.home import Home
from shared.publishing.editions import publish
from shared.sport import League


def price(_, pairings):
    """At home, side a wins 60% of games, and by three points on average."""
    return pairings.with_columns(
        p_a=pl.when("neutral").then(0.5).otherwise(0.6), margin=3.0 * ~pl.col("neutral"), margin_sd=10.0
    )


@pytest.fixture
def priced(tmp_path, monkeypatch):
    sport = SimpleNamespace(has=lambda _: True, module=lambda _: SimpleNamespace(price=price))
    monkeypatch.setattr(prices, "find_league", lambda name: (sport, League(name, "X")))
    tables = {
        "rankings": pl.DataFrame({"id": ["1", "2"], "name": ["Harbour City", "Uplands"]}),
        "predictions": Predictions.create_empty(),
    }
    state = {"spellings": pl.DataFrame({"id": ["1"], "spelling": ["HBR"]})}
    publish(Home(tmp_path), "x", date(2024, 1, 8), tables=tables, state=state, charts=dict, provenance={})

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


def test_a_spread_at_our_own_margin_is_a_coin_toss(priced):
    table = priced("home,away,spread,neutral\nHBR,Uplands,-3,no\nHBR,Uplands,-10,yes\n")
    assert table["our_probability"].to_list() == pytest.approx([0.5, 0.5, NormalDist().cdf(-1), NormalDist().cdf(1)])
    assert table["line"].to_list() == [-3, 3, -10, 10]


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


def test_the_league_must_be_given(priced):
    with pytest.raises(PressboxError, match="--league"):
        priced("home,away,spread\nHBR,Uplands,1\n", league=None)
