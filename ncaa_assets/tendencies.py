"""What the filter cannot see about a team: its courts, the end of the floor that its edges come from, its pedigree.

Each is a running figure by team and date, which holds what was known after that day's games.
"""

import polars as pl

from ncaa_assets.boxes import STATS
from ncaa_assets.settings import RatingSettings
from shared.data.sides import SIDES, by_side
from shared.memo import remembered

c = pl.col
# A component's edge is own less allowed. Own plus allowed tells which of the two it is, and they last differently:
# a team's own free-throw shooting is skill, and its opponents' is luck.
ENDS = {
    "both_threes": "three-point shooting",
    "both_twos": "two-point shooting",
    "both_free_throws": "free-throw shooting",
    "both_rebounds": "offensive rebounds",
}
_NEEDED = ["season", "date", "^(home|away)_(id|rating|fgm|fga|fg3m|fg3a|ftm|fta|orb)$"]
_FORM = ["season", "date", "id", "margin"]


def with_tendencies(
    games: pl.DataFrame, form: pl.DataFrame, settings: RatingSettings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Add them to one league's filtered games, and to its teams' form."""
    hosted = games.select("date", "home_id", "away_id", "neutral", "margin", "expected").filter(~c("neutral"))
    hosted = hosted.drop_nulls("margin")
    for name, side in (("host_edge", "home_id"), ("guest_edge", "away_id")):
        edges = _court_edges(hosted, side, settings).rename({"edge": name})
        games = games.hstack(_before(games, side, edges) * games["at_home"])
        form = form.hstack(_before(form, "id", edges))
    # These start again each season, so the finished ones are remembered.
    own, finished = games.select(_NEEDED), c("season") < games["season"].max()
    gaps, figures = zip(
        remembered(_by_season, own.filter(finished), form.filter(finished).select(_FORM), settings),
        _by_season(own.filter(~finished), form.filter(~finished).select(_FORM), settings),
        strict=True,
    )
    places = games.select(pl.arg_sort_by(~finished, maintain_order=True).arg_sort()).to_series()
    return games.hstack(pl.concat(gaps)[places]), form.sort(~finished, maintain_order=True).hstack(pl.concat(figures))


def _by_season(games: pl.DataFrame, form: pl.DataFrame, settings: RatingSettings) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The columns that depend on their own season alone, for the games and for the form."""
    ends = _ends(games, settings)
    gaps = (_before(games, "home_id", ends) - _before(games, "away_id", ends)).select(pl.all().name.suffix("_gap"))
    # A team's rating before its first game still says a little about the best teams in March.
    sides = by_side(games.select("season", "date", "^(home|away)_(id|rating)$"))
    openers = sides.group_by("season", "id").agg(preseason=c("rating").get(c("date").arg_min()))
    home, away, teams = (
        rows.select("season", id=team).join(openers, on=["season", "id"], how="left", maintain_order="left")[
            "preseason"
        ]
        for rows, team in ((games, "home_id"), (games, "away_id"), (form, "id"))
    )
    figures = _before(form, "id", ends).with_columns(teams.fill_null(form["margin"]))
    return gaps.with_columns(preseason_gap=home - away).cast(pl.Float32), figures


def _before(rows: pl.DataFrame, team: str, running: pl.DataFrame) -> pl.DataFrame:
    """For each row, its team's figures after the last earlier day, or zero. With a `season` they restart each year."""
    keys = [key for key in ("season", "team") if key in running]
    found = rows.select("season", "date", team=team).join_asof(
        running, on="date", by=keys, allow_exact_matches=False, check_sortedness=False
    )
    return found.drop("season", "date", "team").fill_null(0.0)


def _court_edges(hosted: pl.DataFrame, side: str, settings: RatingSettings) -> pl.DataFrame:
    """A shrunken mean of how far hosts beat the filter when this team was on that side."""
    half_life, cap = settings.edge_half_life, settings.edge_surprise_cap
    surprise = (c("margin") - c("expected")).clip(-cap, cap).ewm_mean(half_life=half_life)
    decay = 0.5 ** (1 / half_life)
    weight = (1 - decay ** pl.int_range(1, pl.len() + 1)) / (1 - decay)
    return hosted.select("date", team=side, edge=(surprise * weight / (weight + settings.edge_prior_games)).over(side))


def _ends(games: pl.DataFrame, settings: RatingSettings) -> pl.DataFrame:
    """A shrunken mean, over the season, of each total in a team's games against that day's other games."""
    both = {stat: c(f"home_{stat}") + c(f"away_{stat}") for stat in STATS}
    totals = {
        "both_threes": 3 * both["fg3m"] - both["fg3a"],
        "both_twos": 2 * (both["fgm"] - both["fg3m"]) - settings.two_worth * (both["fga"] - both["fg3a"]),
        "both_free_throws": both["ftm"] - settings.free_throw_worth * both["fta"],
        "both_rebounds": both["orb"],
    }
    unusual = {name: total - total.mean().over("date") for name, total in totals.items()}
    boxed = games.drop_nulls("home_fga")
    sides = pl.concat(boxed.select("season", "date", team=f"{side}_id", **unusual) for side in SIDES)
    mean = c(ENDS).cum_sum() / (pl.int_range(1, pl.len() + 1) + settings.shooting_prior_games)
    return sides.sort("date", maintain_order=True).with_columns(mean.over("season", "team"))
