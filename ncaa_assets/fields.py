"""Tournament fields: which source to believe, and whether it makes a bracket."""

import polars as pl

from ncaa_assets.brackets.tournament import checked_field
from ncaa_assets.linking import names_in, relabel
from ncaa_assets.sources import espn, kaggle, typed
from shared.errors import PressboxError


def choose_fields(raw: pl.DataFrame, links: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """For each tournament the user's own field, else Kaggle's, else the feed's if that is whole."""
    chosen: dict[tuple[object, ...], pl.DataFrame] = {}
    for source in (espn.SOURCE, kaggle.SOURCE, typed.SOURCE):
        for key, rows in raw.filter(source=source).group_by("league", "season"):
            if source == typed.SOURCE:
                field = rows.with_columns(typed.find_teams(rows, "id", names_in(spellings, str(key[0]))))
            else:
                field = relabel(rows, links)
            try:
                chosen[key] = checked_field(field)
            except PressboxError:
                # The feed fills in a bracket over hours, and nobody can mend it.
                if source != espn.SOURCE:
                    raise
    return pl.concat([raw.clear(), *chosen.values()]).sort("league", "season", "region", "seed", "id")
