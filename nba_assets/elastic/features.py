"""The Elastic model's inputs, each as the home team's surplus over the visitors."""

import numpy as np
import polars as pl

from nba_assets.elastic.archetypes import COUNT, Archetypes
from nba_assets.franchises import teams
from nba_assets.players.availability import candidates, team_games, with_chance, with_slots
from nba_assets.players.lineups import with_shares
from nba_assets.players.minutes import on_court
from nba_assets.schedule import (
    LAST_SEASON_DISCOUNT,
    PLAYED,
    fixtures,
    home_minus_away,
    sides,
    trailing_sums,
    with_travel,
)

c = pl.col
SEASONS = 3
PARTS = {
    "roster": [f"archetype_{number}" for number in range(1, COUNT + 1)],
    "performance": ["win_rate", "meetings_won"],
    "circumstances": ["miles", "rest", "home_court"],
}
TERMS = [term for terms in PARTS.values() for term in terms]
EVEN_GAMES = 10  # a .500 start of this length, so that an early streak counts for less


def archetype_shares(court: pl.DataFrame, kind: np.ndarray, slots: pl.DataFrame) -> pl.DataFrame:
    """The share of each team-game's minutes that goes to each archetype, given that of each row pointed at."""
    cell = court["slot"].to_numpy().astype(int) * COUNT + kind[court["row"].to_numpy()]
    shares = np.bincount(cell, court["share"] / 5, slots.height * COUNT).reshape(-1, COUNT).astype(float)
    return slots.select("game_id", "team_id").hstack(pl.DataFrame(shares, schema=PARTS["roster"], orient="row"))


def performance(games: pl.DataFrame) -> pl.DataFrame:
    """Each side's 90-day win rate, where beating a strong team counts for more, and its wins over this opponent.

    Games to come keep the figures of the last one played.
    """
    elo = pl.concat(games.select("game_id", opponent_id=f"{side}_id", elo=f"{side}_elo") for side in ("home", "away"))
    strength = 10 ** ((c("elo") - 1500) / 800)
    won = (c("margin") > 0).fill_null(False)

    def before(value: pl.Expr) -> pl.Expr:
        return pl.when(c("margin").is_not_null()).then(value).shift().forward_fill().over("team_id")

    kept = pl.when(before(c("season")) < c("season")).then(1 / LAST_SEASON_DISCOUNT).otherwise(1.0)
    credit, blame = (before(c(name)).fill_null(0) * kept for name in ("credit", "blame"))
    rows = sides(games).join(elo, on=["game_id", "opponent_id"], maintain_order="left")
    earned, lost = trailing_sums(
        rows, "team_id", *rows.select(credit=won * strength, blame=~won / strength).to_numpy().T
    )
    return rows.with_columns(credit=earned, blame=lost).with_columns(
        win_rate=(credit + EVEN_GAMES / 2) / (credit + blame + EVEN_GAMES),
        meetings_won=(won.cum_sum() - won).over("season", "team_id", "opponent_id"),
    )


def elastic_features(
    games: pl.DataFrame,
    form: pl.DataFrame,
    attendance: pl.DataFrame,
    archetypes: Archetypes,
    players: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """The last season of `games`, which carry Elo ratings, and the three before. Games to come need `players`."""
    first = games["season"][-1] - SEASONS
    games = games.filter(c("season") >= first - 1)  # one more, to know who was on each team at the start
    form = form.filter(c("season").is_between(first - 1, first + SEASONS))
    slots = team_games(form, games)
    court = with_chance(candidates(with_slots(form, slots), slots), attendance)
    court = with_shares(
        court.with_columns(minutes=form["recent_minutes"].cast(pl.Float64).gather(court["row"])), "minutes"
    )
    shares = archetype_shares(court, archetypes.predict(form), slots)
    if players is not None:
        to_come = fixtures(games)
        shares = shares.vstack(
            archetype_shares(on_court(players, to_come, "recent_minutes"), archetypes.predict(players), to_come)
        )

    by_side = (
        with_travel(performance(games), teams(games))
        .join(shares, on=["game_id", "team_id"], how="left")
        .with_columns(c("miles") / 1000)
    )
    games = games.filter(c("season") >= first)
    surplus = home_minus_away(games, by_side, TERMS[:-1]).select(pl.all().round(9))
    return games.select(
        "game_id", "season", "date", "stage", a_id="home_id", b_id="away_id",
        a_won=pl.when(PLAYED).then(c("home_score") > c("away_score")), home_court=(~c("neutral")).cast(pl.Float64),
    ).hstack(surplus)  # fmt: skip
