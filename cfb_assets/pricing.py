"""Any pairing's margin and chances, from the ratings that an edition keeps."""

import polars as pl

from shared.publishing.editions import Edition
from shared.ratings.normal import normal_cdf

c = pl.col


def price(edition: Edition, pairings: pl.DataFrame) -> pl.DataFrame:
    """Add `p_a`, `margin` and `margin_sd`. A scheduled game gets its published forecast, which allows for rest."""
    teams = edition.table("team_ratings")
    games = edition.table("predictions")
    listed = games.select("neutral", a_id="home_id", b_id="away_id", published="home_margin", published_sd="margin_sd")
    swapped = listed.filter("neutral").with_columns(a_id="b_id", b_id="a_id", published=-c("published"))
    scheduled = pl.concat([listed, swapped]).unique(["a_id", "b_id", "neutral"], keep="first")

    def of(side: str, column: str) -> pl.Expr:
        return c(f"{side}_id").replace_strict(teams["id"], teams[column], default=None)

    priced = pairings.join(scheduled, on=["a_id", "b_id", "neutral"], how="left", maintain_order="left").with_columns(
        margin=pl.coalesce(
            "published", of("a", "rating") - of("b", "rating") + ~c("neutral") * of("a", "home_advantage")
        ),
        margin_sd=pl.coalesce("published_sd", (of("a", "variance") + of("b", "variance")).sqrt()),
    )
    chance = normal_cdf((priced["margin"] / priced["margin_sd"]).to_numpy())
    return priced.drop("published", "published_sd").with_columns(p_a=pl.Series(chance).fill_nan(None))
