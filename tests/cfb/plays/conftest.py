import polars as pl
import pytest

from cfb_assets.plays.efficiency import with_form
from cfb_assets.plays.models.champions import PlayModels
from cfb_assets.plays.settings import FormSettings, InGameSettings
from cfb_assets.plays.training import plays_of


@pytest.fixture(scope="session")
def plays(league, truth):
    expected = truth[0].select("game_id", home_margin="true_margin", home_rating_margin="true_margin")
    return with_form(plays_of(expected, league.plays), FormSettings())


@pytest.fixture(scope="session")
def models(plays):
    """The last season is left for testing."""
    return PlayModels.fit(plays.filter(pl.col("season") < 2025), InGameSettings())
