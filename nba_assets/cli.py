"""`pressbox nba`: look-ups in the newest edition."""

from typing import Annotated

import typer

from shared.cli.options import EditionOption, Format, FormatOption, HomeOption
from shared.cli.output import show
from shared.errors import PressboxError

app = typer.Typer(help="NBA look-ups.")


@app.callback()
def nba() -> None:
    """NBA look-ups."""


@app.command()
def predict(
    home_team: Annotated[str, typer.Argument(metavar="HOME", help="A name, city, nickname or code.")],
    away_team: Annotated[str, typer.Argument(metavar="AWAY")],
    out: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER", help="Leave a player out. May be repeated.")
    ] = None,
    neutral: Annotated[bool, typer.Option("--neutral", help="Play on neutral ground.")] = False,
    as_of: EditionOption = None,
    format: FormatOption = Format.table,
    home: HomeOption = None,
) -> None:
    """Forecast a game between two rested teams, played on the edition's date."""
    import polars as pl

    from nba_assets.pricing import from_ratings
    from shared.data.names import Names
    from shared.home import Home
    from shared.publishing.editions import find_edition

    edition = find_edition(Home.at(home), "nba", as_of)
    teams = edition.names(partial=True)
    a, b = teams.opponents(home_team, away_team)
    league = edition.table("rosters")
    involved = league.filter(pl.col("team_id").is_in([a, b]))
    ours, everyone = (
        Names(rows.select("player_id", "player").rows(), "player", partial=True) for rows in (involved, league)
    )
    if out and not league["value"].ne(0).any():
        raise PressboxError("This edition was made with too few player box scores, so --out cannot be used.")
    absent = list(dict.fromkeys(ours.get(name) or everyone.find(name) for name in out or []))
    for player in set(absent) - ours.shown.keys():
        team = teams.shown[league.filter(player_id=player)["team_id"][0]]
        raise PressboxError(f"{everyone.shown[player]} plays for {team}, who are not in this game.")

    game = pl.DataFrame({"date": [edition.as_of], "a_id": a, "b_id": b, "neutral": neutral})
    priced = from_ratings(edition, game, absent)
    notes = []
    if absent:
        usual = from_ratings(edition, game)["p_a"].item()
        names = ", ".join(ours.shown[player] for player in absent)
        notes.append(f"Without {names}. Otherwise {teams.shown[a]} would have {usual:.1%}.")
    if reported := involved.filter(pl.col("until") > edition.as_of).select("player", "status").rows():
        notes.append(f"Reports allowed for: {', '.join(f'{player} ({status})' for player, status in reported)}.")
    show(
        priced.select(
            home_team=pl.lit(teams.shown[a]),
            away_team=pl.lit(teams.shown[b]),
            home_team_prob_win=pl.col("p_a").round(4),
            away_team_prob_win=(1 - pl.col("p_a")).round(4),
            home_margin=pl.col("margin").round(2),
        ),
        format,
        title=edition.label,
        styles={"home_team_prob_win": ".1%", "away_team_prob_win": ".1%", "home_margin": "+.1f"},
        note="\n".join(notes),
    )
