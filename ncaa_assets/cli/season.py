"""The commands about teams, conferences and bids."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ncaa_assets import api
from ncaa_assets.cli.options import with_shared_options
from shared.cli.options import Format
from shared.cli.output import cell, show

if TYPE_CHECKING:
    import polars as pl

ConferenceOption = Annotated[str | None, typer.Option(metavar="NAME", help="Only this conference.")]
TopOption = Annotated[int, typer.Option(min=1, metavar="N", help="How many teams the table shows. CSV has them all.")]


@with_shared_options
def predict(
    team: str,
    opponent: str,
    at_home: Annotated[bool, typer.Option("--at-home", help="The first team hosts. Default: a neutral court.")] = False,
    *,
    format: Format,
    **where: Any,
) -> None:
    """The chance that one team beats another, and by how much."""
    table, title, note = api.predict.answer(team, opponent, at_home, **where)
    styles = {"rating": "+.1f", "prob_win": ".1%", "margin": "+.1f", "points": ".0f"}
    show(table, format, title=title, styles=styles, note=note)


@with_shared_options
def team(name: Annotated[str, typer.Argument(metavar="TEAM")], *, format: Format, **where: Any) -> None:
    """A team's records, résumé and four factors, and each of its games beside our forecast."""
    import polars as pl

    games, title, _ = api.team.answer(name, **where)
    title = "\n".join(map(cell, title.splitlines()))
    if format == Format.table:
        if (factors := api.factors.answer(games["id"][0] if games.height else name, **where).table).height:
            show(factors, title=title, styles={"offence": ".1%", "defence": ".1%"})
            title = " "
        won = pl.when(pl.col("score") > pl.col("opponent_score")).then(pl.lit("W")).otherwise(pl.lit("L"))
        result = pl.format("{} {}-{}", won, "score", "opponent_score")
        games = games.select("date", "venue", "opponent", "prob_win", "expected_margin", result=result)
    show(games, format, title=title, styles={"prob_win": ".0%", "expected_margin": "+.1f"})


@with_shared_options
def standings(conference: ConferenceOption = None, *, format: Format, **where: Any) -> None:
    """Each conference's records, now and projected, and the odds of its title and its tournament."""
    table, title, _ = api.standings.answer(conference, **where)
    if format == Format.table:
        table = table.select(
            *("conference", "name"),
            record=_record(""),
            in_conference=_record("conference_"),
            projected=_record("projected_"),
            projected_in_conference=_record("projected_conference_"),
            title="conference_title",
            tournament="conference_tournament",
        )
    show(table, format, title=title, styles={"title": ".0%", "tournament": ".0%"})


@with_shared_options
def resumes(conference: ConferenceOption = None, top: TopOption = 75, *, format: Format, **where: Any) -> None:
    """Wins above bubble, strength of record and quadrant records."""
    table, title, _ = api.resumes.answer(conference, **where)
    if format == Format.table:
        records = {"record": _record("")} | {f"q{n}": _record(f"q{n}_") for n in range(1, 5)}
        table = table.head(top).select("name", "rank", "wins_above_bubble", "strength_of_record", **records)
    show(table, format, title=title, styles={"wins_above_bubble": "+.1f"})


@with_shared_options
def field(*, format: Format, **where: Any) -> None:
    """The projected field, with the last four in and the first four out."""
    table, title, _ = api.field.answer(**where)
    if format == Format.table:
        play_in = table["play_in"].replace_strict({True: "play-in", False: ""})
        table = table.select("seed", "name", "conference", "status", play_in, "^(bid|real_seed)$")
    show(table, format, title=title, styles={"bid": ".0%"})


@with_shared_options
def bids(conference: ConferenceOption = None, top: TopOption = 75, *, format: Format, **where: Any) -> None:
    """Each team's chance of a bid, of each seed and of each round, over whole simulated seasons."""
    import polars as pl

    table, title, _ = api.bids.answer(conference, **where)
    if format == Format.table:
        seeds = pl.concat_list(r"^seed_\d+$").list
        likeliest = pl.when(pl.col("bid") > 0).then(seeds.arg_max() + 1).alias("likeliest_seed")
        table = table.head(top).select(
            "name", "bid", "automatic", likeliest, "seed_1", "sweet_16", "final_four", "title"
        )
    styles = dict.fromkeys(("bid", "automatic", "seed_1", "sweet_16", "final_four"), ".0%") | {"title": ".1%"}
    show(table, format, title=title, styles=styles)


def _record(prefix: str) -> "pl.Expr":
    import polars as pl

    wins, losses = pl.col(f"{prefix}wins"), pl.col(f"{prefix}losses")
    return pl.format("{}-{}", wins.round().cast(pl.Int32), ((wins + losses).round() - wins.round()).cast(pl.Int32))
