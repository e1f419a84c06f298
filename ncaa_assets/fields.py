"""Tournament fields: which source to believe."""

import polars as pl

from ncaa_assets.linking import names_in, relabel
from ncaa_assets.sources import espn, kaggle, typed
from ncaa_assets.sources.brackets import checked_field
from shared.data.refusals import find_ids
from shared.errors import PressboxError

c = pl.col


def choose_fields(raw: pl.DataFrame, links: pl.DataFrame, teams: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """For each season of `teams`, the user's own field, else Kaggle's, else the feed's."""
    members = {key: rows["id"].to_list() for key, rows in teams.group_by("league", "season")}
    names = {league: names_in(spellings, league) for league in raw.filter(source=typed.SOURCE)["league"].unique()}
    chosen, linked = {}, relabel(raw.filter(c("source") != typed.SOURCE), links)
    for source in (espn.SOURCE, kaggle.SOURCE, typed.SOURCE):
        for key, rows in (
            (raw if source == typed.SOURCE else linked)
            .filter(source=source)
            .group_by("league", "season", maintain_order=True)
        ):
            if key not in members:
                continue
            field = rows.with_columns(find_ids(rows, ["id"], names[key[0]].find)) if source == typed.SOURCE else rows
            try:
                chosen[key] = checked_field(field.with_columns(id=pl.when(c("id").is_in(members[key])).then("id")))
            except PressboxError:
                # A publisher's bracket may be half filled in, which a user cannot mend. The checks report its absence.
                if source == typed.SOURCE:
                    raise
    return pl.concat([raw.clear(), *chosen.values()]).sort("league", "season", "region", "seed", "id")
