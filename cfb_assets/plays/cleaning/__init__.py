"""Raw rows to plays with the state before the snap and the next score in the half.

Every step looks at one game alone, so a later game can never change an earlier one's plays.
"""

import polars as pl

from cfb_assets import LEAGUE
from cfb_assets.plays.cleaning import sequence
from cfb_assets.plays.cleaning.clock import wind_clock
from cfb_assets.plays.cleaning.field import repair_field
from cfb_assets.plays.cleaning.ledger import settle
from cfb_assets.plays.cleaning.names import name_players
from cfb_assets.plays.cleaning.sequence import GAME, GAME_HALF, side
from cfb_assets.plays.cleaning.wording import interpret
from cfb_assets.plays.settings import ClockSettings
from cfb_assets.tables.plays import KnownPlays, Plays, PlaySchedule
from shared.data import set_aside
from shared.data.set_aside import Fault
from shared.memo import remembered

c = pl.col
SCORE_VALUES = {"touchdown": 7, "field_goal": 3, "safety": 2}
A_PLAY = pl.format("a play of game {}", "game_id")
WHOLE_GAME, OVERTIME = pl.format("the plays of game {}", "game_id"), pl.format("the overtime of game {}", "game_id")
BATCH = 500
"""Games at a time, which bounds the memory that the working columns take."""
_AS_READ = ("play_text", "published_epa", "file", "row")
"""These are half of a play's bytes, so they are fetched by its `place` in the batch and not remembered."""
_ORIGIN = ("league", "game_id", "date", "file", "row")
_SAME_ROW = ("period", "clock", "offense", "down", "distance", "yards_to_goal", "play_type", "play_text")


def clean_plays(raw: pl.DataFrame, games: pl.DataFrame, settings: ClockSettings) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The plays of the games that can be trusted, and what is set aside. A whole game is listed by its first row."""
    games = games.select(PlaySchedule.column_names())
    # No batch spans two seasons, so those of a finished season stay as they were.
    ids = raw.select(c("game_id").unique().sort()).join(games, on="game_id", how="left", maintain_order="left")
    ids = ids.sort("season", maintain_order=True).select("game_id", "season", n=pl.int_range(pl.len()).over("season"))
    batches = ids.select("game_id", batch=pl.struct("season", c("n") // BATCH).rle_id())
    batched = raw.join(batches, on="game_id", nulls_equal=True, maintain_order="left")
    plays, aside = [], []
    for _, rows in sorted(batched.partition_by("batch", include_key=False, as_dict=True).items()) or [((), raw)]:
        own_games = games.filter(c("game_id").is_in(rows["game_id"].unique().implode()))
        cleaned, left_out = remembered(_clean, rows, own_games, settings)
        plays.append(cleaned.hstack(rows.select(_AS_READ)[cleaned["place"]]).select(Plays.column_names()))
        aside.append(left_out)
    return pl.concat(plays), pl.concat(aside)


def _clean(raw: pl.DataFrame, games: pl.DataFrame, settings: ClockSettings) -> tuple[pl.DataFrame, pl.DataFrame]:
    rows, unreadable = _without_rows(
        _link(raw.with_row_index("place"), games), [Fault(c("problem").is_not_null(), c("problem"))]
    )
    rows, copies = _without_parts(rows, _copy_fault(), pl.format("a copy of game {}", "game_id"))
    rows, unusable = _without_rows(rows, _row_faults())
    rows = settle(interpret(sequence.in_order(rows)))
    rows, unsound = _without_parts(rows, _game_fault(), WHOLE_GAME)
    rows, dead = _without_rows(wind_clock(_running_totals(rows), settings), sequence.dead_balls())
    plays, misplaced = _without_rows(rows, sequence.out_of_place(), among=~c("kind").is_in(["stoppage", "try"]))
    plays = sequence.label(repair_field(_for_the_offense(sequence.with_receivers(plays))))
    plays, muddled = _without_parts(plays, sequence.overtime_fault(), OVERTIME)
    aside = pl.concat([unreadable, copies, unusable, unsound, dead, misplaced, muddled])
    return KnownPlays.cast(name_players(plays)).with_columns(plays["place"]), aside


def _without_rows(
    rows: pl.DataFrame, faults: list[Fault], among: pl.Expr | bool = True
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`set_aside.split`, on the few columns that it needs. Rows that are not `among` those wanted go unlisted."""
    needed = {*_ORIGIN, *(name for fault in faults for name in fault.test.meta.root_names())}
    kept, aside = set_aside.split(
        rows.with_row_index().lazy().filter(among).select("index", *needed).collect(), faults, A_PLAY
    )
    return rows.filter(pl.repeat(False, rows.height, eager=True).scatter(kept["index"], True)), aside


def _without_parts(rows: pl.DataFrame, reason: pl.Expr, item: pl.Expr) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows that have no `reason` against them, and the first of each game's others."""
    judged = rows.select(*_ORIGIN, reason=reason)
    first = judged.drop_nulls("reason").unique(["game_id", "file"], keep="first", maintain_order=True)
    return rows.filter(judged["reason"].is_null()), set_aside.listed(first, c("reason"), item)


