"""From every source's rows to each Division I game, once."""

from datetime import timedelta

import polars as pl

from ncaa_assets import MEN, WOMEN
from ncaa_assets.boxes import BOX_COLUMNS, by_team, swap_sides
from ncaa_assets.linking import PRECEDENCE, names_in, relabel
from ncaa_assets.seasons import EVENT, POSTSEASON, REGULAR, season_of
from ncaa_assets.sources import espn, kaggle, typed
from ncaa_assets.tables import TracedGames
from shared.data import additions, set_aside
from shared.data.merging import merge
from shared.data.set_aside import UNREADABLE, Fault
from shared.data.sides import PLAYED, SIDES
from shared.memo import remembered

c = pl.col
ORDER = ["league", "date", "home_id", "away_id"]
EVENT_DAYS = 3


def clean_games(
    raw: pl.DataFrame, links: pl.DataFrame, teams: pl.DataFrame, fields: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The games, and what was set aside. Finished seasons are remembered, up to the first that has a typed row."""
    season = season_of(c("date"))
    finished = (season < season.max()) & (season < season.filter(c("source") == typed.SOURCE).min()).fill_null(True)
    old = raw.select(finished.fill_null(False)).to_series()
    earlier, later = (
        remembered(_clean, raw.filter(old), links, teams, fields),
        _clean(raw.filter(~old), links, teams, fields),
    )
    games, aside = map(pl.concat, zip(earlier, later, strict=True))
    return games.sort("league", maintain_order=True), aside.sort("league", "file", "row", "reason")


def _clean(
    raw: pl.DataFrame, links: pl.DataFrame, teams: pl.DataFrame, fields: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    games = raw.with_columns(own_home="home_id", own_away="away_id")
    item = pl.format("{} at {} ({} ids)", "own_away", "own_home", "source")
    for side in SIDES:
        listed = teams.select("league", "season", c("id").alias(f"{side}_id"), pl.lit(True).alias(f"{side}_listed"))
        games = _beside(relabel(games, links, f"{side}_id"), listed, ["league", "season", f"{side}_id"])
    scores = c("home_score", "away_score")
    impossible = (c("home_score") == c("away_score")) | pl.any_horizontal(~scores.is_between(1, typed.MOST_POINTS))
    faults = [
        UNREADABLE,
        Fault(c("called_off").is_not_null(), c("called_off")),
        Fault(c("home_listed").is_null() | c("away_listed").is_null(), "a team is not in Division I"),
        Fault(c("home_id") == c("away_id"), "a team plays itself", loses_result=True),
        Fault(impossible, "the score is impossible", loses_result=True),
    ]
    games, unusable = set_aside.split(games, faults, item)
    games = games.with_columns(fault=_box_fault())
    reason = pl.format("the box score {}; the result is kept", "fault")
    unboxed = set_aside.listed(games.drop_nulls("fault"), reason, item)
    # The box scores wait aside, as every sort and filter would copy them.
    boxes, usable = games.select(BOX_COLUMNS), PLAYED & c("fault").is_null()
    games = games.drop(BOX_COLUMNS).with_columns(
        box=pl.when(usable & boxes["home_fga"].is_not_null()).then(pl.int_range(pl.len())),
        boxed_home="home_score",
        boxed_away="away_score",
    )
    # A box score beats none. After that ESPN wins, as it knows the venues best.
    games = games.sort(c("box").is_null(), c("source") != espn.SOURCE, c("source").cast(PRECEDENCE), "file", "row")
    games, repeats = merge(games, typed=c("source") == typed.SOURCE, item=item)
    # A corrected score leaves the feed's box score behind.
    uncorrected = (c("home_score") == c("boxed_home")) & (c("away_score") == c("boxed_away"))
    games = games.with_columns(box=pl.when(uncorrected).then("box")).drop("^(own|boxed)_.*$", "^.*_listed$")
    games = _with_seeds(games.hstack(boxes.select(pl.all().gather(games["box"]))), fields)
    return _with_events(games.sort(ORDER)).select(TracedGames.column_names()), pl.concat([unusable, unboxed, repeats])


def clean_lines(odds: pl.DataFrame, games: pl.DataFrame, spellings: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The odds that match a game, and the rest."""
    odds = typed.with_known_league(odds)
    parts = [
        additions.lines(odds.filter(league=league), games.filter(league=league), names_in(spellings, league), league)
        for league in (MEN, WOMEN)
    ]
    return pl.concat(kept for kept, _ in parts), pl.concat(aside for _, aside in parts)


def _beside(games: pl.DataFrame, other: pl.DataFrame, on: list[str]) -> pl.DataFrame:
    return games.hstack(games.select(on).join(other, on=on, how="left", maintain_order="left").drop(on))


def _saying(condition: pl.Expr, words: str) -> pl.Expr:
    return pl.when(condition).then(pl.lit(words))


def _box_fault() -> pl.Expr:
    def adds_up(side: str) -> pl.Expr:
        fgm, fg3m, ftm = (c(f"{side}_{stat}").cast(pl.Int32) for stat in ("fgm", "fg3m", "ftm"))
        shots_fit = pl.all_horizontal(c(f"{side}_{shot}m") <= c(f"{side}_{shot}a") for shot in ("fg", "fg3", "ft"))
        return (2 * fgm + fg3m + ftm == c(f"{side}_score")) & shots_fit

    given = PLAYED & pl.any_horizontal(c(BOX_COLUMNS).is_not_null())
    return pl.coalesce(
        _saying(given & pl.any_horizontal(c(BOX_COLUMNS).is_null()), "is incomplete"),
        _saying(given & ~(adds_up("home") & adds_up("away")), "does not add up"),
    )


def _with_seeds(games: pl.DataFrame, fields: pl.DataFrame) -> pl.DataFrame:
    """Seeds, for games between two of the field after Selection Sunday, and those games' true venues."""
    for side in SIDES:
        seeds = fields.select("league", "season", c("id", "seed", "selection_sunday").name.prefix(f"{side}_"))
        games = _beside(games, seeds, ["league", "season", f"{side}_id"])
    since = c("date") - c("home_selection_sunday")
    tournament = (since > timedelta(0)) & c("away_seed").is_not_null()
    games = games.with_columns(
        pl.when(tournament).then(c("home_seed", "away_seed")).name.keep(),
        stage=pl.when(tournament).then(pl.lit(POSTSEASON)).otherwise("stage"),
    )
    # Kaggle marks no women's hosts in 2015, and since 2023 marks some at regionals that are neutral.
    womens = tournament & (c("league") == WOMEN) & (c("source") == kaggle.SOURCE)
    first_weekend = since < timedelta(days=10)
    hosted = womens & first_weekend & (c("season") == 2015) & (pl.min_horizontal("home_seed", "away_seed") <= 4)
    unhosted = womens & ~first_weekend & (c("season") >= 2023)
    games = games.with_columns(neutral=pl.when(hosted).then(False).when(unhosted).then(True).otherwise("neutral"))
    return swap_sides(games, hosted & (c("away_seed") < c("home_seed")))


def _with_events(games: pl.DataFrame) -> pl.DataFrame:
    """Mark the later rounds of in-season events, whose pairings hang on results: neutral games in quick succession."""
    neutral = games.with_row_index("game").filter("neutral", c("source") != typed.SOURCE, stage=REGULAR)
    sides = by_team(neutral.select("game", *ORDER, "neutral"))
    soon = c("date").diff().over("league", "team_id") <= timedelta(days=EVENT_DAYS)
    later_round = pl.int_range(pl.len(), dtype=pl.UInt32).is_in(sides.filter(soon)["game"].implode())
    return games.with_columns(stage=pl.when(later_round).then(pl.lit(EVENT)).otherwise("stage"))
