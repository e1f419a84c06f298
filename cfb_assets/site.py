"""What college football adds to the site: standings, the playoff picture, what is at stake, players and recaps."""

from collections.abc import Iterator
from datetime import timedelta

import polars as pl

from cfb_assets.plays.recap import query, recap_of
from shared.data.sides import PLAYED, by_side
from shared.errors import PressboxError
from shared.publishing.site.content import NEARLY, Bracket, Recap, Slot, Table, knockout, seed_order, table, tables_by
from shared.publishing.site.formats import long_day
from shared.publishing.site.view import View
from shared.sport import Column

c = pl.col
METHOD = (
    "A filter rates each team from its scores and, where there are plays, from how well it moved the ball. The gap "
    "between two teams gives their chances, and the season and the committee's choices are played out many times."
)
LOW_FIRST = {"defense_epa", "defense_success", "points_against", "turnovers"}
MEANINGS = {
    "offense_epa": "Expected points added by each rush or pass, against an average defence.",
    "defense_epa": "Expected points allowed to an average offence on each play. Lower is better.",
    "special_teams_epa": "Net expected points a game from all kicks.",
    "in_conference": "Its record in the conference so far.",
    "bowl_eligible": "The chance of the six wins that a bowl requires.",
    "conference_title": "The chance of winning the conference.",
    "playoffs": "The chance of a place in the playoff.",
    "bye": "The chance of skipping its first round.",
    "epa": "Expected points added: what the plays did to the worth of the next score.",
    "epa_per_play": "Expected points added by each play.",
    "success": "The share of plays that were successful.",
    "wpa": "Win probability added.",
    "explosive": "The share of plays that were runs of 12 yards or passes of 16.",
    "start": "The mean yard line at which drives began.",
    "finishing": "Points for each drive that reached the opponent's 40.",
    "kicks_epa": "Net expected points from all kicks.",
    "cost": "The chance of winning that the call gave away.",
    "excitement": "All the game's swings in the chance of winning, added up.",
}
ROUNDS = {"Quarter-finals": "quarter_finals", "Semi-finals": "semi_finals", "Final": "final", "Champion": "title"}
TEAM = Column("name", "Team")
STRENGTHS = (
    Column("points_for", "Points scored", ".1f"),
    Column("points_against", "Points allowed", ".1f"),
    Column("offense_epa", "EPA a play", "+.2f"),
    Column("defense_epa", "EPA allowed", "+.2f"),
    Column("offense_success", "Success rate", ".0%"),
    Column("defense_success", "Success allowed", ".0%"),
    Column("special_teams_epa", "Special teams", "+.1f"),
    Column("pace", "Pace", ".0f"),
    Column("schedule_strength", "Schedule", "+.1f"),
)
TALLIES = (
    *(Column("plays", "Plays"), Column("yards", "Yards", ","), Column("touchdowns", "TD")),
    *(Column("epa", "EPA", "+.1f"), Column("epa_per_play", "EPA a play", "+.2f"), Column("success", "Success", ".0%")),
)
BOX_SCORE = (
    *(Column("team", "Team"), Column("plays", "Plays"), Column("epa", "EPA a play", "+.2f")),
    *(Column("rush_epa", "Rush", "+.2f"), Column("pass_epa", "Pass", "+.2f"), Column("success", "Success", ".0%")),
    *(Column("explosive", "Explosive", ".0%"), Column("third_downs", "Third downs", ".0%")),
    *(Column("turnovers", "Turnovers"), Column("start", "Start", ".0f"), Column("finishing", "Finishing", ".1f")),
    Column("kicks_epa", "Kicks", "+.1f"),
)
FOURTH_DOWNS = (
    *(Column("team", "Team"), Column("quarter", "Quarter"), Column("clock", "Clock"), Column("lead", "Lead", "+d")),
    *(Column("distance", "To go"), Column("yards_to_goal", "To goal"), Column("call", "Call"), Column("best", "Best")),
    Column("cost", "Cost", ".1%"),
)
PERIODS = {7.5: "Q1", 22.5: "Q2", 37.5: "Q3", 52.5: "Q4", 62.5: "OT"}
RECAPPED = timedelta(days=6)
FEWEST_PLAYS = 10


