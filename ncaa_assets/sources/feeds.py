"""The live feed: ESPN's schedules and team box scores, as sportsdataverse publishes them."""

from collections.abc import Iterator
from datetime import date
from functools import partial

from ncaa_assets.seasons import FIRST_MONTH
from shared.data.feeds import SPORTSDATAVERSE, Feed, RemoteFile

FIRST_SEASON = 2012


def _releases(today: date) -> Iterator[RemoteFile]:
    # No single file is essential: the publisher's coverage of early seasons differs by league.
    newest = today.year + (today.month >= FIRST_MONTH)
    for season in range(FIRST_SEASON, newest + 1):
        file = partial(RemoteFile, optional=True, current=season == newest)
        for who, prefix in (("mens", "mbb"), ("womens", "wbb")):
            release = f"espn_{who}_college_basketball"
            yield file(f"{release}_schedules/{prefix}_schedule_{season}.parquet", megabytes=4)
            yield file(f"{release}_team_boxscores/team_box_{season}.parquet", megabytes=0.6)


ESPN = Feed("espn", "sportsdataverse, from ESPN", "CC BY 4.0", SPORTSDATAVERSE, _releases)
FEEDS = [ESPN]
