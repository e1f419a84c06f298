"""Games from each team's side: record, rest and travel going into them."""

import numpy as np
import polars as pl

from nba_assets.franchises import AT_ALTITUDE, FIRST_CUP_SEASON, season_length
from nba_assets.season.playoffs import FIRST_PLAY_IN
from shared.data.sides import PLAYED, SIDES, by_side

c = pl.col
FULL_REST = 4
TRAILING_DAYS = 90
LAST_SEASON_DISCOUNT = 4.0
EARTH_RADIUS_MILES = 3959
REMATCH_DAYS = 12
COASTING_GAMES, COASTING_ABOVE = 3, 0.6  # the last games of a team with this win rate
TANKING_BELOW, TANKING_FULLY = 0.45, 0.25  # win rates
WIN_RATE = (c("wins") + 3) / (c("games_played") + 6)
CIRCUMSTANCES = ("back_to_back", "crowded", "altitude", "coasting", "tanking", "rematch")


def last_season(games: pl.DataFrame) -> pl.DataFrame:
    return games.filter(c("season") == c("season").max())


def sides(games: pl.DataFrame) -> pl.DataFrame:
    """Two rows a game, in each team's order of play. Every count stops short of the row's own game."""
    # The `clock` counts days, but stops for the off-season and other long breaks.
    games = games.sort("date").with_columns(clock=c("date").diff().dt.total_days().fill_null(0).clip(0, 7).cum_sum())
    both = by_side(games).select(
        "game_id", "clock", "season", "date", "stage", "neutral", "is_home",
        team_id="id", opponent_id="opp_id", margin=c("score") - c("opp_score"),
    )  # fmt: skip

    def so_far(happened: pl.Expr) -> pl.Expr:
        count = happened.fill_null(False).cast(pl.Int64)
        return (count.cum_sum() - count).over("team_id", "season")

    counted = both.sort("team_id", "date", "game_id").with_columns(
        number=pl.int_range(pl.len()).over("team_id", "season"),
        games_played=so_far(c("margin").is_not_null()),
        wins=so_far(c("margin") > 0),
        rest=(c("date").diff().dt.total_days().over("team_id") - 1).clip(0, FULL_REST).fill_null(FULL_REST),
    )
    # A team that is safely in the playoffs rests its best players in the last week.
    lengths = {season: season_length(season) or 82 for season in games["season"].unique()}
    last_games = c("number") >= c("season").replace_strict(lengths, return_dtype=pl.Int64) - COASTING_GAMES
    return counted.with_columns(coasting=(c("stage") == "regular") & last_games & (WIN_RATE > COASTING_ABOVE))


def fixtures(games: pl.DataFrame) -> pl.DataFrame:
    """Each team's games to come, and how many of them lie `ahead` of each."""
    return sides(games.filter(~PLAYED)).with_columns(ahead="number")


def trailing_sums(rows: pl.DataFrame, who: str, *values: np.ndarray) -> np.ndarray:
    """Each value's sum over `who`'s last 90 days of play, the row's own included, with last season's discounted."""
    order = np.argsort(person := rows[who].rank("dense").to_numpy().astype(np.int64) << 32, kind="stable")
    clock, season = ((person + rows[name].to_numpy())[order] for name in ("clock", "season"))
    first = clock.searchsorted(clock - TRAILING_DAYS, "right")
    opener = np.maximum(season.searchsorted(season), first)
    # Whole numbers add up exactly, so that no other row can change the last bit of a sum.
    total = np.pad((np.array(values, float)[:, order] * 2**30).astype(np.int64).cumsum(axis=1), ((0, 0), (1, 0)))
    sums = np.empty((len(values), rows.height))
    sums[:, order] = total[:, 1:] - total[:, opener] + (total[:, opener] - total[:, first]) / LAST_SEASON_DISCOUNT
    return sums / 2**30


