"""`pressbox tennis`. Each command imports what it needs when it runs, so that help is quick."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from shared.cli.options import EditionOption, Format, FormatOption, HomeOption
from shared.cli.output import show
from shared.home import Home
from tennis_assets import LAST_DEVELOPMENT_SEASON, api

app = typer.Typer(help="Price a match or a draw, and look up players.")

LeagueOption = Annotated[str | None, typer.Option(help="atp or wta. By default, the tour that knows the names.")]
SurfaceOption = Annotated[
    str | None, typer.Option(help="hard, clay or grass. By default the real match's, or else hard.")
]
BestOfOption = Annotated[int | None, typer.Option(help="3 or 5 sets. By default the real match's, or else 3.")]
LINES_SHOWN = 3  # on each side of the one nearest to even


@app.command()
def predict(
    a: str,
    b: str,
    surface: SurfaceOption = None,
    best_of: BestOfOption = None,
    league: LeagueOption = None,
    as_of: EditionOption = None,
    home: HomeOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Each player's chance in a match between them."""
    table, title, _ = api.predict.answer(a, b, surface, best_of, league=league, home=home, as_of=as_of)
    styles = {"prob_win": ".1%", "fair_odds": ".2f", "rating": ".0f", "surface_rating": ".0f"}
    show(table, format, title=title, styles=styles)


class Market(StrEnum):
    sets = "sets"
    over = "over"
    handicap = "handicap"
    tiebreaks = "tiebreaks"
    players = "players"


@app.command()
def sets(
    a: str,
    b: str,
    surface: SurfaceOption = None,
    best_of: BestOfOption = None,
    event: Annotated[str | None, typer.Option(help="The tournament, for its final-set rule.")] = None,
    final_set: Annotated[
        str | None, typer.Option(help="tiebreak, tiebreak-10, tiebreak-at-12, advantage or match-tiebreak.")
    ] = None,
    market: Annotated[
        Market | None, typer.Option(help="Only this, with all its lines. CSV and JSON give sets by default.")
    ] = None,
    league: LeagueOption = None,
    as_of: EditionOption = None,
    home: HomeOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Set scores, total games, game handicaps, tiebreaks and holds of serve, from A's side."""
    styles = dict.fromkeys(("chance", "prob_win", "holds_serve", "serve_points_won", "return_points_won"), ".1%")
    styles |= {"fair_odds": ".2f", "games_over": ".1f", "handicap": "+.1f"}
    if market or format != Format.table:
        table, title, _ = api.sets.answer(
            a, b, surface, best_of, event=event, final_set=final_set, market=market or Market.sets,
            league=league, home=home, as_of=as_of,
        )  # fmt: skip
        return show(table, format, title=title, styles=styles)
    for name, (table, title, _) in api.markets(a, b, surface, best_of, event, final_set, league, home, as_of).items():
        if name in (Market.over, Market.handicap):
            even = (table["chance"] - 0.5).abs().arg_min() or 0
            table = table[max(even - LINES_SHOWN, 0) : even + LINES_SHOWN + 1]
        show(table, title=title if name == Market.players else f"\n{title}", styles=styles)


@app.command()
def player(
    name: str,
    chart: Annotated[Path | None, typer.Option(help="Where to save the career chart. Default: HOME/charts/.")] = None,
    league: LeagueOption = None,
    as_of: EditionOption = None,
    home: HomeOption = None,
    format: FormatOption = Format.table,
) -> None:
    """A player's ratings and ranks, with a chart of the career."""
    table, title, note = api.player.answer(name, chart=chart, league=league, home=home, as_of=as_of)
    show(table, format, title=title, styles={"rating": ".0f"}, note=note)


@app.command()
def draw(
    file: Annotated[
        Path, typer.Argument(help="A `player` column, top to bottom, with `Bye` for byes.", dir_okay=False)
    ],
    surface: SurfaceOption = None,
    best_of: BestOfOption = None,
    results: Annotated[bool, typer.Option(help="Lock the matches that have been played.")] = True,
    out: Annotated[
        Path | None, typer.Option(help="Also save the draw to print, as .pdf or .png.", dir_okay=False)
    ] = None,
    league: LeagueOption = None,
    as_of: EditionOption = None,
    home: HomeOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Each player's exact chance of reaching every round of a draw."""
    odds, title, note = api.draw.answer(
        file, surface, best_of, results=results, out=out, league=league, home=home, as_of=as_of
    )
    show(odds, format, title=title, styles=dict.fromkeys(odds.columns[2:], ".1%"), note=note)


@app.command()
def history(
    year: int,
    player: Annotated[str | None, typer.Option(help="Only this player.")] = None,
    league: LeagueOption = None,
    home: HomeOption = None,
    format: FormatOption = Format.csv,
) -> None:
    """Export a year's matches from the last run, with both players' ratings and every Elo before each."""
    show(api.history.answer(year, player, league=league, home=home).table, format)


@app.command()
def tune(
    league: str,
    through: Annotated[
        int, typer.Option(help="The last year whose main-tour matches are scored.")
    ] = LAST_DEVELOPMENT_SEASON,
    home: HomeOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Refit the champion's filter to the last run's matches, and print the settings. Nothing is changed."""
    from shared.ratings.tuning import refit
    from tennis_assets.lookups import from_warehouse, tour_name
    from tennis_assets.settings import Settings
    from tennis_assets.tuning import filter_losses

    league = tour_name(league)
    (matches,) = from_warehouse(Home.at(home), ("from tennis.known_matches where league = ?", [league]))
    found = refit(Settings(), [f"filter.{league}.*"], filter_losses(matches, through))
    title = f"Log loss on the development matches: {found.before:.4f} now, {found.after:.4f} refitted"
    show(found.table.with_columns(found.table["setting"].str.strip_prefix(f"filter.{league}.")), format, title=title)
