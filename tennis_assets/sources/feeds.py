"""History comes from the frozen Sackmann archive, and the present from TennisMyLife."""

from collections.abc import Iterator
from datetime import date

from shared.data.feeds import Feed, RemoteFile

FIRST_SEASON, FIRST_LOWER_LEVEL_SEASON = 2000, 2008
ARCHIVE_ENDS = 2026  # in May
LAST_WHOLE_SEASON = 2024  # that every mirror of the archive has for both tours
LOWER_LEVELS = {"atp": "qual_chall", "wta": "qual_itf"}


def _archive(today: date) -> Iterator[RemoteFile]:
    for tour, lower in LOWER_LEVELS.items():
        for year in range(FIRST_SEASON, min(today.year, ARCHIVE_ENDS) + 1):
            yield RemoteFile(f"{tour}/{tour}_matches_{year}.csv", optional=year > LAST_WHOLE_SEASON)
            if year >= FIRST_LOWER_LEVEL_SEASON:
                yield RemoteFile(f"{tour}/{tour}_matches_{lower}_{year}.csv", optional=year > LAST_WHOLE_SEASON)


def _present(today: date) -> Iterator[RemoteFile]:
    """A whole season of overlap with the archive shows who TennisMyLife's players are."""
    names = ["ongoing_tourneys", "challenger_ongoing_tourneys", "wta_ongoing_tourneys"]
    for year in range(ARCHIVE_ENDS - 1, today.year + 2):
        names += [f"{year}", f"{year}_challenger", f"{year}_wta", f"atp_quali/{year}_atp_quali"]
    return (RemoteFile(f"{name}.csv", optional=True) for name in names)


FEEDS = (
    Feed(
        "sackmann",
        "Jeff Sackmann / Tennis Abstract",
        "CC BY-NC-SA 4.0",
        "https://raw.githubusercontent.com/Aneeshers/tennis-sackmann-archive/main",
        _archive,
    ),
    Feed(
        "tennismylife",
        "TennisMyLife",
        "Unclear: treat as non-commercial",
        "https://stats.tennismylife.org/data",
        _present,
    ),
)
