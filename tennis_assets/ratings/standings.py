"""Where every player stands on an edition's date: ratings, ranks and their history."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

import numpy as np
import polars as pl

from shared.ratings.ranking import WEEK, rank, weeks_before
from tennis_assets.features.players import features, match_features
from tennis_assets.matches.timing import tour_clock
from tennis_assets.pricing import SURFACES
from tennis_assets.ratings.roster import YEAR, profiles
from tennis_assets.ratings.run import Run, in_points
from tennis_assets.ratings.timeline import Settled, Timeline, settled, with_probes
from tennis_assets.settings import Settings
from tennis_assets.sides import appearances

c = pl.col

ACTIVE_DAYS, YEAR_DAYS, PRICED_DAYS = 180, 315, 630  # on the tour's clock, which stops for the off-season
FEWEST_MATCHES = 8  # in that year, to be ranked
REMEMBERED_MATCHES = 100  # on the main tour, for a retired player to stay in the look-ups
CENTRED_PLAYERS = 50
CHARTED_PLAYERS, CHARTED_WEEKS = 200, 52
LEAD = timedelta(days=2)  # from an edition to a typical match that it prices, which matters for rest and fatigue


def _rate(line: Timeline, league: str, settings: Settings) -> dict[str, pl.DataFrame]:
    run = Run(line, league, settings)
    return {"features": match_features(line, features(run)), "by_match": run.by_match()}


@dataclass(frozen=True)
class Standings:
    """One league's filter, run through `matches` and on to the week of `as_of`."""

    matches: pl.DataFrame
    as_of: date
    settings: Settings
    fixtures: pl.DataFrame | None = None
    begun: Settled | None = None
    """The first of these matches, where they have been worked through already."""

    @cached_property
    def past(self) -> Settled:
        return self.begun or settled(self.matches, _rate, self.matches["league"][0], self.settings)

    @cached_property
    def _recent(self) -> Timeline:
        return self.past.resumed(self.matches)

    @cached_property
    def everyone(self) -> pl.DataFrame:
        """By number. Idle time runs to the league's last match, so that a long break does not empty the ranking."""
        clock = tour_clock(self._recent.players["last_match"])
        players = profiles(self._recent.players).with_row_index("number").with_columns(idle=clock.max() - clock)
        return players.with_columns(priced=c("idle") <= PRICED_DAYS)

    @cached_property
    def _priced(self) -> pl.Series:
        return self.everyone.filter("priced")["id"].sort()

    @cached_property
    def run(self) -> Run:
        """Through the matches since the finished seasons, the probes and the fixtures."""
        league = self.matches["league"][0]
        line = with_probes(self._recent, league, self._priced, self.as_of + LEAD, self.fixtures)
        return Run(line, league, self.settings)

    @property
    def probes(self) -> slice:
        return slice(self._recent.matches.height, self._recent.matches.height + len(SURFACES) * len(self._priced))

    @property
    def coming(self) -> slice:
        return slice(self.probes.stop, None)

    @cached_property
    def by_match(self) -> pl.DataFrame:
        """`Run.by_match`, for all the matches."""
        rated = pl.concat([self.past.results["by_match"], self.run.by_match()])
        return rated.with_columns(self.matches.select("listing", "day", "known_on", "finish"))

    @cached_property
    def _leaders(self) -> np.ndarray:
        return np.argsort(-self.run.strength.overall[self.probes, 0][:: len(SURFACES)], kind="stable")[:CENTRED_PLAYERS]

    @cached_property
    def players(self) -> pl.DataFrame:
        """Current players with their ratings, and the well-known retired ones without."""
        overall = in_points(self.run.strength.overall[self.probes, 0])[:: len(SURFACES)]
        by_surface = in_points(self.run.strength.on_surface[self.probes, 0]).reshape(-1, len(SURFACES))
        # Only differences between players mean anything on a surface, so the leaders are made level on each.
        by_surface -= (by_surface - overall[:, None])[self._leaders].mean(axis=0)
        ratings = pl.DataFrame(by_surface, [f"{surface}_rating" for surface in SURFACES], orient="row")
        ratings = ratings.with_columns(id=self._priced, rating=overall)
        clock = tour_clock(self.by_match["known_on"])
        this_year = self.by_match.filter(clock.max() - clock <= YEAR_DAYS, c("finish") != "walkover")
        played = np.bincount(appearances(this_year, "number")["number"], minlength=self.everyone.height)
        enough = played >= np.clip(played.max() // 6, 1, FEWEST_MATCHES)  # a league's first weeks ask for fewer
        age = ((pl.lit(self.as_of) - c("born")).dt.total_days() / YEAR).floor()
        return (
            self.everyone.with_columns(ranked=(c("idle") <= ACTIVE_DAYS) & pl.Series(enough), age=age)
            .filter(c("priced") | (c("tour_matches") >= REMEMBERED_MATCHES))
            .join(ratings, on="id", how="left")
            .sort("id")
        )

    @cached_property
    def week_ago(self) -> pl.DataFrame:
        """The ranked players' ratings in the edition of seven days earlier."""
        then = self.as_of - WEEK
        served = pl.when(c("detailed_on") < then).then(c("winner_served", "loser_served")).name.keep()
        recent = self._recent.matches.filter(c("known_on") < then).with_columns(served)
        matches = pl.concat([self.matches[: self.past.length], recent])
        earlier = replace(self, matches=matches, as_of=then, fixtures=None, begun=self.past)
        return (earlier.players if matches.height else self.players.clear()).filter("ranked").select("id", "rating")

    @cached_property
    def _after_each_match(self) -> pl.DataFrame:
        listed = c("number").is_in(self.players["number"].cast(pl.Int32).implode())
        rows = appearances(self.by_match, "number", "rating_after", keep=["known_on"], where=listed)
        return rows.rename({"rating_after": "rating"})

    def serve_ratings(self) -> pl.DataFrame:
        """Each current player's share of points on each surface, against the mean of the leading players."""
        serve, returns, usual, level = (own[self.probes, 0].reshape(-1, len(SURFACES)) for own in self.run.serving)
        return self.run.line.matches[self.probes].select(
            "surface",
            id="winner_id",
            serve_points_won=(usual + serve - returns[self._leaders].mean(axis=0)).ravel(),
            return_points_won=(1 - usual - serve[self._leaders].mean(axis=0) + returns).ravel(),
            serve_level=level.ravel(),
        )

    def careers(self) -> pl.DataFrame:
        """Each listed player's rating after the last match of every month played."""
        months = self._after_each_match.group_by("number", month=c("known_on").dt.month_start())
        careers = months.agg(c("rating").last(), date=c("known_on").max()).with_columns(c("rating").round())
        return careers.with_columns(self.everyone["id"][careers["number"]]).sort("id", "date")

    def rating_history(self) -> pl.DataFrame:
        """The leaders' ratings week by week. The last two weeks are those of the rankings."""
        leaders = self.players.filter("ranked").sort("rating", "id", descending=[True, False]).head(CHARTED_PLAYERS)
        numbers = leaders.select("id", c("number").cast(pl.Int32))
        results = self._after_each_match.join(numbers, on="number", maintain_order="left").cast({"rating": pl.Float64})
        earlier = (
            pl.DataFrame({"date": weeks_before(self.as_of, CHARTED_WEEKS)[:-2]})
            .join(leaders.select("id"), how="cross", maintain_order="left_right")
            .join_asof(
                results.sort("known_on", maintain_order=True),
                left_on="date",
                right_on="known_on",
                by="id",
                allow_exact_matches=False,
                check_sortedness=False,
            )
        )
        last_week = self.week_ago.join(leaders, on="id", how="semi").with_columns(date=self.as_of - WEEK)
        weeks = (earlier, last_week, leaders.with_columns(date=self.as_of))
        return pl.concat(week.select("id", "date", "rating") for week in weeks).drop_nulls().sort("id", "date")


def rankings(players: pl.DataFrame) -> pl.DataFrame:
    """Active players in order of rating, with their place on each surface."""
    week_ago = players.select("id", rating="rating_week_ago").drop_nulls()
    places = {f"{s}_rank": c(f"{s}_rating").round(6).rank("ordinal", descending=True) for s in SURFACES}
    return rank(players.filter("ranked"), week_ago).with_columns(c("^.*rating$").round(1), **places)


def rating_changes(
    matches: pl.DataFrame, match_ratings: pl.DataFrame, players: pl.DataFrame, as_of: date
) -> pl.DataFrame:
    """What each match that has come in since last week's edition did to both ratings, in words."""
    week = matches.filter(c("known_on") >= as_of - WEEK, c("finish") != "walkover")
    name = dict(players.select("id", "name").rows())
    beat = pl.format("Beat {}", c("loser_id").replace(name))
    lost = pl.format("Lost to {}", c("winner_id").replace(name))
    where = pl.format("({})", pl.concat_str("event", "round", separator=", ", ignore_nulls=True))
    result = pl.when(c("id") == c("winner_id")).then(beat).otherwise(lost)
    ending = pl.when(finish="retired").then(pl.lit("ret."))
    rated = week.join(match_ratings, on="listing")
    return appearances(rated, "id", "rating", "rating_after", keep=week.columns).select(
        "id",
        cause=pl.lit("game"),
        date="known_on",
        detail=pl.concat_str(result, "score", ending, where, separator=" ", ignore_nulls=True),
        change=(c("rating_after").cast(pl.Float64) - c("rating")).round(1),
    )
