"""Clean games, and which of them were known on a date."""

from datetime import date, timedelta

import polars as pl

from shared.data.sides import PLAYED, by_side

c = pl.col
PRESEASON = timedelta(days=60)
HIGHEST_SCORE = 222


def clean_games(raw: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Games in order of play, and the rows left out, with `reason` and `loses_result`."""
    scores = c("home_score", "away_score")
    # Cancelled games are listed as 0-0.
    scored = pl.when((c("home_score") != 0) | (c("away_score") != 0))
    rows = raw.with_columns(
        league=pl.lit("cfb"),
        home_score=scored.then("home_score"),
        away_score=scored.then("away_score"),
        pair=pl.concat_list("home_id", "away_id").list.sort(),
    ).with_columns(
        reason=pl.when(c("problem").is_not_null())
        .then("problem")
        .when(c("home_id") == c("away_id"))
        .then(pl.lit("a team plays itself"))
        .when(c("home_score").is_null() != c("away_score").is_null())
        .then(pl.lit("only one side has a score"))
        .when(pl.any_horizontal(~scores.is_between(0, HIGHEST_SCORE)))
        .then(pl.lit("a score is impossible"))
    )
    faulty = rows.drop_nulls("reason").with_columns(loses_result=True)
    # A game whose score is faulty stays as a fixture, so that no later score can change an earlier edition.
    listed = pl.all_horizontal(c("game_id", "season", "date", "home_team", "away_team").is_not_null())
    sound = rows.filter(listed, c("home_id") != c("away_id"), ~c("exhibition"))
    sound = sound.with_columns(pl.when(c("reason").is_null()).then(scores).name.keep())
    # Of two rows for one game, a result wins over a fixture, and then the later file.
    sound = sound.sort(PLAYED, "file", "row")
    latest = pl.struct("game_id").is_last_distinct() & pl.struct("date", "pair").is_last_distinct()
    repeats = sound.filter(~latest, c("reason").is_null()).with_columns(
        reason=pl.lit("the game is listed again"), loses_result=False
    )
    # The feed calls some home games against FCS teams neutral.
    visit = c("home_fbs") & ~c("away_fbs") & ~c("postseason")
    games = sound.filter(latest).with_columns(neutral=c("neutral") & ~visit, title_game=_title_game())
    return games.sort("date", "game_id"), pl.concat([faulty, repeats]).sort("file", "row")


def _thanksgiving() -> pl.Expr:
    earliest = pl.date(c("season"), 11, 22)
    return earliest + pl.duration(days=(4 - earliest.dt.weekday()) % 7)


def _title_game() -> pl.Expr:
    """Conference title games are filed under the regular season, and mostly without a note.

    One is its conference's only game in the week after Thanksgiving's.
    """
    in_conference = (c("home_conference") == c("away_conference")) & ~c("home_conference").str.contains("Independent")
    that_week = in_conference & (c("date") - _thanksgiving()).dt.total_days().is_between(4, 10)
    alone = that_week & (that_week.sum().over("season", "home_conference") == 1)
    return ((alone | c("notes").str.contains("(?i)championship")) & ~c("postseason")).fill_null(False)


def known_games(games: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """Results from before the date, and the rest of that season's games as far as their pairings were settled."""
    results = games.filter(PLAYED, c("date") < as_of)
    regular = ~c("postseason") & ~c("title_game")
    begun = pl.concat([results, games.filter(regular, c("date") < as_of + PRESEASON)])
    ahead = games.filter(c("date") >= as_of, c("season") == (begun["season"].max() or 0))
    league_game = regular & (c("home_conference") == c("away_conference"))
    championship_day = _thanksgiving() + pl.duration(days=10)
    conference_open = (league_game & (c("date") <= championship_day)).any().over("home_conference")
    # Bowls are picked with one game still to come, that of Army and Navy.
    picked = (pl.lit(as_of) >= championship_day) & (regular.sum() <= 1)
    playoff = ahead.filter("postseason").unpivot(["home_id", "away_id"], index=["game_id", "date"], value_name="id")
    later_rounds = playoff.filter(c("date") > c("date").min().over("id"))["game_id"]
    settled = ahead.filter(
        pl.when("postseason")
        .then(picked & ~c("game_id").is_in(later_rounds.implode()))
        .otherwise(regular | ~conference_open)
    )
    fixtures = settled.with_columns(home_score=None, away_score=None)
    return pl.concat([results, fixtures], how="vertical_relaxed").sort("date", "game_id")


def sides(games: pl.DataFrame) -> pl.DataFrame:
    """Two rows a game, one from each team's point of view, in order of play."""
    views = by_side(games).select(
        "game_id", "season", "date", "id", "conference", "fbs",
        name="team", opponent="opp_id", margin=c("score") - c("opp_score"),
    )  # fmt: skip
    return views.sort("date", "game_id", "id")


def team_seasons(games: pl.DataFrame) -> pl.DataFrame:
    """Each team's name, conference and division in each season."""
    teams = sides(games).sort("fbs", maintain_order=True).group_by("season", "id")
    return teams.agg(c("name").last(), c("conference").drop_nulls().last(), c("fbs").any()).sort("season", "id")


def ranked_teams(games: pl.DataFrame) -> list[str]:
    """This season's FBS teams, with last season's too while most of them have no game listed yet."""
    teams = team_seasons(games).filter("fbs").with_columns(age=c("season").rank("dense", descending=True))
    this, last = (set(teams.filter(age=age)["id"]) for age in (1, 2))
    return sorted(this if len(this) > len(last) / 2 else this | last)
