"""The commands about the tournament."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ncaa_assets import api
from ncaa_assets.cli.options import with_shared_options
from shared.cli.options import EditionOption, Format, HomeOption
from shared.cli.output import show
from shared.errors import PressboxError
from shared.home import Home

if TYPE_CHECKING:
    import polars as pl

ENTRIES_SHOWN = 25


def _file(name: str, help: str) -> typer.models.OptionInfo:
    return typer.Option(name, metavar="FILE", exists=True, dir_okay=False, help=help)


FieldOption = Annotated[Path | None, _file("--field", "A field that you typed: region, seed, team, and perhaps meets.")]
FinalFourOption = Annotated[
    str | None, typer.Option(metavar="A/B", help="Two regions that meet in the Final Four, where no source says.")
]
ForceOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="TEAM[:ROUND]", help="Send a team to 64, 32, 16, 8, 4, final or (the default) title. Repeats."
    ),
]


@with_shared_options
def tournament(
    field: FieldOption = None,
    final_four: FinalFourOption = None,
    force: ForceOption = None,
    *,
    format: Format,
    **where: Any,
) -> None:
    """Each team's exact odds of reaching each round. Finished games are locked, and --force asks "what if"."""
    table, title, note = api.tournament.answer(force=force or (), field=field, final_four=final_four, **where)
    show(_for_reading(table, format), format, title=title, styles=_chances(table, ".1%"), note=note)


@with_shared_options
def bracket(
    entry: Annotated[Path | None, _file("--entry", "Follow the bracket that you submitted: round, pick.")] = None,
    rivals: Annotated[list[Path] | None, _file("--rivals", "Others' entries: entry, round, pick. Repeats.")] = None,
    blank: Annotated[bool, typer.Option("--blank", help="A page to fill in yourself, with the odds on it.")] = False,
    pool_size: Annotated[
        int | None, typer.Option(metavar="N", help="Pick to win a pool of N entries, not for the most points.")
    ] = None,
    scoring: Annotated[str, typer.Option(metavar="SIX", help="Points for a right pick.")] = api.SCORING,
    seed_points: Annotated[
        str, typer.Option(metavar="SIX", help="Further points, times the winner's seed.")
    ] = api.NO_SEED_POINTS,
    picks: Annotated[Path | None, _file("--picks", "The public's pick rates: team, round1 ... round6.")] = None,
    field: FieldOption = None,
    final_four: FinalFourOption = None,
    force: ForceOption = None,
    simulations: Annotated[
        int, typer.Option(help="Tournaments to search on, and as many to measure on.")
    ] = api.SIMULATIONS,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the simulations.")] = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Where to write. Default: HOME/brackets.")
    ] = None,
    *,
    format: Format,
    **where: Any,
) -> None:
    """Fill in a bracket, as a CSV and a page to print, or follow yours. --force fixes picks, not odds."""
    if rivals and not entry:
        raise PressboxError("--rivals are followed beside your own bracket: add --entry FILE.")
    if entry and (force or blank or out):
        raise PressboxError("--entry follows picks that are made, so --force, --blank and --out do not apply.")
    pool: dict[str, Any] = {"pool_size": pool_size, "scoring": scoring, "seed_points": seed_points, "picks": picks}
    pool |= {"field": field, "final_four": final_four, "simulations": simulations, "seed": seed, **where}
    if entry:
        return _show_progress(*api.follow.answer(entry, rivals or (), **pool), format)
    table, title, note = api.bracket.answer(
        blank=blank, force=force or (), out=out or Home.at(where["home"]) / "brackets", **pool
    )
    if format == Format.table and not blank:
        table = table.with_columns(table["upset"].replace_strict({True: "upset", False: ""})).drop("round", "id")
    return show(_for_reading(table, format), format, title=title, styles=_chances(table, ".0%"), note=note)


def _show_progress(table: "pl.DataFrame", title: str, note: str, format: Format) -> None:
    """People get the entries and the games as two tables."""
    if format != Format.table:
        return show(table, format, title=title, note=note)
    entries, games = (
        table.drop_nulls("entry")[:ENTRIES_SHOWN, :"chance_to_win"],
        table.drop_nulls("root_for")[:, "round_name":],
    )
    show(entries, title=title, styles={"expected_points": ".0f", "chance_to_win": ".1%"})
    if games.height:
        show(games, title="\nYour chance of winning the pool, by the next games:", styles=_chances(games, ".1%"))
    return print(note, end="\n" * bool(note))


def _for_reading(table: "pl.DataFrame", format: Format) -> "pl.DataFrame":
    return table.drop("projected") if format == Format.table else table


def _chances(table: "pl.DataFrame", style: str) -> dict[str, str]:
    return {column.name: style for column in table if column.dtype.is_float()}


def submission(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Default: HOME/brackets/submission_DATE.csv.")
    ] = None,
    as_of: EditionOption = None,
    home: HomeOption = None,
) -> None:
    """Write Kaggle's ID,Pred file, for every pair of teams in both leagues, as of before the first game."""
    from shared import atomic
    from shared.publishing.tables import as_csv

    rows, sources, note = api.submission.answer(home=home, as_of=as_of)
    out = out or Home.at(home) / "brackets" / f"submission_{max(re.findall(r'[0-9-]{10}', sources))}.csv"
    atomic.write_bytes(out, as_csv(rows))
    print(f"Wrote {rows.height:,} pairs, from {sources}, to {out}\n{note}".rstrip())
