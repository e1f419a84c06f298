"""The thirty franchises: where they play, how they are grouped and what they have been called."""

from typing import NamedTuple

import polars as pl

from shared.data.sides import by_side


class Franchise(NamedTuple):
    team_id: str
    name: str
    codes: str  # ESPN's first, then those of other publishers and of earlier homes
    division: str
    latitude: float
    longitude: float
    other_names: tuple[str, ...] = ()


FRANCHISES = (
    Franchise("1", "Atlanta Hawks", "ATL", "Southeast", 33.76, -84.40),
    Franchise("2", "Boston Celtics", "BOS", "Atlantic", 42.37, -71.06),
    Franchise(
        "3", "New Orleans Pelicans", "NO NOP NOH NOK CHH", "Southwest", 29.95, -90.08,
        ("New Orleans Hornets", "New Orleans/Oklahoma City Hornets", "Pels"),
    ),
    Franchise("4", "Chicago Bulls", "CHI", "Central", 41.88, -87.67),
    Franchise("5", "Cleveland Cavaliers", "CLE", "Central", 41.50, -81.69, ("Cavs",)),
    Franchise("6", "Dallas Mavericks", "DAL", "Southwest", 32.79, -96.81, ("Mavs",)),
    Franchise("7", "Denver Nuggets", "DEN", "Northwest", 39.75, -105.01),
    Franchise("8", "Detroit Pistons", "DET", "Central", 42.34, -83.06),
    Franchise("9", "Golden State Warriors", "GS GSW", "Pacific", 37.77, -122.39, ("GS Warriors",)),
    Franchise("10", "Houston Rockets", "HOU", "Southwest", 29.75, -95.36),
    Franchise("11", "Indiana Pacers", "IND", "Central", 39.76, -86.16),
    Franchise("12", "LA Clippers", "LAC", "Pacific", 33.94, -118.34, ("Los Angeles Clippers", "L.A. Clippers")),
    Franchise("13", "Los Angeles Lakers", "LAL", "Pacific", 34.04, -118.27, ("LA Lakers", "L.A. Lakers")),
    Franchise("14", "Miami Heat", "MIA", "Southeast", 25.78, -80.19),
    Franchise("15", "Milwaukee Bucks", "MIL", "Central", 43.05, -87.92),
    Franchise("16", "Minnesota Timberwolves", "MIN", "Northwest", 44.98, -93.28, ("Wolves",)),
    Franchise("17", "Brooklyn Nets", "BKN BRK NJ NJN", "Atlantic", 40.68, -73.98, ("New Jersey Nets", "New Jersey")),
    Franchise("18", "New York Knicks", "NY NYK", "Atlantic", 40.75, -73.99, ("NY Knicks",)),
    Franchise("19", "Orlando Magic", "ORL", "Southeast", 28.54, -81.38),
    Franchise("20", "Philadelphia 76ers", "PHI", "Atlantic", 39.90, -75.17, ("Sixers",)),
    Franchise("21", "Phoenix Suns", "PHX PHO", "Pacific", 33.45, -112.07),
    Franchise("22", "Portland Trail Blazers", "POR", "Northwest", 45.53, -122.67, ("Trail Blazers", "Portland")),
    Franchise("23", "Sacramento Kings", "SAC", "Pacific", 38.58, -121.50),
    Franchise("24", "San Antonio Spurs", "SA SAS", "Southwest", 29.43, -98.44),
    Franchise(
        "25", "Oklahoma City Thunder", "OKC SEA", "Northwest", 35.46, -97.52,
        ("Seattle SuperSonics", "Seattle", "OKC Thunder"),
    ),
    Franchise("26", "Utah Jazz", "UTAH UTA", "Northwest", 40.77, -111.90),
    Franchise("27", "Washington Wizards", "WSH WAS", "Southeast", 38.90, -77.02),
    Franchise("28", "Toronto Raptors", "TOR", "Atlantic", 43.64, -79.38),
    Franchise("29", "Memphis Grizzlies", "MEM", "Southwest", 35.14, -90.05),
    Franchise("30", "Charlotte Hornets", "CHA CHO", "Southeast", 35.23, -80.84, ("Charlotte Bobcats",)),
)  # fmt: skip
BY_ID = {franchise.team_id: franchise for franchise in FRANCHISES}
EASTERN_DIVISIONS = ("Atlantic", "Central", "Southeast")
FIRST_CUP_SEASON = 2024
AT_ALTITUDE = ("7", "26")

