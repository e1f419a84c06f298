"""The margin filter, run over scores and box-score components."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from ncaa_assets import MEN
from ncaa_assets.components import COMPONENTS, with_components
from ncaa_assets.tendencies import with_tendencies
from shared.ratings.kalman import Effect, FilterSettings, State, filter_margins

c = pl.col
HOME_COURT = Effect("at_home", mean=3.3, variance=1.0, season_variance=0.05)


@dataclass(frozen=True)
class RatingSettings:
    men: FilterSettings = FilterSettings(  # noqa: RUF009
        margin_variance=95,
        surprise_cap=40,
        daily_variance=0.04,
        carry_over=0.56,
        long_memory=0.25,
        memory_decay=0.82,
        summer_variance=18,
        group_variance=0.5,
        initial_variance=60,
        newcomer_gap=-5,
    )
    women: FilterSettings = FilterSettings(  # noqa: RUF009
        margin_variance=95,
        surprise_cap=60,
        daily_variance=0.11,
        carry_over=0.7,
        long_memory=0.2,
        memory_decay=0.8,
        summer_variance=25,
        group_variance=0.6,
        initial_variance=120,
        newcomer_gap=-5,
    )
    edge_half_life: float = 200.0
    """In home games, or road games."""
    edge_prior_games: float = 100.0

    def of(self, league: str) -> FilterSettings:
        return self.men if league == MEN else self.women


def rate(
    games: pl.DataFrame, teams: pl.DataFrame, days: dict[date, int], settings: RatingSettings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """One league's `Features`, and its `TeamForm` on some days, each given with its season."""
    league = games["league"][0]
    filtered = filter_margins(
        with_components(games).with_columns(at_home=1.0 - c("neutral")),
        settings.of(league),
        [HOME_COURT],
        also=list(COMPONENTS),
        groups=teams.select("season", "id", group="conference"),
        states_on=days,
    )
    form = pl.concat(
        _form(filtered.states[day], teams.filter(season=season)["id"], settings.of(league)).with_columns(
            league=pl.lit(league), season=season, date=day
        )
        for day, season in sorted(days.items())
    )
    features = filtered.games.with_columns(level=(c("home_rating") + c("away_rating")) * c("at_home"))
    return with_tendencies(features, form, settings.edge_half_life, settings.edge_prior_games)


def _form(state: State, members: pl.Series, settings: FilterSettings) -> pl.DataFrame:
    """A row for each of the season's teams, and a last one for the home court."""
    ids = pl.Series("id", [*state.ids, None], pl.String)
    member = ids.is_in(members.implode()).fill_null(False).to_numpy()
    against_mean = np.append(state.variance_against(members.to_list()), 0)
    form = pl.DataFrame({"id": ids, "margin": state.mean, **state.also}).with_columns(
        variance=against_mean + settings.margin_variance / 2, daily_variance=settings.daily_variance
    )
    return form.filter(member | ids.is_null().to_numpy())
