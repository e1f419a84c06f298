"""Which plays a model may learn from."""

from collections.abc import Callable

import polars as pl

from cfb_assets.plays.cleaning.names import ROLES
from cfb_assets.plays.efficiency import play_margins
from cfb_assets.plays.epa import with_epa
from cfb_assets.plays.models.multinomial import Multinomial
from cfb_assets.plays.models.state import snaps_of
from cfb_assets.plays.settings import EfficiencySettings
from shared.memo import remembered

c = pl.col
FEWEST_GAMES, ENOUGH_GAMES, MOST_SEASONS = 20, 500, 4
UNLEARNED = ("play_text", "published_epa", *ROLES, "file", "row")


def games_with_plays(
    features: pl.DataFrame, lines: pl.DataFrame, margins: pl.DataFrame, play_weight: float
) -> pl.DataFrame:
    """Known results that have plays, with `home_margin`: the spread's, or without one the filter's before the game."""
    return (
        features.drop_nulls("margin")
        .join(margins.select("game_id"), on="game_id")
        .join(lines.select("game_id", "home_spread"), on="game_id", how="left")
        .with_columns(home_rating_margin=(c("score_margin") + play_weight * c("play_edge")).round(1))
        .with_columns(
            home_margin=pl.coalesce(-c("home_spread"), "home_rating_margin"),
            expected_total=c("expected_total").round(1),
        )
        .sort("game_id")
    )


def training_games(games: pl.DataFrame, season: int) -> pl.DataFrame:
    """Recent finished seasons, so that a play's EPA holds still all season; this one too, if they are short."""
    # Mismatches with FCS teams would teach the models that whoever leads is far the better team.
    games = games.filter("between_fbs")
    earlier = games.filter(c("season") < season)
    chosen = earlier if earlier.height >= min(ENOUGH_GAMES, games.height / 2) else games
    chosen = chosen.filter(c("season").rank("dense", descending=True) <= MOST_SEASONS)
    return chosen if chosen.height >= FEWEST_GAMES else chosen.clear()


def plays_of(games: pl.DataFrame, plays: pl.DataFrame) -> pl.DataFrame:
    """These games' plays in order, with the offence's `expected_margin` and `rating_margin`."""
    expected = games.select("game_id", expected_margin="home_margin", rating_margin="home_rating_margin")
    return (
        plays.drop(UNLEARNED, strict=False)
        .join(expected, on="game_id", maintain_order="left")
        .with_columns(c("expected_margin", "rating_margin") * (2 * c("offense_is_home") - 1))
    )


def chronological_margins(
    plays: pl.DataFrame, fit: Callable[[pl.DataFrame], Multinomial], settings: EfficiencySettings
) -> pl.DataFrame:
    """Each game's edges, with EPA from a model that was fitted on the last earlier season with plays."""
    margins, earlier = [], None
    for season in by_season(plays.drop(UNLEARNED, strict=False)):
        margins.append(remembered(_margins, season, None if earlier is None else fit(snaps_of(earlier)), settings))
        if season["game_id"].n_unique() >= FEWEST_GAMES:
            earlier = season
    return pl.concat(margins)


def _margins(plays: pl.DataFrame, model: Multinomial | None, settings: EfficiencySettings) -> pl.DataFrame:
    valued = with_epa(plays, model.probabilities) if model else plays.with_columns(epa=pl.lit(None, pl.Float64))
    return play_margins(valued, settings)


def by_season(plays: pl.DataFrame) -> list[pl.DataFrame]:
    """Clean plays are in order of season, so these are slices and not copies. With no plays, there is one."""
    sizes = plays["season"].rle().struct["len"]
    return [plays.slice(end - size, size) for size, end in zip(sizes, sizes.cum_sum(), strict=True)] or [plays]
