"""Questions put to a published edition. None of them writes anything."""

import polars as pl

from nba_assets import pricing
from nba_assets.players.injuries import player_names
from nba_assets.scenarios import Scenario, with_players, with_results
from shared.api import Answer
from shared.errors import PressboxError
from shared.publishing.editions import Edition
from shared.publishing.tables import rounded
from shared.ratings.pricing import scheduled_note

c = pl.col
COMPARED = ("rating", "projected_wins", "mean_seed", "playoffs", "title")


def predict(edition: Edition, home_team: str, away_team: str, scenario: Scenario, neutral: bool) -> Answer:
    """That very game if it is scheduled, and else one between rested teams on the edition's date."""
    teams, usual = edition.names(partial=True), pricing.stored_players(edition)
    a, b = teams.opponents(home_team, away_team)
    players, words = with_players(usual, scenario, teams, edition.as_of, playing=(a, b))
    game = pricing.price(edition, pl.DataFrame({"a_id": [a], "b_id": b, "neutral": neutral}))
    notes = [scheduled_note(edition, a, b)]
    if words:
        notes.append(f"If {'; '.join(words)}. Otherwise {teams.shown[a]} would have {game['p_a'].item():.1%}.")
        game = pricing.repriced(edition, game, players)
    unchanged = players.join(usual, on=["player_id", "until", "chance_until"], how="semi", maintain_order="left")
    reported = unchanged.filter(c("team_id").is_in([a, b]), c("until") > game["date"].item()).select("player", "status")
    if reported.height:
        notes.append(f"Reports allowed for: {', '.join(f'{name} ({status})' for name, status in reported.rows())}.")
    table = game.select(
        home_team=pl.lit(teams.shown[a]),
        away_team=pl.lit(teams.shown[b]),
        home_team_prob_win=c("p_a").round(4),
        away_team_prob_win=(1 - c("p_a")).round(4),
        home_margin=c("margin").round(2),
        date="date",
    )
    return Answer(table, edition.label, "\n".join(filter(None, notes)))


def whatif(edition: Edition, scenario: Scenario, simulations: int) -> Answer:
    """Every team's season in the scenario, and its change, most affected first. Both seasons draw the same luck."""
    from nba_assets.season.calendar import playoff_ratings
    from nba_assets.season.table import season_odds
    from nba_assets.settings import SimulationSettings

    if scenario == Scenario():
        raise PressboxError("Nothing is supposed. Give at least one of --out, --in, --move, --win and --lose.")
    schedule, names = edition.table("season_games"), edition.names(partial=True)
    teams, usual = edition.table("team_ratings"), edition.table("rosters")

    def season(supposed: Scenario) -> tuple[pl.DataFrame, list[str]]:
        players, changes = with_players(usual, supposed, names, edition.as_of)
        rated = teams.with_columns(rating=pricing.strength(teams, players, pricing.soon(teams)))
        games, results = with_results(pricing.forecast(rated, players, schedule), supposed, names)
        odds = season_odds(rated, games, playoff_ratings(rated, players, games), SimulationSettings(simulations))
        return odds["title_odds"].select("id", "name", *COMPARED).sort("id"), changes + results

    (supposed, words), (published, _) = season(scenario), season(Scenario())
    size = c("projected_wins_change").abs() + 20 * c("title_change").abs().fill_null(0) + c("rating_change").abs()
    table = (
        supposed.with_columns(**{f"{name}_change": c(name) - published[name] for name in COMPARED})
        .sort(-size.round(6), "id")
        .select(c("name").alias("team"), *(name + end for name in COMPARED for end in ("", "_change")))
    )
    return Answer(rounded(table), edition.label, f"If {'; '.join(words)}.")


def player(edition: Edition, name: str) -> Answer:
    history, names = edition.table("player_history"), player_names(edition.table("rosters"))
    weeks = history.filter(player_id=(found := names.find(name))).sort("day", descending=True)
    if weeks.is_empty():
        raise PressboxError(f"{names.shown[found]} has played too little to be ranked as of {edition.as_of}.")
    note = "Points added are a game, over a newcomer. The other ratings are per 48 minutes, over an average player."
    return Answer(rounded(weeks.drop("player_id", "team_id")), f"{names.shown[found]}, {edition.label}", note)


def why(edition: Edition, team: str) -> Answer:
    parts = edition.table("movement").filter(id=edition.names(partial=True).find(team)).drop("id")
    if parts.is_empty():
        raise PressboxError(f"{team!r} had no rating a week before {edition.as_of}.")
    week = parts.row(0, named=True)
    odds = {name: week[f"{name}_change"] for name in ("playoffs", "title")}
    title = f"{week['name']}, {edition.label}: ranked {week['rank']}, rating {week['rating_change']:+.2f}"
    return Answer(parts, title + "".join(f", {name} {by:+.1%}" for name, by in odds.items() if by is not None))