def standings(view: View) -> list[Table]:
    if view.odds.is_empty():
        return []
    games = by_side(view.table("season_games").filter(PLAYED, stage="conference"))
    won, lost = (c("score") > c("opp_score")).sum(), (c("score") < c("opp_score")).sum()
    records = games.group_by("id").agg(in_conference=pl.format("{}\u2013{}", won, lost), lead=won.cast(pl.Int32) - lost)
    teams = view.odds.join(records, on="id", how="left").drop("out")
    order = [c("lead").fill_null(0), c("conference_title"), c("projected_wins"), c("id")]
    columns = [TEAM, Column("in_conference", "Conf."), Column("record", "Overall")]
    columns += [Column("projected_wins", "Projected wins", ".1f"), Column("win_range", "80% range")]
    columns += [one for one in view.league.title_odds if one.name in ("bowl_eligible", "conference_title", "playoffs")]
    return tables_by("conference", teams.sort(order, descending=True), columns)


def brackets(view: View) -> list[Bracket]:
    """The likeliest teams, in the seeds that suit them best together."""
    if (seeds := view.table("seed_odds")).is_empty() or view.odds.is_empty():
        return []
    size = max(seeds["seed"])
    field = view.odds.sort(-c("playoffs"), maintain_order=True).head(size).select("id", "name", "seed").rows()
    chance = {(id_, seed): one for id_, seed, one in seeds.select("id", "seed", "chance").rows()}
    fits = [[chance.get((id_, seed), 0) + 9 * (seed == set_) for seed in range(1, size + 1)] for id_, _, set_ in field]
    placed = {seed: Slot(field[team][0], field[team][1], seed) for seed, team in enumerate(_best_order(fits), start=1)}
    lines = [placed.get(seed, Slot()) for seed in seed_order(size)]
    later = list(ROUNDS.items())[1 - len(lines).bit_length() :]
    rounds = {"Semi-finals" if size == 4 else "First round": "playoffs", **dict(later)}
    if all(seed for _, _, seed in field):
        return knockout("The playoff", lines, view.odds, rounds)
    note = "Seeds are projected, and each chance counts every field that the committee might choose."
    return knockout("The playoff picture", lines, view.odds, rounds, note)


def bracket_tables(view: View) -> list[Table]:
    if view.odds["seed"].count():
        return []
    seeds = view.table("seed_odds").filter(c("chance") >= 0.005).sort("seed").with_columns(c("chance").clip(0, 0.999))
    grid = seeds.with_columns(seed=pl.format("seed_{}", "seed")).pivot("seed", index="id", values="chance")
    teams = view.odds.filter(c("playoffs") >= 0.02).select("id", "name", "playoffs").join(grid, on="id")
    columns = [Column(name, name.removeprefix("seed_"), ".0%") for name in grid.columns[1:]]
    columns = [TEAM, Column("playoffs", "Playoff", ".0%"), *columns]
    return [table("The chance of each seed", teams.sort(-c("playoffs"), "id"), columns, shaded=True)]


def stakes(view: View) -> list[Table]:
    if (games := view.table("leverage")).is_empty():
        return []
    sides = by_side(games.filter(c("date").is_between(view.week[0]["date"], view.week[-1]["date"])))
    swing = c("playoffs_after_win") - c("playoffs_after_loss")
    most = sides.filter(swing >= 0.05).sort(-swing, "id").head(10)
    most = most.with_columns(
        c("^playoffs_after_.*$").clip(NEARLY, 1 - NEARLY), name="team", opponent="opp_team", opponent_id="opp_id"
    )
    columns = [TEAM, Column("playoffs_after_win", "Win", ".0%"), Column("playoffs_after_loss", "Lose", ".0%")]
    columns += [Column("opponent", "Opponent"), Column("date", "Date", "day")]
    note = f"Each team's playoff odds after either result, as of {long_day(view.edition.as_of)}."
    return [table("The most at stake", most, columns, note)] if most.height else []


def strengths(view: View) -> Table:
    return table("", view.ranked, STRENGTHS)


