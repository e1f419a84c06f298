"""One id for each team, whichever sources name it. Kaggle's ids win, then ESPN's, then a typed name."""

import polars as pl

from ncaa_assets.boxes import by_team
from ncaa_assets.sources import espn, kaggle, typed
from ncaa_assets.tables import AllSpellings
from shared.data.names import Names, fold
from shared.data.refusals import OWN_LEAGUE_HINT, find_ids
from shared.data.schools import SAME_SCHOOL
from shared.data.sides import SIDES
from shared.memo import remembered

c = pl.col
KEY = ["league", "source", "id"]
PRECEDENCE = pl.Enum([kaggle.SOURCE, espn.SOURCE, typed.SOURCE])
FEWEST_SHARED_GAMES = 3

# Names for one school that no source's own spellings connect.
ALSO_KNOWN_AS = (
    ("UAlbany", "SUNY Albany", "Albany"),
    *SAME_SCHOOL,
    ("UT Rio Grande Valley", "UTRGV"),
    ("Queens", "Queens University", "Queens NC"),
    ("Saint Francis", "St Francis PA"),
    ("St. Thomas-Minnesota", "St Thomas MN"),
    ("CA Baptist", "Cal Baptist", "California Baptist"),
    ("CSU Fullerton", "CS Fullerton", "Cal State Fullerton"),
    ("IU Indianapolis", "IUPUI", "IU Indy"),
    ("East Texas A&M", "TX A&M Commerce", "Texas A&M-Commerce", "A&M-Commerce"),
)


