"""A plain list of results, for anyone's own league: a date, a winner and a loser."""

import re

import polars as pl

from shared.data.layouts import Layout
from shared.data.reading import read_all
from shared.data.refusals import refuse, row_error
from shared.data.typos import refuse_stray_dates
from shared.evaluation.markets import decimal_odds, market_probability
from tennis_assets.matches.scores import STOPPED, parse_score
from tennis_assets.sides import SIDES
from tennis_assets.sources.common import SURFACES, TOUR_IN_PATH, id_from_name, raw_games, round_code, surface

c = pl.col

PLAIN = Layout(
    "plain tennis results",
    {"date": pl.Date, "winner": pl.String, "loser": pl.String},
    optional={
        **dict.fromkeys(("league", "event", "round", "surface", "score"), pl.String),
        **{f"{side}_{fact}": pl.String for side in SIDES for fact in ("id", "odds")},
        **{f"{side}_rank": pl.Int64 for side in SIDES},
        **dict.fromkeys(("best_of", "season"), pl.Int64),
    },
    aliases={"winner": ("winner_name",), "loser": ("loser_name",), "league": ("tour",), "event": ("tournament",)},
    filled=("date", "winner", "loser"),
)

TOURS = {"atp": "atp", "men": "atp", "wta": "wta", "women": "wta"}
A_DATE = re.compile(r"\d{4}|^\d+/\d+/\d\d$")  # what a spreadsheet makes of `6-4`
EVENT = c("event").fill_null("Results")
TOUR = pl.coalesce(c("league").replace(TOURS), TOUR_IN_PATH)
OCCASION = {
    "source": pl.lit("plain"),
    "event_id": pl.format("plain:{}-{}", c("date").dt.year(), EVENT.str.to_lowercase()),
    "event": EVENT,
    "level": pl.lit("tour"),
    "surface": surface(c("surface")),
    "round": round_code(c("round")),
}
"""Where a user's own result or fixture is played."""


def with_valid_conditions(rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.with_columns(c("league", "surface").str.to_lowercase())
    for column, allowed in (("league", list(TOURS)), ("surface", list(SURFACES)), ("best_of", [1, 3, 5])):
        cause = f"{column} is '{{}}'. Write one of {', '.join(map(str, allowed))}."
        refuse(rows, ~c(column).is_in(allowed), cause, c(column))
    return rows


def read_plain(source_files: pl.DataFrame, alone: bool) -> pl.DataFrame:
    """Rows that name no tour are ranked as `atp`, but only when they are `alone` and cannot land in the wrong one."""
    rows = with_valid_conditions(read_all(source_files, PLAIN))
    refuse_stray_dates(rows)
    for line in rows["score"].drop_nulls().unique(maintain_order=True):
        if fault := _score_fault(line):
            raise row_error(rows.filter(score=line), f"score is '{line}'. {fault}")
    prices = [decimal_odds(c(f"{side}_odds")) for side in SIDES]
    priced = c("winner_odds").is_not_null() & c("loser_odds").is_not_null()
    unreal = priced & market_probability(*prices).is_null()
    refuse(rows, unreal, "winner_odds and loser_odds are not the two prices of one market.")
    players = {}
    for side in SIDES:
        players[f"{side}_id"] = pl.coalesce("plain:" + c(f"{side}_id"), id_from_name(c(side)))
        players[f"{side}_name"] = c(side)
        players[f"{side}_odds"] = decimal_odds(c(f"{side}_odds"))
    alike = players["winner_id"] == players["loser_id"]
    refuse(rows, alike, "the winner is also the loser. Give namesakes a winner_id and a loser_id.")
    league = TOUR.fill_null("atp") if alone else TOUR
    return raw_games(rows, **players, **OCCASION, league=league, exact=pl.lit(True))


def _score_fault(line: str) -> str | None:
    score = parse_score(line)
    if A_DATE.search(line) or not (score.score or score.finish == "walkover"):
        return "Write it as 6-4 3-6 [10-7], in a column formatted as text."
    if score.loser_sets > score.winner_sets and not STOPPED.search(line):
        return "Write it from the winner's side, or end it with RET."
    return None
