"""Answers about players, from a published edition."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import polars as pl

from shared.data.names import BETTER_KNOWN, Names
from shared.errors import PressboxError
from shared.home import Home
from shared.publishing.editions import Edition, editions, find_edition, find_forecast
from shared.publishing.tables import rounded
from tennis_assets import SPORT
from tennis_assets.names import as_names, renown, spellings
from tennis_assets.pricing import STANDS_FOR, SURFACES, Prices, price_play

c = pl.col

TOURS = [league.name for league in SPORT.leagues]
CHART_GAP_DAYS = 270  # a longer absence breaks the line
ELO = "from tennis.elo where date between $1 and $2 and list_contains($3, league)"
PLAYED = """
    select listing, round, surface, score, finish, columns('.*_rating.*')
    from tennis.known_matches join tennis.match_ratings using (listing) where known_on between $1 and $2
"""


@dataclass(frozen=True)
class Tour:
    edition: Edition
    with_retired: bool = False

    @cached_property
    def players(self) -> pl.DataFrame:
        return self.edition.table("players")

    @cached_property
    def spellings(self) -> pl.DataFrame:
        wanted = self.players if self.with_retired else self.players.drop_nulls("rating")
        return self.edition.table("spellings").filter(c("id").is_in(wanted["id"].implode()))

    @cached_property
    def names(self) -> Names:
        return as_names(self.spellings, self.kind)

    @property
    def kind(self) -> str:
        return "player" if self.with_retired else "current player"

    def knows(self, name: str) -> bool:
        return self.names.get(name) is not None


def tour_name(league: str) -> str:
    if league.lower() not in TOURS:
        raise PressboxError(f"Unknown tour {league!r}. Choose from {', '.join(TOURS)}.")
    return league.lower()


def tours(home: Home, league: str | None, as_of: date | None, *, with_retired: bool = False) -> list[Tour]:
    """The tour asked for, or else all that have an edition."""
    published = [name for name in TOURS if any(as_of is None or old.as_of <= as_of for old in editions(home, name))]
    chosen = [tour_name(league)] if league else published or TOURS
    find = find_edition if with_retired else find_forecast  # only weekly editions keep careers
    return [Tour(find(home, name, as_of), with_retired) for name in chosen]


def knowing_most(candidates: Sequence[Tour], names: Sequence[str]) -> list[Tour]:
    known = [sum(map(tour.knows, names)) for tour in candidates]
    return [tour for tour, count in zip(candidates, known, strict=True) if count == max(known)]


def tour_of(candidates: Sequence[Tour], names: Sequence[str]) -> Tour:
    """The one tour that has all of these players."""
    if len(candidates) == 1:
        return candidates[0]
    least_known = [min(renown(tour.names, name) for name in names) for tour in candidates]
    if max(least_known) > BETTER_KNOWN * min(least_known):
        return candidates[least_known.index(max(least_known))]
    # Searched together, the tours give the nearest matches from both, and a surname on both is ambiguous.
    labelled = (tour.spellings.with_columns(c("id") + f", {tour.edition.league}") for tour in candidates)
    both = as_names(pl.concat(labelled, how="diagonal"), candidates[0].kind)
    by_name = [name for name in names if not any(name in tour.names.shown for tour in candidates)]
    leagues = {both.find(name).rpartition(", ")[2] for name in by_name}
    chosen = [tour for tour in candidates if tour.edition.league in leagues] or knowing_most(candidates, names)
    if len(chosen) > 1:
        raise PressboxError("These names do not point to one tour. Choose it with --league atp or --league wta.")
    chosen[0].names.notes += both.notes  # so that nothing is said twice
    return chosen[0]


def forecast(tour: Tour, a: str, b: str, surface: str | None, best_of: int | None) -> pl.DataFrame:
    ids = list(tour.names.opponents(a, b))
    pairings = pl.DataFrame({"a_id": ids, "b_id": ids[::-1], "surface": surface, "best_of": best_of})
    prices = Prices.read(tour.edition)
    met = prices.head_to_head.filter(a_id=min(ids), b_id=max(ids))
    wins = {min(ids): met["a_wins"].sum(), max(ids): met["b_wins"].sum()}
    sides = prices.of(pairings).join(tour.players, left_on="a_id", right_on="id", maintain_order="left")
    surface = sides["surface"][0]
    return sides.select(
        player="name",
        prob_win="p_a",
        fair_odds=1 / c("p_a"),
        rating=c("rating").round(1),
        surface_rating=c(f"{STANDS_FOR.get(surface, surface)}_rating").round(1),
        official_rank="official_rank",
        head_to_head_wins=c("a_id").replace_strict(wins),
        surface="surface",
        best_of="best_of",
        event="event",
    )


def sets(
    tour: Tour, a: str, b: str, surface: str | None, best_of: int | None, event: str | None, final_set: str | None
) -> dict[str, pl.DataFrame]:
    """The markets `sets`, `over`, `handicap` and `tiebreaks` from a's side, both `players`, and the `match`."""
    from tennis_assets.sets.prices import markets  # NumPy would slow the other look-ups

    ids = tour.names.opponents(a, b)
    asked = pl.DataFrame({"a_id": ids[0], "b_id": ids[1], "surface": surface, "best_of": best_of, "event": event})
    match = price_play(tour.edition, asked, final_set)
    tables = markets(match)
    summary = tables.pop("summary")
    p_a, _, _, *holds = summary.row(0)
    players = pl.DataFrame({"id": ids, "prob_win": [p_a, 1 - p_a], "holds_serve": holds}).join(
        tour.edition.table("serve_ratings").filter(surface=match["court"][0]), on="id", maintain_order="left"
    )
    shown = players.select(
        c("id").replace(tour.names.shown).alias("player"), "prob_win", "holds_serve", "^.*_points_won$"
    )
    return tables | {"players": shown, "match": match.hstack(summary.select("games", "margin"))}


