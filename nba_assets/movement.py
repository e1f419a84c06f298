"""Why each team's rating moved in the week: through its games, its players' availability, and moves."""

from datetime import date

import polars as pl

from nba_assets import ratings
from nba_assets.champion import Champion
from nba_assets.known import known_games
from nba_assets.players.traits import ABILITIES
from nba_assets.season.table import season_odds
from nba_assets.settings import OutlookSettings, SimulationSettings
from shared.data.sides import PLAYED
from shared.ratings.movement import game_parts
from shared.ratings.ranking import WEEK

c = pl.col
WORTH_NAMING = 0.05  # points of a team's rating
FEWEST_MINUTES = 1.5


def odds_then(
    champion: Champion,
    players: pl.DataFrame,
    games: pl.DataFrame,
    day: date,
    outlook: OutlookSettings,
    simulation: SimulationSettings,
) -> pl.DataFrame:
    """The playoff and title odds of an earlier day in the same season, recomputed."""
    known = known_games(games, day)
    if day not in champion.states or known["season"][-1] != games["season"][-1]:
        return pl.DataFrame(schema={"id": pl.String})
    teams, season, in_playoffs = ratings.outlook(champion, players, known, day, outlook).values()
    odds = season_odds(teams, season, in_playoffs, simulation)["title_odds"]
    return odds.select("id", "playoffs", "title")


def from_games(champion: Champion, games: pl.DataFrame, form: pl.DataFrame, before: pl.DataFrame) -> pl.DataFrame:
    """What each game taught about the team itself, and about its players, weighted by last week's minutes."""
    state = champion.states[champion.today]
    week = game_parts(games.filter(PLAYED).join(champion.recent.drop("margin"), on="game_id"), champion.today)
    learned = (
        form.select("player_id", "game_id", "team_id", "date", value=ratings.weighed(form, ABILITIES, state.effects))
        .with_columns(gain=c("value") - c("value").shift(fill_value=0).over("player_id"))
        .filter(c("date") >= champion.today - WEEK)
        .join(before.select("player_id", "team_id", "projected_minutes"), on=["player_id", "team_id"])
        .group_by("game_id", id="team_id")
        .agg(players=(c("gain") * c("projected_minutes") / 48).sum())
    )
    own_after = c("rating").shift(-1).over("id").fill_null(c("rating_now"))
    return (
        week.join(learned, on=["game_id", "id"], how="left")
        .join(state.ratings.select("id", rating_now="rating"), on="id")
        .sort("date", "game_id")
        .select("id", "cause", "date", "detail", change=own_after - c("rating") + c("players").fill_null(0))
    )


def from_players(now: pl.DataFrame, before: pl.DataFrame, teams: pl.DataFrame) -> pl.DataFrame:
    """Each change in the minutes that a player can give, valued against those who would otherwise play them."""
    columns = ["player", "available_minutes", "over_cover", "status"]
    names = dict(teams.select("id", "name").rows())
    both = now.select("player_id", "team_id", *columns).join(
        before.select("player_id", "team_id", *columns),
        on=["player_id", "team_id"],
        how="full",
        coalesce=True,
        suffix="_then",
    )
    came, left = c("player_then").is_null(), c("player").is_null()
    minutes, minutes_then = c("available_minutes").fill_null(0), c("available_minutes_then").fill_null(0)
    over_cover = pl.coalesce("over_cover", "over_cover_then")
    reported = ~came & ~left & pl.coalesce("status", "status_then").is_not_null()

    def team_in(rosters: pl.DataFrame) -> pl.Expr:
        team = c("player_id").replace_strict(
            rosters["player_id"], rosters["team_id"], default=None, return_dtype=pl.String
        )
        return team.replace(names)

    words = (
        pl.when(came).then((" came from " + team_in(before)).fill_null(" is new"))
        .when(left).then((" left for " + team_in(now)).fill_null(" has gone"))
        .otherwise(
            pl.format(
                "{}: {} expected minutes, from {}",
                pl.when(minutes < minutes_then).then(" (" + c("status") + ")").fill_null(""),  # else he is due back
                *(amount.round().cast(pl.Int32) for amount in (minutes, minutes_then)),
            )
        )
    )  # fmt: skip
    return both.select(
        id="team_id",
        shift=(minutes - minutes_then).abs(),
        cause=pl.when(came | left).then(pl.lit("move")).otherwise(pl.lit("availability")),
        detail=pl.coalesce("player", "player_then") + words,
        change=(minutes - minutes_then) / 48 * pl.when(reported).then(over_cover.clip(0)).otherwise(over_cover),
    ).filter(c("change").abs() >= WORTH_NAMING, c("shift") >= FEWEST_MINUTES)


def causes(
    champion: Champion,
    games: pl.DataFrame,
    form: pl.DataFrame,
    now: pl.DataFrame,
    before: pl.DataFrame,
    teams: pl.DataFrame,
) -> pl.DataFrame:
    """The week's parts, from the rosters `now` and `before`."""
    return pl.concat([from_games(champion, games, form, before), from_players(now, before, teams)], how="diagonal")
