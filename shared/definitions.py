"""The one Dagster code location: every installed sport, on the home that PRESSBOX_HOME names."""

import dagster as dg

from shared.home import Home
from shared.orchestration.jobs import sport_definitions
from shared.sport import installed_sports


@dg.definitions
def defs() -> dg.Definitions:
    home = Home.at()
    return dg.Definitions.merge(*(sport_definitions(home, sport) for sport in installed_sports().values()))
