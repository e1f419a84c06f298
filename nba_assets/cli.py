"""`pressbox nba`: look-ups in the newest edition."""

from typing import Annotated, Any

import typer

from nba_assets import api
from shared.cli.options import EditionOption, Format, FormatOption, HomeOption
from shared.cli.output import show

app = typer.Typer(help="NBA look-ups.")


def repeated(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{help} May be repeated.")


Out = Annotated[list[str] | None, repeated("--out", "PLAYER[:UNTIL]", "Leave a player out, for good or until a date.")]
In = Annotated[list[str] | None, repeated("--in", "PLAYER", "Take a player to be fit, whatever is reported.")]
Move = Annotated[list[str] | None, repeated("--move", "PLAYER:TEAM", "Give a player to another team.")]
GAME = "TEAM[:DATE|:OPPONENT]"


@app.command()
def predict(
    home_team: Annotated[str, typer.Argument(metavar="HOME", help="A name, city, nickname or code.")],
    away_team: Annotated[str, typer.Argument(metavar="AWAY")],
    out: Out = None,
    back: In = None,
    move: Move = None,
    neutral: Annotated[bool, typer.Option("--neutral", help="Play on neutral ground.")] = False,
    as_of: EditionOption = None,
    format: FormatOption = Format.table,
    home: HomeOption = None,
) -> None:
    """Forecast a game: as scheduled, or else between rested teams on the edition's date."""
    table, title, note = api.predict.answer(
        home_team, away_team, out=out, back=back, move=move, neutral=neutral, home=home, as_of=as_of
    )
    styles = {"home_team_prob_win": ".1%", "away_team_prob_win": ".1%", "home_margin": "+.1f"}
    show(table, format, title=title, styles=styles, note=note)


@app.command()
def whatif(
    out: Out = None,
    back: In = None,
    move: Move = None,
    win: Annotated[list[str] | None, repeated("--win", GAME, "Have a team win a game: by default, its next.")] = None,
    lose: Annotated[list[str] | None, repeated("--lose", GAME, "Have it lose one.")] = None,
    simulations: Annotated[int, typer.Option(min=1, help="How many seasons to play each way.")] = 10_000,
    as_of: EditionOption = None,
    format: FormatOption = Format.table,
    home: HomeOption = None,
) -> None:
    """How absences, moves or results would change ratings, wins, seeds and title odds. Publishes nothing."""
    table, title, note = api.whatif.answer(
        out=out, back=back, move=move, win=win, lose=lose, simulations=simulations, home=home, as_of=as_of
    )
    if format == Format.table:
        table = table.head(10).rename(lambda name: name.replace("projected_", "").replace("mean_", ""))
        note += " These are the ten teams most affected; --format csv has them all."
    levels = {"rating": ".1f", "wins": ".1f", "seed": ".1f", "playoffs": ".1%", "title": ".1%"}
    styles = levels | {f"{name}_change": f"+{style}" for name, style in levels.items()} | {"rating": "+.1f"}
    show(table, format, title=title, styles=styles, note=note)


@app.command()
def player(
    name: Annotated[str, typer.Argument(help="Any part of a name that picks out one player.")],
    as_of: EditionOption = None,
    format: FormatOption = Format.table,
    home: HomeOption = None,
) -> None:
    """A player's rank, offence, defence and availability, week by week."""
    weeks, title, note = api.player.answer(name, home=home, as_of=as_of)
    if format == Format.table:
        weeks = weeks.drop("player", "projected_minutes", "reported", "return_date")
    styles = dict.fromkeys(("points_added", "above_average", "offence", "defence"), "+.1f")
    styles |= {"uncertainty": ".1f", "minutes_when_playing": ".0f", "chance_of_playing": ".0%"}
    show(weeks, format, title=title, styles=styles, note=note)


@app.command()
def why(
    team: Annotated[str, typer.Argument(help="A name, city, nickname or code.")],
    as_of: EditionOption = None,
    format: FormatOption = Format.table,
    home: HomeOption = None,
) -> None:
    """Why a team's rating moved in the week: its games, its players' availability, and moves."""
    parts, title, _ = api.why.answer(team, home=home, as_of=as_of)
    shown = parts.select("cause", "date", "detail", "change") if format == Format.table else parts
    show(shown, format, title=title, styles={"change": "+.2f"})
