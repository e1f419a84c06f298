"""What was known on a given day."""

from datetime import date

import polars as pl

from nba_assets.season.playoffs import wins_needed
from shared.data.sides import PLAYED

c = pl.col
# How long a finished season stays the subject of editions, though the next one's schedule may be in the data.
AFTERGLOW_DAYS = 14
REMEMBERED_YEARS = 5
PAIR = pl.concat_str(pl.min_horizontal("home_id", "away_id"), pl.max_horizontal("home_id", "away_id"), separator=" ")


def before(rows: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """Of rows in order of date."""
    return rows[: rows["date"].search_sorted(as_of)]


def known_form(form: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """No older than any model needs. It starts with a year, so that its early rows do not change from day to day."""
    return before(form, as_of)[form["date"].search_sorted(date(as_of.year - REMEMBERED_YEARS, 1, 1)) :]


def known_games(games: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """Results from before `as_of`, then the games of one season that were certain to be played."""
    past = games.filter(PLAYED, c("date") < as_of)
    ahead = games.filter(c("date") >= as_of).with_columns(
        c("home_score", "away_score").replace_strict({}, default=None)
    )
    ahead = ahead.cast(past.schema).filter(c("season") == c("season").min())
    if past.height and ahead.height:
        last = past.row(-1, named=True)
        if ahead["season"][0] > last["season"] and (as_of - last["date"]).days <= AFTERGLOW_DAYS:
            return past
    regular = ahead.filter(stage="regular")
    return pl.concat([past, regular, certain_knockouts(past, ahead)]).sort("date", "game_id")


def certain_knockouts(past: pl.DataFrame, ahead: pl.DataFrame) -> pl.DataFrame:
    """Games whose pairing is decided, as neither team has anyone else to play first, and that a series cannot skip."""
    if ahead.is_empty():
        return ahead
    season = ahead["season"][0]
    series = past.filter(season=season, stage="playoffs").select(
        "home_id",
        "away_id",
        pair=PAIR,
        winner=pl.when(c("home_score") > c("away_score")).then("home_id").otherwise("away_id"),
    )
    lead = dict(series.group_by("pair", "winner").len().group_by("pair").agg(c("len").max()).rows())
    regular_season_over = ahead.filter(stage="regular").is_empty()

    next_up: dict[str, tuple[str, str]] = {}
    listed: dict[tuple[str, str], int] = {}
    certain = []
    for game_id, stage, pair, *teams in ahead.select(
        "game_id", "stage", PAIR.alias("pair"), "home_id", "away_id"
    ).rows():
        tie = (stage, pair)
        first_for_both = [next_up.setdefault(team, tie) for team in teams] == [tie, tie]
        if stage == "regular" or not first_for_both or not (regular_season_over or stage == "cup_final"):
            continue
        listed[tie] = listed.get(tie, 0) + 1
        veterans = series.filter(c("pair") != pair, (c("home_id") == teams[0]) | (c("away_id") == teams[0]))
        needed = wins_needed(season, first_round=veterans.is_empty()) - lead.get(pair, 0) if stage == "playoffs" else 1
        if listed[tie] <= needed:
            certain.append(game_id)
    return ahead.filter(c("game_id").is_in(certain))
