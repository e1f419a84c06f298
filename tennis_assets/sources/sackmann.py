"""Jeff Sackmann's match files, and TennisMyLife's, which have the same columns and `indoor`."""

import polars as pl

from shared.data.layouts import Layout
from shared.data.reading import read_all
from tennis_assets.sides import SIDES
from tennis_assets.sources.common import TOUR_IN_PATH, id_from_name, positive, raw_games, surface

c = pl.col

_NEEDED = {
    **dict.fromkeys(("tourney_id", "tourney_name", "surface", "tourney_level", "round", "score"), pl.String),
    **{f"{side}_{fact}": pl.String for side in SIDES for fact in ("id", "name")},
    "tourney_date": pl.Date,
    "best_of": pl.Int64,
}
_OPTIONAL = {
    **{f"{side}_{fact}": pl.String for side in SIDES for fact in ("entry", "hand", "ioc")},
    **{f"{side}_{fact}": pl.Float64 for side in SIDES for fact in ("ht", "age", "rank", "rank_points")},
    **{f"{side}_{count}": pl.Int64 for side in "wl" for count in ("ace", "svpt", "1stWon", "2ndWon")},
    "draw_size": pl.String,
}
_FILLED = ("tourney_id", "tourney_date", "winner_name", "loser_name")

SACKMANN = Layout("Sackmann matches", _NEEDED, _OPTIONAL, filled=_FILLED, lenient=True)
TENNISMYLIFE = Layout("TennisMyLife matches", _NEEDED | {"indoor": pl.String}, _OPTIONAL, filled=_FILLED, lenient=True)
# Recognised so that an archive can be used whole. The match files repeat all that these say of active players.
PLAYERS = Layout(
    "Sackmann players", dict.fromkeys(("player_id", "name_first", "name_last", "dob"), pl.String), reference=True
)
TENNISMYLIFE_PLAYERS = Layout(
    "TennisMyLife players", dict.fromkeys(("id", "player", "atpname"), pl.String), reference=True
)

FILES_AT_ONCE = 8  # rows as read take several times the memory of the result
LEVELS = {
    "G": "slam",
    **dict.fromkeys(("M", "PM", "T1", "1000", "F"), "masters"),
    "D": "team",
    "C": "challenger",
    "125": "challenger",
    **dict.fromkeys(("S", "CC", "10", "15", "25", "35", "40", "50", "60", "75", "80", "100"), "itf"),
    **dict.fromkeys(("E", "J", "T"), "exhibition"),
}


def read_sackmann(source_files: pl.DataFrame) -> pl.DataFrame:
    files = source_files.filter(layout=SACKMANN.name)
    batches = list(files.iter_slices(FILES_AT_ONCE)) or [files]
    return pl.concat(_games(read_all(batch, SACKMANN), "sackmann", "", TOUR_IN_PATH) for batch in batches)


def read_tennismylife(source_files: pl.DataFrame) -> pl.DataFrame:
    # Only the women's files are named for their tour, and only the women have ids of six digits.
    numbered = c("winner_id").str.contains(r"^\d{6}$").mean().over("file") > 0.5
    league = pl.coalesce(TOUR_IN_PATH, pl.when(numbered).then(pl.lit("wta")).otherwise(pl.lit("atp")))
    return _games(read_all(source_files, TENNISMYLIFE), "tennismylife", "tml:", league)


def _games(rows: pl.DataFrame, source: str, id_prefix: str, league: pl.Expr) -> pl.DataFrame:
    players: dict[str, pl.Expr] = {}
    for side in SIDES:
        id_ = c(f"{side}_id")
        unnumbered = pl.when(id_.is_null()).then(f"{side}_name")
        players |= {
            f"{side}_id": pl.coalesce(id_prefix + id_ if id_prefix else id_, id_from_name(unnumbered)),
            f"{side}_country": c(f"{side}_ioc"),
            f"{side}_height": pl.when(c(f"{side}_ht").is_between(140, 220)).then(f"{side}_ht"),
            f"{side}_rank": positive(c(f"{side}_rank")),
            f"{side}_points": positive(c(f"{side}_rank_points")),
            f"{side}_aces": c(f"{side[0]}_ace"),
            f"{side}_served": c(f"{side[0]}_svpt"),
            f"{side}_serves_won": c(f"{side[0]}_1stWon") + c(f"{side[0]}_2ndWon"),
        }
    friendly = c("tourney_name").str.contains("Laver Cup|Hopman Cup")
    return raw_games(
        rows,
        **players,
        league=league,
        source=pl.lit(source),
        event_id=c("tourney_id"),
        event=c("tourney_name"),
        level=pl.when(friendly)
        .then(pl.lit("exhibition"))
        .otherwise(c("tourney_level").replace_strict(LEVELS, default="tour")),
        surface=surface(c("surface")),
        draw_size=c("draw_size").cast(pl.Int32, strict=False),
        date=c("tourney_date"),
        exact=pl.lit(False),
    )
