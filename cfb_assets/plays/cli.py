"""The play-level commands of `pressbox cfb`. Imports are inside the commands, so that help is instant."""

import inspect
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from cfb_assets.plays import api
from shared.api import lookup
from shared.cli.options import EditionOption, Format, FormatOption, HomeOption, date_option
from shared.cli.output import show
from shared.errors import PressboxError
from shared.home import Home

app = typer.Typer()
OutOption = Annotated[Path | None, typer.Option("--out", metavar="FILE", dir_okay=False, help="The file to write.")]
STATE_HELP = {
    "down": "1 to 4.",
    "distance": "Yards to a first down.",
    "yards_to_goal": "75 is the offence's own 25.",
    "quarter": "5 is the first overtime.",
    "clock": "Time left in the quarter, as M:SS.",
    "lead": "The offence's lead; negative if it trails.",
    "timeouts": "The offence's timeouts left, 0 to 3.",
    "opp_timeouts": "The defence's.",
    "spread": "The offence's pre-game line; -7 if favoured by 7.",
    "receives_second_half": "Whether the offence receives after half-time.",
    "second_possession": "The other team has had this overtime's first.",
}
STYLES = (
    dict.fromkeys(("win_probability", "if_success", "if_failure", "go", "kick", "punt", "cost"), ".1%")
    | dict.fromkeys(("expected_points", "epa", "epa_per_play", "rush_epa", "pass_epa"), "+.2f")
    | dict.fromkeys(("success", "explosive", "third_downs"), ".0%")
    | {"wpa": "+.1%", "start": ".0f", "finishing": ".1f", "kicks_epa": "+.1f"}
)


def _add_state_command(question: lookup) -> None:
    """A command whose options are the function's own parameters, with their types and defaults."""

    def command(format: Format, **state: Any) -> None:
        rows, title, note = question.answer(**state)
        show(rows, format, title=title, styles=STYLES, note=note)

    def as_option(one: inspect.Parameter) -> inspect.Parameter:
        common = {"home": HomeOption, "as_of": EditionOption}
        option = common.get(one.name) or Annotated[one.annotation, typer.Option(help=STATE_HELP[one.name])]
        return one.replace(kind=one.KEYWORD_ONLY, annotation=option)

    options = [*map(as_option, inspect.signature(question.answer).parameters.values())]
    options.append(options[-1].replace(name="format", default=Format.table, annotation=FormatOption))
    vars(command)["__signature__"], command.__annotations__ = inspect.Signature(options), {}
    app.command(question.answer.__name__.replace("_", "-"), help=question.__doc__)(command)


_add_state_command(api.situation)
_add_state_command(api.two_point)


@app.command()
def game(
    which: Annotated[list[str], typer.Argument(metavar="TEAM [TEAM] [DATE] | ID", help="Or ESPN's id for the game.")],
    day: Annotated[date | None, date_option("--date", "The game's day. Default: the latest game with plays.")] = None,
    table: Annotated[
        Literal["plays", "box-score", "fourth-downs"] | None,
        typer.Option(help="Only this one, and no chart without --out. CSV and JSON default to plays."),
    ] = None,
    out: OutOption = None,
    home: HomeOption = None,
    format: FormatOption = Format.table,
) -> None:
    """A game's win-probability chart, biggest plays, advanced box score and fourth downs."""
    from cfb_assets.plays.recap import recap
    from shared import atomic

    folder = Home.at(home)
    story = recap(folder, which, day)
    note = ""
    if out or not table:
        from cfb_assets.plays.charts import game_chart

        path = out or folder / "charts" / f"cfb_game_{story.file_stem}.png"
        atomic.write_bytes(path, game_chart(story.title, story.home, story.away, story.plays, story.biggest))
        note = f"Chart: {path}"
    names: list[str] = [table] if table else list(story.tables) if format == Format.table else ["plays"]
    for name in names:
        title = story.title if name == names[0] else f"\n{name.replace('-', ' ').capitalize()}"
        show(story.tables[name], format, title=title, styles=STYLES, note=note * (name == names[-1]))


@app.command()
def leaders(
    role: Annotated[str, typer.Argument(metavar="|".join(api.ROLES))] = "passers",
    season: Annotated[int | None, typer.Option(help="Default: the latest with plays.")] = None,
    team: Annotated[str | None, typer.Option(help="Only this team's players.")] = None,
    by: Annotated[str, typer.Option(help=f"Rank by {', '.join(api.MEASURES)}.")] = "epa",
    min_plays: Annotated[int | None, typer.Option(min=0, help="Default: a quarter of the busiest player's.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many to list.")] = 25,
    home: HomeOption = None,
    format: FormatOption = Format.table,
) -> None:
    """A season's best passers, rushers or receivers."""
    players, title, _ = api.leaders.answer(role, season, team=team, by=by, min_plays=min_plays, home=home)
    show(players.head(top), format, title=title, styles=STYLES | {"epa": "+.1f", "wpa": "+.2f"})


@app.command()
def epa(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="cfbfastR or CollegeFootballData plays.")],
    out: OutOption = None,
    home: HomeOption = None,
    as_of: EditionOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Value a file of plays, and compare our EPA with the file's own. --out writes every play as CSV."""
    from cfb_assets.plays.standalone import summarise
    from shared import atomic
    from shared.publishing.tables import as_csv, rounded

    if out and out.exists() and out.samefile(file):
        raise PressboxError(f"--out would overwrite {file}. Choose another file.")
    valued, title, note = api.epa.answer(file, home=home, as_of=as_of)
    if out:
        atomic.write_bytes(out, as_csv(rounded(valued)))
    show(summarise(valued), format, title=title, note=note)
