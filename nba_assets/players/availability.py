"""The chance that a player takes the floor, learned from players in the same position in earlier seasons."""

import numpy as np
import polars as pl

from nba_assets.players.careers import numbered
from nba_assets.players.minutes import HORIZONS, REGULAR_MINUTES
from nba_assets.schedule import sides
from shared.data.sides import PLAYED

c = pl.col
CELL = {"absence": 8, "unseen": 6, "displaced": 2, "role": 4, "left_early": 2}
"""The bands of each. A cell's rate is shrunk towards that of the cell which leaves out its last band."""
SHAPE = tuple(CELL.values())
SHRINKAGE = 20
SEASONS_LEARNED_FROM = 3
FORGOTTEN_AFTER = 130  # team games
STARTER_MINUTES = 25
ARRIVED = c("new_team") & (c("minutes_before") >= REGULAR_MINUTES)
OF_HIS_SIZE = 0.95  # a player with this share of his minutes may have come in exchange for him
IN_ROTATION = (c("missed") < 3) & (c("unseen") == 0) & (c("expected_minutes") >= REGULAR_MINUTES)
"""Whether the team still counts on him, and has yet to adapt if he is absent."""


def band(values: np.ndarray, edges: tuple[int, ...]) -> np.ndarray:
    return np.add.reduce([values >= edge for edge in edges], dtype=np.int8)


def with_cell(players: pl.DataFrame) -> pl.DataFrame:
    """Add each player's `cell`, from `missed`, `arrival`, `last_season`, `season`, `number` and his minutes.

    `unseen` is 0 once he has played this season, 1 on opening night, and grows as the season goes on without him.
    A reserve who vanished last spring was let go, but a starter was hurt, and the summer heals him.
    """
    missed, arrival, last_season, season, number, minutes, left_early = (
        players[name].to_numpy()
        for name in ("missed", "arrival", "last_season", "season", "number", "expected_minutes", "left_early")
    )
    unseen = (last_season < season) * (1 + band(number, (1, 2, 5, 20)))
    healed = (unseen == 1) & (minutes >= STARTER_MINUTES)
    absence = band(missed, (1, 2, 3, 5, 9, 20, 45)) * ((unseen < 2) & ~healed)
    displaced = (arrival >= OF_HIS_SIZE * minutes) & (unseen == 0)
    cell = np.ravel_multi_index((absence, unseen, displaced, band(minutes, (10, 20, 30)), left_early & ~healed), SHAPE)
    return players.hstack(pl.DataFrame({"unseen": unseen, "absence": absence, "displaced": displaced, "cell": cell}))


