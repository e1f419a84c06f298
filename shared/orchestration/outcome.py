"""What a run tells the command or function that started it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

import polars as pl

from shared.data.build import Table


@dataclass
class Outcome:
    published: list[tuple[str, date]] = field(default_factory=list)
    """Leagues and their editions' dates."""
    tables: dict[str, pl.DataFrame] = field(default_factory=dict)
    """`daily_forecasts`, `scoreboard` and a trial's `rankings`, if the run made them."""
    errors: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, made: Mapping[str, Table]) -> "Outcome":
        outcome = cls(tables={name: made[name].read() for name in ("daily_forecasts", "scoreboard") if name in made})
        if "edition" in made:
            editions = made["edition"].read()
            outcome.published += editions.drop_nulls("revision").select("league", "as_of").rows()
            if editions["revision"].has_nulls():
                outcome.tables["rankings"] = made["rankings"].read()
        return outcome

    def __or__(self, later: "Outcome") -> "Outcome":
        return Outcome(self.published + later.published, self.tables | later.tables, self.errors + later.errors)