# team, last season there, latitude, longitude; latest home first
EARLIER_HOMES = (("25", 2008, 47.62, -122.35), ("3", 2002, 35.23, -80.84))
# None: games were cancelled, so the schedule is all there is.
SHORT_SEASONS = {1999: 50, 2012: 66, 2013: None, 2020: None, 2021: 72}


def season_length(season: int) -> int | None:
    """Regular-season games that every NBA team plays."""
    return SHORT_SEASONS.get(season, 82)


def name_parts(name: str) -> list[str]:
    """A full name, with the place and the nickname that it is made of."""
    place, _, nickname = name.rpartition(" ")
    return [name, place, nickname] if place else [name]


def known_names() -> dict[str, list[str]]:
    """Every name of each franchise. 'LA' and 'Los Angeles' alone name neither team."""
    return {
        team.team_id: [
            name
            for name in (*name_parts(team.name), *team.codes.split(), *team.other_names)
            if name not in ("LA", "Los Angeles")
        ]
        for team in FRANCHISES
    }


def teams(games: pl.DataFrame) -> pl.DataFrame:
    """One row per team and season, under that season's name. A made-up team has no conference or place."""
    named = by_side(games).select("season", "date", team_id="id", team="team")
    places = pl.DataFrame(
        [(f.team_id, f.division, f.latitude, f.longitude) for f in FRANCHISES],
        schema=["team_id", "division", "latitude", "longitude"],
        orient="row",
    )
    table = (
        named.sort("date", "team")
        .unique(["season", "team_id"], keep="first")
        .drop("date")
        .join(places, on="team_id", how="left")
    )
    for team_id, last_season, latitude, longitude in EARLIER_HOMES:
        then = (pl.col("team_id") == team_id) & (pl.col("season") <= last_season)
        table = table.with_columns(
            latitude=pl.when(then).then(latitude).otherwise("latitude"),
            longitude=pl.when(then).then(longitude).otherwise("longitude"),
        )
    hornets_in_the_east = (pl.col("team_id") == "3") & (pl.col("season") <= 2004)
    return (
        table.with_columns(division=pl.when(hornets_in_the_east).then(pl.lit("Central")).otherwise("division"))
        .with_columns(
            conference=pl.col("division")
            .is_in(EASTERN_DIVISIONS)
            .replace_strict({True: "East", False: "West"}, default=None)
        )
        .sort("season", "team_id")
    )


def spellings(games: pl.DataFrame) -> list[tuple[str, str]]:
    """(id, name) pairs for the teams in `games`, latest name first, with every other name of a real franchise."""
    used = by_side(games.select("date", "home_id", "away_id", "home_team", "away_team"))
    used = used.group_by("id", name="team").agg(pl.col("date").max())
    own = used.sort("date", "id", "name", descending=True).select("id", "name").unique(maintain_order=True).rows()
    others = known_names()
    real = {id_ for id_, name in own if name in others.get(id_, ())}
    latest = {name: id_ for id_, name in reversed(own)}  # two franchises have been the Charlotte Hornets
    pairs = [(id_, name) for id_, name in own if latest[name] == id_]
    return list(dict.fromkeys(pairs + [(id_, name) for id_ in sorted(real) for name in others[id_]]))


def current_spellings(games: pl.DataFrame) -> pl.DataFrame:
    """The spellings of the last season's teams."""
    current = by_side(games.filter(season=games["season"][-1]))["id"]
    return pl.DataFrame(spellings(games), ["id", "spelling"], orient="row").filter(
        pl.col("id").is_in(current.implode())
    )