def team_games(form: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Every team's played games, numbered by `slot`, with the minutes of its biggest `arrival` in each.

    Only a game with a box score can be seen to be missed.
    """
    boxed = form.group_by("game_id", "team_id").agg(boxed=True)
    arrivals = form.lazy().filter(ARRIVED).group_by("game_id", "team_id").agg(arrival=c("minutes_before").max())
    return (
        sides(games.filter(PLAYED))
        .join(boxed, on=["game_id", "team_id"], how="left", maintain_order="left")
        .join(arrivals.collect(), on=["game_id", "team_id"], how="left", maintain_order="left")
        .with_columns(c("boxed").fill_null(False), c("arrival").fill_null(0), slot=pl.int_range(pl.len()))
    )


def with_slots(form: pl.DataFrame, slots: pl.DataFrame) -> pl.DataFrame:
    """The appearances `numbered`, each with its `slot` and the place of its player's `next`."""
    ids = slots.select("game_id", "team_id", "slot")
    slot = form.select("game_id", "team_id").join(ids, on=["game_id", "team_id"], maintain_order="left")["slot"]
    return numbered(form).with_columns(slot, next=c("place").shift(-1).over("person"))


def candidates(form: pl.DataFrame, slots: pl.DataFrame) -> pl.DataFrame:
    """One row for each player who, the day before a game, had last played for one of its teams.

    `form` is `with_slots`. `row` points at that last appearance, and `played` tells whether he played in this game.
    """
    team, season, date, boxed = (
        column.to_numpy().astype(np.int64) for column in slots.select(c("team_id").rle_id(), "season", "date", "boxed")
    )
    seen, until, next_slot = form.select(
        "slot",
        until=c("date").to_physical().gather("next").fill_null(2**31 - 1),
        next=c("slot").gather("next").fill_null(-1),
    ).to_numpy().T  # fmt: skip
    # He counts until he next plays, for anyone, or is forgotten, or a whole season has passed without him.
    team <<= 32
    ends = [
        (team + date).searchsorted(team[seen] + until, "right"),
        (team + season).searchsorted(team + season + 2)[seen],
        seen + 1 + FORGOTTEN_AFTER,
    ]
    count = np.minimum.reduce(ends) - seen - 1
    row = np.arange(form.height).repeat(count)
    slot = np.arange(len(row)) + (seen + 1 - count.cumsum() + count)[row]
    boxed_before = boxed.cumsum() - boxed
    missed = boxed_before[slot] - boxed_before[seen][row] - 1
    # Lifting each row's values above those before it makes one running maximum do for all.
    arrival = np.maximum.accumulate(slots["arrival"].to_numpy()[slot - 1] * (missed > 0) + 256.0 * row) - 256.0 * row
    found = {"row": row, "slot": slot, "missed": missed, "arrival": arrival, "played": next_slot[row] == slot}
    own = form.select("person", c("expected_minutes").cast(pl.Float64), "left_early", last_season="season")[row]
    return with_cell(pl.DataFrame(found).hstack(own).hstack(slots.select("season", "number", "boxed")[slot]))


def attendance(players: pl.DataFrame, slots: pl.DataFrame) -> pl.DataFrame:
    """By season, horizon and cell: the candidates in that position, and those who played that many games on."""
    seasons, season = np.unique(slots["season"], return_inverse=True)
    slot, shape = players["slot"].to_numpy(), (len(seasons), *SHAPE)
    cell = season[slot] * np.prod(SHAPE) + players["cell"].to_numpy()
    place = players["person"] * (slots.height + HORIZONS[-1]) + players["slot"]
    took_part, counts = place.filter(players["played"]).implode(), []
    for horizon in HORIZONS:
        checked = slots.select(c("boxed") & (c("number") >= horizon) & (c("stage") == "regular")).to_series()
        observed = np.append(checked, [False] * horizon).astype(bool)[slot + horizon]
        played = observed & (place + horizon).is_in(took_part).to_numpy()
        counts.append([np.bincount(cell[rows], minlength=np.prod(shape)).reshape(shape) for rows in (observed, played)])
    in_position, went_on = np.moveaxis(np.array(counts), 0, 2)
    season, ahead, *bands = filled = in_position.nonzero()
    return pl.DataFrame(
        {"season": seasons[season], "horizon": np.take(HORIZONS, ahead), **dict(zip(CELL, bands, strict=True))}
    ).with_columns(players=in_position[filled], played=went_on[filled])


def chances_of_playing(attendance: pl.DataFrame, season: int) -> np.ndarray:
    """Horizons x cells, from the seasons before `season`."""
    earlier = attendance.filter(c("season").is_between(season - SEASONS_LEARNED_FROM, season - 1))
    horizon, *bands, players, played = earlier.select("horizon", *CELL, "players", "played").to_numpy().T
    counts = np.zeros((len(HORIZONS), *SHAPE, 2))
    np.add.at(counts, (np.searchsorted(HORIZONS, horizon), *bands), np.column_stack([players, played]))
    absence, unseen, *_ = np.indices(SHAPE)
    chance = np.where(unseen > 1, 0.1, 0.9 / (1 + absence / 1.5))  # a first guess, for a history of one season
    for left_out in ((3, 4, 5), (4, 5), (5,), ()):
        totals = counts.sum(axis=left_out, keepdims=True)
        chance = (totals[..., 1] + SHRINKAGE * chance) / (totals[..., 0] + SHRINKAGE)
    return chance.reshape(len(HORIZONS), -1)


def with_chance(players: pl.DataFrame, attendance: pl.DataFrame) -> pl.DataFrame:
    """Add the `chance` that each candidate had of playing, the day before."""
    seasons = players["season"].unique().sort()
    tonight = np.reshape([chances_of_playing(attendance, season)[0] for season in seasons], (-1, np.prod(SHAPE)))
    return players.with_columns(chance=tonight[np.searchsorted(seasons, players["season"]), players["cell"]])
