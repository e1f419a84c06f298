"""What the sports' `pricing.price(edition, pairings)` have in common.

Pairings have `a_id`, `b_id`, `date` and `neutral`; side a is at home unless the ground is neutral. Pricing keeps their
order, and adds `p_a` and, where the sport has them, `p_draw`, `margin`, `margin_sd`, `total` and `total_sd`.
"""

from collections.abc import Callable

import polars as pl

from shared.data.columns import with_defaults
from shared.publishing.editions import Edition

c = pl.col
Price = Callable[[pl.DataFrame], pl.DataFrame]
PUBLISHED = {
    "p_a": "home_team_prob_win",
    "p_draw": "draw_prob",
    "margin": "home_margin",
    **{name: name for name in ("margin_sd", "total", "total_sd")},
}
"""Each column of a price, and its name in `predictions`."""


def price_scheduled(edition: Edition, pairings: pl.DataFrame, from_ratings: Price) -> pl.DataFrame:
    """A scheduled game keeps its published forecast and its venue. Any other is priced `from_ratings`."""

    def price(placed: pl.DataFrame) -> pl.DataFrame:
        priced = from_ratings(placed)
        if "total" not in priced and edition.has("scoring"):
            priced = with_totals(priced, edition.table("scoring"))
        return _as_published(priced, edition.table("predictions"))

    return at_scheduled_venue(edition, pairings, price)


def at_scheduled_venue(edition: Edition, pairings: pl.DataFrame, price: Price) -> pl.DataFrame:
    """Price each pairing where and when it is scheduled, as far as a null `date` or `neutral` leaves that open.

    Of several meetings, the next that is not at side b's home is meant. Adds `b_at_home`, for those that are.
    """
    if "placed" in pairings:  # by a caller further up
        return price(pairings)
    open_to_us = {"date": pl.Date, "neutral": pl.Boolean}
    asked = with_defaults(pairings, open_to_us).cast(pl.Schema(open_to_us)).with_row_index("asked")
    games = edition.table("predictions").select(day="date", on_neutral="neutral", a_id="home_id", b_id="away_id")
    listed = pl.concat([games.with_columns(turned=False), games.with_columns(a_id="b_id", b_id="a_id", turned=True)])
    # A late game is on the next day in UTC.
    days_off, b_at_home = (c("day") - c("date")).dt.total_days().abs(), c("turned") & ~c("on_neutral")
    found = (
        asked.join(listed, on=["a_id", "b_id"])
        .filter(
            (days_off <= 1).fill_null(True), c("neutral").is_null() | ((c("neutral") == c("on_neutral")) & ~b_at_home)
        )
        .sort(days_off, b_at_home, "day", "turned")
        .unique("asked", keep="first")
        .select("asked", "day", "on_neutral", "turned")
    )
    placed = asked.join(found, on="asked", how="left", maintain_order="left").with_columns(
        c("turned").fill_null(False),
        date=pl.coalesce("day", "date", pl.lit(edition.as_of)),
        neutral=pl.coalesce("on_neutral", "neutral", False),
    )
    turned = pl.lit(placed["turned"])
    sides = [
        pl.when(turned).then(other).otherwise(own).alias(own) for own, other in (("a_id", "b_id"), ("b_id", "a_id"))
    ]
    priced = price(placed.drop("asked", "day", "on_neutral", "turned").with_columns(*sides, placed=True))
    for_b = {"p_a": 1 - c("p_a") - (c("p_draw") if "p_draw" in priced else 0), "margin": -c("margin")}
    return priced.with_columns(
        *sides,
        *(pl.when(turned).then(value).otherwise(name).alias(name) for name, value in for_b.items() if name in priced),
        b_at_home=turned & ~c("neutral"),
    ).drop("placed", strict=False)


def _as_published(priced: pl.DataFrame, predictions: pl.DataFrame) -> pl.DataFrame:
    game = ["date", "a_id", "b_id", "neutral"]
    published = predictions.rename({"home_id": "a_id", "away_id": "b_id"}).unique(game, keep="first")
    kept = priced.select(game).join(published, on=game, how="left", maintain_order="left")
    names = [name for name in PUBLISHED if name in priced and PUBLISHED[name] in kept]
    return priced.with_columns(kept[PUBLISHED[name]].fill_null(priced[name]).alias(name) for name in names)


def with_totals(priced: pl.DataFrame, scoring: pl.DataFrame) -> pl.DataFrame:
    """Add `total` and `total_sd` to rows of `a_id`, `b_id`, `margin` and, optionally, `postseason`."""
    return priced.with_columns(**_totals(scoring, "a_id", "b_id", c("margin"), "postseason" in priced))


def with_scores(predictions: pl.DataFrame, scoring: pl.DataFrame) -> pl.DataFrame:
    """As `with_totals` for rows of `Predictions`, with `home_points` and `away_points` too."""
    total, margin = c("total"), c("home_margin")
    totals = _totals(scoring, "home_id", "away_id", margin, "postseason" in predictions)
    return predictions.with_columns(**totals).with_columns(
        home_points=(total + margin) / 2, away_points=(total - margin) / 2
    )


def _totals(scoring: pl.DataFrame, a: str, b: str, margin: pl.Expr, staged: bool) -> dict[str, pl.Expr]:
    league = scoring.select(c("scoring", "mismatch", "postseason", "dispersion").mean()).row(0, named=True)
    parts = c(a, b).replace_strict(
        scoring["id"], scoring["scoring"], default=league["scoring"], return_dtype=pl.Float64
    )
    total = pl.sum_horizontal(parts) + league["mismatch"] * margin**2
    if staged:
        total += league["postseason"] * c("postseason").cast(pl.Float64).fill_null(0)
    total = total.clip(margin.abs())  # the underdog cannot score less than nothing
    return {"total": total, "total_sd": (league["dispersion"] * total).sqrt()}


def with_offence_and_defence(rankings: pl.DataFrame, scoring: pl.DataFrame) -> pl.DataFrame:
    """Add `points_for` and `points_against` an average ranked team, which differ by `rating`, and `pace`.

    Pace is 100 on average. It follows possessions where they are counted, and else points.
    """
    own = rankings.select("id").join(scoring, on="id", how="left", maintain_order="left")
    counted = c("possessions" if own["possessions"].count() else "scoring")
    total, pace = own.select(total=c("scoring") + c("scoring").mean(), pace=50 + 50 * counted / counted.mean())
    rating = rankings["rating"]
    return rankings.with_columns(pace, points_for=(total + rating) / 2, points_against=(total - rating) / 2)


def scheduled_note(edition: Edition, a_id: str, b_id: str) -> str:
    """A sentence on the sides' next game against each other, or nothing."""
    games = edition.table("predictions").filter(c("home_id").is_in([a_id, b_id]), c("away_id").is_in([a_id, b_id]))
    if games.is_empty():
        return ""
    game = games.sort("date").row(0, named=True)
    where = "on neutral ground" if game["neutral"] else f"at {game['home_team']}"
    return f"They next meet on {game['date']}, {where}: {game['home_team']} {game['home_team_prob_win']:.1%}."
