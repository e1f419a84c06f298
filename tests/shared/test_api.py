import json
import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

import pressbox
from pressbox import PressboxError
from shared.evaluation.walk_forward import only_model, score_ratings
from shared.publishing.editions import Edition
from tests.support.commands import pressbox as command

c = pl.col
TEAMS = ["Ash", "Birch", "Cedar", "Elm", "Maple", "Willow"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A league of three seasons, whose last day is still to be played."""
    root, rng, rows = tmp_path_factory.mktemp("api"), np.random.default_rng(0), []
    for day in (date(year, 1, 1) + timedelta(2 * ahead) for year in (2022, 2023, 2024) for ahead in range(30)):
        for pair in rng.permutation(6).reshape(-1, 2):
            a, b = np.round(60 - 2 * pair + [2, 0] + rng.normal(0, 6, 2)).astype(int)
            scores = (None, None) if day == date(2024, 2, 28) else (int(a + (a == b)), int(b))
            rows.append((day, TEAMS[pair[0]], TEAMS[pair[1]], *scores))
    (folder := root / "data" / "leagues" / "darts").mkdir(parents=True)
    columns = ["date", "home", "away", "home_score", "away_score"]
    pl.DataFrame(rows, columns, orient="row").write_csv(folder / "results.csv")
    published = pressbox.run(home=str(root / "home"), data=str(root / "data"))
    assert published.rows() == [("darts", date(2024, 2, 27))]
    assert "champion" in pressbox.backtest(home=root / "home")["model"]
    return root / "home"


@pytest.fixture(scope="module")
def champion(home):
    return pressbox.sql("select date, a_id, b_id, p_a, a_won from leagues.backtest where model = 'champion'", home=home)


def test_importing_loads_nothing_heavy_and_changes_nothing():
    script = """if True:
        import logging, os, signal, sys, warnings
        state = lambda: (dict(os.environ), signal.getsignal(signal.SIGINT), *logging.root.handlers, *warnings.filters)
        before = state()
        import pressbox
        assert state() == before and not {"polars", "numpy", "typer"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_command_prints_what_the_function_returns(home):
    table = pressbox.rankings("darts", team="ash", home=home, as_of="2024-03-01")
    assert table.select("rank", "name").rows() == [(1, "Ash")]
    assert (
        json.loads(command("rankings", "darts", "--team", "ash", "--home", home, "--format", "json"))
        == table.to_dicts()
    )
    for asked, message in (({"conference": "East"}, "no conferences"), ({"surface": "clay"}, "no rankings on")):
        with pytest.raises(PressboxError, match=message):
            pressbox.rankings("darts", home=home, **asked)
    with pytest.raises(PressboxError, match="later than 2023"):
        pressbox.sql("select 1", home=home, as_of="2023-01-01")


def test_rankings_by_conference_and_surface(home, monkeypatch):
    table = pressbox.rankings("darts", home=home).with_columns(
        conference=pl.Series(["Big East", "Big Ten"] * 3), clay_rank=pl.Series([None, 5, 4, 3, 2, 1]), clay_rating=7.0
    )
    monkeypatch.setattr(Edition, "table", lambda *_: table)
    assert pressbox.rankings("darts", conference="big ten", home=home)["rank"].to_list() == [2, 4, 6]
    on_clay = pressbox.rankings("darts", surface="Clay", top=1, home=home)
    assert on_clay.select("rank", "rating", "movement", "name").rows() == [(1, 7.0, None, table["name"][-1])]


def test_predict_agrees_with_the_slate_one_by_one_or_as_a_frame(home):
    slate = pressbox.games("darts", home=home)
    asked = pl.concat([slate, slate.reverse()]).select(home="home_team", away="away_team", mine=pl.int_range(6))
    priced = pressbox.predict("darts", asked, home=home)
    assert priced["mine"].to_list() == list(range(6))
    assert priced["home_team_prob_win"].to_list() == pytest.approx(
        [*slate["home_team_prob_win"], *slate["home_team_prob_win"][::-1]], abs=1e-4
    )
    host, guest, chance = slate.select("home_team", "away_team", "home_team_prob_win").row(0)
    assert pressbox.predict("darts", guest, host, home=home)["away_team_prob_win"].item() < chance
    assert f"They next meet on 2024-02-28, at {host}" in command("predict", "darts", guest, host, "--home", home)
    for sides, message in (
        (("Ash", "ash"), "cannot play itself"),
        (("Ash", "Oak"), "Unknown"),
        (("Ash",), "two names"),
    ):
        with pytest.raises(PressboxError, match=message):
            pressbox.predict("darts", *sides, home=home)


def test_features_hold_no_result_but_the_label(home):
    rows = pressbox.features("darts", home=home, as_of=date(2024, 1, 1))
    assert rows.height == 180 and rows.columns[5] == "a_won"
    assert not [name for name in rows.columns if "score" in name]


def test_a_classifier_learns_from_earlier_seasons_only(home):
    board = pressbox.evaluate("darts", LogisticRegression(), home=home)
    assert board["model"][0] == "yours" and set(board["model"]) == {"yours", "blend", "champion"}
    assert board.select("games", "first_season").unique().rows() == [(177, 2023)]
    assert abs(board["gap_to_champion"][0]) < 0.05 and board["warning"][0] is None

    rows = pressbox.features("darts", home=home)
    last_only = rows.with_columns(tip=(c("a_won") & (c("season") == 2024)) * 1.0)
    assert pressbox.evaluate("darts", LogisticRegression(), rows=last_only, home=home)["log_loss"][0] == pytest.approx(
        board["log_loss"][0], abs=1e-3
    )
    leaky = pressbox.evaluate("darts", LogisticRegression(), rows=rows.with_columns(tip=c("a_won") * 1.0), home=home)
    assert "leakage" in leaky["warning"][0] and leaky.filter(model="blend")["gap_to_champion"].item() < -0.1
    with pytest.raises(PressboxError, match="predict_proba"):
        pressbox.evaluate("darts", LinearSVC(), home=home)


@pytest.mark.parametrize("games", [1, 5])
def test_a_few_lucky_forecasts_are_no_sign_of_a_leak(home, champion, games):
    lucky = champion.tail(games).with_columns(p_a=0.01 + 0.98 * c("a_won"))
    own = pressbox.evaluate("darts", lucky, home=home).row(0, named=True)
    assert own["log_loss"] == pytest.approx(0.01, abs=1e-4) and own["warning"] is None
    assert (own["gap_to_champion_se"] is None) == (games == 1)


def test_a_file_of_forecasts_is_matched_and_what_is_left_is_named(home, champion, tmp_path, caplog):
    names = c("a_id", "b_id").str.to_uppercase()
    rows = champion.tail(50).select(c("date"), names, "p_a").rename({"a_id": "Home", "b_id": "Visitor"})
    rows.vstack(rows.head(1).with_columns(Home=pl.lit("Oak"))).write_csv(tmp_path / "mine.csv")
    board = json.loads(
        command("compare", "leagues", "--forecasts", tmp_path / "mine.csv", "--home", home, "--format", "json")
    )
    assert (board[0]["games"], board[0]["unmatched"], board[0]["gap_to_champion"]) == (50, 1, pytest.approx(0))
    assert "mine.csv, row 52" in caplog.text


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: rows.with_columns(p_a=100 * c("p_a")), "from 0 to 1"),
        (lambda rows: rows.with_columns(p_a=float("nan")), "from 0 to 1"),
        (lambda rows: rows.vstack(rows.head(1)), "forecast twice"),
        (lambda rows: rows.with_columns(date=pl.lit("1999-01-01")), "No forecast matches"),
        (lambda rows: rows.with_columns(date=pl.lit("1/2/2024")), "YYYY-MM-DD"),
        (lambda rows: rows.drop("b_id"), "needs the columns"),
    ],
)
def test_bad_forecasts_are_refused(home, champion, spoil, message):
    with pytest.raises(PressboxError, match=message):
        pressbox.evaluate("darts", spoil(champion), home=home)


def test_forecasts_match_either_way_round_and_a_day_apart(champion):
    from shared.evaluation.challenge import as_forecasts, matched

    games = champion.with_columns(league=pl.lit("x"), event_id=pl.lit(None, pl.String), season=1).filter(
        date=date(2024, 1, 1)
    )
    turned = games.select(c("date") + timedelta(1), home="b_id", away="a_id", p_a=1 - c("p_a"))
    found, left = matched(as_forecasts(turned.to_pandas(), "x"), games, None)
    assert found["p_yours"].to_list() == pytest.approx(games["p_a"].to_list()) and left.is_empty()


def test_one_model_is_tested_alone_and_the_stored_back_test_stays(home):
    stored = pressbox.compare("leagues", home=home)
    assert pressbox.backtest(model="champion", home=home)["model"].to_list() == ["champion"]
    assert pressbox.compare("leagues", home=home).equals(stored)
    with pytest.raises(PressboxError, match="Others: champion, frequencies"):
        pressbox.backtest(model="elo", home=home)
    with only_model("champion") as offered:
        assert score_ratings(None, "elo", "darts", pressbox.features("darts", home=home), "expected").is_empty()
    assert offered == {"elo"}
