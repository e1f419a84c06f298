"""Plain results and odds, about the NBA or anyone's own league."""

import polars as pl

from nba_assets.franchises import BY_ID, FIRST_CUP_SEASON, known_names, season_length
from nba_assets.season.playoffs import FIRST_PLAY_IN
from shared.data.names import Names
from shared.data.plain import read_odds, read_results
from shared.data.reading import row_error
from shared.data.sides import SIDES, by_side
from shared.errors import PressboxError

c = pl.col
OURS = c("league").is_null() | (c("league").str.to_lowercase() == "nba")


def spellings(games: pl.DataFrame) -> list[tuple[str, str]]:
    """(id, name) pairs for the teams in `games`, latest name first, with every other name of a real franchise."""
    used = by_side(games).select("date", "id", name="team")
    own = used.sort("date", "id", "name", descending=True).select("id", "name").unique(maintain_order=True).rows()
    others = known_names()
    real = {id_ for id_, name in own if name in others.get(id_, ())}
    latest = {name: id_ for id_, name in reversed(own)}  # two franchises have been the Charlotte Hornets
    pairs = [(id_, name) for id_, name in own if latest[name] == id_]
    return list(dict.fromkeys(pairs + [(id_, name) for id_ in sorted(real) for name in others[id_]]))


def with_ids(rows: pl.DataFrame, columns: list[str], names: Names) -> pl.DataFrame:
    """Set `home_id` and `away_id` from the two columns of names, or stop at the first that is unknown."""
    ids = {}
    for name in pl.concat(rows[column] for column in columns).unique(maintain_order=True):
        try:
            ids[name] = names.find(name)
        except PressboxError as error:
            raise row_error(rows.filter(pl.any_horizontal(c(columns) == name)), str(error)) from None
    return rows.with_columns(
        c(column).replace(ids).alias(f"{side}_id") for side, column in zip(SIDES, columns, strict=True)
    )


def games(source_files: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """Results beside a feed's `others`, or mostly between NBA teams, are the NBA's. Any else are a league apart."""
    rows = (
        read_results(source_files, season_starts=9)
        .filter(OURS | (c("league").n_unique() == 1))
        .drop("league")
        .with_columns(stage=pl.lit("regular"))
    )
    franchises = Names((id_, name) for id_, names in known_names().items() for name in names)
    used = set(rows["home_team"]) | set(rows["away_team"])
    recognised = [franchises.get(name) for name in used if franchises.get(name)]
    if rows.height and (others.height or (len(set(recognised)) >= 10 and len(recognised) > 0.8 * len(used))):
        names = Names(spellings(others.drop_nulls(["home_id", "away_id"]))) if others.height else franchises
        rows = with_stages(with_ids(rows, ["home_team", "away_team"], names))
        rows = rows.with_columns(c(f"{side}_id").replace(names.shown).alias(f"{side}_team") for side in SIDES)
    else:
        rows = rows.with_columns(c("home_id", "away_id").replace({id_: f"team {id_}" for id_ in BY_ID}))
    meeting = pl.int_range(1, pl.len() + 1).over("date", "home_id", "away_id")
    return rows.with_columns(
        game_id=pl.format("{} {} v {} {}", "date", "home_id", "away_id", meeting),
        called_off=(c("home_score") + c("away_score") == 0).fill_null(False),
        source=pl.lit("plain"),
    )


def with_stages(rows: pl.DataFrame) -> pl.DataFrame:
    """A plain file does not mark the post-season, which is whatever follows both teams' full share of games."""
    late_finish = c("date").is_between(pl.date(2020, 9, 1), pl.date(2020, 10, 31))
    rows = rows.with_columns(season=pl.when(late_finish).then(2020).otherwise("season"))
    # The Cup final has a day in mid-December to itself.
    mid_december = (c("date").dt.month() == 12) & c("date").dt.day().is_between(8, 20)
    alone = (c("home_id").n_unique().over("date") == 1) & (pl.len().over("season") > 300)
    cup_final = (c("season") >= FIRST_CUP_SEASON) & mid_december & alone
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


def lines(source_files: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Plain odds, with the teams' ids."""
    odds = with_ids(read_odds(source_files).filter(OURS), list(SIDES), Names(spellings(games), partial=True))
    return odds.with_columns(league=pl.lit("nba"))
