"""What college basketball adds to the site: standings, résumés, the four factors and the March bracket."""

import polars as pl

from shared.errors import PressboxError
from shared.publishing.site.content import NEARLY, Bracket, Slot, Table, knockout, settled, table, tables_by
from shared.publishing.site.profiles import result
from shared.publishing.site.view import View
from shared.sport import Column

c = pl.col
METHOD = (
    "A filter rates each team from its margins and box scores, game by game. The gap between two teams gives their "
    "chances, and the season, the conference tournaments and the committee's choices are then played out many times."
)
LOW_FIRST = {"defence", "strength_of_record", "overall"}
MEANINGS = {
    "offence": "Points for each 100 possessions against an average defence.",
    "defence": "Points allowed for each 100 possessions against an average offence. Lower is better.",
    "tempo": "Possessions in 40 minutes against an average team.",
    "seed": "Its seed in the tournament.",
    "bid": "The chance of a place in the tournament's field.",
    "automatic": "The chance of its conference's automatic bid.",
    "in_conference": "Its record in the conference so far.",
    "projected_conference": "Its expected final record in the conference.",
    "conference_title": "The chance of the conference's best record, shared or not.",
    "conference_tournament": "The chance of winning the conference's tournament.",
    "wins_above_bubble": "Its wins, less those that a bubble team would expect from the same games.",
    "strength_of_record": "Its rank by how hard its record would be to match.",
    "q1": "Its record in the hardest quarter of games, by opponent and ground. Q4 is the easiest.",
    "overall": "Its place in the committee's projected order.",
}
HEADINGS = ("First round", "Second round", "Sweet 16", "Elite Eight", "Final Four", "Final", "Champion")
FACTORS = {"shooting": "effective shooting", "turnovers": "turnovers", "rebounding": "offensive rebounds"}
FACTORS |= {"free_throws": "free throws"}
TEAM, CONFERENCE = Column("name", "Team"), Column("conference", "Conference")
RESUME = (
    Column("record", "W\u2013L"),
    Column("wins_above_bubble", "Wins above bubble", "+.1f"),
    Column("strength_of_record", "Strength of record"),
    *(Column(f"q{number}", f"Q{number}") for number in range(1, 5)),
)


def standings(view: View) -> list[Table]:
    if (teams := view.table("standings")).is_empty():
        return []
    chances = [Column("conference_title", "Best record", ".0%"), Column("conference_tournament", "Tournament", ".0%")]
    teams = teams.with_columns(
        record=_record(""),
        in_conference=_record("conference_"),
        projected_record=_record("projected_"),
        projected_conference=_record("projected_conference_"),
    )
    teams = settled(teams, chances, within="conference").drop("out", strict=False)
    records = {"in_conference": "Conf.", "record": "Overall", "projected_conference": "Projected conf."}
    columns = [TEAM, *(Column(*named) for named in records.items()), Column("projected_record", "Projected")]
    return tables_by("conference", teams, [*columns, *chances])


def brackets(view: View) -> list[Bracket]:
    from ncaa_assets.brackets.tournament import LINES, REACHED
    from ncaa_assets.lookups.march import load_tournament
    from ncaa_assets.pricing import Pricer

    try:
        drawn = load_tournament(view.forecast)
        odds = drawn.odds(Pricer.of(view.forecast)).with_columns(c(REACHED).round(9))
    except PressboxError:
        return []
    field = drawn.field.with_columns(at=pl.Series(drawn.lines)).join(odds.select("id", REACHED[0]), on="id")
    lines = []
    for first, *other in (rows.to_dicts() for rows in field.sort("at", -c(REACHED[0]), "id").partition_by("at")):
        rival = "".join(f"{'or' if team[REACHED[0]] else 'beat'} {team['name']}" for team in other)
        lines.append(Slot(first["id"], first["name"], first["seed"], rival))
    regions = field.sort("at")["region"].unique(maintain_order=True).to_list()
    title, note = "The Final Four", ""
    if drawn.is_projected:
        title = "The projected Final Four"
        note = "This is the field that we expect the committee to choose, and these chances hold if it does. "
        note += "Those on the Odds page count every field that it might choose."
    drawings = knockout(title, lines[:LINES], odds, dict(zip(HEADINGS, REACHED, strict=True)), note, regions)
    return drawings if drawn.is_paired else drawings[1:]


def bracket_tables(view: View) -> list[Table]:
    field, odds = view.table("projected_field"), view.table("seed_odds")
    if field.is_empty() or odds.is_empty() or view.table("field").height:
        return []
    bid = [Column("bid", "Bid", ".0%"), Column("automatic", "Automatic", ".0%")]
    odds = odds.with_columns(c("bid", "automatic").clip(NEARLY, 1 - NEARLY))
    bubble = field.filter(c("status").str.contains("four")).join(odds.select("id", "bid", "automatic"), on="id")
    seeds = [Column(f"seed_{seed}", str(seed), ".0%") for seed in range(1, 17)]
    likely = odds.filter(c("bid") >= 0.25).sort(pl.sum_horizontal(n * c(f"seed_{n}") for n in range(1, 17)) / c("bid"))
    likely = likely.with_columns(pl.when(c(one.name) >= 0.005).then(c(one.name).clip(0, 0.999)) for one in seeds)
    on_the_bubble = [Column("overall", "#"), TEAM, CONFERENCE, Column("status", "Projected"), *bid]
    return [
        table("The bubble", bubble.sort("overall"), on_the_bubble, shaded=True),
        table("The chance of each seed", likely, [TEAM, bid[0], *seeds], shaded=True),
    ]


def leaders(view: View) -> list[Table]:
    if (resumes := _resumes(view)).is_empty():
        return []
    best = resumes.sort(-c("wins_above_bubble"), "id").head(75)
    return [table("The best résumés", best, [TEAM, CONFERENCE, *RESUME])]


def team_tables(view: View) -> list[Table]:
    return [table("Résumé", _resumes(view), RESUME)]


def strengths(view: View) -> Table:
    factors = view.table("four_factors")
    teams = view.ranked.join(factors, on="id", how="left") if factors.height else view.ranked
    columns = [
        Column("offence", "Offence", ".1f"),
        Column("defence", "Defence", ".1f"),
        Column("tempo", "Tempo", ".1f"),
    ]
    columns += [
        Column(f"{side}_{name}", f"{whose} {words}", ".1%")
        for side, whose in (("offence", "Own"), ("defence", "Opponents\u2019"))
        for name, words in FACTORS.items()
    ]
    return table("", teams, [*columns, Column("schedule_strength", "Schedule", "+.1f")])


def results(view: View) -> pl.DataFrame:
    if (log := view.table("game_log")).is_empty():
        return log
    return log.with_columns(
        where=c("venue").str.to_titlecase(),
        result=result("score", "opponent_score"),
        chance="prob_win",
        margin="expected_margin",
    )


def _resumes(view: View) -> pl.DataFrame:
    resumes, quadrants = view.table("resumes"), {f"q{number}": _record(f"q{number}_") for number in range(1, 5)}
    return resumes.with_columns(record=_record(""), **quadrants) if resumes.height else resumes


def _record(prefix: str) -> pl.Expr:
    wins, games = c(f"{prefix}wins").round(), (c(f"{prefix}wins") + c(f"{prefix}losses")).round()
    return pl.format("{}\u2013{}", wins.cast(pl.Int32), (games - wins).cast(pl.Int32))