def profile(tour: Tour, id_: str) -> tuple[str, pl.DataFrame]:
    """A line about the player, and the ratings and places overall, on each surface and at the career's best month."""
    player = tour.players.filter(id=id_).row(0, named=True)
    ranked = next(tour.edition.table("rankings").filter(id=id_).iter_rows(named=True), {})
    peak = _career(tour, id_).sort("rating", "date").row(-1, named=True)
    rows = [("overall", player["rating"], ranked.get("rank"))]
    rows += [(surface, player[f"{surface}_rating"], ranked.get(f"{surface}_rank")) for surface in SURFACES]
    rows = [row for row in rows if row[1] is not None] + [(f"peak, {peak['date']:%B %Y}", peak["rating"], None)]
    facts = [
        player["name"],
        player["country"],
        player["age"] and f"aged {player['age']}",
        f"matches rated: {player['matches_played']:,}, the last by {player['last_match']}",
        player["official_rank"] and f"officially No. {player['official_rank']}",
    ]
    table = pl.DataFrame(rows, {"measure": pl.String, "rating": pl.Float64, "rank": pl.Int32}, orient="row")
    return ", ".join(filter(None, facts)), rounded(table, 1)


def career_chart(tour: Tour, id_: str) -> bytes:
    from shared.evaluation.plots import COLOURS, MUTED, chart, png

    career = _career(tour, id_)
    axes = chart(tour.names.shown[id_], y="Rating at each month's end", size=(8, 4.2))
    axes.set_title(tour.edition.label, color=MUTED)
    spell = (c("date").diff().dt.total_days() > CHART_GAP_DAYS).fill_null(False).cum_sum()
    for months in career.with_columns(spell=spell).partition_by("spell"):
        axes.plot(months["date"], months["rating"], color=COLOURS[0], linewidth=1.6, marker="o", markersize=2)
    peak = career.sort("rating", "date").row(-1, named=True)
    spot, label = (peak["date"], peak["rating"]), f"Peak: {peak['rating']}, {peak['date']:%b %Y}"
    axes.scatter(*spot, color=COLOURS[1], zorder=3)
    axes.annotate(label, spot, xytext=(0, 8), textcoords="offset points", ha="center", color=COLOURS[1])
    axes.margins(x=0.1, y=0.12)
    return png(axes)


def _career(tour: Tour, id_: str) -> pl.DataFrame:
    return tour.edition.table("careers").filter(id=id_)


def history(home: Home, year: int, player: str | None, league: str | None) -> pl.DataFrame:
    leagues = [tour_name(league)] if league else TOURS
    days = [f"{year:04}-01-01", f"{year:04}-12-31"] if 0 < year < 10_000 else [None, None]
    rows, played = from_warehouse(home, (ELO, [*days, leagues]), (PLAYED, days))

    def own(fact: str) -> pl.Expr:
        return pl.when("won").then(f"winner_{fact}").otherwise(f"loser_{fact}").alias(fact)

    def other(fact: str) -> pl.Expr:
        return pl.when("won").then(c(fact).shift(-1)).otherwise(c(fact).shift())

    first = "league", "date", "event", "round", "surface", "id", "name"
    rows = (
        rows.sort("league", maintain_order=True)
        .join(played, on="listing", maintain_order="left")
        .select(
            *first,
            other("id").alias("opponent_id"),
            other("name").alias("opponent"),
            *("won", "score", "finish", own("rating"), own("rating_after")),
            *(name for name in rows.columns if name not in (*first, "won", "listing")),
        )
    )
    if player:
        rows = rows.with_columns(key=pl.format("{} {}", "league", "id"))
        # A hundred points of rating make a player about three times as well known.
        players = rows.group_by(id="key").agg(c("name").first(), fame=(c("rating").max() / 100).exp()).sort("id")
        by_id = rows.select(id="key", spelling="id").unique()
        spelled = pl.concat([spellings(players), by_id.join(players.drop("name"), on="id")], how="vertical_relaxed")
        rows = rows.filter(key=as_names(spelled, "player").find(player)).drop("key")
    return rounded(rows.cast({pl.Float32: pl.Float64}), 1)


def from_warehouse(home: Home, *queries: tuple[str, Sequence[object]]) -> list[pl.DataFrame]:
    import duckdb

    try:
        with duckdb.connect(home.warehouse, read_only=True) as db:
            tables = [pl.DataFrame(db.sql(sql, params=params)) for sql, params in queries]
    except (duckdb.IOException, duckdb.CatalogException, duckdb.BinderException) as error:
        cause = str(error).partition("\n")[0]
        raise PressboxError(f"Cannot read tennis tables. `pressbox run tennis` builds them. {cause}") from error
    if tables[0].is_empty():
        raise PressboxError("The last run has no such matches.")
    return tables
