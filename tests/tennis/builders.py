"""Made-up files in each source's layout, and the way from a folder to linked matches."""

import json
import re
from datetime import date, timedelta

import numpy as np
import polars as pl

from tennis_assets.clean import clean
from tennis_assets.matches.linking import link_sources
from tennis_assets.sources import LAYOUTS, read_games
from tests.support.commands import source_files

MONDAY = date(2021, 3, 1)
ANN, BEA, CORA, DEE = ("1", "Ann Ashby"), ("2", "Bea del Brook"), ("3", "Cora Caldwell"), ("4", "Dee Dunmore")


def sackmann(winner, loser, round="R32", score="6-4 6-3", week=0, **changes):
    return {
        "tourney_id": f"2021-{week}",
        "tourney_name": f"Town {week}",
        "surface": "Hard",
        "draw_size": 32,
        "tourney_level": "I",
        "tourney_date": f"{MONDAY + timedelta(weeks=week):%Y%m%d}",
        "winner_id": winner[0],
        "winner_name": winner[1],
        "loser_id": loser[0],
        "loser_name": loser[1],
        "score": score,
        "best_of": 3,
        "round": round,
    } | changes


def tennismylife(*args, **changes):
    return sackmann(*args, indoor="O", **changes)


def workbook(winner, loser, day, round="1st Round", sets=((6, 4), (6, 3)), **changes):
    games = {f"{side}{n}": count for n, pair in enumerate(sets, 1) for side, count in zip("WL", pair, strict=True)}
    place = {"WTA": 1 + day // 7, "Location": "Town", "Tournament": "Town Open", "Tier": "WTA250", "Surface": "Hard"}
    match = {"Date": MONDAY + timedelta(days=day), "Round": round, "Winner": winner, "Loser": loser}
    return place | match | games | {"Comment": "Completed", "PSW": 1.5, "PSL": 2.75} | changes


def oncourt(winner, loser, **changes):
    """Both rows of a match."""
    match = {
        **{"Date": "02/03/21 00:00:00", "TrnId": 9, "Trn": "Town Open", "TrnRk": 2, "CourtId": 2, "RoundId": 4},
        **{"P1Id": winner[0], "P1": winner[1], "P2Id": loser[0], "P2": loser[1], "Result": "6-4 6-3"},
        **{"Rk1": 12, "Rk2": -1, "Odds1": 1.5, "Odds2": 2.75, "Srv2PtsP1": 20, "Srv2PtsWonP1": 10},
    } | changes
    own = ({"IndexP": 0, "Srv1PtsP1": 40, "Srv1PtsWonP1": 30}, {"IndexP": 1, "Srv1PtsP1": 45, "Srv1PtsWonP1": 25})
    return [match | counts for counts in own]


def competition(first, second, day, round="Round 1", sets=None, status="STATUS_FINAL", winner=0):
    """A match on the scoreboard, to come unless it has `sets`, which are from the winner's side."""
    sides = [{"id": f"9{id_}", "athlete": {"fullName": name}} for id_, name in (first, second)]
    for place, side in enumerate(sides if sets is not None else ()):
        side |= {"winner": place == winner, "linescores": [{"value": float(games[place != winner])} for games in sets]}
    return {
        "id": f"{first[0]}-{second[0]}-{round}",
        "date": f"{MONDAY + timedelta(days=day)}T15:00Z",
        "timeValid": True,
        "round": {"displayName": round},
        "status": {"type": {"name": "STATUS_SCHEDULED" if sets is None else status}},
        "format": {"regulation": {"periods": 5}},
        "competitors": sides,
    }


def scoreboard(*matches, city="Town", name="Sponsor Open", draw="womens-singles", major=False):
    doubles = {"grouping": {"slug": "womens-doubles"}, "competitions": [{"id": "0", "competitors": [{"roster": {}}]}]}
    groupings = [{"grouping": {"slug": draw}, "competitions": matches}, doubles]
    event = {"id": f"{city}-2021", "name": name, "major": major, "venue": {"displayName": f"{city}, Aldland"}}
    return {"events": [event | {"groupings": groupings}]}


def written(folder, **files):
    for name, content in files.items():
        if isinstance(content, dict):
            (folder / f"{name}.json").write_text(json.dumps(content))
        else:
            pl.DataFrame(content, infer_schema_length=None).write_csv(folder / f"{name}.csv")
    return source_files(folder, LAYOUTS)


def raw(folder, **files):
    return read_games(written(folder, **files))


def linked(folder, as_of=date.max, league="wta", **files):
    return link_sources(clean(raw(folder, **files), as_of)[0].filter(league=league))


def scramble(folder, as_of):
    """Reverse, rescore or drop every match that was, or may have been, played from `as_of` on."""
    listed = read_games(source_files(folder, LAYOUTS))
    future = listed.join(clean(listed)[0].filter(pl.col("known_on") >= as_of), on="listing", how="semi")
    rng = np.random.default_rng(0)
    for (name,), rows in future.group_by("file"):
        path = folder / name
        if ".xls" in name:
            table, copy = pl.read_excel(path, infer_schema_length=0), path.with_suffix(".csv")
        else:
            table = pl.read_csv(path, infer_schema=False, encoding="utf8-lossy", truncate_ragged_lines=True)
            copy = path.with_name(name.rpartition("/")[2].removesuffix(".gz"))
        later = pl.Series(np.arange(table.height) + 2).is_in(rows["row"].implode())
        swaps = {"Winner": "Loser", "Loser": "Winner"} if "Winner" in table else {}
        for one, other in (("winner_", "loser_"), ("loser_", "winner_")):
            swaps |= {column: re.sub(f"^{one}", other, column) for column in table.columns if column.startswith(one)}
        changed = table.filter(later).rename(swaps).select(table.columns).filter(rng.random(later.sum()) < 0.7)
        changed = changed.with_columns(pl.col("^score$").str.replace(r"^\S+", "6-0"))
        path.unlink()
        pl.concat([table.filter(~later), changed]).write_csv(copy)