def leaders(view: View) -> list[Table]:
    if (players := _players(view)).is_empty():
        return []
    busy = players.filter(c("plays") >= c("plays").max().over("role") / 4)
    columns = [Column("player", "Player"), Column("team", "Team"), *TALLIES]
    return [
        table(f"{role.capitalize()}s, {players['season'][0]}", own.head(25), columns)
        for role in ("passer", "rusher", "receiver")
        if (own := busy.filter(role=role)).height
    ]


def team_tables(view: View) -> list[Table]:
    if (players := _players(view)).is_empty():
        return []
    own = players.filter(c("plays") >= FEWEST_PLAYS).sort("role", -c("plays"), "player").with_columns(id="team_id")
    return [table("Players", own, [Column("player", "Player"), Column("role", "Role"), *TALLIES])]


def recapped(view: View) -> Table:
    """The last week of games that have valued plays, if that is the edition's last week."""
    games = _stored(
        view,
        """
        select game_id, game_id as recap_id, date, home_id, away_id, home_team, away_team, home_score, away_score,
            sum(abs(wpa)::decimal(9, 4))::double as excitement
        from cfb.games join cfb.epa using (game_id)
        where date between ?::date - ?::interval and ?::date and home_score is not null
        group by all having count(wp_go) > 0 order by excitement desc, recap_id
        """,
        through := view.edition.manifest["data_through"],
        RECAPPED,
        through,
    )
    if games.height:
        games = games.with_columns(game=pl.format("{} {}, {} {}", "away_team", "away_score", "home_team", "home_score"))
    return table("", games, [Column("game", "Game"), Column("date", "Date", "day"), Column("excitement", "Excitement")])


def recaps(view: View) -> Iterator[Recap]:
    games = {game["recap_id"]: game for game in view.recapped.rows}
    if not games:
        return
    joined = "from cfb.plays join cfb.epa using (league, game_id, game_row_number)"
    plays = query(view.home, f"{joined} where game_id in ? order by period, game_row_number", list(games))
    for (id_,), own in plays.partition_by("game_id", as_dict=True).items():
        game = games[id_]
        told = recap_of(game, own, view.home.simulated)
        said = pl.concat_str("when", "play_text", separator=": ", ignore_nulls=True)
        swings = told.plays.drop_nulls("home_wp_after").select("minute", "home_wp_after", said).rows()
        turns = [Column("when", "When"), Column("team", "Offence"), Column("wpa", "Swing", "+.0%")]
        tables = [
            table(
                "The biggest plays", told.biggest.with_columns(team="offense"), [*turns, Column("play_text", "Play")]
            ),
            table("Box score", told.box_score, BOX_SCORE, "Regulation only, with garbage time."),
            table("Fourth downs", told.fourth_downs.with_columns(team="offense"), FOURTH_DOWNS),
        ]
        start = (0.0, told.plays["home_wp"].drop_nulls()[0], "Before the first snap")
        standfirst = f"{long_day(game['date'])}. How the game swung, who played better, and every fourth down."
        yield Recap(id_, game["game"], standfirst, told.home, told.away, [start, *swings], PERIODS, tables)


def _best_order(fits: list[list[float]]) -> tuple[int, ...]:
    """The team for each seed in turn, such that their `fits[team][seed]` add up to most."""
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}  # by the set of teams seeded so far, as bits
    for taken in range(1, 1 << len(fits)):
        seed = taken.bit_count() - 1
        total, team = max(
            (best[taken ^ 1 << team][0] + fit[seed], team) for team, fit in enumerate(fits) if taken >> team & 1
        )
        best[taken] = total, (*best[taken ^ 1 << team][1], team)
    return best[(1 << len(fits)) - 1][1]


def _players(view: View) -> pl.DataFrame:
    """Those of the edition's season. A home without its plays has none."""
    through = view.edition.manifest["data_through"]
    season = int(through[:4]) - (through[5:7] < "03")
    return _stored(view, "from cfb.players where season = ? order by epa desc, team_id, player", season)


def _stored(view: View, sql: str, *parameters: object) -> pl.DataFrame:
    """Plays are too many for editions, so these come from the warehouse, which follows the newest one."""
    try:
        return query(view.home, sql, *parameters)
    except PressboxError:
        return pl.DataFrame()
