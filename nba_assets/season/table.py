"""The published standings: records so far, projected records and odds."""

import numpy as np
import polars as pl

from nba_assets.season.playoffs import FIRST_PLAY_IN, LENGTHS, ROUNDS, SEEDS
from nba_assets.season.simulate import lay_out, play
from nba_assets.settings import SimulationSettings
from shared.data.sides import PLAYED, SIDES, by_side
from shared.ratings.ranking import WEEK, rank
from shared.simulation.standings import likely_range

c = pl.col
LEAST_SERIES_CHANCE = 0.05


def with_records(teams: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Add `wins` and `losses` in the regular-season games of one season."""
    records = (
        by_side(games.filter(PLAYED, stage="regular"))
        .group_by(team_id="id")
        .agg(wins=(c("score") > c("opp_score")).sum(), losses=(c("score") < c("opp_score")).sum())
    )
    joined = teams.join(records, on="team_id", how="left", maintain_order="left")
    return joined.with_columns(c("wins", "losses").fill_null(0).cast(pl.Int32))


def season_odds(
    teams: pl.DataFrame, games: pl.DataFrame, playoff_ratings: pl.DataFrame, settings: SimulationSettings
) -> dict[str, pl.DataFrame]:
    """Each team's simulated season, likeliest champion first, and the series that may be played."""
    season = lay_out(teams, games, playoff_ratings)
    shares = play(season, settings.simulations, settings.seed)
    odds = with_records(teams, games).with_columns(
        **dict(zip(("wins_low", "wins_high"), likely_range(shares["wins"]), strict=True)),
        games=season.schedule.games()[:-1],
        projected_wins=shares["wins"] @ np.arange(shares["wins"].shape[1]),
    )
    places = shares.get("seeds", np.full((teams.height, len(SEEDS)), np.nan))
    low, high = c("wins_low"), c("wins_high")
    odds = odds.with_columns(
        **dict(zip(SEEDS, places.T, strict=True)),
        **dict(zip(ROUNDS, shares.get("rounds", places).T, strict=False)),
        play_in=places[:, 6:10].sum(axis=1) * (season.postseason.season >= FIRST_PLAY_IN),
        mean_seed=places @ np.arange(1, len(SEEDS) + 1),
        id="team_id",
        name="team",
        win_range=pl.when(low == high).then(low.cast(pl.String)).otherwise(pl.format("{} to {}", low, high)),
    ).fill_nan(None)
    return {
        "title_odds": odds.sort("title", "playoffs", "projected_wins", "id", descending=[True, True, True, False]),
        "series_odds": series_odds(shares.get("series", np.zeros((1, 1, 1, 2, 8))), teams, games),
    }


def series_odds(shares: np.ndarray, teams: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Each likely enough pairing: its chance, and then who would win it, and in how many games."""
    met = shares.sum(axis=(3, 4))
    place = round_, home, away = np.nonzero((met >= LEAST_SERIES_CHANCE) & (np.arange(len(met)) > 0)[:, None, None])
    given = shares[place] / met[place][:, None, None]
    won = by_side(games.filter(stage="playoffs")).group_by("id", "opp_id").agg(wins=(c("score") > c("opp_score")).sum())
    table = pl.DataFrame({"round": round_, "chance_to_meet": met[place], "home_team_prob_win": given[:, 1].sum(axis=1)})
    for side, team, result in (("home", home, given[:, 1]), ("away", away, given[:, 0])):
        table = table.with_columns(
            teams["team_id"].gather(team).alias(f"{side}_id"),
            teams["team"].gather(team).alias(f"{side}_team"),
            **{f"{side}_in_{length}": result[:, length] for length in LENGTHS},
        )
    for side, other in (SIDES, SIDES[::-1]):
        pair = [f"{side}_id", f"{other}_id"]
        table = table.join(
            won.rename({"wins": f"{side}_wins"}),
            left_on=pair,
            right_on=["id", "opp_id"],
            how="left",
            maintain_order="left",
        )
    return table.with_columns(
        c("home_wins", "away_wins").fill_null(0), expected_games=given.sum(axis=1) @ np.arange(given.shape[2])
    ).sort("round", -c("chance_to_meet").round(6), "home_id", "away_id")


def place_by(column: str) -> pl.Expr:
    """First place for the highest value. Ties go to the earlier row."""
    return c(column).round(6).rank("ordinal", descending=True)


def power_rankings(history: pl.DataFrame, odds: pl.DataFrame, elastic: pl.DataFrame) -> pl.DataFrame:
    """Teams by rating, which owes nothing to the schedule, beside projections that do."""
    last = c("date").max()
    ranked = rank(history.filter(c("date") == last), history.filter(c("date") == last - WEEK))
    projected = c("projected_wins").round().cast(pl.Int32)
    return (
        ranked.join(odds.drop("league", strict=False), on="id", maintain_order="left")
        .join(elastic.select("id", elastic_rank="rank"), on="id", how="left", maintain_order="left")
        .with_columns(
            record=pl.format("{}\u2013{}", "wins", "losses"),  # a spreadsheet would take 12-3 for a date
            projected_record=pl.format("{}\u2013{}", projected, c("games") - projected),
            ytd_win_rate=(c("wins") / (c("wins") + c("losses"))).fill_nan(None),
            future_win_rate=pl.when(c("games") > c("wins") + c("losses")).then(
                (c("projected_wins") - c("wins")) / (c("games") - c("wins") - c("losses"))
            ),
            season_win_rate=(c("projected_wins") / c("games")).fill_nan(None),
        )
        .with_columns(projected_rank=place_by("season_win_rate"))
    )