def side_by_side(games: pl.DataFrame, per_team: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    """Attach each team's `columns` to its games as `home_*` and `away_*`."""
    for side in SIDES:
        named = per_team.select("game_id", c("team_id").alias(f"{side}_id"), c(columns).name.prefix(f"{side}_"))
        games = games.join(named, on=["game_id", f"{side}_id"], how="left", maintain_order="left")
    return games


def home_minus_away(games: pl.DataFrame, per_team: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    """The home team's surplus in each of `columns`, in the order of `games`; zero where unknown."""
    paired = side_by_side(games.select("game_id", "home_id", "away_id"), per_team, columns)
    home, away = (paired.select(f"{side}_{name}" for name in columns).cast(pl.Float64) for side in SIDES)
    return (home - away).fill_null(0.0).rename(dict(zip(home.columns, columns, strict=True)))


def with_circumstances(per_team: pl.DataFrame) -> pl.DataFrame:
    """Add the champion's schedule effects to `sides`."""
    pairing, late = ("team_id", "season", "opponent_id"), (c("number") / 41 - 1).clip(0, 1)
    losing = ((TANKING_BELOW - WIN_RATE) / (TANKING_BELOW - TANKING_FULLY)).clip(0, 1)
    return per_team.with_columns(
        # A losing team tries less and less after mid-season, and the winner of a recent meeting eases off.
        tanking=pl.when(stage="regular").then(losing * late).otherwise(0),
        rematch=pl.when(c("date").diff().dt.total_days() < REMATCH_DAYS)
        .then(c("margin").shift().sign() / 2)
        .over(pairing)
        .fill_null(0),
        back_to_back=c("rest") == 0,
        crowded=(c("date").diff(4).dt.total_days().over("team_id") <= 7).fill_null(False),
        altitude=c("is_home") & ~c("neutral") & c("team_id").is_in(AT_ALTITUDE),
    )


def with_travel(per_team: pl.DataFrame, teams: pl.DataFrame) -> pl.DataFrame:
    """Add the great-circle `miles` from the team's previous game. Neutral venues are not located, and count as none."""
    places = teams.select("season", host="team_id", lat=c("latitude").radians(), lon=c("longitude").radians())
    host = pl.when("neutral").then(None).when("is_home").then("team_id").otherwise("opponent_id")
    lat, lon = (c(name).shift().over("team_id", "season") for name in ("lat", "lon"))
    haversine = ((c("lat") - lat) / 2).sin() ** 2 + c("lat").cos() * lat.cos() * ((c("lon") - lon) / 2).sin() ** 2
    return (
        per_team.with_columns(host=host)
        .join(places, on=["season", "host"], how="left", maintain_order="left")
        .with_columns(miles=(2 * EARTH_RADIUS_MILES * haversine.sqrt().arcsin()).fill_null(0.0))
        .drop("host", "lat", "lon")
    )


def with_stages(rows: pl.DataFrame) -> pl.DataFrame:
    """A plain file does not mark the post-season, which is whatever follows both teams' full share of games."""
    late_finish = c("date").is_between(pl.date(2020, 9, 1), pl.date(2020, 10, 31))
    rows = rows.with_columns(season=pl.when(late_finish).then(2020).otherwise("season"))
    # The Cup final has a day in mid-December to itself, two to four days after both teams won their semi-finals,
    # which had a day to themselves too. Being the only game of the day is not enough.
    mid_december = (c("date").dt.month() == 12) & c("date").dt.day().is_between(8, 20)
    games_that_day = pl.struct("home_id", "away_id").n_unique().over("date")
    winner = pl.when(c("home_score") > c("away_score")).then("home_id").when(PLAYED).then("away_id")
    semis = rows.filter(games_that_day == 2).select("date", team=winner).drop_nulls().unique()
    finalists = pl.concat(semis.with_columns(c("date") + pl.duration(days=days)) for days in (2, 3, 4)).to_struct()
    qualified = pl.all_horizontal(pl.struct("date", team=f"{side}_id").is_in(finalists.implode()) for side in SIDES)
    cup_final = (c("season") >= FIRST_CUP_SEASON) & mid_december & (games_that_day == 1) & qualified
    rows = rows.with_columns(stage=pl.when(cup_final).then(pl.lit("cup_final")).otherwise("stage"))
    days = pl.concat(
        rows.filter(stage="regular").select("season", "date", team=f"{side}_id") for side in SIDES
    ).unique()
    lengths = {season: season_length(season) or 82 for season in rows["season"].unique()}
    beyond = days.filter(c("date").rank().over("season", "team") > c("season").replace_strict(lengths))
    post = pl.all_horizontal(
        pl.struct("date", team=f"{side}_id").is_in(beyond.select("date", "team").to_struct().implode())
        for side in SIDES
    )
    rows = rows.with_columns(post=post)
    play_in_week = c("date") <= c("date").filter(~c("post")).max().over("season") + pl.duration(days=5)
    stage = (
        pl.when(~c("post")).then("stage").when(play_in_week & (c("season") >= FIRST_PLAY_IN)).then(pl.lit("play_in"))
    )
    return rows.with_columns(stage=stage.otherwise(pl.lit("playoffs"))).drop("post")