def link(games: pl.DataFrame, teams: pl.DataFrame, spellings: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each source's Division I ids with their `team_id`, and all the spellings of each `team_id`."""
    teams = teams.filter("division_one").sort("season", "id", descending=[True, False])
    columns = [*KEY, "spelling", "season"]
    dated = pl.concat([teams.with_columns(spelling="name").select(columns), spellings.select(columns)])
    # Kaggle's list of names runs ahead of its results, and holds nobody outside Division I.
    listed = pl.concat([teams.select(KEY), spellings.filter(source=kaggle.SOURCE).select(KEY)])
    named = dated.drop("season").join(listed, on=KEY, how="semi", maintain_order="left").unique(maintain_order=True)
    links = []
    for (league,), own in named.group_by("league", maintain_order=True):
        known: list[tuple[str, str]] = []
        played = games.filter(league=league)
        for source in PRECEDENCE.categories:
            rows = own.filter(source=source).select("id", "spelling").rows()
            if not rows:
                continue
            if not known:
                ids = {id_: id_ for id_, _ in rows}
            elif source == espn.SOURCE:
                ids = _espn_to_kaggle(rows, Names(known), played)
            else:
                ids = _typed_to_known(played.filter(source=source), Names(known))
            known = _with_other_names([*known, *((ids[id_], spelling) for id_, spelling in rows)])
            links += [(league, source, id_, team_id) for id_, team_id in ids.items()]
    linked = pl.DataFrame(links, dict.fromkeys([*KEY, "team_id"], pl.String), orient="row")
    return linked, remembered(_spellings, relabel(dated, linked).drop_nulls("id"))


def _spellings(named: pl.DataFrame) -> pl.DataFrame:
    """Each spelling, with the `season` from which a source used it. The earlier of two rivals keeps it."""
    ordered = named.sort(c("season").fill_null(0), c("source").cast(PRECEDENCE), maintain_order=True)
    rows = []
    for (league,), own in ordered.group_by("league", maintain_order=True):
        known: list[tuple[str, str]] = []
        first_used = own.unique(["id", "spelling"], keep="first", maintain_order=True)
        for (season,), new in first_used.group_by("season", maintain_order=True):
            before, known = len(known), _with_other_names([*known, *new.select("id", "spelling").rows()])
            rows += [(league, *pair, season) for pair in known[before:]]
    return pl.DataFrame(rows, AllSpellings.create_empty().schema, orient="row")


def relabel(rows: pl.DataFrame, links: pl.DataFrame, column: str = "id") -> pl.DataFrame:
    """Replace a column of a source's ids with team ids, or with null for a team that was never in Division I."""
    joined = rows.join(links, left_on=["league", "source", column], right_on=KEY, how="left", maintain_order="left")
    return joined.with_columns(c("team_id").alias(column)).drop("team_id")


def merge_teams(teams: pl.DataFrame, links: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """The teams of each season that has games. Its conferences come from one source, as two spell them differently."""
    teams = relabel(teams.filter("division_one"), links).sort(c("source").cast(PRECEDENCE), "id", "name")
    season = ["league", "season"]
    first_to_say = c("source").filter(c("conference").is_not_null()).first().over(season)
    # Kaggle's list of members is the one that a submission must match.
    in_kaggle = (c("source") == kaggle.SOURCE).any().over(*season, "id")
    teams = teams.filter(in_kaggle | first_to_say.ne_missing(kaggle.SOURCE))
    teams = teams.with_columns(conference=pl.when(c("source") == first_to_say).then("conference"))
    merged = teams.group_by(*season, "id").agg(c("name").first(), c("conference").drop_nulls().first())
    return merged.join(games, on=season, how="semi").sort(*season, "id")


def names_in(spellings: pl.DataFrame, league: str) -> Names:
    return Names(spellings.filter(league=league).select("id", "spelling").rows())


def _with_other_names(spellings: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Add the other usual forms of each name, and drop any spelling that an earlier one has claimed."""
    groups = {fold(name): group for group in ALSO_KNOWN_AS for name in group}
    others = [(id_, other) for id_, spelling in spellings for other in groups.get(fold(spelling), ())]
    for id_, spelling in [*spellings, *others]:
        stem, _, last = fold(spelling).rpartition(" ")
        if stem and last in ("st", "state"):
            others += [(id_, f"{stem} st"), (id_, f"{stem} state")]
    claimed: dict[str, tuple[str, str]] = {}
    for id_, spelling in [*spellings, *others]:
        claimed.setdefault(fold(spelling), (id_, spelling))
    return list(claimed.values())


def _espn_to_kaggle(spellings: list[tuple[str, str]], names: Names, games: pl.DataFrame) -> dict[str, str]:
    """By name, then by schedule. A team that Kaggle lacks keeps ESPN's id, marked so that it cannot collide."""
    ids: dict[str, str] = {}
    # Own names come first. A short abbreviation may be another school's in Kaggle's list.
    own_names = set(Names(spellings).shown.items())
    for id_, spelling in spellings:
        found = names.get(spelling) if len(spelling) > 4 or (id_, spelling) in own_names else None
        if found and id_ not in ids and found not in ids.values():
            ids[id_] = found
    ids |= _by_schedule(games, ids)
    return {id_: ids.get(id_, f"espn-{id_}") for id_, _ in spellings}


def _by_schedule(games: pl.DataFrame, ids: dict[str, str]) -> dict[str, str]:
    """A team is whoever, in Kaggle's files, played its opponents on the same days. No score is looked at."""
    sides = by_team(games.select("source", "date", "neutral", "home_id", "away_id"))
    theirs = sides.filter(source=kaggle.SOURCE).select("date", "opp_id", twin="team_id")
    opponent = c("opp_id").replace_strict(ids, default=None, return_dtype=pl.String)
    ours = sides.filter(source=espn.SOURCE).select("date", "team_id", opp_id=opponent)
    votes = ours.join(theirs, on=["date", "opp_id"]).group_by("team_id", "twin").len()
    clear = (c("len") >= FEWEST_SHARED_GAMES) & (c("len") > c("len").sum().over("team_id") / 2)
    return dict(votes.filter(clear).select("team_id", "twin").rows())


def _typed_to_known(games: pl.DataFrame, names: Names) -> dict[str, str]:
    sides = pl.concat(games.select("file", "row", id=f"{side}_id") for side in SIDES).sort("file", "row")
    return dict(zip(sides["id"], find_ids(sides, ["id"], names.exactly, OWN_LEAGUE_HINT)["id"], strict=True))
