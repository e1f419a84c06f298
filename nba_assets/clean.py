"""From every source's rows to one row per game and box-score line, with a reason for each row left out."""

from datetime import date

import polars as pl

from nba_assets.franchises import BY_ID
from nba_assets.settings import BOX
from nba_assets.sources.espn import TEAM_COUNTS
from nba_assets.sources.plain import MOST_POINTS
from shared.data.merging import REPEAT, merge
from shared.data.refusals import refuse
from shared.data.set_aside import MATCHUP, UNREADABLE, Fault, split
from shared.data.sides import PLAYED, by_side

c = pl.col
BUBBLE = (date(2020, 7, 30), date(2020, 10, 11))
SOURCES = ("espn", "nba_api", "plain")  # the first is believed
EXPANSION_GAMES = 20  # an unknown team with this many games in a season is a new franchise
TEAM_MINUTES_RANGE = (215, 400)
POINTS_TOLERANCE = 10
UNREADABLE_BOX = UNREADABLE._replace(loses_result=False)
FOREIGN_SHARE = 0.3
UNLINKED = (
    Fault(c("game_id").is_null(), "its team has no result that day"),
    Fault(c("file") != c("file").first().over("side"), "another file has this box score"),
)


def clean_games(raw: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    _refuse_other_leagues(raw)
    listed = by_side(raw).select("season", "id")
    regulars = listed.filter(pl.len().over("season", "id") >= EXPANSION_GAMES, ~c("id").str.starts_with("-"))["id"]
    stranger = pl.any_horizontal(~c("home_id", "away_id").is_in([*BY_ID, *regulars.unique()]))
    scores = (pl.min_horizontal("home_score", "away_score"), pl.max_horizontal("home_score", "away_score"))
    ordered = raw.sort(
        ~PLAYED, c("source").cast(pl.Enum(SOURCES)), "file", "row", descending=[False, False, True, False]
    )
    games, aside = split(
        ordered,
        [
            Fault(c("stage") == "exhibition", "exhibition or All-Star game"),
            Fault(c("called_off"), "postponed or cancelled"),
            UNREADABLE,
            Fault(stranger & ~PLAYED, "teams yet to be decided"),
            Fault(stranger, "unknown team", True),
            Fault(c("home_id") == c("away_id"), "a team plays itself", PLAYED),
            Fault(c("away_score").is_not_null() != PLAYED, "only one side has a score", True),
            Fault((scores[0] == scores[1]) | (scores[0] < 0) | (scores[1] > MOST_POINTS), "impossible score", True),
            Fault(~pl.struct("source", "game_id").is_first_distinct(), REPEAT),
        ],
        MATCHUP,
    )
    games, repeats = merge(games, typed=c("source") == "plain")
    games, clashes = split(
        games, [Fault(~c("game_id").is_first_distinct(), "another game has this id", PLAYED)], MATCHUP
    )
    neutral = c("neutral") | (c("stage") == "cup_final") | c("date").is_between(*BUBBLE)
    return games.with_columns(neutral=neutral).sort("date", "game_id"), pl.concat([aside, repeats, clashes])


def _refuse_other_leagues(raw: pl.DataFrame) -> None:
    """ESPN's other leagues have the NBA's columns, and number their teams from 1 too."""
    sides = by_side(raw.filter(c("stage") != "exhibition", ~c("home_id").str.starts_with("-"), source="espn"))
    summer = c("date").dt.month().is_between(7, 9) & (c("season") != 2020) & (c("season") != 2021)
    foreign = (summer.mean() > FOREIGN_SHARE) | ((~c("id").is_in(list(BY_ID))).mean() > FOREIGN_SHARE)
    cause = "these are not NBA games, to judge by their dates and teams ({}). Take this league's files out of the nba "
    cause += "folder. Its results can go in DIR/leagues/NAME/."
    refuse(sides, (foreign & (pl.len() > 2 * EXPANSION_GAMES)).over("file"), cause, "team")


def with_games(box: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Link by team and day, as publishers number games differently. Each `side` has a number, in order of play."""
    played = by_side(games.filter(PLAYED)).select("game_id", "season", "date", "score", team_id="id")
    played = played.unique(["date", "team_id"], keep="none").sort("date", "game_id", "team_id").with_row_index("side")
    return box.join(played, on=["date", "team_id"], how="left", maintain_order="left")


def clean_team_box(raw: pl.DataFrame, games: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    made = 2 * c("field_goals_made") + c("threes_made") + c("free_throws_made")
    box, aside = split(
        with_games(raw, games),
        [
            *UNLINKED,
            UNREADABLE_BOX,
            Fault(pl.any_horizontal(c(TEAM_COUNTS).is_null()) | (c("field_goals_attempted") == 0), "blank box score"),
            Fault(made != c("score"), "made shots do not add up to the score"),
            Fault(~c("side").is_first_distinct(), "duplicate"),
        ],
        pl.format("team box of team {}", "team_id"),
    )
    return box.sort("side"), aside


def clean_player_box(raw: pl.DataFrame, games: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Those who played. A team's lines stand or fall together, since a gap would look like an injury."""
    problem = c("problem").max().over("side")
    minutes, points = (c(name).sum().over("side") for name in ("minutes", "points"))
    box, aside = split(
        with_games(raw, games).with_columns(c("minutes", *BOX).fill_null(0)),
        [
            *UNLINKED,
            Fault(c("player_id").is_null() | c("player").is_null(), "it names no player"),
            Fault(~pl.struct("game_id", "player_id").is_first_distinct(), "duplicate"),
            Fault(problem.is_not_null(), problem),
            Fault(~minutes.is_between(*TEAM_MINUTES_RANGE), "minutes do not add up to a game"),
            Fault((points - c("score")).abs() > POINTS_TOLERANCE, "points do not add up to the score"),
            Fault(c("minutes") <= 0, "he did not play"),
        ],
        pl.format("player box of team {}", "team_id"),
    )
    return box.sort("side", "player_id"), aside
