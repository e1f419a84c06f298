"""The one cut: what was known at each league's edition date."""

from datetime import timedelta

import polars as pl

from ncaa_assets.boxes import BOX_COLUMNS
from ncaa_assets.brackets.tournament import paired
from ncaa_assets.seasons import CONFERENCE, POSTSEASON, REGULAR, season_of, selection_sunday
from ncaa_assets.sources import typed
from shared.data.health import known_at
from shared.data.sides import SIDES

c = pl.col
RESULT_COLUMNS = ["home_score", "away_score", "overtimes", *BOX_COLUMNS]


def known_games(games: pl.DataFrame, teams: pl.DataFrame, dates: pl.DataFrame) -> pl.DataFrame:
    """Earlier results, and this season's later games whose pairings no unknown result can change."""
    cut = known_at(games, dates, results=RESULT_COLUMNS).with_columns(c("overtimes").fill_null(0))
    cut = cut.join(dates.select("league", "as_of"), on="league", maintain_order="left")
    results = cut.drop_nulls("home_score")
    newest = c("season").filter(c("home_score").is_not_null()).max().over("league")
    ahead = cut.filter(c("date") >= c("as_of"), c("season") <= pl.max_horizontal(newest, season_of(c("as_of"))))
    known = pl.concat([results, _settled(ahead, teams)])
    return known.drop("as_of").sort("league", "date", "home_id", "away_id", maintain_order=True)


def _settled(ahead: pl.DataFrame, teams: pl.DataFrame) -> pl.DataFrame:
    """A knock-out pairing is settled when neither team, or for a conference's tournament no member, plays before it."""
    sides = pl.concat(ahead.with_row_index("game").with_columns(id=f"{side}_id") for side in SIDES)
    sides = sides.join(teams.select("league", "season", "id", "conference"), on=["league", "season", "id"], how="left")
    next_up = c("date") == c("date").min().over("league", "id")
    conference_next_up = c("date") == c("date").min().over("league", "conference")
    settled = (
        pl.when(stage=REGULAR)
        .then(True)
        .when(stage=CONFERENCE)
        .then(conference_next_up)
        .when(stage=POSTSEASON)
        .then(next_up & (c("as_of") > selection_sunday(c("season"))))
        .otherwise(next_up)
    )
    return ahead.filter(~pl.int_range(pl.len(), dtype=pl.UInt32).is_in(sides.filter(~settled)["game"].implode()))


def known_fields(fields: pl.DataFrame, games: pl.DataFrame, dates: pl.DataFrame) -> pl.DataFrame:
    """The fields chosen by then. `games` are the known ones, and may reveal which regions meet.

    Selection Sunday's own results decide the field, so it belongs to Monday's edition. One that the user typed
    is the user's to publish on the Sunday.
    """
    waits = pl.when(source=typed.SOURCE).then(timedelta(0)).otherwise(timedelta(days=1))
    dated = fields.join(dates.select("league", "as_of"), on="league", maintain_order="left")
    known = dated.filter(c("as_of") >= c("selection_sunday") + waits).drop("as_of")
    games = games.drop_nulls("home_seed")
    parts = [known.clear()]
    for (league, season), field in known.group_by("league", "season", maintain_order=True):
        parts.append(field if field["meets"].count() else _paired(field, games.filter(league=league, season=season)))
    return pl.concat(parts)


def _paired(field: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """The first game between two regions is a semi-final."""
    region = dict(field.select("id", "region").rows())
    for home, away in games.select("home_id", "away_id").rows():
        if region[home] != region[away]:
            return paired(field, region[home], region[away])
    return field
