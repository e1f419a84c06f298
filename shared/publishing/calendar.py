"""When editions are due."""

import os
from datetime import date

from shared.home import Home
from shared.publishing.editions import editions
from shared.ratings.ranking import weeks_before
from shared.sport import Sport

WEEKS_MADE_UP = 4


def weekly_cron() -> str:
    """Monday at six, US Eastern: after the feeds' nightly rebuild, and before the day's games."""
    return os.environ.get("PRESSBOX_SCHEDULE", "0 6 * * 1")


def missed_weeks(home: Home, sport: Sport, day: date) -> list[date]:
    """The last few weeks before `day` that some league has not published, though it had begun to."""
    published = [{edition.as_of for edition in editions(home, league.name)} for league in sport.leagues]
    earlier = weeks_before(day, WEEKS_MADE_UP)[:-1]
    return [week for week in earlier if any(dates and week > min(dates) and week not in dates for dates in published)]
