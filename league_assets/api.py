"""`pressbox.leagues`: look-ups in a league of your own."""

from shared.api import Answer, Day, HomePath, forecast_of, lookup, prices
from shared.errors import PressboxError
from shared.home import Home
from shared.sport import find_league

__all__ = ["predict", "table"]


@lookup
def predict(
    league: str, home_team: str, away_team: str, *, neutral: bool = False, home: HomePath = None, as_of: Day = None
) -> Answer:
    """The chances of a win, a draw and a loss."""
    import polars as pl

    _check(league, home)
    game, title, note = prices.predict.answer(league, home_team, away_team, neutral=neutral, home=home, as_of=as_of)
    win = pl.col("home_team_prob_win")
    draw = pl.col("draw_prob") if "draw_prob" in game else pl.lit(0.0).alias("draw_prob")
    loss = (1 - win - draw).alias("away_team_prob_win")
    return Answer(game.select("home_team", "away_team", win, draw, loss, "home_margin"), title, note)


@lookup
def table(league: str, *, home: HomePath = None, as_of: Day = None) -> Answer:
    """The points table, with projected finishes where the season's fixtures are known."""
    _check(league, home)
    edition = forecast_of(league, home, as_of)
    return Answer(edition.table("title_odds"), edition.label)


def _check(name: str, home: HomePath) -> None:
    sport, league = find_league(name, Home.at(home))
    if sport.package != __package__:
        raise PressboxError(f"{league.name} is not a league of your own. See `pressbox {sport.name} --help`.")
