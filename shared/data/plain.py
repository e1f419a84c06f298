"""The plain layouts, for anyone's own league, corrections or prices."""

import polars as pl

from shared.data import headings, set_aside
from shared.data.cells import BLANK_VALUES
from shared.data.layouts import Layout
from shared.data.merging import merge
from shared.data.names import fold
from shared.data.reading import read_all
from shared.data.refusals import refuse
from shared.data.set_aside import Fault
from shared.data.sides import SIDES
from shared.data.typos import refuse_typos
from shared.evaluation.markets import decimal_odds

c = pl.col
MOST_TEAMS = 400
SCORES = ("home_score", "away_score")
PRICES = {"home_odds": pl.String, "away_odds": pl.String, "home_spread": pl.Float64}
CALLED_OFF = (
    r"(?i)^\W*(ppd|pp|p p$|p ?[-\u2013] ?p|a ?- ?a|postp|canc|abandon|abd|susp|void|rain|called off|no contest)"
)
FORFEITS = r"(?i)^(ff?|forfeit\w*|fft|l ?[(/]?ff?\)?|def(ault\w*)?|conceded|dns|no show)$"
WALKOVERS = r"(?i)^(w[/.]?o\.?|walk ?over|w ?[(/]?ff?\)?)$"
POLL_RANK = r"(?i)^(?:\(#?\d\d?\) ?|\[\d\d?\] ?|(?:#|no\. ?)\d\d? )(\S)"
OVERTIME = r"(?i) ?\(?(\d?ot|aet|so)\)?$"
NO_SCORE = [*BLANK_VALUES, "--", "\u2013", "\u2014", "?", "v", "vs", "vs.", "tbd", "tba", "tbc"]
UNDECIDED = r"(?i)^(tb[adc]|\?+|(winner|loser) (of )?(game|match|sf|qf|semi).*)$"
FORFEITED = Fault(c("forfeited_by").is_not_null(), "it was forfeited, so it has no score to rate")


def _no_game() -> pl.Expr:
    """Why a row of results, as it is written, is not a game."""
    text = {name: c(name).cast(pl.String) for name in ("date", "home", "away")}
    teams = c(SIDES)
    outcome = pl.concat_str(*SCORES, "result", "result_away_first", separator=" ", ignore_nulls=True)
    unscored = ~outcome.str.contains(r"[1-9]")
    # A whole game in one cell, as when rows with another separator are pasted in, is no heading.
    words = pl.concat_str(text.values(), ignore_nulls=True, separator=" ").str.replace(r"\d+:\d\d[:\d.]*", "")
    wordy = (words.str.count_matches(r"\d+") < 5) & (words.str.count_matches("[;,|]") < 3)
    undated = ~text["date"].str.contains(r"\d").fill_null(False)
    nobody, one_side = pl.all_horizontal(teams.is_null()), pl.any_horizontal(teams.is_null())
    return (
        pl.when(wordy & ((nobody & (unscored | undated)) | (one_side & unscored & undated)))
        .then(pl.lit("it is a heading or a note, not a game"))
        .when(pl.any_horizontal(outcome.str.contains(CALLED_OFF), c("status").str.contains(CALLED_OFF)))
        .then(pl.lit("postponed or cancelled"))
        .when(unscored & c("notes").str.contains(r"(?i)^(game |match )?(ppd|postponed|cancell?ed)\W*$"))
        .then(pl.lit("postponed or cancelled"))
        .when(pl.any_horizontal(teams.str.to_lowercase() == "bye"))
        .then(pl.lit("it is a bye"))
        .when(unscored & pl.any_horizontal(teams.str.contains(UNDECIDED), text["date"].str.contains(UNDECIDED)))
        .then(pl.lit("its day or teams are yet to be decided"))
    )


RESULTS = Layout(
    "plain results",
    {"date": pl.Date} | dict.fromkeys((*SIDES, *SCORES), pl.String),
    optional={"neutral": pl.Boolean}
    | dict.fromkeys(("season", "league", "time", "status", "notes"), pl.String)
    | dict.fromkeys(("result", "result_away_first", "winner_at"), pl.String),
    aliases=headings.RESULTS,
    filled=("date", *SIDES),
    reword=headings.reword_results,
    skip=_no_game(),
)
ODDS = Layout(
    "plain odds",
    {"date": pl.Date, "home": pl.String, "away": pl.String},
    optional=PRICES | {"total": pl.Float64, "league": pl.String},
    aliases=headings.ODDS,
    any_of=("home_odds", "home_spread"),
    filled=("date", "home", "away"),
)


