"""`pressbox ncaa`. Each command imports what it needs when it runs."""

from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ncaa_assets import MEN, WOMEN
from shared.cli.options import EditionOption, Format, FormatOption, HomeOption
from shared.cli.output import show
from shared.errors import PressboxError, within_limit

if TYPE_CHECKING:
    from shared.publishing.editions import Edition

app = typer.Typer(help="College basketball: pairings, tournament odds, brackets and Kaggle submissions.")
MOST_POINTS_A_PICK = 10_000


class Who(StrEnum):
    men = "men"
    women = "women"
    ncaam = MEN
    ncaaw = WOMEN


def _file(name: str, help: str) -> typer.models.OptionInfo:
    return typer.Option(name, metavar="FILE", exists=True, dir_okay=False, help=help)


LeagueOption = Annotated[
    Who | None,
    typer.Option("--league", case_sensitive=False, help="Default: the men's, unless the home has only the women's."),
]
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


@app.command()
def predict(
    team: str,
    opponent: str,
    at_home: Annotated[bool, typer.Option("--at-home", help="The first team hosts. Default: a neutral court.")] = False,
    league: LeagueOption = None,
    as_of: EditionOption = None,
    format: FormatOption = Format.table,
    home: HomeOption = None,
) -> None:
    """The chance that one team beats another, and by how much."""
    import polars as pl

    from ncaa_assets.pricing import price

    edition = _edition(home, league, as_of)
    names = edition.names()
    ids = names.opponents(team, opponent)
    pairing = pl.DataFrame({"date": edition.as_of, "a_id": ids[0], "b_id": ids[1], "neutral": not at_home})
    chance, margin = price(edition, pairing).select("p_a", "margin").row(0)
    sides = pl.DataFrame({"id": ids, "prob_win": [chance, 1 - chance], "margin": [margin, -margin]})
    ranked = sides.join(edition.table("rankings"), on="id", maintain_order="left")
    table = ranked.select(pl.col("name").alias("team"), "rank", "rating", pl.col("prob_win", "margin").round(6))
    where = f"at {table['team'][0]}" if at_home else "on a neutral court"
    styles = {"rating": "+.1f", "prob_win": ".1%", "margin": "+.1f"}
    show(table, format, title=f"{edition.label}, {where}", styles=styles)


@app.command()
def tournament(
    league: LeagueOption = None,
    field: FieldOption = None,
    final_four: FinalFourOption = None,
    force: ForceOption = None,
    as_of: EditionOption = None,
    format: FormatOption = Format.table,
    home: HomeOption = None,
) -> None:
    """Each team's exact odds of reaching each round. Finished games are locked, and --force asks "what if"."""
    from ncaa_assets import lookups
    from ncaa_assets.brackets.tournament import REACHED
    from ncaa_assets.pricing import Pricer
    from shared.publishing.tables import rounded

    edition = _edition(home, league, as_of)
    drawn = lookups.with_forced(lookups.load_tournament(edition, field, final_four), edition.names(), force or ())
    title = edition.label + (f", supposing {', '.join(force)}" if force else "")
    note = "" if drawn.is_paired else "The last two rounds need the Final Four pairing: add --final-four A/B."
    table = rounded(drawn.odds(Pricer.of(edition)), 6)
    show(table, format, title=title, styles=dict.fromkeys(REACHED, ".1%"), note=note)


@app.command()
def bracket(
    league: LeagueOption = None,
    pool_size: Annotated[
        int | None, typer.Option(metavar="N", help="Pick to win a pool of N entries, not for the most points.")
    ] = None,
    scoring: Annotated[str, typer.Option(metavar="SIX", help="Points for a right pick.")] = "10,20,40,80,160,320",
    seed_points: Annotated[
        str, typer.Option(metavar="SIX", help="Further points, times the winner's seed.")
    ] = "0,0,0,0,0,0",
    picks: Annotated[Path | None, _file("--picks", "The public's pick rates: team, round1 ... round6.")] = None,
    field: FieldOption = None,
    final_four: FinalFourOption = None,
    force: ForceOption = None,
    simulations: Annotated[int, typer.Option(help="Tournaments to search on, and as many to measure on.")] = 30_000,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the simulations.")] = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Where to write. Default: HOME/brackets.")
    ] = None,
    as_of: EditionOption = None,
    format: FormatOption = Format.table,
    home: HomeOption = None,
) -> None:
    """Fill in a bracket, as a CSV and a page to print. --force fixes your picks, and leaves the odds alone."""
    from ncaa_assets import lookups
    from ncaa_assets.brackets.entry import Rules, fill_in
    from shared.home import Home

    if picks and pool_size is None:
        raise PressboxError("Pick rates matter only against a pool: add --pool-size N.")
    rules = Rules(_six("--scoring", scoring), _six("--seed-points", seed_points), pool_size, picks, simulations, seed)
    edition = _edition(home, league, as_of)
    drawn = lookups.load_tournament(edition, field, final_four)
    lookups.require_pairing(drawn)
    entry = fill_in(edition, drawn, lookups.with_forced(drawn, edition.names(), force or ()), rules)
    files = entry.write(out or Home.at(home) / "brackets")
    table = entry.table.filter(entry.table["round"] >= 3).drop("round", "id") if format == Format.table else entry.table
    note = "\n".join([*entry.remarks, "All 63 picks, and the page to print:", *(f"  {file}" for file in files)])
    show(table, format, title=f"{edition.label}: {entry.aim.lower()}", styles={"chance": ".0%"}, note=note)


@app.command()
def submission(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Default: HOME/brackets/submission_DATE.csv.")
    ] = None,
    as_of: EditionOption = None,
    home: HomeOption = None,
) -> None:
    """Write Kaggle's ID,Pred file, for every pair of teams in both leagues."""
    import polars as pl

    from ncaa_assets import lookups
    from shared import atomic
    from shared.home import Home
    from shared.publishing.tables import as_csv

    both = [_edition(home, who, as_of) for who in (Who.men, Who.women)]
    men, women = map(lookups.season_of_edition, both)
    if men != women:
        raise PressboxError(f"The men's edition is of {men} and the women's of {women}. A submission needs one season.")
    rows = pl.concat(map(lookups.submission_rows, both))
    out = out or Home.at(home) / "brackets" / f"submission_{max(edition.as_of for edition in both)}.csv"
    atomic.write_bytes(out, as_csv(rows))
    print(f"Wrote {rows.height:,} pairs, from {' and '.join(edition.label for edition in both)}, to {out}")


def _edition(home: Path | None, who: Who | None, as_of: date | None) -> "Edition":
    from shared.home import Home
    from shared.publishing.editions import editions, find_edition

    at = Home.at(home)
    womens = who in (Who.women, Who.ncaaw) if who else not editions(at, MEN) and editions(at, WOMEN)
    return find_edition(at, WOMEN if womens else MEN, as_of)


def _six(option: str, text: str) -> list[int]:
    parts = text.replace("/", " ").replace(",", " ").split()
    if len(parts) != 6 or not all(part.isdecimal() for part in parts):
        raise PressboxError(f"{option} takes six whole numbers, one for each round, such as 1,2,4,8,16,32.")
    return [within_limit(f"Each of {option}", int(part), least=0, most=MOST_POINTS_A_PICK) for part in parts]
