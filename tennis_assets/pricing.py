"""Price any pairing from the numbers that an edition keeps.

    log-odds = stretch * (score_a - score_b + edge_ab) / sqrt(1 + doubt_a + doubt_b)

The record grades old editions with this formula, so it is fixed: a new model changes the numbers, never the formula.
A scheduled match has its published forecast, which is the same formula with that match's own conditions.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from shared.errors import PressboxError
from shared.publishing.editions import Edition
from tennis_assets.matches.events import asked_venue

if TYPE_CHECKING:
    import numpy as np

c = pl.col

SURFACES = ("hard", "clay", "grass")
FORMATS = (3, 5)
STANDS_FOR = {"carpet": "hard", "indoor": "hard"}
CONDITIONS = {"surface": pl.String, "best_of": pl.Int64, "event": pl.String}


def price(edition: Edition, pairings: pl.DataFrame) -> pl.DataFrame:
    """`pairings` (a_id, b_id) with `p_a`, which is null where the edition lacks a player.

    Where `surface` and `best_of` are not given, they are the event's or the scheduled match's, or hard and 3.
    """
    return Prices.read(edition).of(pairings)


def line_chances(
    edition: Edition, priced: pl.DataFrame, market: str, lines: "np.ndarray"
) -> "tuple[np.ndarray, np.ndarray]":
    """The chances of beating each line and of a push: on the `total` of games, or with side a's `spread` in games."""
    from tennis_assets.sets.matches import tallied
    from tennis_assets.sets.prices import beyond

    tally, sign = ("games", 1) if market == "total" else ("margin", -1)
    return beyond(tallied(price_play(edition, priced), tally)[0], tally, sign * lines)


def price_play(edition: Edition, pairings: pl.DataFrame, final_set: str | None = None) -> pl.DataFrame:
    """As `price`, with all that sets and games are worked out from."""
    from tennis_assets.sets.prices import in_play

    if not edition.has("serve_ratings"):
        raise PressboxError(f"The edition of {edition.label} is too old to price games. Run `pressbox run tennis`.")
    priced = Prices.read(edition).of(pairings.select("^(a_id|b_id|surface|best_of|event)$"), "serve_level")
    return in_play(priced, edition.table("serve_ratings"), edition.as_of.year, final_set)


def with_usual_conditions(rows: pl.DataFrame, tournaments: pl.DataFrame) -> pl.DataFrame:
    """Fill in `surface` and `best_of` as each row's `event` last had them."""
    if tournaments.is_empty() or not rows["event"].count():
        return rows
    usual = (
        asked_venue(rows["event"]).to_frame("venue").join(tournaments, on="venue", how="left", maintain_order="left")
    )
    return rows.with_columns(c(name).fill_null(usual[name]) for name in ("surface", "best_of"))


@dataclass(frozen=True)
class Prices:
    player_scores: pl.DataFrame
    head_to_head: pl.DataFrame
    predictions: pl.DataFrame
    tournaments: pl.DataFrame

    @classmethod
    def read(cls, edition: Edition) -> "Prices":
        tournaments = edition.table("tournaments") if edition.has("tournaments") else pl.DataFrame()
        return cls(
            edition.table("player_scores"), edition.table("head_to_head"), edition.table("predictions"), tournaments
        )

    def of(self, pairings: pl.DataFrame, *more: str) -> pl.DataFrame:
        """`more` names further numbers to take from a scheduled match's forecast."""
        given = {name: (c(name) if name in pairings else pl.lit(None)).cast(kind) for name, kind in CONDITIONS.items()}
        asked = self._scheduled(
            with_usual_conditions(pairings.select("a_id", "b_id", **given), self.tournaments), more
        ).with_columns(c("surface").fill_null("hard"), c("best_of").fill_null(3))
        conditions = asked.select(*CONDITIONS, *more)
        asked = asked.with_columns(c("surface").replace(STANDS_FOR), c("best_of").replace(1, 3))
        for column, allowed in (("surface", SURFACES), ("best_of", FORMATS)):
            if wrong := set(asked[column]) - set(allowed):
                raise PressboxError(f"{column} must be one of {', '.join(map(str, allowed))}, not {wrong.pop()!r}.")
        scores = self.player_scores.with_columns(c("best_of").cast(pl.Int64))
        for side in "ab":
            own = scores.select("surface", "best_of", c("id", "score", "doubt", "stretch").name.prefix(f"{side}_"))
            asked = asked.join(own, on=[f"{side}_id", "surface", "best_of"], how="left", maintain_order="left")
        edges = self.head_to_head.select("a_id", "b_id", "edge")
        edges = edges.filter(c("a_id").is_in(pl.concat([asked["a_id"], asked["b_id"]]).implode()))
        edges = pl.concat([edges, edges.select(a_id="b_id", b_id="a_id", edge=-c("edge"))])
        lead = c("a_score") - c("b_score") + c("edge").fill_null(0)
        log_odds = c("a_stretch") * lead / (1 + (c("a_doubt") + c("b_doubt"))).sqrt()
        # Working from the favourite's side makes the two orders add up to 1 exactly, to the last bit.
        favourite = 1 / (1 + (-log_odds.abs()).exp())
        p_a = pl.coalesce("published", pl.when(log_odds >= 0).then(favourite).otherwise(1 - favourite))
        priced = asked.join(edges, on=["a_id", "b_id"], how="left", maintain_order="left")
        return pairings.with_columns(*conditions, priced.select(p_a=p_a).to_series())

    def _scheduled(self, asked: pl.DataFrame, more: tuple[str, ...]) -> pl.DataFrame:
        """With the `published` chance and the conditions of each pair's next match, unless others are asked for."""
        if self.predictions.is_empty():
            return asked.with_columns(pl.lit(None, pl.Float64).alias(name) for name in ("published", *more))
        p_home = c("home_team_prob_win")
        favourite = pl.max_horizontal(p_home, 1 - p_home)
        listed = pl.concat(
            self.predictions.select(
                c(*CONDITIONS).name.prefix("listed_"),
                "date",
                *more,
                a_id=f"{a}_id",
                b_id=f"{b}_id",
                published=pl.when(leads).then(favourite).otherwise(1 - favourite),
            )
            for a, b, leads in (("home", "away", p_home >= 0.5), ("away", "home", p_home < 0.5))
        )
        listed = listed.sort("date", maintain_order=True).unique(["a_id", "b_id"], keep="first")
        same = pl.all_horizontal((c(name) == c(f"listed_{name}")).fill_null(True) for name in ("surface", "best_of"))
        return asked.join(listed, on=["a_id", "b_id"], how="left", maintain_order="left").select(
            "a_id",
            "b_id",
            *(c(name).fill_null(pl.when(same).then(f"listed_{name}")) for name in CONDITIONS),
            pl.when(same).then(c("published", *more)).name.keep(),
        )