def results(
    source_files: pl.DataFrame, season_starts: int | None = None, most_teams: int = MOST_TEAMS
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each game in the plain results once, by date, and the rows set aside. A game without scores is still to be
    played, unless `forfeited_by` is `home`, `away` or `both`.

    Ids are folded names, so that letter case and accents cannot split a team. Where the file gives no season, one
    begins with month `season_starts` and is named for the year in which it ends. Without that, `season` stays null.
    """
    games, skipped = listings(source_files, season_starts, most_teams)
    # One file may call a game `League` and another `Division 1`.
    games, repeats = merge(games.rename({"league": "label"}))
    return games.rename({"label": "league"}).sort("date", "home_id", "away_id", "file", "row"), pl.concat(
        [skipped, repeats]
    )


def listings(
    source_files: pl.DataFrame, season_starts: int | None, most_teams: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """As `results`, but in the files' order and with any repeats."""
    rows = read_all(source_files, RESULTS)
    matchup = pl.concat_str("away", "home", separator=" at ", ignore_nulls=True).replace("", None)
    rows, skipped = set_aside.split(rows, [Fault(c("problem").is_not_null(), c("problem"))], matchup)
    games = _from_the_winners_side(_with_scores(_with_teams(rows))).select(
        "date", *SCORES, "file", "row", "home_id", "away_id", "home_team", "away_team", "forfeited_by", "time",
        league=c("league").str.to_lowercase(),
        season=_season(rows),
        neutral=c("neutral").fill_null(False),
    )  # fmt: skip
    refuse(games, c("home_id") == c("away_id"), "a team plays itself.")
    refuse_typos(games, most_teams)
    if season_starts:
        by_month = c("date").dt.year() + ((c("date").dt.month() >= season_starts) & (season_starts > 1))
        games = games.with_columns(c("season").fill_null(by_month))
    return games, skipped.drop("league")


def read_results(source_files: pl.DataFrame, season_starts: int = 1) -> pl.DataFrame:
    """The games of `results` that have a score or are still to be played."""
    return results(source_files, season_starts)[0].filter(~FORFEITED.test)


def once_each(games: pl.DataFrame) -> pl.DataFrame:
    """Drop repeated rows, and a fixture whose result is given too. Two scores on one day are a double-header."""
    return merge(games)[0]


def read_odds(source_files: pl.DataFrame) -> pl.DataFrame:
    """Plain odds, with `home_price` and `away_price` as decimal odds. An impossible one, such as 0, is null."""
    rows = read_all(source_files, ODDS).with_columns(c(SIDES).str.replace(POLL_RANK, "$1"))
    for column in ("home_odds", "away_odds"):
        odds = c(column)
        words = odds.str.contains(r"[^-+\d.,]") & ~odds.str.to_lowercase().is_in([*BLANK_VALUES, "nl", "off"])
        cause = f"{column} is {{!r}}, not American, decimal or fractional odds."
        refuse(rows, words & decimal_odds(odds).is_null(), cause, odds)
    prices = {f"{side}_price": decimal_odds(c(f"{side}_odds")) for side in SIDES}
    return rows.with_columns(**prices).drop("home_odds", "away_odds")


def _with_teams(rows: pl.DataFrame) -> pl.DataFrame:
    """A team is shown as it is most often spelt."""
    rows = rows.with_columns(c(SIDES).str.replace(POLL_RANK, "$1"))
    spellings = pl.concat([rows["home"], rows["away"]]).rename("name").value_counts()
    names = spellings.sort("count", "name", descending=[True, False])["name"]
    ids = {name: fold(name) for name in names}
    commonest = {ids[name]: name for name in reversed(names.to_list())}
    teams = c(SIDES).replace(ids)
    return rows.with_columns(teams.name.suffix("_id"), teams.replace(commonest).name.suffix("_team"))


def _with_scores(rows: pl.DataFrame) -> pl.DataFrame:
    """Scores as numbers, from a column for each side or from one for both."""
    both = pl.coalesce("result", "result_away_first").str.replace(OVERTIME, "")
    # Beside two columns of scores, a `result` holds something else, such as the winner.
    in_one = pl.all_horizontal(c(SCORES).is_null()).all().over("file") & ~both.str.to_lowercase().is_in(NO_SCORE)
    pair = r"^(\w+(?:/\w)?) ?[-:\u2013\u2014] ?(\w+(?:/\w)?)$"
    refuse(rows, in_one & ~both.str.contains(pair), "the result is {!r}. Write it as 80-78.", both)
    first, second = both.str.extract(pair, 1), both.str.extract(pair, 2)
    rows = rows.with_columns(
        pl.when(~in_one.fill_null(False)).then(side).when(c("result").is_null()).then(b).otherwise(a).alias(side)
        for side, a, b in (("home_score", first, second), ("away_score", second, first))
    )
    to_come = c("status").str.contains(r"(?i)^(sched|upcoming|not (yet )?(started|played)|unplayed|live|in.progress)")
    written = ~c(SCORES).str.to_lowercase().is_in(NO_SCORE) & ~to_come.fill_null(False)
    rows = rows.with_columns(pl.when(written).then(c(SCORES).str.replace(OVERTIME, "")).name.keep())

    def gave_up(us: str, them: str) -> pl.Expr:
        # A `W` against an `L` is a result without a score, which counts as a forfeit does.
        ours, theirs = c(f"{us}_score"), c(f"{them}_score")
        lost = (ours.str.to_uppercase() == "L") & (theirs.str.to_uppercase() == "W")
        return (ours.str.contains(FORFEITS) | theirs.str.contains(WALKOVERS) | lost).fill_null(False)

    home, away = gave_up(*SIDES), gave_up(*SIDES[::-1])
    by = pl.when(home & away).then(pl.lit("both")).when(home).then(pl.lit("home")).when(away).then(pl.lit("away"))
    rows = rows.with_columns(pl.when(~home & ~away).then(c(SCORES)).name.keep(), forfeited_by=by)
    numbers = c(SCORES).str.replace(r",(0\d?)$", ".$1").cast(pl.Float64, strict=False)
    rows = rows.with_columns(numbers.name.suffix("_number"))
    for score in SCORES:
        whole = ((c(f"{score}_number") % 1 == 0) & (c(f"{score}_number").abs() < 10**9)).fill_null(False)
        refuse(rows, c(score).is_not_null() & ~whole, f"{score} is {{!r}}, which is not a whole number.", c(score))
    rows = rows.with_columns(numbers.cast(pl.Int64))
    refuse(rows, c("home_score").is_null() != c("away_score").is_null(), "only one side has a score.")
    refuse(rows, pl.any_horizontal(c(SCORES) < 0), "a score is negative.")
    return rows


def _from_the_winners_side(rows: pl.DataFrame) -> pl.DataFrame:
    """Sports-Reference names the winner first, and marks `@` if it was away or `N` if neither was at home."""
    at = c("winner_at").str.to_lowercase()
    refuse(
        rows, ~at.is_in(["@", "at", "n", "?", "vs", "vs."]), "the ground is marked {!r}, not @ or N.", c("winner_at")
    )
    neutral = at.is_in(["n", "?"])
    # On neutral ground the order must not give the result away.
    swap = (at.is_in(["@", "at"]) | (neutral & (c("home_id") > c("away_id")))).fill_null(False)
    return rows.with_columns(
        *(
            pl.when(swap).then(f"{them}_{fact}").otherwise(f"{us}_{fact}").alias(f"{us}_{fact}")
            for us, them in (SIDES, SIDES[::-1])
            for fact in ("id", "team", "score")
        ),
        forfeited_by=pl.when(swap).then(c("forfeited_by").replace(SIDES, SIDES[::-1])).otherwise("forfeited_by"),
        neutral=pl.coalesce("neutral", neutral),
    )


def _season(rows: pl.DataFrame) -> pl.Series:
    """`2024-25`, `2024/2025` and `24/25` are 2025."""
    label = c("season")
    start = label.str.extract(r"(?:^|\D)((?:\d\d)?\d\d) ?[-/\u2013_] ?(?:\d\d)?\d\d(?:$|[^-/\d])").cast(pl.Int64)
    in_full = pl.when(start < 100).then(start + pl.when(start < 50).then(2000).otherwise(1900)).otherwise(start)
    season = pl.coalesce(in_full + 1, label.str.extract(r"^\D*(\d{1,4})(?:[.,]0+)?\D*$").cast(pl.Int64))
    refuse(rows, label.is_not_null() & season.is_null(), "season is {!r}. Write it as 2025 or 2024-25.", label)
    return rows.select(season).to_series()