def _link(raw: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Sides come from the schedule, by name: plays may swap home and away, or spell one of the teams differently."""
    games = games.rename({"home_score": "home_final", "away_score": "away_final"})
    is_home = (
        pl.when((c("offense") == c("home_team")) | (c("defense") == c("away_team")))
        .then(True)
        .when((c("offense") == c("away_team")) | (c("defense") == c("home_team")))
        .then(False)
    )
    return (
        raw.sort("game_id", "game_row_number", maintain_order=True)
        .join(games, on="game_id", how="left", maintain_order="left")
        .with_columns(league=pl.lit(LEAGUE), offense_is_home=is_home, game=c("game_id").rle_id())
        # A number for each file's copy of a game.
        .with_columns(copy=(c("file").rank("dense") * pl.len().cast(pl.Int64) + c(GAME)))
        .with_columns(
            linked=c("offense_is_home").is_not_null().mean().over("copy") > 0.9,
            file_rows=pl.len().over("copy"),
            home_board=side("offense_score", "defense_score").fill_null(-1),
            away_board=side("defense_score", "offense_score").fill_null(-1),
            home_timeouts=side("offense_timeouts", "defense_timeouts"),
            away_timeouts=side("defense_timeouts", "offense_timeouts"),
        )
        .drop("defense", "offense_timeouts", "defense_timeouts", "copy")
    )


def _copy_fault() -> pl.Expr:
    """A game that two files hold comes from the one with more of it."""
    fullest = c("file").filter(c("file_rows") == c("file_rows").max()).max().over(GAME)
    return pl.when(c("file") != fullest).then(fullest + " has the game, with at least as many rows")


def _row_faults() -> list[Fault]:
    # Overtimes have no clock to tell their rows apart.
    board = pl.when(c("period") > 4).then(c("offense_score") + c("defense_score")).alias("board")
    return [
        Fault(~pl.struct(GAME, *_SAME_ROW, board).hash().is_first_distinct(), "it repeats an earlier row"),
        Fault(c("linked") & c("offense_is_home").is_null(), "it names neither of the game's teams"),
    ]


def _game_fault() -> pl.Expr:
    # The clock often stays at the two-minute timeout while a game is run out.
    finished = ((c("half") == 3) | ((c("period") == 4) & (c("clock") <= 120))).any().over(GAME)
    totals = (c(f"{team}_points").filter(c("half") < 3).sum().over(GAME) for team in ("home", "away"))
    return (
        pl.when(c("home_final").is_null())
        .then(pl.lit("no schedule gives this game's date and final score"))
        .when(~c("linked"))
        .then(pl.lit("the teams in its plays are not those in the schedule"))
        .when((c("half") == 3).all().over(GAME))
        .then(pl.lit("no plays in regulation"))
        .when(~finished)
        .then(pl.lit("its plays stop before the last two minutes"))
        .when(~c("adds_up").first().over(GAME))
        .then(pl.format("its scoring plays add up to {}-{}, but it ended {}-{}", *totals, "home_final", "away_final"))
    )


def _running_totals(rows: pl.DataFrame) -> pl.DataFrame:
    """The lead and the timeouts before each row, and what it scored, all as the home team sees them."""
    gain = c("home_points") - c("away_points")
    returned = pl.when(gain != 0).then(gain * (c("claim") == "returned_try")).shift(-1).backward_fill().over(GAME)
    caller = pl.when(c("text").str.starts_with("timeout")).then("text").str.extract(r"^timeout,? ([^,]+)")
    return rows.with_columns(caller=caller.str.strip_chars()).with_columns(
        home_timeouts=_timeouts_left("home"),
        away_timeouts=_timeouts_left("away"),
        lead=gain.cum_sum().over(GAME) - gain,
        score=gain.sign() * c("claim").replace_strict(SCORE_VALUES, default=0, return_dtype=pl.Int64),
        points=gain + pl.when(gain.abs() == 6).then(returned.fill_null(0)).otherwise(0),
        try_kind=pl.when(gain.abs() == 8)
        .then(pl.lit("two_point"))
        .when(gain.abs() == 7)
        .then(pl.lit("kick"))
        .when(gain.abs() == 6)
        .then("try_kind"),
    )


def _timeouts_left(team: str) -> pl.Expr:
    """The feed's count, or else one made from the text. Names match whole: Ohio is not charged for Ohio State."""
    called = (c("caller") == c(f"{team}_team").str.to_lowercase()).fill_null(False).cast(pl.Int64)
    return pl.coalesce(f"{team}_timeouts", 3 - called.cum_sum().over(GAME_HALF)).clip(0, 3)


def _for_the_offense(plays: pl.DataFrame) -> pl.DataFrame:
    sign = side(pl.lit(1), pl.lit(-1))
    opening = c("offense_is_home").filter(c("kind") != "penalty").first().over(GAME)
    return plays.with_columns(
        c("lead", "score", "points") * sign,
        offense_id=side("home_id", "away_id"),
        defense_id=side("away_id", "home_id"),
        venue=pl.when("neutral").then(0).otherwise(sign),
        timeouts=side("home_timeouts", "away_timeouts"),
        opp_timeouts=side("away_timeouts", "home_timeouts"),
        receives_second_half=(c("half") == 1) & (c("offense_is_home") != opening),
        offense_won=sign * (c("home_final") - c("away_final")) > 0,
    )
