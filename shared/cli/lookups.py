"""The commands that only read."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shared.api import Answer, learning, lookups, prices
from shared.cli.options import EditionOption, Format, FormatOption, HomeOption
from shared.cli.output import show
from shared.home import Home
from shared.sport import find_league

if TYPE_CHECKING:
    import polars as pl


def _print(answer: Answer, format: Format) -> None:
    show(answer.table, format, title=answer.title, note=answer.note)


def status(home: HomeOption = None, format: FormatOption = Format.table) -> None:
    """Each league's data, last edition and failed checks, and the next tick."""
    _print(lookups.status.answer(home=home), format)


def rankings(
    league: str,
    top: Annotated[int | None, typer.Option(min=1, help="Show only this many.")] = None,
    conference: Annotated[str | None, typer.Option(help="Only this conference.")] = None,
    team: Annotated[str | None, typer.Option(help="Only this team or player.")] = None,
    surface: Annotated[str | None, typer.Option(help="In tennis: hard, clay or grass.")] = None,
    as_of: EditionOption = None,
    home: HomeOption = None,
    format: FormatOption = Format.table,
) -> None:
    """A league's newest rankings."""
    table, title, _ = prices.rankings.answer(
        league, top=top, conference=conference, team=team, surface=surface, home=home, as_of=as_of
    )
    _, found = find_league(league, Home.at(home))
    styles = {"movement": "+d"} | {column.name: column.style for column in (found.rating, *found.columns)}
    if format == Format.table:
        table = table.select("rank", "movement", "name", *(name for name in list(styles)[1:] if name in table))
    show(table, format, title=title, styles=styles)


def predict(
    league: str,
    home_team: Annotated[str, typer.Argument(metavar="HOME")],
    away_team: Annotated[str, typer.Argument(metavar="AWAY")],
    neutral: Annotated[bool, typer.Option("--neutral", help="Play on neutral ground.")] = False,
    surface: Annotated[str | None, typer.Option(help="In tennis: hard, clay or grass.")] = None,
    best_of: Annotated[int | None, typer.Option(help="In tennis: 3 or 5 sets.")] = None,
    as_of: EditionOption = None,
    home: HomeOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Forecast any two teams or players, in any league."""
    from shared.publishing.tables import rounded

    table, title, note = prices.predict.answer(
        league, home_team, away_team, neutral=neutral, surface=surface, best_of=best_of, home=home, as_of=as_of
    )
    styles = {"home_team_prob_win": ".1%", "draw_prob": ".1%", "home_margin": "+.1f", "total": ".1f"}
    if format == Format.table:
        table = table.select(
            name for name in ("home_team", "away_team", *styles, "surface", "best_of") if name in table
        )
    show(rounded(table), format, title=title, styles=styles, note=note)


def compare(
    sport: str,
    first: Annotated[int | None, typer.Option("--from", metavar="SEASON", help="The first season.")] = None,
    last: Annotated[int | None, typer.Option("--to", metavar="SEASON", help="The last season.")] = None,
    forecasts: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Score your own: date, home, away and p_a.")
    ] = None,
    home: HomeOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Back-tested models beside the champion and the market. By default, on the held-out seasons."""
    board, _, note = learning.compare.answer(sport, first=first, last=last, forecasts=forecasts, home=home)
    show_scoreboard(board, format)
    if note and format == Format.table:
        print(note)


def show_scoreboard(board: "pl.DataFrame", format: Format = Format.table) -> None:
    import polars as pl

    if format != Format.table:
        return show(board, format)

    def gap(row: dict, rival: str) -> str | None:
        value, error = row[f"gap_to_{rival}"], row[f"gap_to_{rival}_se"]
        return None if error is None or row["model"] == rival else f"{value:+.4f} ± {error:.4f}"

    def returns(row: dict) -> str | None:
        if row["roi"] is None:
            return None
        return f"{row['roi']:+.1%} ({row['roi_low']:+.1%} to {row['roi_high']:+.1%}): {row['verdict']}"

    for (league,), models in board.group_by("league", maintain_order=True):
        words = {
            "vs champion": [gap(row, "champion") for row in models.to_dicts()],
            "vs market": [gap(row, "market") for row in models.to_dicts()],
            "ROI, with its 95% interval": [returns(row) for row in models.to_dicts()],
        }
        seasons = pl.concat_list("first_season", "last_season").list.unique(maintain_order=True)
        seasons = seasons.cast(pl.List(pl.String)).list.join("-").alias("seasons")
        table = models.select("model", seasons, "games", "log_loss", "brier", "accuracy", "f1", "auc")
        table = table.with_columns(pl.Series(name, cells) for name, cells in words.items() if any(cells))
        show(table, title=f"\n{league}", styles={"games": ",", "accuracy": ".3f", "f1": ".3f", "auc": ".3f"})
    print("\nGaps are in log loss, on the games that both forecast, with standard errors. Lower is better.")


def record(
    league: str,
    games: Annotated[bool, typer.Option("--games", help="List every graded forecast.")] = False,
    days_ahead: Annotated[bool, typer.Option("--days-ahead", help="Score by how early each was made.")] = False,
    home: HomeOption = None,
    format: FormatOption = Format.table,
) -> None:
    """How a league's published forecasts have done, live and replayed apart."""
    _print(lookups.record.answer(league, games=games, days_ahead=days_ahead, home=home), format)


def sql(query: str, home: HomeOption = None, format: FormatOption = Format.table) -> None:
    """Query the warehouse, read-only. Try `show all tables`."""
    import polars as pl
    import polars.selectors as cs

    result = lookups.sql(query, home=home)
    if format != Format.json:
        nested = (pl.Series(column.name, map(str, column.to_list())) for column in result.select(cs.nested()))
        result = result.with_columns(nested)
    show(result, format)


def sources(home: HomeOption = None, format: FormatOption = Format.table) -> None:
    """Each feed, its licence and its last fetch."""
    _print(lookups.sources.answer(home=home), format)


def settings(sport: str, home: HomeOption = None, format: FormatOption = Format.table) -> None:
    """A sport's model settings, as this home has them."""
    _print(lookups.settings.answer(sport, home=home), format)
