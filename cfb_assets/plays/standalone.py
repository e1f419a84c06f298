"""A file of plays on its own, without the schedule that would date its games."""

from pathlib import Path

import polars as pl

from cfb_assets.plays.cleaning import clean_plays
from cfb_assets.plays.efficiency import SCRIMMAGE, with_form
from cfb_assets.plays.epa import value_plays
from cfb_assets.plays.lookups import play_models
from cfb_assets.plays.models.champions import stored
from cfb_assets.plays.models.state import PRESENT_RULES
from cfb_assets.plays.settings import ClockSettings, FormSettings
from cfb_assets.sources.plays import CFBD, CFBFASTR, read_plays
from shared.data.reading import recognise
from shared.errors import PressboxError
from shared.publishing.editions import Edition

c = pl.col


def value_file(path: Path, edition: Edition) -> tuple[pl.DataFrame, list[str]]:
    """The file's plays, valued as if the teams were equals, and a line for each row or game left out."""
    models, parameters = play_models(edition), edition.table("play_parameters")
    clock, form = stored(ClockSettings, parameters), stored(FormSettings, parameters)
    layout = recognise(path, [CFBFASTR, CFBD])
    if layout is None:
        raise PressboxError(f"{path} has the columns of neither cfbfastR's nor CollegeFootballData's plays.")
    raw = read_plays(pl.DataFrame({"name": [str(path)], "path": [str(path)], "layout": [layout.name]}))
    plays, aside = clean_plays(raw, _own_results(raw.filter(c("problem").is_null())), clock)
    left_out = _in_words(aside)
    if plays.is_empty():
        raise PressboxError(" ".join([f"{path} holds no whole game.", *left_out[:3]]))
    valued = value_plays(with_form(plays, form), models).rename({"offense_id": "offense", "defense_id": "defense"})
    return valued.drop("league", "season", "date", "offense_is_home", "venue", "form", "file"), left_out


def _in_words(aside: pl.DataFrame) -> list[str]:
    """A line for each game or overtime, and then one for each reason that single rows have."""
    single = c("item").fill_null("").str.contains("^a (play|row)")
    lines = [f"Set aside, {item}: {reason}." for item, reason in aside.filter(~single).select("item", "reason").rows()]
    for reason, rows in aside.filter(single).group_by("reason", maintain_order=True).agg(c("row").sort()).rows():
        lines.append(f"Set aside, row{'s' * (len(rows) > 1)} {', '.join(map(str, rows))}: {reason}.")
    return lines


def summarise(valued: pl.DataFrame) -> pl.DataFrame:
    valued = valued.drop_nulls("epa")
    groups = {"scrimmage": valued.filter(SCRIMMAGE)} | {
        kind: valued.filter(kind=kind) for kind in valued["kind"].unique().sort()
    }
    return pl.concat(
        plays.select(
            kind=pl.lit(kind),
            plays=pl.len(),
            mean_epa=c("epa").mean(),
            compared=c("published_epa").count(),
            correlation=pl.corr("epa", "published_epa").fill_nan(None),
        )
        for kind, plays in groups.items()
    )


def _own_results(raw: pl.DataFrame) -> pl.DataFrame:
    """Each game's teams, and its highest scoreboard as the final score."""
    boards = pl.concat(raw.select("game_id", team=side, score=f"{side}_score") for side in ("offense", "defense"))
    teams = boards.drop_nulls().group_by("game_id", "team").agg(c("score").max()).sort("team")
    home, away = c("team").first(), c("team").last()
    return (
        teams.group_by("game_id")
        .agg(
            home_id=home,
            away_id=away,
            home_team=home,
            away_team=away,
            home_score=c("score").first(),
            away_score=c("score").last(),
        )
        .with_columns(season=PRESENT_RULES, date=pl.lit(None, pl.Date), neutral=True)
    )
